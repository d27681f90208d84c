"""Payoffs and chances as decimals or fractions, and transforms of them such as `power:3`. No text is ever run."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from math import copysign, exp, isfinite
from numbers import Real
from typing import TYPE_CHECKING

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.text import plain, quoted

if TYPE_CHECKING:
    from cardsearch.search.transform import Transform

MOST_PLAYERS = 100
"""Each leaf has a payoff for every one."""
LARGEST = 1e100
SMALLEST = 1e-200
"""With these two limits on a number's size, sums and squares of payoffs stay finite, and their last digits exist."""
ROUNDING = 1e-5
"""How far from one chances may add up, so that 0.333333 can stand for a third."""

_DECIMAL = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(f"({_DECIMAL})(?: */ *({_DECIMAL}))?")


def parse_number(value: object) -> float:
    number = math.nan
    try:
        if isinstance(value, Real) and not isinstance(value, bool):
            number = float(value)
        elif isinstance(value, str) and (match := _NUMBER.fullmatch(plain(value).strip())):
            number = float(match[1]) / float(match[2] or 1)
    except ArithmeticError:
        raise CardsearchError("a number is far too large, or is divided by 0. Correct it.") from None
    if not math.isfinite(number):
        raise CardsearchError(f"{quoted(str(value))} is not a number. Write a decimal or a fraction: 0.25, 1/4.")
    if abs(number) > LARGEST:
        raise CardsearchError(f"{number:g} is far too large. Keep numbers within {LARGEST:g} of 0.")
    if 0 < abs(number) < SMALLEST:
        raise CardsearchError(f"{number:g} is far too small. Write 0, or a number of size {SMALLEST:g} or more.")
    return number


def parse_chances(values: Iterable[object]) -> tuple[float, ...]:
    chances = tuple(map(parse_number, values))
    if any(chance < 0 for chance in chances):
        raise CardsearchError(f"a chance is {min(chances):g}. Use chances from 0 to 1.")
    total = sum(chances)
    if abs(total - 1) > ROUNDING:
        raise CardsearchError(
            f"the chances add up to {total:.7g}, not 1. Correct them; fractions such as 1/3 are exact."
        )
    return chances if abs(total - 1) < 1e-12 else tuple(chance / total for chance in chances)


def write_number(number: float) -> str:
    """The shortest of a whole number, a fraction and a decimal that reads back exactly."""
    fraction = Fraction(number).limit_denominator(10**7)
    return str(fraction) if float(fraction) == number and abs(number) < 1e15 else repr(float(number))


def write_chances(chances: Sequence[float]) -> list[str]:
    """Fractions that add up to exactly 1, as Gambit demands. The likeliest takes up any rounding."""
    exact = [Fraction(chance).limit_denominator(10**7) for chance in chances]
    exact = [
        near if math.isclose(near, chance, rel_tol=1e-13) else Fraction(repr(float(chance)))
        for near, chance in zip(exact, chances, strict=True)
    ]
    exact[exact.index(max(exact))] += 1 - sum(exact)
    return list(map(str, exact))


_FORMS = "Use linear:A,B (for A*x + B), power:P, exp:K (for e to the K*x), or table:1=1,2=20,3=30."


def parse_transform(text: str) -> "Transform":
    from cardsearch.search.transform import Transform  # It brings the general searches with it.

    name = "".join(plain(text).lower().split())
    kind, _, rest = name.partition(":")
    try:
        return Transform(name, _function(kind, [list(map(_number, each.split("="))) for each in rest.split(",")]))
    except ValueError:
        raise CardsearchError(f"the transform {quoted(text)} cannot be read. {_FORMS}") from None


def _function(kind: str, terms: list[list[float]]) -> Callable[[float], float]:
    match kind, terms:
        case "linear", [[slope], [intercept]]:
            return lambda x: slope * x + intercept
        case "power", [[power]]:
            return lambda x: copysign(abs(x) ** power, x)
        case "exp", [[rate]]:
            return lambda x: exp(rate * x)
        case "table", _ if len({x for x, _ in terms}) == len(terms) > 1:
            return _through(sorted(terms))
    raise ValueError(kind)


def _through(points: list[list[float]]) -> Callable[[float], float]:
    """Straight between the points, and straight on past the first and the last."""
    xs = [x for x, _ in points]

    def function(x: float) -> float:
        right = bisect_left(xs, x, 1, len(xs) - 1)
        (x0, y0), (x1, y1) = points[right - 1 : right + 1]
        return y0 + (y1 - y0) * (x - x0) / (x1 - x0)

    return function


def _number(text: str) -> float:
    if not isfinite(number := float(text)):
        raise ValueError(text)
    return number
