"""The defenders' cards cut into blocks, and the exact chance of each way that those can be shared."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.position import Deals, Floats
from cardsearch.tricks.cards import SUIT_BITS, WHOLE_SUIT, Card, Hand, Seat, Suit, cards_in, hand_of, points_of
from cardsearch.tricks.dealing import likelihood, telling_cards
from cardsearch.tricks.holdings import POINTS
from cardsearch.tricks.inference import Leaning, leaning_of
from cardsearch.tricks.view import View

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

_BATCH = 1 << 16


def counted_seat(view: View) -> Seat:
    """The defender whose cards a layout counts: seat 3 of the compiled search."""
    return Seat(view.mover.side).after(3)


@dataclass(frozen=True)
class Blocks:
    """Neighbours among the missing cards, which a strategy does not tell apart. They are in numerical order."""

    view: View
    cards: tuple[Hand, ...]

    @property
    def held(self) -> int:
        return self.view.layout.cards_left(counted_seat(self.view))

    @cached_property
    def number(self) -> int:
        """How many layouts there are, those that the evidence rules out included."""
        return _ways(tuple(sorted(map(int.bit_count, self.cards))))[self.held]

    def standing_for(self, card: Card) -> Card:
        """The top of the card's block, or the card itself if it is in none."""
        return next((next(cards_in(block)) for block in self.cards if block >> card & 1), card)

    @cached_property
    def promotion(self) -> dict[Card, Card]:
        """Each live card's rank once every block is promoted to its top card."""
        live = list(cards_in(self.view.layout.live))
        return dict(zip(sorted(live, key=lambda card: (self.standing_for(card), card)), live, strict=True))

    def merged(self, place: int) -> "Blocks":
        """The blocks with the one at `place` joined to the next."""
        cards = self.cards
        return Blocks(self.view, (*cards[:place], cards[place] | cards[place + 1], *cards[place + 2 :]))

    def shares(self, hands: Ints) -> Ints:
        """A row for each hand: how many cards of each block it has."""
        return np.asarray(np.bitwise_count(hands[:, None] & np.array(self.cards)), np.int64)

    def codes(self, hands: Ints) -> Ints:
        """Each hand's shares as one number, in the compiled search's way."""
        return np.asarray(self.shares(hands) @ (1 << 4 * np.arange(len(self.cards))), np.int64)


@dataclass(frozen=True, eq=False)
class Layouts:
    """Every layout of some blocks, in the order of the compiled search's pool."""

    blocks: Blocks

    @cached_property
    def hands(self) -> Ints:
        """For each layout, one hand that the counted defender may have in it."""
        hands, _ = _hands(self.blocks.cards, self.blocks.held)
        return hands[np.argsort(self.blocks.codes(hands))]

    @cached_property
    def codes(self) -> Ints:
        return self.blocks.codes(self.hands)

    @cached_property
    def shares(self) -> Ints:
        return self.blocks.shares(self.hands)

    def of_hands(self, hands: Ints) -> Ints:
        return np.searchsorted(self.codes, self.blocks.codes(hands))

    def of_deals(self, deals: Deals) -> Ints:
        """The number of each deal's layout."""
        return self.of_hands(deals[:, counted_seat(self.blocks.view)])

    @cached_property
    def weights(self) -> Floats:
        """Exact chances. Each block is cut into the cards that the stated evidence can tell apart, and the rest."""
        view = self.blocks.view
        layout, seat, telling = view.layout, counted_seat(view), telling_cards(view.layout)
        parts = [part for block in self.blocks.cards for part in _parts(block, telling)]
        hands, ways = _hands(parts, self.blocks.held)
        if leaning := leaning_of(layout):
            ways = _inferred_ways(view, leaning, parts, hands)
        weights = np.zeros(len(self.hands))
        for start in range(0, len(hands), _BATCH):
            batch = hands[start : start + _BATCH]
            each = likelihood(layout.as_stated, deals_of(view, seat, batch)) * ways[start : start + _BATCH]
            weights += np.bincount(self.of_hands(batch), each, len(weights))
        return weights / float(weights.sum())

    def chance(self, chosen: Bools) -> float:
        """It is exactly 1 where no possible layout is left out."""
        return float(self.weights[chosen].sum()) if self.weights[~chosen].any() else 1.0


