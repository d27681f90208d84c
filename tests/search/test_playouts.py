import numpy as np
import pytest

from cardsearch.api.search import check_evaluation
from cardsearch.core.game import CHANCE
from cardsearch.formats.games.game_scenario import build_game_scenario
from cardsearch.formats.games.numbers import parse_transform
from cardsearch.search.playouts import rising


class Tug:
    """A fair walk on 0 to 8, after a choice of where to begin. From n, the first player wins n times in 8."""

    players = 2

    def start(self):
        return "choosing"

    def mover(self, state):
        return 0 if state == "choosing" else CHANCE

    def actions(self, state):
        return [2, 4, 6] if state == "choosing" else [state - 1, state + 1]

    def result(self, state, action):
        return action

    def probabilities(self, state):
        return 0.5, 0.5

    def is_over(self, state):
        return state in (0, 8)

    def utilities(self, state):
        return (1, -1) if state else (-1, 1)

    def view(self, state, player):
        return state


def check(shape):
    keys = {"game": Tug(), "depth": 1, "evaluation": lambda n: shape(0 if n == "choosing" else n / 4 - 1)}
    return check_evaluation(build_game_scenario(keys), games=600)


def test_the_true_chance_of_winning_is_found_linear():
    fit = check(lambda x: x).trial.calibration
    assert fit.distance < fit.noise
    assert (fit.slope, fit.intercept) == pytest.approx((0.5, 0.5), abs=0.08)


def test_a_distorted_evaluation_is_found_out_and_its_correction_undoes_it():
    result = check(lambda x: np.exp(6 * x) / 100)
    assert result.trial.calibration.distance > 3 * result.trial.calibration.noise
    correct = parse_transform(result.correction)
    corrected = [correct(np.exp(6 * (n / 4 - 1)) / 100) for n in range(1, 8)]
    assert corrected == pytest.approx([n / 8 for n in range(1, 8)], abs=0.1)


def test_neighbours_out_of_order_are_pooled_by_weight():
    assert rising([1, 4, 1, 0, 5], [1, 2, 1, 1, 1]) == pytest.approx([1, 2.25, 2.25, 2.25, 5])


def test_each_roll_makes_a_backgammon_node_18_or_36_times_less_likely():
    for depth, median, least, most in check_evaluation("backgammon", [], depth=1, games=10).trial.reach:
        assert 36.001**-depth <= least <= median <= most <= 17.999**-depth
