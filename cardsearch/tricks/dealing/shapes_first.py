"""Dealing by what was inferred, where too many hands are hidden for a tilted census.

The shapes are drawn first, and then each suit's cards. That weighs lengths and single cards exactly. What is left of a
deal's weight is bounded, and is met by rejection: its points, and whatever a holding is worth beyond its cards.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from cardsearch.core.position import Floats
from cardsearch.tricks.cards import PACK, RANKS, SUIT_BITS, WHOLE_SUIT, Seat, Suit, card_of, cards_in, place_of, suit_of
from cardsearch.tricks.dealing.counting import owners_of, paths
from cardsearch.tricks.dealing.demands import Demand, Ints
from cardsearch.tricks.holdings import LENGTH, POINTS, RANKS_HELD, holdings_of

_CARD_POINTS = POINTS[1 << np.arange(len(RANKS))]
_SEATS = np.arange(len(Seat))
_SIDE = len(RANKS) + 2
_STRIDES = np.array([_SIDE**2, _SIDE, 1, 0])
"""The lengths of North, East and South are the digits of one number, each with 1 added. West has the other cards."""
_EMPTY = int(_STRIDES.sum())
_SLOPES = np.linspace(-1.5, 1.5, 61)


class ShapesFirst:
    """Whole deals that meet the demands, in proportion to factors whose logarithms are given."""

    def __init__(self, demands: Sequence[Demand], holdings: Floats, points: Floats, cards: Floats) -> None:
        """`cards[seat, suit, place]` is a part of `holdings`: the better it accounts for them, the less is rejected."""
        allowed = np.zeros(cards.shape)
        for card in cards_in(PACK):
            allowed[owners_of(card, demands), suit_of(card), place_of(card)] = 1
        points = np.where([demand.points for demand in demands], points, -np.inf)
        slopes = _slopes(points, np.exp(cards) * allowed)
        self._cards = np.exp(cards + slopes[:, None, None] * _CARD_POINTS) * allowed
        points = points - slopes[:, None] * np.arange(points.shape[1])
        self._points = points - points.max(axis=1, keepdims=True)

        rest = np.where(_possible(demands), holdings - cards @ RANKS_HELD.T, -np.inf)
        bounds = np.stack([rest[:, :, length == LENGTH].max(axis=2) for length in range(len(RANKS) + 1)], axis=2)
        self._holdings = rest - np.where(np.isfinite(bounds), bounds, 0)[:, :, LENGTH]

        self._sums = [_sums(self._cards[:, suit]) for suit in Suit]
        self._codes = [np.flatnonzero(sums[-1]).astype(np.int64) for sums in self._sums]
        splits = list(map(_lengths, self._codes))
        self._next, ends = _paths(
            tuple(each.tobytes() for each in self._codes), tuple(demand.shapes.tobytes() for demand in demands)
        )
        finishes, self._running = (ends[:, 0] > 0).astype(np.float64), list[Floats]()
        for suit in reversed(Suit):
            masses = self._sums[suit][-1, self._codes[suit]] * np.exp(bounds[_SEATS, suit, splits[suit]].sum(axis=1))
            running = (masses * finishes[self._next[suit]]).cumsum(axis=1)
            finishes = running[:, -1]
            # The shares of node n reach from n to n + 1, so that one search serves every node.
            self._running.insert(
                0, (running / np.where(finishes, finishes, 1)[:, None] + np.c_[: len(running)]).ravel()
            )
        self.mass = float(finishes[0]) * math.exp(points.max(axis=1).sum())
        """The weight of the deals before rejection."""

    def draw(self, rng: np.random.Generator, tries: int) -> Ints:
        """The deals kept from so many tries."""
        node, deals = np.zeros(tries, np.int64), np.zeros((tries, len(Seat)), np.int64)
        for suit, after, running in zip(Suit, self._next, self._running, strict=True):
            place = running.searchsorted(node + rng.uniform(1e-12, 1 - 1e-12, tries))
            node, code = after.ravel()[place], self._codes[suit][place % after.shape[1]]
            for rank in reversed(range(len(RANKS))):
                ends = (self._sums[suit][rank, code - _STRIDES[:, None]] * self._cards[:, suit, [rank]]).cumsum(axis=0)
                seat = (ends[:-1] <= ends[-1] * rng.random(tries)).sum(axis=0)
                deals[np.arange(tries), seat] |= 1 << card_of(suit, RANKS[rank])
                code = code - _STRIDES[seat]
        holdings = holdings_of(deals)
        logs = self._points[_SEATS, POINTS[holdings].sum(axis=0)]
        logs += sum(self._holdings[_SEATS, suit, holdings[suit]] for suit in Suit)
        return np.asarray(deals[rng.random(tries) < np.exp(logs.sum(axis=1))])


@lru_cache(maxsize=2)  # They take half a second, and most strata and most boards have the same.
def _paths(codes: tuple[bytes, ...], shapes: tuple[bytes, ...]) -> tuple[list[Ints], Ints]:
    accepts = [np.frombuffer(each, np.bool_).reshape((len(RANKS) + 1,) * len(Suit)) for each in shapes]
    return paths([_lengths(np.frombuffer(each, np.int64)) for each in codes], accepts)


def _possible(demands: Sequence[Demand]) -> Floats:
    """[seat, suit, holding]: whether it has and lacks the cards that it must."""
    named = np.array([(demand.has, demand.has | demand.lacks) for demand in demands])
    has, asked = (named.T[..., None] >> SUIT_BITS * np.arange(len(Suit)) & WHOLE_SUIT)[..., None]
    return np.asarray(np.arange(WHOLE_SUIT + 1) & asked == has)


def _sums(cards: Floats) -> Floats:
    """[n, lengths]: the weight of the ways to give out a suit's first n cards. `cards` is [seat, place]."""
    sums = np.zeros((len(RANKS) + 1, _SIDE**3))
    sums[0, _EMPTY] = 1
    for rank in range(len(RANKS)):
        sums[rank + 1] = sum(np.roll(sums[rank], _STRIDES[seat]) * cards[seat, rank] for seat in Seat)
    return sums


def _lengths(codes: Ints) -> Ints:
    three = codes[:, None] // _STRIDES[:-1] % _SIDE - 1
    return np.column_stack([three, len(RANKS) - three.sum(axis=1)])


def _slopes(points: Floats, cards: Floats) -> Floats:
    """For each seat, the logarithm of a factor a point, to be moved from its total to its honours.

    Any would be exact. These about minimise the weight before rejection, taking the honours to lie independently.
    """

    def mass(slopes: Floats) -> Floats:
        honours = (cards[..., :4] * np.exp(slopes[..., None, None] * _CARD_POINTS[:4])).sum(axis=1)
        bounds = (points - slopes[..., None] * np.arange(points.shape[1])).max(axis=2)
        return np.asarray(np.log(honours).sum(axis=(1, 2)) + bounds.sum(axis=1))

    slopes = np.zeros(len(Seat))
    for moved in [*np.eye(len(Seat)), np.ones(len(Seat))] * 4:
        trials = slopes + _SLOPES[:, None] * moved
        slopes = trials[(mass(trials) + 1e-3 * (trials**2).sum(axis=1)).argmin()]
    return slopes
