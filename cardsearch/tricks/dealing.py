"""The deals that fit a layout: their number, all of them, or a uniform sample.

A deal is a row of the four hands, North first, as they were before the play.
"""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import combinations, count
from math import comb
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.errors import CardsearchError
from cardsearch.tricks.cards import PACK, Hand, Seat, Suit, card_symbol, cards_in, suit_of
from cardsearch.tricks.counting import PACK_POINTS, Bools, Census, Demand, Ints
from cardsearch.tricks.evidence import ANY_LENGTH, ANY_POINTS, Constraint
from cardsearch.tricks.view import Layout

BLOCK = 1024
"""Deals drawn from one random stream. Changing it changes the deals that a seed gives."""

_TRIAL_BLOCKS = 200
"""How long to look for a first deal where some demands are met by rejection."""


class Dealer:
    """Deals that honour the constraints, who played each card, and the voids shown.

    Raises `CardsearchError` where there are none, and names the facts that clash.
    """

    count: int | None
    """The exact number of deals. None only where all four hands are hidden and three are constrained."""

    def __init__(self, layout: Layout) -> None:
        facts = list(_facts(layout))
        self._source = _source(layout, facts)
        if not self._source.count:
            raise CardsearchError(_clash(layout, facts))
        self.count = self._source.count
        if isinstance(self._source, _Pooled) and self._source.rejects:
            self.count = None
            if not any(len(self._block(0, block)) for block in range(_TRIAL_BLOCKS)):
                raise CardsearchError(
                    f"found no deal in {_TRIAL_BLOCKS * BLOCK:,} tries in which {_listed(facts)}. Such deals "
                    "are too rare or impossible. Loosen the constraints, or keep them to two hands."
                )

    def every_deal(self) -> Ints:
        """Each deal once. They take 32 bytes each, so look at `count` first."""
        return np.concatenate(list(self._source.every(BLOCK)))

    def sample(self, seed: int) -> Iterator[Ints]:
        """Blocks of deals without end, uniform and with replacement. Deal i depends only on `seed` and i."""
        return filter(len, (self._block(seed, block) for block in count()))

    def _block(self, seed: int, block: int) -> Ints:
        return self._source.draw(np.random.default_rng([seed, block]), BLOCK)


def likelihood(layout: Layout, deals: Ints) -> NDArray[np.float64]:
    """Each deal's weight: 1 if it fits the constraints and the voids shown, and otherwise 0.

    The deals must have the visible hands, and the cards played, in their places.
    """
    fits = np.ones(len(deals), np.bool_)
    for seat in layout.hidden:
        gone = sum(suit.cards for suit in layout.play.voids(seat)) & ~layout.play.played_by(seat)
        fits &= deals[:, seat] & gone == 0
        if (constraint := layout.evidence.constraints[seat]) != Constraint():
            fits &= np.array([constraint.allows(hand) for hand in deals[:, seat].tolist()], np.bool_)
    return fits.astype(np.float64)


class _Pooled:
    """Four hidden hands are too many for a census, so the two with the loosest demands are dealt as one.

    The pool is then cut in two, and deals in which either half fails its demand are rejected. Every pool can
    be cut in the same number of ways, so the deals that are kept are uniform.
    """

    def __init__(self, pack: Hand, demands: Sequence[Demand]) -> None:
        size = pack.bit_count() // 4
        anything, others = _demand(size, []), _demand(3 * size, [])
        choices = [Census(pack, [demand, others]).count for demand in demands]
        # Named cards are placed before the cut, so they alone cause no rejection.
        easy = [
            not demand.lacks and demand.points[ANY_POINTS].all() and (demand.shapes == anything.shapes).all()
            for demand in demands
        ]
        self._seats = sorted(Seat, key=lambda seat: (easy[seat], choices[seat]))
        first, second, self._left, self._right = (demands[seat] for seat in self._seats)
        self._census = Census(pack, [first, second, self._left + self._right])
        self._taken = size - self._left.has.bit_count()
        self._loose = self._taken + size - self._right.has.bit_count()
        self.rejects = not easy[self._seats[2]]
        possible = all(choices) and not self._left.has & self._right.has
        self.count = self._census.count * comb(self._loose, self._taken) if possible else 0
        """The number of deals before rejection."""

    def every(self, block: int) -> Iterator[Ints]:
        cuts = np.array(list(combinations(range(self._loose), self._taken)), np.int64)
        for pooled in self._census.every(block):
            taken = self._loose_cards(pooled)[:, cuts].sum(axis=2)
            yield self._cut(pooled.repeat(len(cuts), axis=0), taken.ravel())

    def draw(self, rng: np.random.Generator, block: int) -> Ints:
        pooled = self._census.draw(rng, block)
        shuffled = rng.permuted(self._loose_cards(pooled), axis=1)
        return self._cut(pooled, shuffled[:, : self._taken].sum(axis=1))

    def _loose_cards(self, pooled: Ints) -> Ints:
        """A row for each pool, with a one-card hand for each card that either half may get."""
        cards = (pooled[:, 2:] & ~(self._left.has | self._right.has)) & 1 << np.arange(63)
        loose: Ints = cards[cards != 0].reshape(len(pooled), self._loose)
        return loose

    def _cut(self, pooled: Ints, taken: Ints) -> Ints:
        left = taken | self._left.has
        right = pooled[:, 2] ^ left
        deals = np.empty((len(pooled), 4), np.int64)
        deals[:, self._seats] = np.column_stack([pooled[:, :2], left, right])
        return deals[self._left.met_by(left) & self._right.met_by(right)]


