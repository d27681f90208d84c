import os
import re
from pathlib import Path

import pytest

import cardsearch
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.par import par_of

NONE, NS, EW, BOTH = map(frozenset, ((), (0,), (1,), (0, 1)))


def table(nt=6, **suits):
    """North-South's tricks in each strain. East-West take the rest."""
    tricks = {None: nt, **{suit: suits.get(suit.name, 6) for suit in Suit}}
    return {strain: [ours, 13 - ours] * 2 for strain, ours in tricks.items()}


def told(par):
    return par.score, [f"{contract} {''.join(seat.name for seat in seats)}" for contract, seats, _ in par.contracts]


@pytest.mark.parametrize(
    ("tricks", "vulnerable", "par"),
    [
        (table(H=10), NONE, (420, ["4H NS"])),
        (table(H=10, S=5), NONE, (300, ["4SX EW"])),
        (table(H=10, S=5), EW, (420, ["4H NS"])),
        (table(H=10, S=5), BOTH, (500, ["4SX EW"])),
        (table(H=11, S=5), NS, (500, ["5SX EW"])),
        (table(nt=1, C=1), BOTH, (-1440, ["6NT EW"])),
    ],
)
def test_a_side_saves_only_where_that_is_cheaper(tricks, vulnerable, par):
    assert told(par_of(tricks, Seat.N, vulnerable)) == par


def test_the_dealer_gets_to_one_no_trump_first():
    tricks = {strain: [7 if strain is None else 6] * 4 for strain in (None, *Suit)}
    assert [par_of(tricks, dealer, NONE).score for dealer in Seat] == [90, -90, 90, -90]


def test_a_board_on_which_nothing_makes_is_passed_out():
    assert told(par_of({strain: [6] * 4 for strain in (None, *Suit)}, Seat.N, NONE)) == (0, [])


def test_a_file_has_each_board_s_par_and_the_totals(tmp_path):
    deal = "AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"
    board = '[Board "{}"]\n[Vulnerable "{}"]\n[Deal "N:{}"]\n[Declarer "N"]\n[Contract "4S"]\n[Result "13"]\n\n'
    (path := tmp_path / "two.pbn").write_text(board.format(1, "None", deal) + board.format(2, "NS", deal))
    solved = cardsearch.solve(path, table=True, jobs=1).to_dict()
    assert [each["par"] for each in solved["boards"]] == [
        {"score": 1510, "contracts": ["7S NS"]},
        {"score": 2210, "contracts": ["7S NS"]},
    ]
    assert solved["totals"] == {"boards": 2, "par": 3720, "played": 2, "score": 510 + 710, "imps": -14 - 17}


@pytest.mark.skipif("CARDSEARCH_CORPUS" not in os.environ, reason="needs the corpus")
def test_par_is_that_of_the_dds_list():
    text = (Path(os.environ["CARDSEARCH_CORPUS"]) / "dds" / "list100.txt").read_text()
    boards = re.findall(r'PBN (\d) (\d).*?TABLE ([\d ]+).*?PAR2 "(-?\d+)"', text, re.DOTALL)
    assert len(boards) == 100
    for dealer, vulnerable, tricks, score in boards:
        counts = list(map(int, tricks.split()))
        by_strain = {strain: counts[4 * row : 4 * row + 4] for row, strain in enumerate((*Suit, None))}
        assert par_of(by_strain, Seat(int(dealer)), (NONE, BOTH, NS, EW)[int(vulnerable)]).score == int(score)


def test_par_follows_the_vulnerability_that_is_typed():
    suits = {"north": "AKQJT98765432...", "east": ".AKQJT98765432..", "south": "..AKQJT98765432."}
    pars = (cardsearch.solve(**suits, table=True, vulnerable=each, dealer="E", jobs=1).par for each in ("none", "ns"))
    assert [each.par[0] for each in pars] == [1510, 2210]
