"""Numbers as people read them. An estimate always shows its error, and a bound never looks exact."""

import math
from collections.abc import Callable
from itertools import count

import numpy as np

from cardsearch.analysis.findings import Findings
from cardsearch.core.figures import Bounds, Figure
from cardsearch.core.position import Scale

UNKNOWN = "-"

_UNITS = {"tricks": "tricks", "score": "points", "imps": "IMPs"}


def average_figure(findings: Findings, action: int) -> str:
    """`64% (45/70)` over every deal, `64% ± 2` in a sample."""
    averages = findings.averages
    if averages is None:
        return UNKNOWN
    if findings.enumerated:
        return _exact(averages.mean[action], findings)
    return estimate(averages.mean[action], averages.stderr[action], findings.position.scale)


def belief_figure(findings: Findings, action: int) -> str:
    """`57% (40/70)` where the value is exact, and otherwise what the bounds say."""
    bounds = findings.bounds[action]
    if bounds.exact:
        return _exact(bounds.least, findings)
    return bounds_figure(bounds, findings.position.scale)


def bounds_figure(bounds: Bounds, scale: Scale) -> str:
    """Proved bounds are rounded outwards, so that they stay true."""
    low = bounds.low and _bound(bounds.low, scale, math.floor, +1)
    high = bounds.high and _bound(bounds.high, scale, math.ceil, -1)
    if low and high and math.isfinite(bounds.most - bounds.least):
        return f"{low} to {high}" if low.startswith("-") else f"{low.removesuffix('%')}\N{EN DASH}{high}"
    return ", ".join(f"at {end} {text}" for end, text in (("least", low), ("most", high)) if text) or UNKNOWN


def _bound(bound: Figure, scale: Scale, outwards: Callable[[float], int], inwards: int) -> str:
    if bound.stderr is not None:
        return estimate(bound.value, bound.stderr, scale)
    return figure(bound.value + inwards * scale.tolerance / 2, scale, outwards)


def margin_figure(scale: Scale) -> str:
    if scale.percent:
        return f"{100 * scale.margin:g} percentage points"
    unit = "" if scale.utility else _UNITS.get(scale.objective, "")
    return f"{scale.margin:.2g} {unit}".rstrip()


def estimate(value: float, stderr: float, scale: Scale) -> str:
    return f"{figure(value, scale)} ± {figure(stderr, scale, shun=(0,)).removesuffix('%')}"


def figure(value: float, scale: Scale, rounding: Callable[[float], int] = round, shun: tuple[int, ...] = ()) -> str:
    """As fine as the scale's margin, or finer where that would turn nearly certain into certain."""
    unit = 100 if scale.percent else 1
    shunned = [end for end in ((0, 100) if scale.percent else shun) if abs(value - end / unit) > scale.tolerance]
    for digits in count(max(0, -math.floor(math.log10(scale.margin * unit)))):
        rounded = rounding(value * unit * 10**digits) / 10**digits
        if rounded not in shunned:
            break
    return f"{rounded:.{digits}f}{'%' * scale.percent}"


def _exact(value: float, findings: Findings) -> str:
    """With the count of deals won, where every deal is simply won or lost and all weigh the same."""
    scale, solved = findings.position.scale, findings.solved
    countable = (
        scale.percent
        and solved is not None
        and solved.enumerated
        and np.ptp(solved.weights) == 0
        and np.isin(solved.values, (0, 1)).all()
    )
    tally = f" ({round(value * findings.used)}/{findings.used})" if countable else ""
    return figure(value, scale) + tally
