"""Dealing four hidden hands, which are too many for a census."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb

import numpy as np

from cardsearch.tricks.cards import Hand, Seat, cards_in
from cardsearch.tricks.dealing.counting import Census
from cardsearch.tricks.dealing.demands import Demand, Ints
from cardsearch.tricks.evidence import ANY_POINTS, Constraint
from cardsearch.tricks.view import Layout


def ways_to_deal(layout: Layout, demands: Sequence[Demand]) -> "Census | Pooled":
    return Pooled(layout.pack, demands) if len(layout.hidden) == 4 else Census(layout.pack, demands)


class Pooled:
    """The two hands with the loosest demands are dealt as one.

    The pool is then cut in two, and deals in which either half fails its demand are rejected. Every pool can
    be cut in the same number of ways, so the deals that are kept are uniform.
    """

    def __init__(self, pack: Hand, demands: Sequence[Demand]) -> None:
        size = pack.bit_count() // len(Seat)
        anything, others = Demand.of(Constraint(), size), Demand.of(Constraint(), 3 * size)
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
        self._pack = np.array([1 << card for card in cards_in(pack)], np.int64)
        self._free = all(easy) and not any(demand.has for demand in demands)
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
        if self._free:  # A plain shuffle is many times quicker.
            return np.asarray(rng.permuted(np.tile(self._pack, (block, 1)), axis=1).reshape(block, 4, -1).sum(axis=2))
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
