import numpy as np
import pytest

from cardsearch.core.errors import CardsearchError
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.objectives import card_values, payoffs, target
from cardsearch.tricks.rules import Play
from cardsearch.tricks.scoring import Contract
from cardsearch.tricks.view import Objective, Stakes, View
from tests.positions import layout_of, random_deal, random_view

FOUR_SPADES = Stakes(Seat.S, 3, Contract(4, Suit.S), vulnerable=frozenset({0}))


def view_of(mover, objective, stakes=FOUR_SPADES, size=4):
    deal = random_deal(np.random.default_rng(0), size)
    return View(layout_of(deal, [mover], Play(Suit.S, mover)), stakes, Objective(objective))


def test_if_declarer_needs_three_of_four_the_defence_needs_two():
    declarer, defender = view_of(Seat.N, "contract"), view_of(Seat.W, "contract")
    assert (target(declarer), payoffs(declarer).tolist()) == (3, [0, 0, 0, 1, 1])
    assert (target(defender), payoffs(defender).tolist()) == (2, [0, 0, 1, 1, 1])


def test_an_ending_is_scored_with_the_tricks_won_before_it():
    assert payoffs(view_of(Seat.S, "score")).tolist() == [-300, -200, -100, 620, 650]
    assert payoffs(view_of(Seat.E, "score")).tolist() == [-650, -620, 100, 200, 300]


def test_whist_scores_a_point_for_each_trick_over_six():
    full = view_of(Seat.S, "score", Stakes(Seat.S, 7, whist=True), size=13)
    assert payoffs(full).tolist() == [*range(-7, 0), *range(1, 8)]
    assert payoffs(view_of(Seat.W, "score", Stakes(Seat.S, 3, whist=True))).tolist() == [-2, -1, 1, 2, 3]


def test_bridge_cannot_be_scored_without_a_contract():
    with pytest.raises(CardsearchError, match="needs a contract"):
        payoffs(view_of(Seat.S, "score", Stakes(Seat.S, 3)))


@pytest.mark.parametrize("role", ["declarer", "defender", "whist"])
@pytest.mark.parametrize("objective", Objective)
def test_another_trick_never_hurts(objective, role):
    rng = np.random.default_rng(0)
    for size in range(1, 14):
        assert (np.diff(payoffs(random_view(rng, size, 0, objective, role))) >= 0).all()


@pytest.mark.parametrize(
    ("objective", "values"),
    [
        ("contract", [0, 1, 1]),
        ("tricks", [2, 3, 4]),
        ("score", [-100, 620, 650]),
        ("imps", [(-12 - 13) / 2, (12 - 1) / 2, (13 + 1) / 2]),
        ("matchpoints", [0, 0.5, 1]),
    ],
)
def test_down_one_making_and_an_overtrick_are_worth(objective, values):
    assert card_values(view_of(Seat.S, objective), np.array([[2, 3, 4]])).tolist() == [values]


@pytest.mark.parametrize(("objective", "draw"), [("imps", 0), ("matchpoints", 0.5)])
@pytest.mark.parametrize("legal", [1, 3])
def test_cards_that_take_the_same_tricks_draw(objective, draw, legal):
    assert card_values(view_of(Seat.S, objective), np.full((1, legal), 3)).tolist() == [[draw] * legal]
