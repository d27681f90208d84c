"""What a player knows about the hidden hands, beside the play."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from cardsearch.tricks.cards import Hand, Seat, points_of, shape_of

MOST_POINTS = 37
ANY_POINTS = range(MOST_POINTS + 1)
ANY_LENGTH = range(14)


@dataclass(frozen=True)
class Constraint:
    """What one hand was like before the play. The default fits any hand."""

    points: range = ANY_POINTS
    lengths: tuple[range, ...] = (ANY_LENGTH,) * 4
    """For each suit, spades first."""
    shapes: frozenset[tuple[int, ...]] | None = None
    """The four suit lengths must be one of these."""
    has: Hand = 0
    lacks: Hand = 0

    def allows_shape(self, shape: tuple[int, ...]) -> bool:
        in_range = all(length in allowed for length, allowed in zip(shape, self.lengths, strict=True))
        return in_range and (self.shapes is None or shape in self.shapes)

    def allows(self, hand: Hand) -> bool:
        return (
            hand & self.has == self.has
            and not hand & self.lacks
            and points_of(hand) in self.points
            and self.allows_shape(shape_of(hand))
        )


class Condition(Protocol):
    """A statement about the four hands, as they were before the play."""

    @property
    def text(self) -> str:
        """As the user wrote it."""

    @property
    def seats(self) -> frozenset[Seat]:
        """The hands that it is about."""

    def holds(self, deals: NDArray[np.int64]) -> NDArray[np.bool_]:
        """For each row of four hands, North first."""

    def split(self) -> tuple[tuple[Constraint, ...], "Condition | None"]:
        """A constraint for each seat that it implies, and what must still be checked once those are met."""


@dataclass(frozen=True)
class Weight:
    """Soft evidence: the deals that meet a condition count `factor` times as much."""

    when: Condition
    factor: float


@dataclass(frozen=True)
class Evidence:
    constraints: tuple[Constraint, ...] = (Constraint(),) * 4
    """For each seat, North first."""
    where: Condition | None = None
    weights: tuple[Weight, ...] = ()
    restricted_choice: bool = True
    """Whether a hidden player who is not leading picks at random among touching honours."""
    origins: tuple[str, ...] = ()
    """Sentences on where the evidence came from, where that is not the scenario itself."""
