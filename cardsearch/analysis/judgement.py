"""One choice, judged on what its player knew. Nothing here can see a hidden card."""

import math
from dataclasses import dataclass
from enum import StrEnum
from statistics import NormalDist

import numpy as np

from cardsearch.analysis.findings import Findings
from cardsearch.core.figures import Bounds
from cardsearch.core.position import Floats, Position, Solved
from cardsearch.core.statistics import ERROR_RATE, standard_error

LOOKS = (100, 160, 260, 430, 720, 1200, 2000)
"""Fewer than a race has, since each one raises the proof that a mistake needs."""

MOST_CHOICES = 48
"""On one board. Counting its real choices instead would let the hidden cards move a verdict."""

CLEARING_ERRORS = 2
"""A card is cleared on less proof than it takes to blame one."""


class Choice(StrEnum):
    FORCED = "forced"
    EQUAL = "equal"
    BEST = "best"
    WITHIN_MARGIN = "within margin"
    WITHIN_ERROR = "within error"
    MISTAKE = "mistake"
    NOT_JUDGED = "not judged"


@dataclass(frozen=True)
class Cost:
    """How far the played action falls short of the best, by one measure."""

    best: int
    """The played action itself, where none is better."""
    amount: float
    stderr: float = 0.0
    exact: bool = True
    """False where bounds prove only that it is at least `amount`."""


@dataclass(frozen=True)
class Judgement:
    choice: Choice
    deals: int
    enumerated: bool
    average: float
    stderr: float
    belief: Bounds
    on_average: Cost
    in_belief: Cost | None
    """None unless the bounds on belief are close enough to decide."""

    @property
    def cost(self) -> Cost:
        """The cost by the measure that decides. The average can favour the wrong card, so belief comes first."""
        return self.in_belief or self.on_average


def judge(findings: Findings, played: int) -> Judgement:
    """Judge the action `played`. At least one deal must have been solved."""
    position, solved, averages = findings.position, findings.solved, findings.averages
    assert solved is not None
    assert averages is not None
    on_average, in_belief = _cost_on_average(position, played, solved), _cost_in_belief(findings, played)
    cost = in_belief or on_average
    if cost.best == played:
        choice = Choice.BEST
    elif cost.amount <= position.scale.margin + position.scale.tolerance:
        choice = Choice.WITHIN_MARGIN
    else:
        choice = Choice.MISTAKE if _beyond_chance(position, cost, findings.used) else Choice.WITHIN_ERROR
    mean, stderr = float(averages.mean[played]), float(averages.stderr[played])
    belief = findings.bounds[played]
    return Judgement(choice, findings.used, solved.enumerated, mean, stderr, belief, on_average, in_belief)


def is_clear(position: Position, played: int, sample: Solved) -> bool:
    """Whether the sample shows a mistake, or shows that no rival is better by more than the margin."""
    cost, margin = _cost_on_average(position, played, sample), position.scale.margin
    if cost.amount > margin and _beyond_chance(position, cost, len(sample.values)):
        return True
    gains, errors = _gains(position, played, sample)
    return bool(np.all(gains + CLEARING_ERRORS * errors <= margin))


def _gains(position: Position, played: int, solved: Solved) -> tuple[Floats, Floats]:
    """What each action gains on the played one, and its standard error. Deal by deal, shared luck cancels."""
    gains = solved.values - solved.values[:, [played]]
    mean = np.average(gains, axis=0, weights=solved.weights)
    if solved.enumerated:
        return mean, np.zeros_like(mean)
    return mean, np.array([standard_error(each, solved.weights, position.scale.step) for each in gains.T])


def _cost_on_average(position: Position, played: int, solved: Solved) -> Cost:
    gains, errors = _gains(position, played, solved)
    best = int(gains.argmax())
    if gains[best] <= position.scale.tolerance:
        return Cost(played, 0.0)
    return Cost(best, float(gains[best]), float(errors[best]))


def _cost_in_belief(findings: Findings, played: int) -> Cost | None:
    position, scale = findings.position, findings.position.scale
    lows, highs = np.array([(each.least, each.most) for each in findings.bounds]).T
    rivals = [action for group in position.equals if played not in group for action in group]
    best = max(rivals, key=lambda action: lows[action])
    least, most = float(lows[best] - highs[played]), float(highs[rivals].max() - lows[played])
    if most <= scale.tolerance:
        return Cost(played, 0.0)
    exact = most - least <= scale.tolerance
    return Cost(best, least, exact=exact) if exact or least > scale.margin + scale.tolerance else None


def _beyond_chance(position: Position, cost: Cost, deals: int) -> bool:
    """Whether luck in the sample cannot explain the cost.

    Any rival may have come top by luck, at any look, at any card of the board, so all these share the error
    rate (Bonferroni). The spread is taken about zero, as it would be if the cards were equally good:
    about the mean, a few deals that happen to agree would look like proof.
    """
    if not cost.stderr:
        return True
    tests = (len(position.equals) - 1) * len(LOOKS) * MOST_CHOICES
    errors = NormalDist().inv_cdf(1 - ERROR_RATE / tests)
    return cost.amount > errors * math.hypot(cost.stderr, cost.amount / math.sqrt(deals))
