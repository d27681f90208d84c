"""The ways that the play may go under a plan, from one of the player's cards to the next."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cardsearch.core.position import Deals, Floats
from cardsearch.tricks.belief.choices import best_card
from cardsearch.tricks.belief.cursor import Course
from cardsearch.tricks.cards import Card, Seat, cards_in, hand_of, suit_of

SAMPLE = 40


class Move(NamedTuple):
    turn: int
    seat: Seat
    card: Card


@dataclass(frozen=True, eq=False)
class History:
    """It ends on the player's turn, at a card that matters."""

    course: Course
    deals: Deals
    """The deals that the plan wins and in which this can happen."""

    @cached_property
    def move(self) -> Move:
        play, card = self.course.play, self.course.planned
        assert card is not None
        return Move(len(play.cards), play.mover, card)

    def onwards(self) -> Iterator["History"]:
        """Every way from here to the player's next card, short of the last trick."""
        return _after(self.course, self.deals, self.move.card)


def _after(before: Course, deals: Deals, card: Card) -> Iterator[History]:
    play, course = before.play, before.then(card)
    if not course.branches or course.live.bit_count() <= len(Seat):
        return
    held = deals[:, play.mover]
    fits = held >> card & 1 == 1
    if play.trick and suit_of(card) != suit_of(play.trick[0]):
        fits &= held & (suit_of(play.trick[0]).cards & ~hand_of(play.cards)) == 0
    if not len(deals := deals[fits]):
        return
    if course.planned is not None:
        yield History(course, deals)
    else:
        for reply in cards_in(course.legal):
            yield from _after(course, deals, reply)


def likely_plays(opening: Course, deals: Deals, weights: Floats, end: int) -> Counter[tuple[Card, ...]]:
    """How often each play of up to `end` cards comes up in a sample, against a defence that is sound and plays low."""
    counts: Counter[tuple[Card, ...]] = Counter()
    sample = np.random.default_rng(0).choice(len(deals), SAMPLE, p=weights / weights.sum())
    for deal, times in Counter(sample.tolist()).items():
        course = opening
        while course.branches and len(course.play.cards) < end:
            counts[course.play.cards] += times
            planned = course.planned
            course = course.then(best_card(deals[deal], course.play) if planned is None else planned)
    return counts
