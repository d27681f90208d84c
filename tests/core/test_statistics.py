import numpy as np
import pytest

from cardsearch.core.position import Scale, Solved
from cardsearch.core.statistics import ERROR_RATE, LOOKS, average

CHANCE = Scale("contract", step=1, margin=0.02, percent=True)


def averages(values, weights=None, enumerated=False, equals=None):
    values = np.array(values, dtype=float)
    weights = np.ones(len(values)) if weights is None else np.array(weights, dtype=float)
    equals = equals or [[action] for action in range(values.shape[1])]
    return average(Solved(np.arange(len(values)), weights, values, enumerated), CHANCE, equals)


def test_an_average_over_every_deal_is_weighted_and_has_no_error():
    found = averages([[1, 0], [0, 1]], weights=[1, 3], enumerated=True)
    assert found.mean.tolist() == [0.25, 0.75]
    assert found.stderr.tolist() == found.behind_stderr.tolist() == [0, 0]
    assert found.best == [1]
    assert found.settled


def test_a_sample_has_the_usual_standard_error():
    values = np.random.default_rng(0).integers(0, 5, size=(50, 2))
    assert averages(values).stderr == pytest.approx(values.std(axis=0, ddof=1) / 50**0.5)


def test_luck_that_two_cards_share_cancels_in_their_difference():
    luck = np.random.default_rng(0).integers(0, 9, size=99)
    found = averages(np.column_stack([luck, luck + 1]))
    assert found.behind.tolist() == pytest.approx([1, 0])
    assert found.behind_stderr[0] < found.stderr[0] / 10


def test_a_sample_of_all_successes_does_not_prove_certainty():
    found = averages(np.ones((9, 2)))
    assert found.stderr.tolist() == [0.1, 0.1]
    assert not found.settled


def test_equal_cards_differ_by_nothing_without_error():
    found = averages([[1, 1], [0, 0]], equals=[[0, 1]])
    assert found.behind_stderr.tolist() == [0, 0]
    assert found.settled


def test_cards_that_never_differ_in_a_large_sample_are_within_the_margin():
    assert averages(np.ones((200, 2))).settled


def test_looking_often_seldom_settles_on_a_card_beyond_the_margin():
    random = np.random.default_rng(0)
    runs, wrong = 300, 0
    for _ in range(runs):
        values = random.random((LOOKS[-1], 3)) < [0.521, 0.5, 0.5]
        settled = next((found for look in LOOKS if (found := averages(values[:look])).settled), None)
        wrong += settled is not None and settled.best != [0]
    assert wrong / runs <= ERROR_RATE
