"""Exact belief values of an ending, or true bounds on them when time runs out. Cards are searched in parallel."""

import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.errors import StoppedError
from cardsearch.core.figures import Bounds
from cardsearch.core.position import Floats
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.tricks.belief.endings.bounds import Closing
from cardsearch.tricks.belief.endings.items import Ending, Items
from cardsearch.tricks.belief.endings.oracle import Conflict, Oracle
from cardsearch.tricks.belief.strategy import Strategy
from cardsearch.tricks.cards import Card, cards_in
from cardsearch.tricks.rules import equal_cards
from cardsearch.tricks.solver import search_state

TURN_SECONDS = 0.2
"""Open cards take turns, so that each has bounds whenever the search is stopped."""


@dataclass(frozen=True, eq=False)
class CardBelief:
    """What the search found after one card."""

    bounds: Bounds
    items: Items
    won: NDArray[np.bool_]
    """The items that `strategy` is sure to win."""
    strategy: Strategy | None
    """From the next card on. None unless the value is exact."""
    conflicts: list[Conflict]
    out_of_memory: bool = False


class _CardSearch:
    def __init__(self, ending: Ending, card: Card, values: Floats) -> None:
        self._ending, self._card, self._items = ending, card, Items.of(ending, values)
        self._closing: Closing | None = None
        self.begun = False
        self.found = self._snapshot()

    def take_turn(self, stop: StopFlag, deadline: float) -> bool:
        """Search for a while, and say whether there is more to do."""
        if self.found.bounds.exact:
            return False
        try:
            unfinished = self._search(stop, deadline)
        except (StoppedError, MemoryError):  # The oracle also stops when its own memory is full.
            unfinished = False
        self.found = self._snapshot()
        if not unfinished:
            self.found = replace(self.found, out_of_memory=not (stop or self.found.bounds.exact))
            self.release()
        return unfinished

    def _search(self, stop: StopFlag, deadline: float) -> bool:
        if self._closing is None:
            self._closing = Closing(Oracle(self._ending, self._card, self._items), self._items, stop)
            self._steps, self.begun = self._closing.steps(deadline), True
        end = time.monotonic() + TURN_SECONDS
        with search_state(self._ending.view.layout.play.trump, stop) as self._closing.oracle.state:
            return any(stop or time.monotonic() > end for _ in self._steps)

    def release(self) -> None:
        """Free the search's memory now: it is large, and tied in a cycle that would wait for the collector."""
        if self._closing is not None:
            del self._closing.oracle, self._steps
            self._closing = None

    def _snapshot(self) -> CardBelief:
        ending, items, closing = self._ending, self._items, self._closing
        low, high = (closing.low, closing.high) if closing else (0.0, float(items.weights.sum()))
        low, high = ending.value(low), ending.value(high)
        if closing is None:
            nothing_at_stake = Strategy.copied(np.zeros(1, np.int64), 0) if low == high else None
            return CardBelief(
                Bounds.between(low, high), items, np.zeros(len(items.deal), np.bool_), nothing_at_stake, []
            )
        strategy = closing.oracle.strategy() if closing.closed else None
        return CardBelief(Bounds.between(low, high), items, closing.won, strategy, closing.conflicts)


def card_bounds(ending: Ending, card: Card, values: Floats, steps: int, stop: StopFlag) -> Bounds:
    """The belief value of one card, as far as so many steps settle it. It keeps no strategy and reads no clock.

    `values` are the card's double-dummy payoffs, one a deal. Once `stop` is set, this raises `StoppedError`.
    """
    items = Items.of(ending, values)
    if len(items.deal) < 2:  # A conflict takes two.
        return Bounds.between(*[ending.value(float(items.weights.sum()))] * 2)
    oracle = Oracle(ending, card, items)
    closing = Closing(oracle, items, stop)
    # The oracle also gives up when its memory is full, and the bounds so far then stand.
    with search_state(ending.view.layout.play.trump, stop) as oracle.state, suppress(StoppedError):
        any(stop for _ in islice(closing.steps(), steps))
    del closing.oracle
    if stop:
        raise StoppedError
    return Bounds.between(ending.value(closing.low), ending.value(closing.high))


def search_ending(ending: Ending, values: Floats, runner: Runner) -> dict[Card, CardBelief]:
    """For each legal card. `values` are the double-dummy payoffs: a row a deal, a column a legal card."""
    cards = list(cards_in(ending.view.legal))
    runs = equal_cards(ending.view.legal, ending.live)
    searches = [_CardSearch(ending, run[-1], values[:, cards.index(run[-1])]) for run in runs]
    waiting = deque(sorted(searches, key=lambda search: -search.found.bounds.most))
    unhoused: deque[_CardSearch] = deque()

    def work(_: int, stop: StopFlag) -> None:
        while not stop:
            try:
                search = waiting.popleft()
            except IndexError:
                return
            if search.take_turn(stop, runner.deadline):
                waiting.append(search)
            elif search.begun:  # Its memory is free for a card that the system had none for.
                with suppress(IndexError):
                    waiting.append(unhoused.popleft())
            elif search.found.out_of_memory:
                unhoused.append(search)

    list(runner.map(work, range(runner.workers)))
    for search in searches:
        search.release()
    return {card: search.found for run, search in zip(runs, searches, strict=True) for card in run}
