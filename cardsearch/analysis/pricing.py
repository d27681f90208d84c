"""What a card costs in IMPs, on what its player knew. This also finds the errors that cost only extra tricks."""

import math
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from cardsearch.analysis.breakdown import Lie, mean_of, telling_lie
from cardsearch.analysis.findings import Findings
from cardsearch.analysis.judgement import CLEARING_ERRORS, Choice, Cost, Judgement, beyond_chance, gains_on, judge
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.analysis.sampling import Batch, solve_batches
from cardsearch.core.figures import Figure
from cardsearch.core.position import Solved
from cardsearch.core.running.runner import Runner
from cardsearch.tricks.objectives import COMPARATIVE, SCALES, duels, is_scored, payoffs
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.view import Objective, View

LOOKS = (32, 64, 128, 256)
"""So many of the deals that judged a card are solved again, for their tricks."""

MARGIN = SCALES[Objective.IMPS].margin

BELIEF_SECONDS = 2.0
"""The most that the belief search may spend on one card of an ending."""


@dataclass(frozen=True)
class Swings:
    """What each action gains on the played one in IMPs, in two parts: its gain in the objective, and the rest.

    The first part is a judgement's, which rests on more deals and may know of guesses. The rest is double dummy.
    """

    rate: float
    """IMPs for one unit of the objective."""
    rests: tuple[Figure, ...]
    oftener: tuple[Figure, ...]
    """The share of the deals on which each action takes more tricks than the played one."""

    def imps(self, cost: Cost) -> Figure:
        rest = self.rests[cost.best]
        error = math.hypot(self.rate * cost.stderr, rest.stderr or 0)
        return Figure.measured(self.rate * cost.amount + rest.value, error)


@dataclass(frozen=True)
class Fault:
    """Why a card is an error."""

    better: int
    imps: Figure | None
    """None where the play cannot be scored."""
    single_dummy: bool
    extra_tricks: Figure | None = None
    """Where the contract's chance is not the point, the share of the deals on which the better card gains a trick."""
    lie: Lie | None = None
    """What most of the deals on which it gains have in common."""


def fault_of(judgement: Judgement, swings: Swings | None) -> Fault | None:
    """That of a card which is a mistake in the objective."""
    if judgement.choice is not Choice.MISTAKE:
        return None
    return Fault(judgement.cost.best, swings.imps(judgement.cost) if swings else None, judgement.in_belief is not None)


def price(
    findings: Findings, played: int, judgement: Judgement, runner: Runner
) -> tuple[Swings | None, Fault | None] | None:
    """None if time runs out."""
    position, solved, swings, extra = findings.position, findings.solved, None, None
    assert isinstance(position, TrickPosition)
    assert solved
    view, blamed = position.view, judgement.choice is Choice.MISTAKE
    tricks = solved.first(0)
    for look in LOOKS if is_scored(view) and (blamed or view.objective is Objective.CONTRACT) else ():
        if (more := _with_tricks(position, solved.first(look), tricks, runner)) is None:
            return None
        tricks, swings = more, _swings(view, played, more)
        if blamed:
            clear = (swings.rests[judgement.cost.best].stderr or 0) <= MARGIN / 2
        else:
            extra, clear = _extra(findings, played, swings, len(tricks.deals))
        if clear or look >= len(solved.deals):
            break
    if fault := fault_of(judgement, swings):
        return swings, replace(fault, lie=telling_lie(view.layout, solved, fault.better, played))
    if swings and extra:
        fault = Fault(extra.best, swings.imps(extra), single_dummy=False)
        fault = _single_dummy(position, findings, played, tricks, fault, runner) if findings.belief else fault
        if not runner.seconds_left:
            return None
    if swings and fault:
        lie = telling_lie(view.layout, tricks, fault.better, played)
        fault = replace(fault, extra_tricks=swings.oftener[fault.better], lie=lie)
    return swings, fault


