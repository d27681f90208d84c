"""Numbers as people read them. An estimate always shows its error, and a bound never looks exact."""

import math
from collections.abc import Callable
from decimal import Decimal
from itertools import count

from cardsearch.core.figures import Bounds, Figure
from cardsearch.core.position import Scale
from cardsearch.core.running.stop import Cause
from cardsearch.tricks.objectives import SCALES
from cardsearch.tricks.view import Objective

UNKNOWN = "-"

STOPPED = {Cause.TIME: "time ran out", Cause.CANCEL: "the run was cancelled"}
UNREAD = "The rest of the file was not read, for lack of time. Give a longer --time, or choose a --board."

_PLAIN = 1e-8, 1e12
_UNITS = {"tricks": "tricks", "score": "in score", "imps": "IMPs", "points": "points"}


def bounds_text(bounds: Bounds, scale: Scale, brief: bool = False) -> str:
    """Proved bounds are rounded outwards, so that they stay true. To be `brief`, one end may stand for both."""
    low = bounds.low and _bound(bounds.low, scale, math.floor, +1)
    high = bounds.high and _bound(bounds.high, scale, math.ceil, -1)
    if low and high and math.isfinite(bounds.most - bounds.least):
        return f"{low} to {high}" if low.startswith("-") else f"{low.removesuffix('%')}\N{EN DASH}{high}"
    if brief and (low or high):
        return f"≥ {low}" if low else f"≤ {high}"
    return ", ".join(f"at {end} {text}" for end, text in (("least", low), ("most", high)) if text) or UNKNOWN


def _bound(bound: Figure, scale: Scale, outwards: Callable[[float], int], inwards: int) -> str:
    if bound.stderr is not None:
        return figure_text(bound, scale)
    return rounded(bound.value + inwards * scale.tolerance / 2, scale, outwards)


def margin_text(scale: Scale) -> str:
    if scale.percent:
        return f"{100 * scale.margin:g}%"
    unit = "" if scale.utility else _UNITS.get(scale.objective, "")
    return f"{scale.margin:.2g} {unit}".rstrip()


def figure_text(figure: Figure, scale: Scale) -> str:
    """Such as `64% ± 2`, or `64%` where it is exact."""
    error = "" if figure.stderr is None else f" ± {rounded(figure.stderr, scale, shun=(0,)).removesuffix('%')}"
    return rounded(figure.value, scale) + error


def chance_text(chance: Figure) -> str:
    return figure_text(chance, SCALES[Objective.CONTRACT])


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def rounded(value: float, scale: Scale, rounding: Callable[[float], int] = round, shun: tuple[int, ...] = ()) -> str:
    """A number as fine as the scale's margin, or finer where that would turn nearly certain into certain."""
    unit = 100 if scale.percent else 1
    if not _PLAIN[0] < scale.margin < _PLAIN[1] or abs(value) > _PLAIN[1]:
        return _significant(value, rounding)
    shunned = [end for end in ((0, 100) if scale.percent else shun) if abs(value - end / unit) > scale.tolerance]
    for digits in count(max(0, -math.floor(math.log10(scale.margin * unit)))):
        shown = rounding(value * unit * 10**digits) / 10**digits
        if shown not in shunned:
            break
    return f"{shown:.{digits}f}{'%' * scale.percent}"


def _significant(value: float, rounding: Callable[[float], int]) -> str:
    """Six figures, for a scale that would need very many places."""
    exponent = Decimal(value).adjusted() - 5
    return f"{float(Decimal(rounding(float(Decimal(value).scaleb(-exponent)))).scaleb(exponent)):.6g}"
