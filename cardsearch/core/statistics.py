"""Averages over deals, their standard errors, and the test that a choice is settled."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from cardsearch.core.position import Floats, Scale, Solved

LOOKS = (100, 160, 260, 430, 720, 1200, 2000)
"""The numbers of deals at which an open-ended sample may stop. Being fixed, they do not depend on workers."""

ERROR_RATE = 0.05
"""The chance of settling on an action that is more than the margin below the best, over all the looks."""


@dataclass(frozen=True)
class Averages:
    """Each array has one entry an action."""

    mean: Floats
    stderr: Floats
    behind: Floats
    """How far the mean is below the best action's."""
    behind_stderr: Floats
    """Taken deal by deal, so the luck that two actions share cancels."""
    settled: bool
    """Whether every other action is shown to be worse than the best, or within the margin of it."""
    best: list[int]


def average(solved: Solved, scale: Scale, equals: Sequence[Sequence[int]]) -> Averages:
    """Average at least one deal. `equals` groups the actions that are equally good by the rules."""
    mean = np.average(solved.values, axis=0, weights=solved.weights)
    best = int(mean.argmax())
    behind = mean[best] - mean
    tied = np.flatnonzero(behind <= scale.tolerance).tolist()
    if solved.enumerated:
        return Averages(mean, np.zeros_like(mean), behind, np.zeros_like(mean), True, tied)

    stderr = standard_error(solved.values, solved.weights, scale.step)
    behind_stderr = standard_error(solved.values[:, [best]] - solved.values, solved.weights, scale.step)
    behind_stderr[next(list(group) for group in equals if best in group)] = 0
    # Any look, and any rival, may be the one that misleads, so they share the error rate (Bonferroni).
    errors = NormalDist().inv_cdf(1 - ERROR_RATE / len(LOOKS) / max(1, len(equals) - 1))
    settled = bool(np.all(behind - errors * behind_stderr > -scale.margin))
    return Averages(mean, stderr, behind, behind_stderr, settled, tied)


def standard_error(values: Floats, weights: Floats, step: float) -> Floats:
    """Of each column's weighted mean, where the rows are a sample.

    A sample without spread proves nothing, so the error is never less than the shift that one more deal,
    different by `step`, would cause.
    """
    deals = len(values)
    shares = weights / weights.sum()
    variance = shares**2 @ (values - shares @ values) ** 2 * deals / max(1, deals - 1)
    stderr: Floats = np.maximum(np.sqrt(variance), step / (deals + 1))
    return stderr
