import numpy as np
import pytest

from cardsearch.analysis.findings import Findings
from cardsearch.analysis.judgement import Choice, is_clear, judge
from cardsearch.core.figures import Bounds, Figure
from cardsearch.core.position import Belief, Solved
from tests.analysis.toy import Wagers


def sample(values):
    values = np.asarray(values, float)
    return Solved(np.arange(len(values)), np.ones(len(values)), values, enumerated=False)


def judged(values, played=0, bounds=None):
    position = Wagers(limits=(0,) * len(values[0]))
    return judge(Findings(position, 0, sample(values), belief=bounds and Belief(bounds)), played)


def wins(*, played=0, rival=0, both=0):
    return [[1, 0]] * played + [[0, 1]] * rival + [[1, 1]] * both


def test_among_equally_good_cards_the_one_that_came_top_by_luck_shows_no_mistake():
    rng = np.random.default_rng(5)
    judgements = [judged(rng.integers(2, size=(100, 4))) for _ in range(500)]
    assert sum(each.on_average.amount > 2 * each.on_average.stderr for each in judgements) > 10
    assert Choice.MISTAKE not in {each.choice for each in judgements}


@pytest.mark.parametrize(
    ("values", "choice"),
    [
        (wins(played=30, rival=20, both=50), Choice.BEST),
        (wins(both=100), Choice.BEST),
        (wins(rival=30, both=1970), Choice.WITHIN_MARGIN),
        (wins(played=40, rival=60), Choice.WITHIN_ERROR),
        (wins(rival=6), Choice.WITHIN_ERROR),
        (wins(rival=20, both=80), Choice.MISTAKE),
    ],
)
def test_a_mistake_costs_more_than_both_the_margin_and_the_error(values, choice):
    assert judged(values).choice is choice


def test_the_luck_that_two_cards_share_is_no_part_of_the_error():
    cost = judged([*wins(rival=20, both=480), *[[0, 0]] * 500]).on_average
    assert (cost.amount, cost.stderr) == pytest.approx((0.02, (0.02 * 0.98 / 999) ** 0.5))


@pytest.mark.parametrize(
    ("played", "rival", "choice", "by_belief"),
    [
        (Bounds.between(0.5, 0.5), Bounds.between(0.4, 0.4), Choice.BEST, True),
        (Bounds.between(0.5, 0.6), Bounds.between(0.1, 0.5), Choice.BEST, True),
        (Bounds.between(0.5, 0.5), Bounds.between(0.51, 0.51), Choice.WITHIN_MARGIN, True),
        (Bounds.between(0.2, 0.3), Bounds.between(0.4, 0.9), Choice.MISTAKE, True),
        (Bounds.between(0.2, 0.5), Bounds.between(0.4, 0.9), Choice.MISTAKE, False),
        (Bounds.between(0.2, 0.3), Bounds(Figure(0.4, 0.01), Figure(0.9)), Choice.MISTAKE, False),
        (Bounds.between(0.5, 0.5), Bounds(None, Figure(0.1, 0.01)), Choice.MISTAKE, False),
    ],
)
def test_belief_overrules_the_average_only_where_its_bounds_are_proof(played, rival, choice, by_belief):
    judgement = judged(wins(rival=40, both=60), bounds=(played, rival))
    assert (judgement.choice, judgement.in_belief is not None) == (choice, by_belief)


@pytest.mark.parametrize(
    ("values", "clear"),
    [
        (wins(both=100), True),
        (wins(played=20, both=80), True),
        (wins(rival=20, both=80), True),
        (wins(rival=5, both=95), False),
        (wins(played=51, rival=49), False),
    ],
)
def test_deals_are_spent_until_the_played_card_is_blamed_or_cleared(values, clear):
    assert is_clear(Wagers(), 0, sample(values)) is clear
