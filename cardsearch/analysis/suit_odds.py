"""How one suit lies: the chance of each way to share its honours and its small cards among the hidden hands."""

from collections import Counter
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from cardsearch.analysis.odds import DEFAULT_DEALS, DEFAULT_TRIES
from cardsearch.analysis.sampling import Draw
from cardsearch.core.figures import Figure
from cardsearch.tricks.cards import Hand, Seat, Suit, cards_in, hand_of, top_cards
from cardsearch.tricks.dealing.portraits import Portrait
from cardsearch.tricks.position import TrickDeals
from cardsearch.tricks.suit.lies import Combination
from cardsearch.tricks.view import Layout

HONOURS = top_cards(5)
LEFT_TO_RIGHT = (Seat.W, Seat.N, Seat.E, Seat.S)


class Holding(NamedTuple):
    honours: Hand
    length: int


class SuitChances(NamedTuple):
    seats: tuple[Seat, ...]
    masses: dict[tuple[Holding, ...], float]
    """By each seat's holding."""
    sampled: int | None = None
    """How many deals they are counts of. None where they are exact."""
    portraits: tuple[Portrait, ...] = ()

    def chance(self, mass: float) -> Figure:
        chance = float(f"{mass / sum(self.masses.values()):.12g}")
        if self.sampled is None:
            return Figure(chance)
        return Figure(chance, max((chance * (1 - chance) / self.sampled) ** 0.5, 1 / (self.sampled + 1)))


def alone(combination: Combination) -> SuitChances:
    """Every way to fill the vacant places is equally likely."""
    missing, (west, east) = combination.missing, combination.vacant
    honours, spots, others = missing & HONOURS, (missing & ~HONOURS).bit_count(), west + east - missing.bit_count()
    masses: dict[tuple[Holding, ...], float] = {}
    for count in range(honours.bit_count() + 1):
        for held in map(hand_of, combinations(cards_in(honours), count)):
            for length in range(max(count, west - others), min(count + spots, west) + 1):
                lie = Holding(held, length), Holding(honours ^ held, missing.bit_count() - length)
                masses[lie] = comb(spots, length - count) * comb(others, west - length)
    return SuitChances((Seat.W, Seat.E), masses)


def in_position(layout: Layout, suit: Suit, deals: int | None, seed: int) -> SuitChances:
    """Of the hands as they were before the play. Every deal is counted, unless there are more than `deals`."""
    source, seats = TrickDeals(layout), tuple(seat for seat in LEFT_TO_RIGHT if seat in layout.hidden)
    draw = Draw(source, deals or min(DEFAULT_DEALS, source.dealer.reach(DEFAULT_TRIES)), seed)
    source.dealer.check_reach(draw.size)
    masses: Counter[tuple[Holding, ...]] = Counter()
    for dealt, weights in draw.batches(DEFAULT_DEALS):
        lies, kinds = np.unique(dealt[:, seats] & suit.cards, axis=0, return_inverse=True)
        for lie, mass in zip(lies.tolist(), np.bincount(kinds.ravel(), weights).tolist(), strict=True):
            masses[tuple(Holding(cards & HONOURS, cards.bit_count()) for cards in lie)] += mass
    return SuitChances(seats, dict(+masses), None if draw.complete else draw.size, source.dealer.portraits)
