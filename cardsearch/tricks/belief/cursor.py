"""A strategy followed with real cards, and the ways that the play may go from one of the player's cards to the next."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cardsearch.core.position import Deals, Floats
from cardsearch.tricks.belief.strategy import FREE, Strategy, packed_card
from cardsearch.tricks.cards import Card, Seat, cards_in, suit_of
from cardsearch.tricks.rules import CardTable, Play
from cardsearch.tricks.solver import best_card
from cardsearch.tricks.view import View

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
