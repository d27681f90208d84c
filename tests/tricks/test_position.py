import numpy as np
import pytest

import cardsearch
from cardsearch.core.running.runner import StopFlag
from cardsearch.tricks import solver
from cardsearch.tricks.objectives import card_values
from cardsearch.tricks.position import TrickPosition
from tests.positions import ending_view, random_view


def test_touching_cards_are_equal_and_an_unseen_card_parts_them():
    position = TrickPosition(ending_view(".A.AJ9.", "KQT..T.", "AJ.Q.KQ876.", "S", need=3))
    assert position.actions == ["SK", "SQ", "ST", "DT"]
    assert position.equals == [[0, 1], [2], [3]]


@pytest.mark.parametrize("role", ["declarer", "defender", "whist"])
def test_equal_cards_take_the_same_tricks_at_any_point_of_a_trick(role):
    rng = np.random.default_rng(1)
    for played in range(12):
        position = TrickPosition(random_view(rng, 5, played, "tricks", role))
        values = position.values(next(position.sample(0))[:30], StopFlag())
        for group in position.equals:
            assert (values[:, group] == values[:, group[:1]]).all()


@pytest.mark.parametrize("role", ["declarer", "defender", "whist"])
def test_a_card_makes_the_contract_just_where_it_takes_enough_tricks(role):
    rng = np.random.default_rng(2)
    for played in range(12):
        view = random_view(rng, 4, played, "contract", role)
        position = TrickPosition(view)
        deals = next(position.sample(0))[:30]
        counted = card_values(view, solver.card_tricks(deals, view.layout.play))
        assert position.values(deals, StopFlag()).tolist() == counted.tolist()


@pytest.mark.parametrize(
    ("size", "role", "small"),
    [(8, "declarer", True), (9, "declarer", False), (3, "whist", True), (4, "whist", False)],
)
def test_eight_cards_are_a_small_ending_only_with_two_hands_hidden(size, role, small):
    assert TrickPosition(random_view(np.random.default_rng(3), size, 0, "tricks", role)).small == small


@pytest.mark.parametrize("objective", ["contract", "tricks", "score"])
def test_some_cards_have_the_values_that_they_have_among_all(objective):
    rng = np.random.default_rng(3)
    for played in range(8):
        position = TrickPosition(random_view(rng, 6, played, objective, "declarer"))
        deals, wanted = next(position.sample(0))[:20], range(0, len(position.actions), 2)
        expected = position.values(deals, StopFlag())
        expected[:, 1::2] = np.nan
        np.testing.assert_array_equal(position.values(deals, StopFlag(), wanted), expected)


@pytest.mark.parametrize(
    ("keys", "step", "margin"),
    [
        ({"contract": "4S", "objective": "score"}, 470, 10),
        ({"contract": "4S", "objective": "imps"}, 10, 0.25),
        ({"game": "whist", "trump": "S", "objective": "score"}, 2, 0.05),
    ],
)
def test_a_step_is_the_most_that_one_trick_can_swing(keys, step, margin):
    scale = TrickPosition(cardsearch.scenario(hands={"W": "QJT.84.J7532.862"}, **keys).view()).scale
    assert (scale.step, scale.margin) == (step, margin)
