import re

import pytest

from cardsearch import CardsearchError, CardsearchWarning, scenario
from cardsearch.formats.bridge.auction_text import parse_auction, write_auction
from cardsearch.tricks.cards import Seat

WEST = {"W": "K83.QJ72.T94.A65"}


def calls(text):
    return write_auction(parse_auction(text, Seat.S))


@pytest.mark.parametrize(
    "text",
    [
        *("1NT P 3NT P P P", "1NT-3NT", "1n-3n", "1NT \u2013 3NT", "1NT-3NT-P", "1NT-3NT-AP", "1NT P 3NT"),
        *("1NT-P-3NT-P-P-P", "1NT, Pass, 3NT, All Pass", "1 NT pass 3 NT end", "1NT (P) 3NT (P)", "1NT-(P)-3NT"),
        *("1NP3NPPP", "1NT! - 3NT*", "1NT no bid 3NT", "1 no trump - 3 no trumps", "1NT P\n3NT P\nP P"),
    ],
)
def test_an_auction_reads_the_same_however_it_is_typed(text):
    assert calls(text) == "1NT P 3NT P P P"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("1♠-2♥; 3♥-4♥", "1S P 2H P 3H P 4H P P P"),
        ("P-1H-4H", "P P 1H P 4H P P P"),
        ("1H-(1S)-2H-4H", "1H 1S 2H P 4H P P P"),
        ("(1H)-X-(4H)", "1H X 4H P P P"),
        ("1D-X-XX-1S", "1D X XX 1S P P P"),
        ("1D dbl rdbl", "1D X XX P P P"),
        ("1!H-1!S", "1H P 1S P P P"),
        ("1S-4SX", "1S P 4S X P P P"),
        ("1NT-3NTxx", "1NT P 3NT X XX P P P"),
        ("1S P 4SX", "1S P 4S X P P P"),
        ("1S-(P)-4S-P-P-P", "1S P 4S P P P"),
        ("1S 2H 4S P P P P", "1S 2H 4S P P P"),
        ("1NT P ?", "1NT P ?"),
        ("1NT-2C-?", "1NT P 2C ?"),
        ("passed out", "P P P P"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_the_other_side_passes_only_where_it_is_left_out(text, meant):
    assert calls(text) == calls(meant) == meant


@pytest.mark.parametrize("text", ["1NT 3NT", "1NT 3NT AP", "1NT-3NT-P-P-P"])
def test_bids_that_may_be_one_sides_are_each_players_in_turn_with_a_warning(text):
    with pytest.warns(CardsearchWarning, match="write 1NT-3NT"):
        assert calls(text) == "1NT 3NT P P P"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1NT P 1S P P P", "call 3: North cannot call 1S after 1NT"),
        ("1NT-1S", "call 2: North cannot call 1S after 1NT"),
        ("1NT P X", "call 3: North cannot call X after 1NT"),
        ("1NT P P P 2S", "call 5: South cannot call 2S after the end"),
        ("1NT P 8S", "call 3: '8S' is not a call"),
        ("1NT P 3Z", "call 3: '3Z' is not a call"),
        ("1NT PSAS 3NT", "call 2: 'PSAS' is not a call"),
        ("1NT ? 3NT", "call 2 is a ?"),
        ("1S - - X", "two dashes"),
        ("1H-(1S)-P-P-X", "Calls outside brackets are all one side's"),
        (" ", "there is no call"),
        ("P " * 5000, "longer than any auction"),
    ],
)
def test_a_wrong_call_is_named_with_its_place(text, message):
    with pytest.raises(CardsearchError, match=re.escape(message)):
        parse_auction(text, Seat.S)


def test_the_contract_and_declarer_follow_from_the_auction_and_its_dealer():
    stakes = scenario(auction="1NT-2D-2H-4H", hands=WEST).stakes
    assert (str(stakes.contract), stakes.declarer, stakes.need) == ("4H", Seat.S, 10)
    assert scenario(auction=["P", "1S", "P", "4S", "X"], dealer="E", hands=WEST).stakes.contract.doubles == 1
    assert scenario(auction="1NT-3NT", dealer="N").stakes.declarer is Seat.N


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"contract": "4S"}, "ends in 3NT by South, but the contract is 4S"),
        ({"declarer": "N"}, "give North as the dealer"),
        ({"auction": "1NT P 4S ?", "contract": "1C"}, "has reached 4S, but the contract is 1C"),
        ({"auction": "1H-1S-4S"}, "North declares, so East leads"),
        ({"game": "whist"}, "auction: whist has none"),
        ({"auction": "P P P P"}, "was passed out"),
        ({"auction": "1NT P ?"}, "is not over"),
    ],
)
def test_an_auction_must_agree_with_the_rest_of_its_scenario(keys, message):
    with pytest.raises(CardsearchError, match=message):
        scenario(**{"auction": "1NT-3NT", "hands": WEST, **keys}).view()