class _Fact(NamedTuple):
    """One thing that is known of one hand, and how to say it."""

    seat: Seat
    words: str
    constraint: Constraint


def _facts(layout: Layout) -> Iterator[_Fact]:
    for seat, stated in zip(Seat, layout.evidence.constraints, strict=True):
        if stated.points != ANY_POINTS:
            yield _Fact(seat, f"has {_span(stated.points, ANY_POINTS)} points", Constraint(stated.points))
        for suit, length in zip(Suit, stated.lengths, strict=True):
            if length != ANY_LENGTH:
                lengths = tuple(length if other is suit else ANY_LENGTH for other in Suit)
                yield _Fact(seat, f"has {_span(length, ANY_LENGTH)} {suit.word}", Constraint(lengths=lengths))
        if stated.shapes is not None:
            yield _Fact(seat, "has the stated shape", Constraint(shapes=stated.shapes))
        for card in cards_in(stated.has):
            yield _Fact(seat, f"has {card_symbol(card)}", Constraint(has=1 << card))
        for card in cards_in(stated.lacks):
            yield _Fact(seat, f"lacks {card_symbol(card)}", Constraint(lacks=1 << card))

    play = layout.play
    played = [0] * 4
    for turn, (seat, card) in enumerate(zip(play.seats, play.cards, strict=True)):
        played[seat] |= 1 << card
        yield _Fact(seat, f"played {card_symbol(card)}", Constraint(has=1 << card))
        led = suit_of(play.cards[turn // 4 * 4])
        if suit_of(card) is not led:
            words = f"showed out of {led.word} at trick {turn // 4 + 1}"
            yield _Fact(seat, words, Constraint(lacks=led.cards & ~played[seat]))


def _source(layout: Layout, facts: Sequence[_Fact]) -> Census | _Pooled:
    """A visible hand is one that has its cards and lacks the rest, so facts about it are checked too."""
    shown = [Constraint(has=hand, lacks=PACK & ~hand) if hand else Constraint() for hand in layout.hands]
    demands = [
        _demand(layout.size, [shown[seat], *(fact.constraint for fact in facts if fact.seat == seat)]) for seat in Seat
    ]
    return _Pooled(layout.pack, demands) if len(layout.hidden) == 4 else Census(layout.pack, demands)


def _demand(size: int, constraints: Sequence[Constraint]) -> Demand:
    shapes = _shapes(size).copy()
    points = np.ones(PACK_POINTS + 1, np.bool_)
    for constraint in constraints:
        if constraint.points != ANY_POINTS:
            points &= [total in constraint.points for total in range(len(points))]
        if constraint.shapes is not None or set(constraint.lengths) != {ANY_LENGTH}:
            shapes[shapes] = [constraint.allows_shape(tuple(shape)) for shape in np.argwhere(shapes).tolist()]
    has = reduce(or_, (constraint.has for constraint in constraints), 0)
    lacks = reduce(or_, (constraint.lacks for constraint in constraints), 0)
    return Demand(shapes, points, has, lacks)


@cache
def _shapes(size: int) -> Bools:
    """Which four suit lengths add up to `size`."""
    return np.asarray(np.indices((len(ANY_LENGTH),) * 4).sum(axis=0) == size)


def _clash(layout: Layout, facts: list[_Fact]) -> str:
    """Name facts that no deal meets, none of which can be spared. Most are dropped in large batches."""
    for batch in (16, 4, 1):
        for start in reversed(range(0, len(facts), batch)):
            fewer = facts[:start] + facts[start + batch :]
            if not _source(layout, fewer).count:
                facts = fewer
    if not facts:
        return f"the cards do not make four hands of {layout.size}. Check the hands and the unseen cards."
    cards = "" if len(layout.hidden) == 4 and layout.size == 13 else "with the cards shown, "
    cure = "Correct that, or drop it." if len(facts) == 1 else "Correct or drop one of these."
    return f"{cards}there is no deal in which {_listed(facts)}. {cure}"


def _listed(facts: Sequence[_Fact]) -> str:
    *most, last = (f"{fact.seat.word} {fact.words}" for fact in facts)
    return f"{', '.join(most)} and {last}" if most else last


def _span(allowed: range, widest: range) -> str:
    """As a scenario writes it: `7`, `5-11` or `12+`."""
    if len(allowed) == 1:
        return str(allowed.start)
    return f"{allowed.start}+" if allowed.stop >= widest.stop else f"{allowed.start}-{allowed.stop - 1}"
