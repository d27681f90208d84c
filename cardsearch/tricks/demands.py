"""What a hand must be like, as tables that counting can use."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardsearch.tricks.cards import PACK, SUIT_BITS, WHOLE_SUIT, Hand, Suit, cards_in, points_of
from cardsearch.tricks.evidence import ANY_LENGTH, ANY_POINTS, Constraint

Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]

PACK_POINTS = points_of(PACK)

# A holding is one suit of a hand, shifted down to the lowest bits. These tables are indexed by it.
RANKS_HELD = np.arange(WHOLE_SUIT + 1)[:, None] >> np.arange(13) & 1
LENGTH = RANKS_HELD.sum(axis=1)
POINTS = RANKS_HELD[:, :4] @ (4, 3, 2, 1)


def holdings_of(hands: Ints) -> Ints:
    """With a new first axis, for the suit."""
    return np.array([hands >> SUIT_BITS * suit & WHOLE_SUIT for suit in Suit])


@dataclass(frozen=True, eq=False)
class Demand:
    """Unlike a `Constraint`, it can leave gaps: any points but 12 to 14."""

    shapes: Bools
    """Indexed by the four suit lengths. The shapes allowed all have the same number of cards."""
    points: Bools
    """Indexed by the hand's points, up to `PACK_POINTS`."""
    has: Hand = 0
    lacks: Hand = 0

    @classmethod
    def of(cls, constraint: Constraint, size: int) -> "Demand":
        """For a hand of `size` cards."""
        shapes, points = _shapes(size), np.ones(PACK_POINTS + 1, np.bool_)
        if constraint.points != ANY_POINTS:
            points = np.isin(np.arange(len(points)), constraint.points)
        if constraint.shapes is not None or set(constraint.lengths) != {ANY_LENGTH}:
            shapes = shapes.copy()
            shapes[_shapes(size)] = [constraint.allows_shape(tuple(shape)) for shape in np.argwhere(shapes).tolist()]
        return cls(shapes, points, constraint.has, constraint.lacks)

    @property
    def contradictory(self) -> bool:
        """Whether one of its parts alone allows nothing."""
        return bool(self.has & self.lacks) or not (self.points.any() and self.shapes.any())

    def met_by(self, hands: Ints) -> Bools:
        holdings = holdings_of(hands)
        cards: Bools = hands & (self.has | self.lacks) == self.has
        shape: Bools = self.shapes[tuple(LENGTH[holdings])]
        points: Bools = self.points[POINTS[holdings].sum(axis=0)]
        return cards & shape & points

    def questions(self, size: int) -> Iterator[tuple["Demand", "Demand"]]:
        """Its parts, each with its opposite: a hand meets it where every answer is the first."""
        free = Demand.of(Constraint(), size)
        for card in cards_in(self.has):
            yield replace(free, has=1 << card), replace(free, lacks=1 << card)
        for card in cards_in(self.lacks):
            yield replace(free, lacks=1 << card), replace(free, has=1 << card)
        if not self.points.all():
            yield replace(free, points=self.points), replace(free, points=~self.points)
        if (others := free.shapes & ~self.shapes).any():
            yield replace(free, shapes=self.shapes), replace(free, shapes=others)

    def __and__(self, other: "Demand") -> "Demand":
        """Both, of one hand."""
        shapes, points = self.shapes & other.shapes, self.points & other.points
        return Demand(shapes, points, self.has | other.has, self.lacks | other.lacks)

    def __add__(self, other: "Demand") -> "Demand":
        """What follows for two hands taken together."""
        sums = (np.argwhere(self.shapes)[:, None] + np.argwhere(other.shapes)).reshape(-1, 4)
        shapes = np.zeros_like(self.shapes)
        shapes[tuple(sums[sums.max(axis=1) <= 13].T)] = True
        points = np.convolve(self.points, other.points)[: PACK_POINTS + 1].astype(np.bool_)
        return Demand(shapes, points, self.has | other.has, self.lacks & other.lacks)


@cache
def _shapes(size: int) -> Bools:
    """Which four suit lengths add up to `size`."""
    return np.asarray(np.indices((len(ANY_LENGTH),) * 4).sum(axis=0) == size)
