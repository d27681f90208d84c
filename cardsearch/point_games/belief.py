"""Belief in an ending: the most that one strategy can win, and why that is less than the average.

The kernel says whether one strategy wins a set of items. Where none does, the play is opened up into a tree of the
guesses that the opponents can force, and `search.prospects` finds the best way to settle them all.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.errors import StoppedError
from cardsearch.core.position import Deals
from cardsearch.core.running.runner import StopFlag
from cardsearch.point_games import solver
from cardsearch.point_games.kernel import belief as kernel
from cardsearch.point_games.kernel.belief import Node, seat_to_play
from cardsearch.point_games.kernel.state import State
from cardsearch.point_games.setting import Setting
from cardsearch.search.prospects import Optimiser, Outcome, Prospect, SwollenError, combine, outcomes
from cardsearch.tricks.cards import Card, cards_in

Items = NDArray[np.int64]
"""Their numbers."""

SHORT_FRONT = 64
"""A guess with no more outcomes is listed, which keeps the tree small."""


class Ending:
    """Every deal that fits a setting, as items for the kernel. All the deals are equally likely."""

    def __init__(self, setting: Setting, deals: Deals) -> None:
        goal, self.setting, self.deals = setting.goal, setting, deals
        assert goal
        self.viewer, self.needs = setting.table.mover, np.array(goal.needs, np.int64)
        totals = solver.makers_totals(setting, deals)
        self.deal_of, need_of = np.divmod(np.arange(len(deals) * len(goal.needs)), len(goal.needs))
        rows = np.zeros((len(need_of), kernel.COLUMNS), np.int64)
        rows[:, : deals.shape[1]], rows[:, kernel.SO_FAR] = deals[self.deal_of], totals[self.deal_of]
        rows[:, kernel.NEED], self.rows = need_of, rows
        self.steps = np.array([above - below for below, above in pairwise(goal.payoffs)])[need_of]
        self.floor = min(goal.payoffs_of(self.viewer))
        with solver.search_state(setting, None) as state:
            trick = kernel.pack(state, rows, setting.table.played, solver.opening_of(setting))
        self.start: Node = (0, trick, kernel.NIL_LOST * goal.lost(setting.table))

    @contextmanager
    def search(self, stop: StopFlag | None = None) -> Iterator["Search"]:
        with solver.search_state(self.setting, stop) as state:
            state["viewer"] = self.viewer
            yield Search(self, state, stop)

    def value(self, won: Items) -> float:
        return self.floor + float(self.steps[won].sum()) / len(self.deals)


class Guess(NamedTuple):
    """Deals that can each give a payoff after the first card, though no one strategy gives it in all."""

    setting: Setting
    first: Card
    deals: Deals
    payoffs: list[int]

    @property
    def guess(self) -> Card:
        """Of the cards on which they differ, the one worth most, and then the highest."""
        differing = int(np.bitwise_or.reduce(self.deals ^ self.deals[0], axis=None))
        return next(card for card in reversed(self.setting.rules.low_first) if differing >> card & 1)


class Search:
    """It raises `StoppedError` once its flag is set."""

    def __init__(self, ending: Ending, state: State, stop: StopFlag | None) -> None:
        self.ending, self._state, self._stop = ending, state, stop
        self._known: dict[tuple[Node, bytes], Prospect] = {}

    def then(self, node: Node, card: Card) -> Node:
        return kernel.then(self._state, node, self.ending.setting.rules.order.index(card))

    def winnable(self, node: Node, items: Items) -> Items:
        return items[self._each(node, items, offers=False) > 0]

    def offers(self, node: Node, items: Items) -> dict[Card, Items]:
        """Each card that the seat to play may choose, with the items in which it may."""
        offers, order = self._each(node, items, offers=True), self.ending.setting.rules.order
        return {order[place]: items[offers >> place & 1 > 0] for place in cards_in(int(np.bitwise_or.reduce(offers)))}

    def wins_all(self, node: Node, items: Items) -> bool:
        """Each of the items must be winnable."""
        ending, stack = self.ending, self._stack
        stack[: len(items)] = items
        won = kernel.wins_all(self._state, ending.rows, ending.needs, stack, 0, len(items), node)
        self._heed()
        return won

    def best_after(self, first: Card) -> Items:
        """The items of most worth that one strategy wins."""
        ending, node = self.ending, self.then(self.ending.start, first)
        items, steps = np.arange(len(ending.rows)), ending.steps
        kinds = [(int(step), self._bits(items[steps == step])) for step in np.unique(steps)]

        def worth(outcome: Outcome) -> int:
            return sum(step * (outcome & bits).bit_count() for step, bits in kinds)

        best = Optimiser(self._prospect(node, items), self._stop).improve(0, worth)
        flags = np.frombuffer(best.to_bytes(len(items) // 8 + 1, "little"), np.uint8)
        return np.flatnonzero(np.unpackbits(flags, bitorder="little"))

    def guess_after(self, first: Card) -> Guess | None:
        """None if one strategy wins all that can be won. No deal can be spared, and each is near the first found."""
        ending, node = self.ending, self.then(self.ending.start, first)
        rest, needed = self.winnable(node, np.arange(len(ending.rows))), np.zeros(0, np.int64)
        if self.wins_all(node, rest):
            return None
        while self.wins_all(node, needed):
            low, high = 0, len(rest)
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if self.wins_all(node, np.r_[needed, rest[:middle]]) else (low, middle)
            needed, rest = np.r_[needed, rest[low]], np.delete(rest, low)
            apart = np.bitwise_count(ending.deals[ending.deal_of[rest]] ^ ending.deals[ending.deal_of[needed[0]]])
            rest = rest[np.argsort(apart.sum(axis=1), kind="stable")]
        goal = ending.setting.goal
        assert goal
        payoffs, levels = goal.payoffs_of(ending.viewer), ending.rows[needed, kernel.NEED].tolist()
        aims = [max(payoffs[level : level + 2]) for level in levels]
        return Guess(ending.setting, first, ending.deals[ending.deal_of[needed]], aims)

    def _prospect(self, node: Node, items: Items) -> Prospect:
        """It wins every item that cannot come here."""
        chances = self._each(node, items, offers=False)
        ceiling, items = self._every_item ^ self._bits(items[chances == 0]), items[chances == 1]
        if (key := (node, items.tobytes())) not in self._known:
            self._known[key] = Prospect(self._every_item) if self.wins_all(node, items) else self._opened(node, items)
        return combine(ceiling, [[self._known[key]]])

    def _opened(self, node: Node, items: Items) -> Prospect:
        options = [self._prospect(self.then(node, card), part) for card, part in self.offers(node, items).items()]
        if seat_to_play(node) != self.ending.viewer:
            return combine(self._every_item, ([each] for each in options))
        with suppress(SwollenError):
            options = list(map(Prospect, outcomes(self._every_item, [options], SHORT_FRONT)))
        return combine(self._every_item, [options])

    def _each(self, node: Node, items: Items, offers: bool) -> NDArray[np.int64]:
        answers = np.empty(len(items), np.int64)
        kernel.ask_each(self._state, self.ending.rows, self.ending.needs, items, node, offers, answers)
        self._heed()
        return answers

    def _heed(self) -> None:
        if self._stop:
            raise StoppedError

    def _bits(self, items: Items) -> Outcome:
        flags = np.zeros(len(self.ending.rows), np.bool_)
        flags[items] = True
        return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")

    @cached_property
    def _every_item(self) -> Outcome:
        return (1 << len(self.ending.rows)) - 1

    @cached_property
    def _stack(self) -> NDArray[np.int64]:
        """Each card still to be played may take twice the items."""
        setting = self.ending.setting
        return np.empty(
            2 * (len(self.ending.rows) + 1) * (setting.tricks_left * len(setting.rules.seats) + 1), np.int64
        )
