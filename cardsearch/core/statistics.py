"""Averages over deals, and their standard errors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.position import Floats, Scale, Solved
from cardsearch.core.race import leader_of, rivals_left


@dataclass(frozen=True)
class Averages:
    """Each array has one entry an action."""

    mean: Floats
    stderr: Floats
    behind: Floats
    """How far the mean is below the best action's."""
    behind_stderr: Floats
    """Taken deal by deal, so the luck that two actions share cancels."""
    deals: NDArray[np.int64]
    """How many the action was solved on."""
    settled: bool
    """Whether no other action is left that may be better than the best by the margin."""
    best: list[int]


def average(solved: Solved, scale: Scale, equals: Sequence[Sequence[int]]) -> Averages:
    """Average at least one deal. `equals` groups the actions that are equally good by the rules."""
    leader, deals, weights = leader_of(solved), solved.depths, solved.weights
    lead = solved.values[:, leader]
    mean, stderr, behind_stderr = np.zeros((3, len(deals)))
    tied = np.zeros(len(deals), np.bool_)
    top = float(np.average(lead, weights=weights))
    for action, own in enumerate(solved.values.T):
        if deals[action] < len(lead):
            own = own[: deals[action]]
            estimate, stderr[action], behind_stderr[action] = _dropped(own, lead, weights, scale.step)
            # Chance can take the estimate beyond what is possible, or past the action that won the race.
            mean[action] = min(max(estimate, min(own.min(), lead.min())), top)
            tied[action] = np.abs(own - lead[: len(own)]).max() <= scale.tolerance
            continue
        mean[action] = np.average(own, weights=weights)
        tied[action] = top - mean[action] <= scale.tolerance
        if not solved.enumerated:
            stderr[action] = standard_error(own, weights, scale.step)
            behind_stderr[action] = standard_error(lead - own, weights, scale.step)
    behind_stderr[next(list(group) for group in equals if leader in group)] = 0
    settled = solved.enumerated or not rivals_left(solved, scale, equals)
    return Averages(mean, stderr, mean.max() - mean, behind_stderr, deals, settled, np.flatnonzero(tied).tolist())


def standard_error(values: Floats, weights: Floats, step: float) -> float:
    """The standard error of a sample's weighted mean.

    A sample without spread proves nothing, so the error is never less than the shift that one more deal,
    different by `step`, would cause.
    """
    deals = len(values)
    shares = weights / weights.sum()
    variance = shares**2 @ (values - shares @ values) ** 2 * deals / max(1, deals - 1)
    return max(math.sqrt(variance), step / (deals + 1))


def _dropped(own: Floats, lead: Floats, weights: Floats, step: float) -> tuple[float, float, float]:
    """The average of an action solved on the first deals only, its error, and the error of its gap to the leader.

    The leader's later deals show how lucky the first ones were. The action is taken to have shared in that luck
    as far as it moved with the leader, deal by deal: the regression estimate of two-phase sampling.
    """
    shared, shares = lead[: len(own)], weights[: len(own)] / weights[: len(own)].sum()
    luck = shared - shares @ shared
    slope = float(np.clip(shares @ (luck * own) / (shares @ luck**2), -1, 1)) if np.ptp(shared) else 1.0
    rest = own - slope * shared
    error, lead_error = standard_error(rest, shares, step), standard_error(lead, weights, step)
    estimate = float(shares @ rest + slope * np.average(lead, weights=weights))
    return estimate, math.hypot(error, slope * lead_error), math.hypot(error, (1 - slope) * lead_error)
