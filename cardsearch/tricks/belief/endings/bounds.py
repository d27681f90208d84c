"""The belief value of one card, by closing the gap between two bounds.

Any set of items that one strategy wins is a lower bound. Every strategy loses an item of each conflict, so the
lightest way to do that gives an upper bound. Each round asks for the items that this hitting set spares, and
gets either a strategy, which closes the gap, or more conflicts.
"""

import math
import time
from collections.abc import Generator, Iterator

import numpy as np

from cardsearch.core.position import Floats
from cardsearch.tricks.belief.endings.hitting_set import SLACK, HittingSet
from cardsearch.tricks.belief.endings.items import Items
from cardsearch.tricks.belief.endings.oracle import Conflict, Marks, Oracle

WARM_UP = (1 / 64, 1 / 16, 1 / 4)
"""The first rounds ask about these parts of a large ending, so that a short run has a lower bound too."""
LARGE, VAST = 2000, 5000
"""A vast ending begins with conflicts among neighbours, since a question about all of it may never be answered."""

PLAIN_ROUNDS = 3
"""Most endings close in these, before cliques are worth looking for."""
MISSES = 3
"""The items tried in vain before a clique is left as it is."""
ALLOWANCE, LAST_ALLOWANCE, REWARD = 200, 2000, 8
"""The misses that a round may have; the more before the slow integer programme; those that a clique earns."""
BRANCHES = 50
"""The nodes of an integer programme that has no time limit."""


