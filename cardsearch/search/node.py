"""A node of a search tree, and the two ways in which a value is backed up to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import fsum, inf
from typing import Any, Self, TypeAlias

Value: TypeAlias = tuple[float, ...]
"""One utility a player."""


class Basis(StrEnum):
    """Where a node's value came from."""

    PRUNED = "pruned"
    END = "end"
    EVALUATION = "evaluation"
    TABLE = "table"
    CHILDREN = "children"


@dataclass(slots=True, eq=False)
class Node:
    state: Any = None
    """Held only while the search is at this node or below it."""
    depth: float = inf
    """How many more moves the players may make before the cutoff. Chance's moves are free."""
    ply: int = 0
    """How many moves lead here from the root, chance's included."""
    action: Any = None
    chance: float | None = None
    """The probability of `action`, where it is taken at random."""
    mover: int | None = None
    basis: Basis = Basis.PRUNED
    value: Value | None = None
    """None where pruning has left only `low` and `high`, between which the searching player's value lies."""
    low: float = -inf
    high: float = inf
    best: "Node | None" = None
    """The next node of the principal line."""
    children: Sequence["Node"] = ()
    """Kept only at the root, and in a trace."""

    def worth(self, player: int) -> float:
        assert self.value is not None
        return self.value[player]

    def take(self, child: "Node") -> Self:
        self.value, self.best = child.value, child
        return self

    def average(self, children: Sequence["Node"]) -> Self:
        """The principal line goes on with the likeliest child."""
        players = range(len(children[0].value or ()))
        self.value = tuple(fsum(child.weight * child.worth(player) for child in children) for player in players)
        self.best = max(children, key=lambda child: child.weight)
        return self

    @property
    def weight(self) -> float:
        return 1.0 if self.chance is None else self.chance

    def line(self) -> list["Node"]:
        line, node = [], self.best
        while node is not None:
            line.append(node)
            node = node.best
        return line


def margin(value: float) -> float:
    """A difference from `value` that only rounding could explain."""
    return 1e-12 * max(1.0, abs(value))


def tied_for_best(nodes: Sequence[Node], worth: Callable[[Node], float]) -> list[Node]:
    most = max(map(worth, nodes))
    return [node for node in nodes if worth(node) >= most - margin(most)]
