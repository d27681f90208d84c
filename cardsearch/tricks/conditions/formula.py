"""A tree as evidence: the `Condition` that the dealer is given."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cardsearch.tricks.cards import Seat
from cardsearch.tricks.conditions import splitting
from cardsearch.tricks.conditions.evaluation import Program
from cardsearch.tricks.conditions.tree import Count, HasCard, Shape, Tree, all_of
from cardsearch.tricks.conditions.writing import write
from cardsearch.tricks.evidence import Condition, Constraint


@dataclass(frozen=True)
class Formula:
    text: str
    """Without its comments, and with a semicolon between statements, so that it can be quoted on one line."""
    tree: Tree = field(compare=False, repr=False)
    """What the text says."""

    @property
    def seats(self) -> frozenset[Seat]:
        return frozenset(term.seat for term in self.tree if isinstance(term, Count | HasCard | Shape))

    def holds(self, deals: NDArray[np.int64]) -> NDArray[np.bool_]:
        return self._program.holds(deals)

    def split(self) -> tuple[tuple[Constraint, ...], "Formula | None"]:
        return self._split

    def __and__(self, other: Condition) -> "Formula":
        """Written afresh, since the two texts may define the same names."""
        assert isinstance(other, Formula)
        both = all_of(*((tree, [len(tree) - 1]) for tree in (self.tree, other.tree)))
        return Formula(write(both), both)

    def __reduce__(self) -> tuple[type["Formula"], tuple[str, Tree]]:
        """The compiled program is made of closures, which cannot be pickled."""
        return Formula, (self.text, self.tree)

    @cached_property
    def _program(self) -> Program:
        return Program(self.tree)

    @cached_property
    def _split(self) -> tuple[tuple[Constraint, ...], "Formula | None"]:
        constraints, rest = splitting.split(self.tree)
        if rest is None:
            return constraints, None
        return constraints, Formula(self.text if rest is splitting.NEVER else write(rest), rest)
