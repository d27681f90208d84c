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
from cardsearch.tricks.belief.endings.bounds import Bracket
from cardsearch.tricks.belief.endings.items import Ending, Items
from cardsearch.tricks.belief.endings.oracle import Conflict, Oracle
from cardsearch.tricks.belief.strategy import Strategy
from cardsearch.tricks.cards import Card, cards_in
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
        self._bracket: Bracket | None = None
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
        if self._bracket is None:
            self._bracket = Bracket(Oracle(self._ending, self._card, self._items), self._items, stop)
            self._steps, self.begun = self._bracket.steps(deadline), True
        end = time.monotonic() + TURN_SECONDS
        with search_state(self._ending.view.layout.play.trump, stop) as self._bracket.oracle.state:
            return any(stop or time.monotonic() > end for _ in self._steps)

    def release(self) -> None:
        """Free the search's memory now: it is large, and tied in a cycle that would wait for the collector."""
        if self._bracket is not None:
            del self._bracket.oracle, self._steps
            self._bracket = None

    def _snapshot(self) -> CardBelief:
        ending, items, bracket = self._ending, self._items, self._bracket
        if bracket is None:
            nothing = np.zeros(len(items.deal), np.bool_)
            bounds = Bounds.between(ending.value(items, nothing), ending.value(items))
            nothing_at_stake = Strategy.copied(np.zeros(1, np.int64), 0) if bounds.exact else None
            return CardBelief(bounds, items, nothing, nothing_at_stake, [])
        strategy = bracket.oracle.strategy() if bracket.closed else None
        return CardBelief(_bounds(ending, items, bracket), items, bracket.won, strategy, bracket.conflicts)


def _bounds(ending: Ending, items: Items, bracket: Bracket) -> Bounds:
    low, high = ending.value(items, bracket.won), ending.value(items) - bracket.least_loss / ending.weights.sum()
    return Bounds.between(low, low if bracket.closed else max(low, high))


def card_bounds(ending: Ending, card: Card, values: Floats, steps: int, stop: StopFlag) -> Bounds:
    """The belief value of one card, as far as so many steps settle it. It keeps no strategy and reads no clock.

    `values` are the card's double-dummy payoffs, one a deal. Once `stop` is set, this raises `StoppedError`.
    """
    items = Items.of(ending, values)
    if len(items.deal) < 2:  # A conflict takes two.
        return Bounds.between(*[ending.value(items)] * 2)
    oracle = Oracle(ending, card, items)
    bracket = Bracket(oracle, items, stop)
    # The oracle also gives up when its memory is full, and the bounds so far then stand.
    with search_state(ending.view.layout.play.trump, stop) as oracle.state, suppress(StoppedError):
        any(stop for _ in islice(bracket.steps(), steps))
    del bracket.oracle
    if stop:
        raise StoppedError
    return _bounds(ending, items, bracket)


def search_ending(ending: Ending, values: Floats, runner: Runner) -> dict[Card, CardBelief]:
    """Search after each legal card. `values` are the double-dummy payoffs: a row a deal, a column a card.

    The runner hears of all the cards after each turn of one.
    """
    cards = list(cards_in(ending.view.legal))
    runs = ending.view.layout.equals
    searches = [_CardSearch(ending, run[-1], values[:, cards.index(run[-1])]) for run in runs]
    waiting = deque(sorted(searches, key=lambda search: -search.found.bounds.most))
    waiting_for_memory: deque[_CardSearch] = deque()

    def found() -> dict[Card, CardBelief]:
        return {card: search.found for run, search in zip(runs, searches, strict=True) for card in run}

    def work(_: int, stop: StopFlag) -> None:
        while not stop:
            try:
                search = waiting.popleft()
            except IndexError:
                return
            unfinished = search.take_turn(stop, runner.deadline)
            runner.progress("belief", sum(each.found.bounds.exact for each in searches), len(searches), found())
            if unfinished:
                waiting.append(search)
            elif search.begun:  # Its memory is free for a card that the system had none for.
                with suppress(IndexError):
                    waiting.append(waiting_for_memory.popleft())
            elif search.found.out_of_memory:
                waiting_for_memory.append(search)

    list(runner.map(work, range(runner.workers)))
    for search in searches:
        search.release()
    return found()
