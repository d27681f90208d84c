"""A transform of the leaves, from text such as `power:3`. Nothing in the text is ever run."""

from bisect import bisect_left
from collections.abc import Callable
from math import copysign, exp, isfinite

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.text import plain, quoted
from cardsearch.search.transform import Transform

_FORMS = "Use linear:A,B (for A*x + B), power:P, exp:K (for e to the K*x), or table:1=1,2=20,3=30."


def parse_transform(text: str) -> Transform:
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
