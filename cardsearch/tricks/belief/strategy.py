"""A strategy as the ending search finds it, and the ways that the play may go when it is followed with real cards."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.position import Deals, Floats
from cardsearch.tricks.cards import SUIT_BITS, Card, Hand, Seat, cards_in, hand_of, suit_of
from cardsearch.tricks.rules import CardTable, Play
from cardsearch.tricks.solver import best_card
from cardsearch.tricks.view import View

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


SAMPLE = 40


@dataclass(frozen=True, eq=False)
class Cursor:
    """The play so far, and the step of the strategy that it has reached."""

    view: View
    strategy: Strategy
    table: CardTable
    branches: dict[Card, int]
    """That step: packed cards, and the steps that follow them."""

    @classmethod
    def opening(cls, view: View, first: Card, strategy: Strategy) -> "Cursor":
        return cls(view, strategy, view.layout, {packed_card(first, view.layout.live): strategy.start})

    def then(self, card: Card) -> "Cursor":
        step = self.branches.get(packed_card(card, self.table.live), FREE)
        return Cursor(self.view, self.strategy, self.table.then(card), self.strategy.step(step))

    @property
    def play(self) -> Play:
        return self.table.play

    @cached_property
    def planned(self) -> Card | None:
        """The strategy's card. None unless it is the player's turn and the play still matters."""
        if self.play.mover not in self.view.controlled:
            return None
        live = self.table.live
        return next((card for card in cards_in(self.table.legal) if packed_card(card, live) in self.branches), None)


class Move(NamedTuple):
    turn: int
    """How many cards were played before it."""
    seat: Seat
    card: Card


@dataclass(frozen=True, eq=False)
class History:
    """A play that ends on the player's turn, at a card that matters."""

    cursor: Cursor
    deals: Deals
    """The deals that the plan wins and in which this can happen."""

    @cached_property
    def move(self) -> Move:
        play, card = self.cursor.play, self.cursor.planned
        assert card is not None
        return Move(len(play.cards), play.mover, card)

    def onwards(self) -> Iterator["History"]:
        """Every way from here to the player's next card, short of the last trick."""
        return _after(self.cursor, self.deals, self.move.card)


def _after(before: Cursor, deals: Deals, card: Card) -> Iterator[History]:
    play, cursor = before.play, before.then(card)
    if not cursor.branches or cursor.table.tricks_left <= 1:
        return
    held = deals[:, play.mover]
    fits = held >> card & 1 == 1
    if play.trick and suit_of(card) != suit_of(play.trick[0]):
        fits &= held & (suit_of(play.trick[0]).cards & ~play.played) == 0
    if not len(deals := deals[fits]):
        return
    if cursor.planned is not None:
        yield History(cursor, deals)
    else:
        for reply in cards_in(cursor.table.legal):
            yield from _after(cursor, deals, reply)


def likely_plays(opening: Cursor, deals: Deals, weights: Floats, tricks: int) -> Counter[tuple[Card, ...]]:
    """How often each play of so many tricks comes up in a sample, against a defence that is sound and plays low."""
    counts: Counter[tuple[Card, ...]] = Counter()
    sample = Counter(np.random.default_rng(0).choice(len(deals), SAMPLE, p=weights / weights.sum()).tolist())

    def follow(cursor: Cursor, drawn: list[int]) -> None:
        if cursor.branches and cursor.play.trick_number < opening.play.trick_number + tricks:
            counts[cursor.play.cards] = sum(sample[deal] for deal in drawn)
            replies = defaultdict(list)
            for deal in drawn:
                replies[best_card(deals[deal], cursor.play) if cursor.planned is None else cursor.planned].append(deal)
            for card, holders in replies.items():
                follow(cursor.then(card), holders)

    follow(opening, list(sample))
    return counts
