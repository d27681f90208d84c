"""One choice, judged on what its player knew. Nothing here can see a hidden card."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from statistics import NormalDist

import numpy as np

from cardsearch.analysis.findings import Findings
from cardsearch.core.figures import Bounds, Figure
from cardsearch.core.position import Floats, Plan, Position, Solved
from cardsearch.core.statistics import ERROR_RATE, standard_error

LOOKS = (100, 160, 260, 430, 720, 1200, 2000)
"""Fewer than a race has, since each one raises the proof that a mistake needs."""

MOST_CHOICES = 48
"""On one board. Counting its real choices instead would let the hidden cards move a verdict."""

CLEARING_ERRORS = 2
"""A card is cleared on less proof than it takes to blame one."""

TELLING_MARGINS = 10
"""Bounds that are further apart dispute nothing."""
TELLING_SHARE = 0.5
"""A line with less than this share of its card's average shows how weak the search was, and disputes nothing."""


class Choice(StrEnum):
    FORCED = "forced"
    EQUAL = "equal"
    BEST = "best"
    WITHIN_MARGIN = "within margin"
    WITHIN_ERROR = "within error"
    DISPUTED = "disputed"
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
class Brackets:
    """What a search for lines found, where the belief values are out of reach."""

    lows: tuple[float, ...]
    """The proved chance of each action's best line, or 0 where it has none."""
    high: Figure
    """An upper bound for the played action. It is proved only where it rests on every deal that fits."""
    rival: int | None = None
    """The action with the best line, or the first of its equals, among those not equal to the played one."""
    line: Plan | None = None
    """That line. A judgement keeps it only to show what was better than a card that was blamed."""


@dataclass(frozen=True)
class Judgement:
    choice: Choice
    deals: int
    enumerated: bool
    averages: tuple[Figure, ...]
    """Each action's."""
    belief: Bounds
    """The played action's. They are proved."""
    on_average: Cost
    in_belief: Cost | None
    """None unless the bounds on belief are close enough to decide."""
    brackets: Brackets | None = None
    """None unless lines were sought."""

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
        choice = Choice.MISTAKE if beyond_chance(position, cost, findings.used) else Choice.WITHIN_ERROR
    if choice is Choice.MISTAKE and not in_belief and _holds_its_own(findings, played, cost.best):
        choice = Choice.DISPUTED
    means, belief = tuple(map(Figure.measured, averages.mean, averages.stderr)), findings.bounds[played]
    return Judgement(choice, findings.used, solved.enumerated, means, belief, on_average, in_belief)


def _holds_its_own(findings: Findings, played: int, rival: int) -> bool:
    """Whether a belief search that did not finish has proved about as much for the played action as for any."""
    scale, bounds = findings.position.scale, findings.bounds
    telling = all(bounds[each].most - bounds[each].least <= TELLING_MARGINS * scale.margin for each in (played, rival))
    return telling and findings.floor - bounds[played].least <= scale.margin + scale.tolerance


def judge_by_lines(position: Position, played: int, judgement: Judgement, brackets: Brackets) -> Judgement:
    """Judge a chance of success again. A line that is merely the worse of two proves nothing, and blames no card."""
    scale, lows, average = position.scale, brackets.lows, judgement.averages[played]
    low, margin = lows[played], scale.margin + scale.tolerance
    # A proved chance is never clipped to an estimate. The estimate is raised instead.
    high = Figure(1.0) if low == 1 else replace(brackets.high, value=max(brackets.high.value, low))
    choice, in_belief = _settled_by_lines(position, played, judgement, replace(brackets, high=high))
    if choice is Choice.MISTAKE and not in_belief and low > TELLING_SHARE * average.value:
        outdone = 0 < lows[judgement.on_average.best] < low - scale.tolerance
        # A card that takes a guess at once is worth its average, and one that only puts it off has no better line.
        matched = max(*lows, average.value - CLEARING_ERRORS * (average.stderr or 0)) <= low + margin
        choice = Choice.DISPUTED if outdone or matched else choice
    shown = choice in (Choice.MISTAKE, Choice.DISPUTED) and max(lows) > low + margin
    most = next((each.value for each in (high, average) if each.proved), None)
    belief = Bounds.between(low, low if most is not None and most - low <= scale.tolerance else most)
    brackets = replace(brackets, high=high, line=brackets.line if shown else None)
    return replace(judgement, choice=choice, belief=belief, in_belief=in_belief, brackets=brackets)


def _settled_by_lines(
    position: Position, played: int, judgement: Judgement, brackets: Brackets
) -> tuple[Choice, Cost | None]:
    """The choice and its cost in belief. Where the brackets overlap, the choice stays as it was, with no such cost."""
    scale, low, high, rival = position.scale, brackets.lows[played], brackets.high, brackets.rival
    others = [judgement.averages[group[0]] for group in position.equals if played not in group]
    most = min(max(each.value + CLEARING_ERRORS * (each.stderr or 0) for each in others), 1.0)
    most = max(most, *brackets.lows) - low
    proved = low == 1 or judgement.enumerated
    cost = Cost(played, 0.0, exact=proved and most <= scale.tolerance)
    if rival is not None and (least := brackets.lows[rival] - high.value) > scale.tolerance:
        behind = Cost(rival, least, high.stderr or 0.0, proved and high.proved and most - least <= scale.tolerance)
        if least > scale.margin + scale.tolerance and beyond_chance(position, behind, judgement.deals):
            return Choice.MISTAKE, behind
        cost = behind if high.proved else cost
    if most > scale.margin + scale.tolerance:
        return judgement.choice, None
    return Choice.BEST if most <= scale.tolerance else Choice.WITHIN_MARGIN, cost


def is_clear(position: Position, played: int, sample: Solved) -> bool:
    """Whether the sample shows a mistake, or shows that no rival is better by more than the margin."""
    cost, margin = _cost_on_average(position, played, sample), position.scale.margin
    if cost.amount > margin and beyond_chance(position, cost, len(sample.values)):
        return True
    gains, errors = gains_on(position, played, sample)
    return bool(np.all(gains + CLEARING_ERRORS * errors <= margin))


def gains_on(position: Position, played: int, solved: Solved) -> tuple[Floats, Floats]:
    """What each action gains on the played one, and its standard error. Deal by deal, shared luck cancels."""
    gains = solved.values - solved.values[:, [played]]
    mean = np.average(gains, axis=0, weights=solved.weights)
    if solved.enumerated:
        return mean, np.zeros_like(mean)
    return mean, np.array([standard_error(each, solved.weights, position.scale.step) for each in gains.T])


def _cost_on_average(position: Position, played: int, solved: Solved) -> Cost:
    gains, errors = gains_on(position, played, solved)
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
    decided = exact or least > scale.margin + scale.tolerance or most <= scale.margin + scale.tolerance
    return Cost(best, max(least, 0.0), exact=exact) if decided else None


def beyond_chance(position: Position, cost: Cost, deals: int) -> bool:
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
