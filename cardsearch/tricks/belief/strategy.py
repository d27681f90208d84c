"""A strategy as the ending search finds it, copied out of the search's memory."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cardsearch.tricks.cards import SUIT_BITS, Card, Hand, cards_in, hand_of

FREE = 0
"""The step from which the play no longer affects the value."""


def packed_card(card: Card, live: Hand) -> Card:
    """The card that `card` counts as when only `live` are left: the highest of a suit counts as its ace."""
    top = card - card % SUIT_BITS
    return top + (live & ((1 << card) - (1 << top))).bit_count()


def packed_hand(hand: Hand, live: Hand) -> Hand:
    return hand_of(packed_card(card, live) for card in cards_in(hand))


@dataclass(frozen=True, eq=False)
class Strategy:
    """Numbered steps, one for each card played, whoever plays it. Several lines of play may share a step.

    A step maps cards to the steps that follow them. On the player's turn it has the one card to play. Cards
    are packed by those that were live as the trick began. Step 0 has no cards, and follows any card that a
    step leaves out: from there on, the play no longer affects the value.
    """

    start: int
    cards: NDArray[np.int64]
    """For each step, its cards as a hand."""
    following: NDArray[np.int64]
    """The steps that follow, for each step's cards in turn."""
    offsets: NDArray[np.int64]
    """Where each step's part of `following` begins."""

    def step(self, number: int) -> dict[Card, int]:
        cards = list(cards_in(int(self.cards[number])))
        return dict(zip(cards, self.following[self.offsets[number] :][: len(cards)].tolist(), strict=True))

    @classmethod
    def copied(cls, words: NDArray[np.int64], start: int) -> "Strategy":
        """The steps that can be reached from `start`, laid out as `kernel.ending_memory` describes."""

        def children(steps: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
            sizes = np.bitwise_count(words[steps]).astype(np.int64)
            offsets = np.cumsum(sizes) - sizes
            return words[np.repeat(steps + 1 - offsets, sizes) + np.arange(sizes.sum())], offsets

        levels = [np.array([0, start])]
        while len(levels[-1]):
            levels.append(np.unique(children(levels[-1])[0]))
        steps = np.unique(np.concatenate(levels))
        following, offsets = children(steps)
        return cls(int(np.searchsorted(steps, start)), words[steps], np.searchsorted(steps, following), offsets)
