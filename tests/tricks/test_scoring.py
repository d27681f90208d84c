import pytest

from cardsearch.tricks.cards import Suit
from cardsearch.tricks.scoring import Contract, imps


def contract(name):
    strain = name[1:].rstrip("X")
    return Contract(int(name[0]), None if strain == "NT" else Suit[strain], name.count("X"))


@pytest.mark.parametrize(
    ("name", "tricks", "scores"),
    [
        ("1C", 7, (70, 70)),
        ("2S", 10, (170, 170)),
        ("2NT", 8, (120, 120)),
        ("3NT", 10, (430, 630)),
        ("4D", 10, (130, 130)),
        ("4H", 10, (420, 620)),
        ("5C", 11, (400, 600)),
        ("6S", 13, (1010, 1460)),
        ("7NT", 13, (1520, 2220)),
        ("1NTX", 8, (280, 380)),
        ("2HX", 8, (470, 670)),
        ("2DX", 8, (180, 180)),
        ("1NTXX", 8, (760, 1160)),
        ("7NTXX", 13, (2280, 2980)),
        ("4S", 7, (-150, -300)),
        ("4SX", 9, (-100, -200)),
        ("4SX", 7, (-500, -800)),
        ("4SX", 5, (-1100, -1400)),
        ("7NTXX", 0, (-7000, -7600)),
    ],
)
def test_contracts_score_as_the_laws_say_not_vulnerable_and_vulnerable(name, tricks, scores):
    assert str(contract(name)) == name
    assert (contract(name).score(tricks, False), contract(name).score(tricks, True)) == scores


@pytest.mark.parametrize(
    ("difference", "won"),
    [(0, 0), (10, 0), (20, 1), (40, 1), (50, 2), (420, 9), (430, 10), (740, 12), (3990, 23), (7600, 24)],
)
def test_what_one_side_wins_in_imps_the_other_loses(difference, won):
    assert (imps(difference), imps(-difference)) == (won, -won)
