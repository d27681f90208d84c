import gzip
import json
from itertools import islice

import pytest

from cardsearch.tricks.auction import Auction, call_symbol
from cardsearch.tricks.cards import Seat


def auction(calls, dealer="N"):
    return Auction(Seat[dealer], tuple(calls.split()))


@pytest.mark.parametrize(
    ("calls", "contract", "declarer"),
    [
        ("1NT P 3NT P P P", "3NT", "N"),
        ("1NT P 2D P 2H P 4H P P P", "4H", "N"),
        ("1H 2H P 3H P P P", "3H", "E"),
        ("P 1S X XX P P P", "1SXX", "E"),
        ("1S X 2S P P P", "2S", "N"),
        ("1C P P X P P P", "1CX", "N"),
        ("P P P 1D P P P", "1D", "W"),
    ],
)
def test_declarer_is_the_first_of_the_side_to_name_the_strain(calls, contract, declarer):
    found = auction(calls)
    assert (str(found.contract), found.declarer.name, found.finished) == (contract, declarer, True)
    assert not list(found.faults())


def test_three_passes_end_an_auction_only_after_a_bid():
    assert not auction("P P P").finished
    assert auction("P P P").closed() == auction("P P P P")
    assert auction("P P P P").contract is None
    assert auction("1S X P").closed() == auction("1S X P P P")


@pytest.mark.parametrize(
    ("calls", "fault"),
    [
        ("1NT 1S", "East cannot call 1S after 1NT, since a bid must be higher"),
        ("1S 1S", "East cannot call 1S after 1S"),
        ("P X", "East cannot call X before anyone has bid"),
        ("1S P X", "South cannot call X after 1S, which is their own side's bid"),
        ("1S X P X", "West cannot call X after 1SX, which is already doubled"),
        ("1S P XX", "South cannot call XX after 1S, which is not doubled"),
        ("1S X P XX", "West cannot call XX after 1SX, which is the other side's bid"),
        ("1S X XX X", "West cannot call X after 1SXX, which is already redoubled"),
        ("1S P P P 2S", "North cannot call 2S after the end of the auction"),
    ],
)
def test_an_illegal_call_is_named_with_its_rule(calls, fault):
    [(number, words)] = auction(calls).faults()
    assert number == len(calls.split()) - 1
    assert words.startswith(fault)


def test_calls_are_shown_with_their_suits():
    assert list(map(call_symbol, ("1S", "3NT", "P", "XX"))) == ["1♠", "3NT", "pass", "redouble"]


def test_real_auctions_reach_their_recorded_contracts(corpus):
    with gzip.open(corpus / "tables/experts-test.jsonl.gz", "rt") as file:
        for table in map(json.loads, islice(file, 1000)):
            found = Auction(Seat[table["dealer"]], tuple(table["auction"]))
            assert found.declarer == Seat.__members__.get(table["declarer"])
            assert found.contract is None or str(found.contract) == table["contract"]
            assert not list(found.faults())
