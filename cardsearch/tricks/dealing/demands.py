"""What each hand must be like: as tables for counting, and fact by fact so that a message can name those that clash."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from operator import and_
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardsearch.tricks.cards import PACK, Hand, Seat, card_symbol, cards_in, suit_of
from cardsearch.tricks.evidence import ANY_LENGTH, ANY_POINTS, Constraint, listed
from cardsearch.tricks.holdings import LENGTH, PACK_POINTS, POINTS, holdings_of
from cardsearch.tricks.rules import Play
from cardsearch.tricks.view import Layout

Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]


class Fact(NamedTuple):
    """One thing that is known of one hand, and how to say it."""

    seat: Seat
    words: str
    constraint: Constraint

    def __str__(self) -> str:
        return f"{self.seat.word} {self.words}"


@dataclass(frozen=True, eq=False)
class Demand:
    """What one hand must be like. Unlike a `Constraint`, it can leave gaps: any points but 12 to 14."""

    shapes: Bools
    """Indexed by the four suit lengths. The shapes allowed all have the same number of cards."""
    points: Bools
    """Indexed by the hand's points, up to `PACK_POINTS`."""
    has: Hand = 0
    lacks: Hand = 0

    @classmethod
    def of(cls, constraint: Constraint, size: int) -> "Demand":
        """The constraint's demand on a hand of `size` cards."""
        shapes, points = _shapes(size), np.ones(PACK_POINTS + 1, np.bool_)
        if constraint.points != ANY_POINTS:
            points = np.isin(np.arange(len(points)), constraint.points)
        if constraint.shapes is not None or set(constraint.lengths) != {ANY_LENGTH}:
            shapes = shapes.copy()
            shapes[_shapes(size)] = constraint.allows_shapes(np.argwhere(shapes))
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
        """Both demands, made of one hand."""
        shapes, points = self.shapes & other.shapes, self.points & other.points
        return Demand(shapes, points, self.has | other.has, self.lacks | other.lacks)

    def __add__(self, other: "Demand") -> "Demand":
        """What follows for two hands taken together."""
        sums = (np.argwhere(self.shapes)[:, None] + np.argwhere(other.shapes)).reshape(-1, 4)
        shapes = np.zeros_like(self.shapes)
        shapes[tuple(sums[sums.max(axis=1) <= 13].T)] = True
        points = np.convolve(self.points, other.points)[: PACK_POINTS + 1].astype(np.bool_)
        return Demand(shapes, points, self.has | other.has, self.lacks & other.lacks)


def stated_facts(constraints: Sequence[Constraint], origin: str = "") -> Iterator[Fact]:
    for seat, constraint in zip(Seat, constraints, strict=True):
        for words, clause in constraint.clauses():
            yield Fact(seat, words + origin, clause)


def played_facts(play: Play) -> Iterator[Fact]:
    for turn in play.turns:
        yield Fact(turn.seat, f"played {card_symbol(turn.card)}", Constraint(has=1 << turn.card))
        if turn.shows_out:
            led, earlier = suit_of(turn.led), play.first(turn.number).played_by(turn.seat)
            words = f"showed out of {led.word} at trick {turn.trick}"
            yield Fact(turn.seat, words, Constraint(lacks=led.cards & ~earlier))


def demands_of(layout: Layout, facts: Sequence[Fact]) -> tuple[Demand, ...]:
    """A visible hand is one that has its cards and lacks the rest, so facts about it are checked too."""
    shown = [Constraint(has=hand, lacks=PACK & ~hand) if hand else Constraint() for hand in layout.hands]
    return tuple(
        Demand.of(reduce(and_, (fact.constraint for fact in facts if fact.seat == seat), shown[seat]), layout.size)
        for seat in Seat
    )


def clashing(facts: list[Fact], possible: Callable[[list[Fact]], bool]) -> list[Fact]:
    """Of facts that are not `possible` together, some that none can be spared from. Most go in large batches."""
    for batch in (16, 4, 1):
        for start in reversed(range(0, len(facts), batch)):
            fewer = facts[:start] + facts[start + batch :]
            if not possible(fewer):
                facts = fewer
    return facts


def no_deal(layout: Layout, claims: Sequence[object]) -> str:
    """The message for claims that clash."""
    if not claims:
        return f"the cards do not make four hands of {layout.size}. Check the hands and the unseen cards."
    cards = "" if len(layout.hidden) == 4 and layout.size == 13 else "with the cards shown, "
    cure = "Correct that, or drop it." if len(claims) == 1 else "Correct or drop one of these."
    return f"{cards}there is no deal in which {listed(map(str, claims))}. {cure}"


@cache
def _shapes(size: int) -> Bools:
    """Which four suit lengths add up to `size`."""
    return np.asarray(np.indices((len(ANY_LENGTH),) * 4).sum(axis=0) == size)
