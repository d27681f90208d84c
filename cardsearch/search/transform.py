"""Whether rescaling the leaves changes the choice."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise
from math import isclose, isfinite
from typing import Any

from cardsearch.core.errors import CardsearchError
from cardsearch.core.running.runner import Runner
from cardsearch.search.method import MAX_N, Found, Method
from cardsearch.search.traversal import Node


@dataclass(frozen=True)
class Transform:
    name: str
    function: Callable[[float], float]

    def __call__(self, value: float) -> float:
        try:
            if isfinite(image := float(self.function(value))):
                return image
        except (ArithmeticError, ValueError):
            pass
        raise CardsearchError(f"the transform {self.name} has no finite value at {value:g}. Use a gentler one.")


class Shape(StrEnum):
    """What a transform does to the leaves that a search met."""

    LINEAR = "positive linear"
    MONOTONE = "monotone"
    OTHER = "not monotone"


def transformed(method: Method, state: Any, transform: Transform, runner: Runner) -> tuple[Found, Shape] | None:
    """Search every node, with each leaf transformed: the mover's value of it, or under max-n each player's.

    The answer is None if the run is cancelled.
    """
    method = replace(method, prune=False)
    search = method.search(state)
    images: dict[float, float] = {}

    def image(player: int, value: float) -> float:
        if player != search.player and method.algorithm is not MAX_N:
            return value
        return images.setdefault(value, transform(value))

    def rescale(node: Node) -> None:
        if node.value is not None:
            node.value = tuple(image(player, value) for player, value in enumerate(node.value))

    search.on_visit = rescale
    found = method.run(state, search, runner)
    return (found, _shape(sorted(images.items()))) if found.whole else None


def _shape(points: list[tuple[float, float]]) -> Shape:
    # Leaves that differ only by rounding may fall together.
    if any(y >= next_y and not isclose(x, next_x, abs_tol=1e-12) for (x, y), (next_x, next_y) in pairwise(points)):
        return Shape.OTHER
    (x0, y0), (x1, y1) = points[0], points[-1]
    off_line = max(abs((y - y0) * (x1 - x0) - (x - x0) * (y1 - y0)) for x, y in points)
    return Shape.LINEAR if off_line <= 1e-9 * abs((x1 - x0) * (y1 - y0)) else Shape.MONOTONE
