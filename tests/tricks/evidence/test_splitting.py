from random import Random

import numpy as np
import pytest

from cardsearch.formats.bridge.conditions import parse_condition
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.evidence import ANY_LENGTH, Constraint
from tests.reading import parse_hand
from tests.tricks.evidence import twin

pytestmark = pytest.mark.filterwarnings("ignore::cardsearch.CardsearchWarning")  # Odd conditions are the point.

REST = "hcp(north) >= 18 and clubs(east) >= 6"


@pytest.mark.parametrize("size", [13, 6])
def test_the_constraints_and_the_rest_together_say_what_the_condition_says(size):
    rng, deals = Random(size), twin.random_deals(100, size)
    counted = 0
    for _ in range(150):
        condition = parse_condition(twin.random_condition(rng, 3).text)
        constraints, rest = condition.split()
        stated = [seat for seat in Seat if constraints[seat] != Constraint()]
        fits = np.array([all(constraints[seat].allows(deal[seat]) for seat in stated) for deal in deals.tolist()])
        if rest:
            fits &= parse_condition(rest.text).holds(deals)
        assert (fits == condition.holds(deals)).all(), condition.text
        counted += rest is None
    assert counted > 30


@pytest.mark.parametrize(
    "text",
    [
        f"shape(north, 75xx + 57xx) and {REST}",
        f"shape(north, 7510 + 7501 + 5710 + 5701) and {REST}",
        f"(spades(north) == 7 && hearts(north) == 5 || spades(north) == 5 && hearts(north) == 7) && {REST}",
        f"s = spades(north) h = hearts(north) condition s * h == 35 and {REST}",
        f"hcp(north) > 17 and shape(north, any 75xx) and spades(north) + hearts(north) == 12 and {REST}",
        f"(shape(north, 75xx) and {REST}) or (shape(north, 57xx) and {REST})",
        f"spades(north) == 7 ? hearts(north) == 5 and {REST} : shape(north, 57xx) and {REST}",
        "not (hcp(north) < 18 or clubs(east) < 6 or not shape(north, 75xx + 57xx))",
        "shape(north, 75xx + 57xx) and 18 <= hcp(north) and shape(east, xxxx - xxx0 - xxx1 - xxx2) and clubs(east) > 5",
    ],
)
def test_seven_five_in_the_majors_is_counted_however_it_is_written(text):
    (north, east, south, west), rest = parse_condition(text).split()
    assert rest is None
    assert north.points == range(18, 38)
    assert {shape for shape in north.shapes if sum(shape) == 13} == {
        (*majors, *minors) for majors in ((7, 5), (5, 7)) for minors in ((1, 0), (0, 1))
    }
    assert east == Constraint(lengths=(ANY_LENGTH,) * 3 + (range(6, 14),))
    assert south == west == Constraint()


def test_named_cards_are_counted_whether_held_or_denied():
    constraints, rest = parse_condition("hascard(west, JH) and not hascard(west, AS) and hascard(w, 2C) == 0").split()
    assert (constraints[Seat.W], rest) == (Constraint(has=parse_hand(".J.."), lacks=parse_hand("A...2")), None)


def test_only_what_cannot_be_counted_is_left():
    constraints, rest = parse_condition("hcp(west) > 9 and losers(west) <= 7 and hearts(west) > hearts(east)").split()
    assert constraints[Seat.W].points == range(10, 38)
    assert rest.text == "losers(west) <= 7 and hearts(west) > hearts(east)"


def test_what_both_alternatives_imply_is_counted_and_the_choice_is_still_checked():
    text = "spades(west) >= 5 and hcp(west) >= 11 or spades(west) >= 6 and hcp(west) >= 6"
    constraints, rest = parse_condition(text).split()
    assert constraints[Seat.W] == Constraint(range(6, 38), (range(5, 14),) + (ANY_LENGTH,) * 3)
    assert rest.text == text


def test_a_gap_in_the_points_is_still_checked():
    constraints, rest = parse_condition("hcp(west) > 5 and (hcp(west) < 11 or hcp(west) == 16)").split()
    assert constraints[Seat.W].points == range(6, 17)
    assert "hcp(west) < 11 or hcp(west) == 16" in rest.text


@pytest.mark.parametrize("text", ["1 > 2", "hcp(west) > 37", "hascard(west, AS) and not hascard(west, AS)"])
def test_a_contradiction_is_false_whatever_the_hands(text):
    _, rest = parse_condition(text).split()
    assert (rest.text, rest.seats) == (text, frozenset())
    assert not rest.holds(twin.random_deals(50)).any()