class Bracket:
    """Run `steps` to its end for the exact value. The bounds hold whenever it is paused or dropped."""

    def __init__(self, oracle: Oracle, items: Items, stop: object) -> None:
        self.oracle, self._weights = oracle, items.weights
        self._hitting_set = HittingSet(items.weights, stop)
        self._hitting_set.chain(np.flatnonzero(items.deal[1:] == items.deal[:-1]))
        self._rng = np.random.default_rng(0)
        self.won: Marks = np.zeros(len(items.weights), np.bool_)
        """By the best strategy so far."""
        self._loss = float(items.weights.sum())
        self.conflicts: list[Conflict] = []
        self._conflict_counts = np.zeros(len(items.weights))
        self._clashes: dict[tuple[int, int], bool] = {}
        self._winners = np.zeros(len(items.weights), np.int64)  # a bit for each recent round that won the item
        self._cut_off = False  # whether this round has found a constraint that the shares break

    @property
    def closed(self) -> bool:
        return self._hitting_set.proves(self._loss)

    @property
    def least_loss(self) -> float:
        """The weight that every strategy is proved to lose."""
        return self._hitting_set.surely

    def steps(self, deadline: float | None = None) -> Iterator[None]:
        """`deadline` is on the monotonic clock. Without one, a given number of steps always ends alike."""
        hitting_set, patience, rounds = self._hitting_set, 2.0, 0
        lots = self._rng.random(len(self.won))
        parts = list(WARM_UP) if len(lots) > LARGE else []
        if len(lots) > VAST:
            yield from self._search_neighbourhoods()
        while not self.closed:
            part = parts.pop(0) if parts else 1
            rounds += part == 1
            self._cut_off = False
            spared = (hitting_set.shares < 0.5 - SLACK) | (self.won & (hitting_set.shares < 0.5 + SLACK))
            disjoint = part == 1 and rounds % 2 == 0
            won = yield from self._win_most_of(spared & (lots < part), disjoint)
            if part == 1 and not disjoint:
                won = yield from self._extend(won)
            self._winners = self._winners << 1 | won
            if self.closed:
                return
            if rounds >= PLAIN_ROUNDS or (rounds and not self._cut_off):
                yield from self._find_cliques(ALLOWANCE)
            if rounds and not self._cut_off and not hitting_set.whole:
                yield from self._find_cliques(LAST_ALLOWANCE)
                if not self._cut_off:
                    hitting_set.insist(BRANCHES if deadline is None else None)
            seconds = math.inf if deadline is None else min(patience, deadline - time.monotonic())
            if not hitting_set.solve(self._loss, seconds):
                patience *= 2
            yield

    def _search_neighbourhoods(self) -> Iterator[None]:
        numbers = self.oracle.neighbourhoods()
        for done, number in enumerate(np.unique(numbers).tolist(), 1):
            yield from self._win_most_of(numbers == number, disjoint=True)
            if not done % 4:
                self._hitting_set.solve(self._loss, 1)
            yield

    def _win_most_of(self, wanted: Marks, disjoint: bool) -> Generator[None, None, Marks]:
        """Drop an item of each conflict until a strategy wins the rest.

        That finds a good strategy, but conflicts that share their items and so prove little. A `disjoint` round
        drops the whole of each conflict instead, and every one that it finds lowers the upper bound.
        """
        shares = self._hitting_set.shares
        while (won := self._ask(wanted)) is None:
            conflict = self.conflicts[-1]
            blame = shares[conflict] + self._conflict_counts[conflict] / 1000 - self.won[conflict] / 10
            wanted[conflict if disjoint else conflict[blame.argmax()]] = False
            yield
        return won

    def _extend(self, won: Marks) -> Generator[None, None, Marks]:
        """Try to add each other item to those that a strategy wins."""
        shares = self._hitting_set.shares
        explained = self._blocked_by(won) & (shares > 0.5)
        for item in np.argsort(shares + self._rng.random(len(shares)) / 1000).tolist():
            if not (won[item] or explained[item]):
                wanted = won.copy()
                wanted[item] = True
                if (more := self._ask(wanted)) is not None:
                    won = more
                yield
        return won

    def _ask(self, wanted: Marks) -> Marks | None:
        won = self.oracle.ask(wanted)
        if won is None:
            conflict = self.oracle.conflict(self._hitting_set.shares)
            self.conflicts.append(conflict)
            self._conflict_counts[conflict] += 1
            self._cut_off |= self._hitting_set.require(conflict, 1)
            if len(conflict) == 2:
                self._clashes[int(conflict[0]), int(conflict[1])] = True
        elif (loss := float(self._weights[~won].sum())) <= self._loss:
            self.won, self._loss = won, loss
            self._hitting_set.focus(loss)
            self.oracle.keep()
        return won

    def _blocked_by(self, won: Marks) -> Marks:
        """The items that would complete a known conflict."""
        blocked = np.zeros_like(won)
        if self.conflicts:
            members, sizes = np.concatenate(self.conflicts), np.array(list(map(len, self.conflicts)))
            missing = np.add.reduceat(~won[members], np.cumsum(sizes) - sizes, dtype=np.int64)
            blocked[members[np.repeat(missing == 1, sizes)]] = True
        return blocked

    def _find_cliques(self, allowance: int) -> Iterator[None]:
        """Of items that clash in pairs, all but one are lost. Pairs alone would let half of each be kept.

        A pair that does not clash is dear to prove. Each uses up some `allowance`, and each clique earns more.
        """
        kept, contested = 1 - self._hitting_set.shares, np.flatnonzero(self._conflict_counts)
        for seed in self._rng.permutation(contested[kept[contested] > SLACK]).tolist():
            clique, misses = self._clique_around(seed, contested, kept)
            if kept[clique].sum() > 1 + SLACK:
                self._cut_off |= self._hitting_set.require(np.sort(clique), len(clique) - 1)
                allowance += REWARD
            if (allowance := allowance - misses) <= 0:
                return
            yield

    def _clique_around(self, seed: int, contested: Conflict, kept: Floats) -> tuple[list[int], int]:
        """Items that clash in pairs, those most kept first, and how many were tried in vain."""
        winners, clique, misses = self._winners, [seed], 0
        rivals = contested[(winners[contested] & winners[seed] == 0) & (contested != seed)]
        # In some endings the deals that clash are near each other, and in others far apart.
        remoteness = self.oracle.distances(seed, rivals) * self._rng.choice([-0.25, 0.25])
        rivals = rivals[np.argsort(remoteness - kept[rivals] - self._rng.random(len(rivals)) / 10)]
        while len(rivals) and misses < MISSES:
            rival, rivals = int(rivals[0]), rivals[1:]
            pairs = [(min(rival, member), max(rival, member)) for member in clique]
            useless = kept[rival] < SLACK and kept[clique].sum() < 1 + SLACK
            if useless:
                rivals = rivals[kept[rivals] > SLACK]
            elif self._clashes.get(pairs[0]) is False:
                continue
            elif all(map(self._clash, pairs)):
                clique.append(rival)
                rivals = rivals[winners[rivals] & winners[rival] == 0]
            else:
                misses += 1
        return clique, misses

    def _clash(self, pair: tuple[int, int]) -> bool:
        if pair not in self._clashes:
            self._clashes[pair] = self.oracle.clash(*pair)
        return self._clashes[pair]
