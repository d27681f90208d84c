"""What a player knows about the hidden hands, beside the play."""

from dataclasses import dataclass

from cardsearch.tricks.cards import Hand, points_of, shape_of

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


@dataclass(frozen=True)
class Evidence:
    constraints: tuple[Constraint, ...] = (Constraint(),) * 4
    """For each seat, North first."""