def deals_of(view: View, seat: Seat, hands: Ints) -> Deals:
    """The deals, as they were before the play, in which one defender now holds each of `hands`."""
    layout = view.layout
    deals = np.tile([hand or 0 for hand in layout.hands], (len(hands), 1))
    deals[:, seat] = hands | layout.play.played_by(seat)
    deals[:, seat.partner] = layout.unseen & ~deals[:, seat]
    return deals


@lru_cache(maxsize=4096)
def _ways(sizes: tuple[int, ...]) -> list[int]:
    """For each number of cards, the ways to share it among blocks of these sizes."""
    return np.convolve(_ways(sizes[1:]), [1] * (sizes[0] + 1)).tolist() if sizes else [1]


def _parts(block: Hand, telling: Hand) -> list[Hand]:
    return [*(1 << card for card in cards_in(block & telling)), *filter(None, [block & ~telling])]


def _hands(parts: Sequence[Hand], held: int) -> tuple[Ints, Floats]:
    """One hand of `held` cards for each way to take so many from each part, and how many hands it stands for."""
    hands, ways, rest = np.zeros(1, np.int64), np.ones(1), sum(parts).bit_count()
    for part in parts:
        cards = list(cards_in(part))
        rest -= len(cards)
        sizes = np.bitwise_count(hands)
        options = [(taken, (sizes + taken <= held) & (sizes + taken + rest >= held)) for taken in range(len(cards) + 1)]
        hands = np.concatenate([hands[fit] | hand_of(cards[:taken]) for taken, fit in options])
        ways = np.concatenate([ways[fit] * math.comb(len(cards), taken) for taken, fit in options])
    return hands, ways


def _inferred_ways(view: View, leaning: Leaning, parts: Sequence[Hand], hands: Ints) -> Floats:
    """For each of `_hands`, the inferred weight of all the hands that it stands for.

    They are not listed. Each suit's weight is kept by its points, and two suits are joined at a time.
    """
    layout, seat = view.layout, counted_seat(view)
    halves = []
    for suits in ((Suit.S, Suit.H), (Suit.D, Suit.C)):
        kinds, kind = np.unique(hands & (suits[0].cards | suits[1].cards), return_inverse=True)
        first, second = (_by_points(view, leaning, parts, suit, kinds) for suit in suits)
        both = np.zeros((len(kinds), 2 * first.shape[1] - 1))
        for points, masses in enumerate(first.T):
            both[:, points : points + second.shape[1]] += masses[:, None] * second
        halves.append((both, kind))
    (majors, major), (minors, minor) = halves
    own = np.add.outer(*[np.arange(majors.shape[1])] * 2)
    other = (points_of(layout.unseen) - own).clip(0)
    minors = minors @ np.exp(leaning.points[seat, own] + leaning.points[seat.partner, other])
    batches = (slice(start, start + _BATCH) for start in range(0, len(hands), _BATCH))
    return np.concatenate([np.einsum("hp,hp->h", majors[major[each]], minors[minor[each]]) for each in batches])


def _by_points(view: View, leaning: Leaning, parts: Sequence[Hand], suit: Suit, hands: Ints) -> Floats:
    """[hand, points]: the weight of the counted defender's holdings that take as many from each part as that hand."""
    layout, seat, shift = view.layout, counted_seat(view), SUIT_BITS * suit
    every = np.arange(WHOLE_SUIT + 1)
    held = every[every & ~(layout.missing >> shift) == 0]
    standing = np.zeros_like(held)
    for part in (part >> shift for part in parts if part & suit.cards):
        standing |= np.cumsum([0, *(1 << card for card in cards_in(part))])[np.bitwise_count(held & part)]
    own = held | layout.play.played_by(seat) >> shift & WHOLE_SUIT
    other = layout.unseen >> shift & WHOLE_SUIT & ~own
    masses = np.zeros((len(every), POINTS.max() + 1))
    logs = leaning.holdings[seat, suit, own] + leaning.holdings[seat.partner, suit, other]
    np.add.at(masses, (standing, POINTS[own]), np.exp(logs))
    return masses.take(hands >> shift & WHOLE_SUIT, axis=0)
