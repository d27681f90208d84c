"""How often each card, each split of a suit and each total of points turns up in a set of deals."""

from dataclasses import dataclass, field

import numpy as np

from cardsearch.core.position import Floats
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.dealing.demands import Ints
from cardsearch.tricks.holdings import LENGTH, PACK_POINTS, POINTS, RANKS_HELD, holdings_of


@dataclass
class Tally:
    """Each entry is a sum of deals' weights. Hands are as they were before the play."""

    cards: Floats = field(default_factory=lambda: np.zeros((4, 4, 13)))
    """[seat, suit, place]"""
    splits: Floats = field(default_factory=lambda: np.zeros((4, 14, 14, 14, 14)))
    """[suit, North's length, East's, South's, West's]"""
    points: Floats = field(default_factory=lambda: np.zeros((4, PACK_POINTS + 1)))
    """[seat, points]"""

    @property
    def total(self) -> float:
        return float(self.splits[0].sum())

    def add(self, deals: Ints, weights: Floats) -> None:
        holdings = holdings_of(deals)
        for suit in Suit:
            self.add_cards(suit, holdings[suit], weights)
            self.add_splits(suit, LENGTH[holdings[suit]], weights)
        points = POINTS[holdings].sum(axis=0)
        for seat in Seat:
            np.add.at(self.points[seat], points[:, seat], weights)

    def add_cards(self, suit: Suit, holdings: Ints, weights: Floats) -> None:
        """`holdings` has a row for each weight and a column for each seat."""
        for seat in Seat:
            self.cards[seat, suit] += np.bincount(holdings[:, seat], weights, len(RANKS_HELD)) @ RANKS_HELD

    def add_splits(self, suit: Suit, lengths: Ints, weights: Floats) -> None:
        np.add.at(self.splits[suit], tuple(lengths.T), weights)