def _with_tricks(position: TrickPosition, wanted: Solved, done: Solved, runner: Runner) -> Solved | None:
    """The wanted deals, with each card's tricks as their values. The first of them are already done."""
    counting, every = position.judged_by(Objective.TRICKS), tuple(range(len(position.actions)))
    size = max(1, min(counting.batch_size, LOOKS[0]) // 4)
    rows = (slice(start, start + size) for start in range(len(done.deals), len(wanted.deals), size))
    batches = (Batch(wanted.deals[each], wanted.weights[each], every) for each in rows)
    with closing(solve_batches(counting, batches, runner)) as parts:
        values = np.concatenate([done.values, *(part.values for part, _ in parts)])
    return replace(wanted, values=values) if len(values) == len(wanted.deals) else None


def _swings(view: View, played: int, tricks: Solved) -> Swings:
    taken, imps = tricks.values.astype(np.int64), duels(replace(view, objective=Objective.IMPS))
    own = taken[:, [played]]
    worth = np.zeros(len(imps)) if view.objective in COMPARATIVE else payoffs(view)
    # The rate is fitted to the tricks that are in doubt: one more, or one fewer, than the played card takes.
    shares = np.bincount(own[:, 0], tricks.weights / tricks.weights.sum(), len(imps))
    steps = np.diff(worth)
    weights = (shares[:-1] + shares[1:] + 1e-9) * steps
    rate = float(weights @ np.diagonal(imps, -1) / (weights @ steps)) if steps.any() else 0.0
    rests, oftener = (
        tuple(Figure.measured(*mean_of(each, tricks.weights, 1, tricks.enumerated)) for each in values.T)
        for values in (imps[taken, own] - rate * (worth[taken] - worth[own]), 1.0 * (taken > own))
    )
    return Swings(rate, rests, oftener)


def _safe(findings: Findings, played: int) -> list[Cost]:
    """The gain in the contract's chance of each action that is not known to put it at more risk."""
    assert findings.solved
    scale, bounds = findings.position.scale, findings.bounds
    gains, errors = gains_on(findings.position, played, findings.solved)
    return [
        Cost(action, float(gains[action]), float(errors[action]))
        for action in range(len(gains))
        if gains[action] >= -scale.margin and bounds[action].most >= bounds[played].least - scale.tolerance
    ]


def _extra(findings: Findings, played: int, swings: Swings, deals: int) -> tuple[Cost | None, bool]:
    """The safe action that gains most by its extra tricks, if one surely does; and whether that is settled."""

    def worth(cost: Cost) -> Figure:
        """A risk to the contract counts against the extra tricks, and a gain in it does not count for them."""
        rest = swings.rests[cost.best]
        return replace(rest, value=rest.value + swings.rate * min(cost.amount, 0))

    totals = {cost: worth(cost) for cost in _safe(findings, played)}
    best, gain = max(totals.items(), key=lambda each: each[1].value)
    if gain.value > MARGIN and beyond_chance(findings.position, Cost(best.best, gain.value, gain.stderr or 0), deals):
        return best, True
    return None, all(each.value + CLEARING_ERRORS * (each.stderr or 0) <= MARGIN for each in totals.values())


def _single_dummy(
    position: TrickPosition, findings: Findings, played: int, tricks: Solved, fault: Fault, runner: Runner
) -> Fault | None:
    """The same fault if belief cannot decide. Double dummy, a card that takes a guess for an overtrick looks wrong."""
    scoring = position.judged_by(Objective.SCORE)
    scored = analyze_position(scoring, runner, deals=findings.used, seed=findings.seed, belief_seconds=BELIEF_SECONDS)
    if scored.cut_short or (cost := judge(scored, played).in_belief) is None:
        return fault
    imps = _swings(scoring.view, played, tricks).imps(cost)
    safe = any(each.best == cost.best for each in _safe(findings, played))
    return Fault(cost.best, imps, single_dummy=True) if safe and cost.amount and imps.value > MARGIN else None
