"""A game as arrays, whose size grows with the tree and not with the number of strategies.

A sequence is one player's own moves so far. With perfect recall its last move names it, so there is one for each
action at each information set, and number 0 for no move yet. Over a player's sequences:

- a *behaviour* is the chance of the last move, once its information set is reached;
- a *plan* is the chance of all the moves together. The expected payoff is linear in each player's plan.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.game import WholeGame

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]

PLAYERS: Final = (0, 1)
LEAF: Final = -2
"""The mover where the game is over."""
NODE = np.dtype(
    [
        ("parent", np.int64),  # always an earlier node
        ("mover", np.int64),
        ("information", np.int64),  # the number of the mover's information set
        ("first", np.int64),  # each player's sequence on the way here
        ("second", np.int64),
        ("chance", np.float64),  # of all chance's moves on the way here
        ("payoff", np.float64),  # at a leaf: half of what the first player gets more than the second
    ]
)
SEQUENCE: Final = ("first", "second")


@dataclass(frozen=True, eq=False, repr=False)
class Side:
    """One player's information sets, each numbered after all those that lead to it."""

    numbers: dict[Hashable, int]
    """By the player's view."""
    actions: list[tuple[Any, ...]]
    parents: Integers
    """The sequence that leads to each."""
    starts: Integers
    """Set i has the sequences from `starts[i]` up to `starts[i + 1]`."""

    @property
    def sequences(self) -> int:
        return int(self.starts[-1])

    @cached_property
    def spans(self) -> list[tuple[int, int, int]]:
        """Each set's parent sequence, and the start and end of its own."""
        return list(zip(self.parents.tolist(), self.starts[:-1].tolist(), self.starts[1:].tolist(), strict=True))

    @cached_property
    def owners(self) -> Integers:
        """The information set of each sequence from 1 on."""
        return np.repeat(np.arange(len(self.parents)), np.diff(self.starts))

    @cached_property
    def labels(self) -> list[str]:
        return distinct(map(view_label, self.numbers))

    def at_each_set(self, by_sequence: Floats) -> Iterator[list[float]]:
        figures = by_sequence.tolist()
        return (figures[start:end] for _, start, end in self.spans)

    def behaviour(self, weights: Floats) -> Floats:
        """Each action in proportion to its weight; all alike at a set that has none. A plan will do as weights."""
        weights = np.maximum(weights[1:], 0.0) + 0.0  # adding 0 turns -0 into 0
        weights[np.bincount(self.owners, weights)[self.owners] == 0] = 1
        return np.append(1.0, weights / np.bincount(self.owners, weights)[self.owners])

    def plan(self, behaviour: Floats) -> Floats:
        plan = behaviour.tolist()
        for parent, start, end in self.spans:
            for sequence in range(start, end):
                plan[sequence] *= plan[parent]
        return np.array(plan)

    def best_worth(self, payoffs: Floats) -> Floats:
        """What each sequence pays at once and, with the best choices after it, later. Sequence 0 has the total."""
        worth = payoffs.tolist()
        for parent, start, end in reversed(self.spans):
            worth[parent] += max(worth[start:end])
        return np.array(worth)


@dataclass(frozen=True, eq=False, repr=False)
class SequenceForm:
    game: WholeGame[Any, Any]
    sides: tuple[Side, Side]
    nodes: NDArray[np.void]
    """The whole tree, as records of `NODE`."""
    share: float
    """Half of the constant sum. The first player's utility is this plus the payoff; the second's, this minus it."""

    @cached_property
    def matrix(self) -> tuple[Integers, Integers, Floats]:
        """Sparse: the first player's sequences, the second's, and the chance-weighted payoff where both end."""
        leaves, width = self.nodes[self.nodes["mover"] == LEAF], self.sides[1].sequences
        cells, cell_of = np.unique(leaves["first"] * width + leaves["second"], return_inverse=True)
        payoffs = np.bincount(cell_of, leaves["chance"] * leaves["payoff"]).astype(np.float64)
        paid = payoffs != 0
        return cells[paid] // width, cells[paid] % width, payoffs[paid]

    def matrix_for(self, player: int) -> tuple[Integers, Integers, Floats]:
        """The matrix as it would be if `player` were the first."""
        first, second, payoffs = self.matrix
        return (second, first, -payoffs) if player else self.matrix

    @property
    def sequences(self) -> int:
        return sum(side.sequences for side in self.sides)

    @property
    def stake(self) -> float:
        """The largest payoff either way: the scale against which a difference is small."""
        return float(np.abs(self.nodes["payoff"]).max())

    def payoffs(self, player: int, opposing_plan: Floats) -> Floats:
        """What `player` collects in the games that end after each of their sequences."""
        own, other, payoffs = self.matrix_for(player)
        return np.bincount(own, payoffs * opposing_plan[other], self.sides[player].sequences).astype(np.float64)

    def reach(self, player: int, first_plan: Floats, second_plan: Floats) -> Floats:
        """The chance that play comes to each of `player`'s information sets."""
        nodes = self.nodes[self.nodes["mover"] == player]
        chances = nodes["chance"] * first_plan[nodes["first"]] * second_plan[nodes["second"]]
        return np.bincount(nodes["information"], chances).astype(np.float64)


def view_label(view: object) -> str:
    """Name an information set, alike in every run: `("K", ("check", "bet"))` is `K check bet`."""
    return " ".join(_words(view).split()) or "start"


def distinct(labels: Iterable[str]) -> list[str]:
    """The labels in order, with `#2`, `#3` and so on after any that has come before."""
    uses: dict[str, int] = {}
    for label in labels:
        name = label
        while name in uses:
            uses[label] += 1
            name = f"{label} #{uses[label]}"
        uses[name] = 1
    return list(uses)


def _words(view: object) -> str:
    if type(view).__str__ is not object.__str__:
        return str(view)
    if isinstance(view, tuple):
        return " ".join(map(_words, view))
    if isinstance(view, frozenset):  # Its own order changes from run to run.
        return "{" + " ".join(sorted(map(_words, view))) + "}"
    if is_dataclass(view):
        return " ".join(_words(getattr(view, field.name)) for field in fields(view) if field.compare)
    return "" if view is None else str(view)
