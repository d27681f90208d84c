"""Choosing the layouts that a line shall win, which decides how good it is.

The likeliest layouts settle the early tricks, so the best set of those is found first, by giving up one layout of each
conflict. The others are then added wherever they fit, those most like the layouts already won first.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cardsearch.core.errors import StoppedError
from cardsearch.core.position import Floats
from cardsearch.tricks.belief.lines.block_proof import BlockProof
from cardsearch.tricks.belief.lines.layouts import Blocks, Bools, Ints, Layouts
from cardsearch.tricks.belief.lines.oracle import Oracle
from cardsearch.tricks.cards import Card, Suit
from cardsearch.tricks.kernel.state import State

CORES = (0.08, 0.15, 0.3, 0.5, 0.7, 1)
"""The shares of all deals, in the likeliest layouts, on which the best set is sought in turn."""
CORE_NODES, CORE_PROBES, CORE_SLACK = 1_000_000, 4000, 0.005
PASSES = ((0.6, 1000), (0.85, 500))
"""Each adds what it can of the likeliest layouts up to a share, and gives the probes so many positions a question."""
TAIL_PASSES = ((1, 150), (10, 1500))
"""The other layouts are many and light. Each is tried if it promises so many times the least gain."""
LEAST_GAIN = 3e-5
SAFE_BET, NEARLY_CERTAIN = 0.9, 0.97
"""A layout with that promise is tried however light it is, and so is every layout once the line has that chance."""
MATCHING_PROBES = 1_000_000
LARGEST_BATCH = 256


class Effort(NamedTuple):
    room: int
    """Words of memory."""
    patience: float
    """What the nodes for the cores and the positions for probes are multiplied by, and the least gain divided by."""
    plain: bool = False
    """Whether just to add the layouts by weight. That suits a guess that depends on a count, which no fit foresees."""


class Climb:
    """The work on one choice of blocks. Any step raises `StoppedError` once the state is abandoned."""

    def __init__(self, blocks: Blocks, script: Sequence[Card], state: State, effort: Effort) -> None:
        self.layouts, self._script, self._effort = Layouts(blocks), tuple(script), effort
        self._weights = self.layouts.weights
        self._oracle = Oracle(blocks, state, effort.room)
        self._spot = self._oracle.spot(blocks.view.layout.play, script)
        self._nothing = np.zeros(len(self._weights), np.bool_)
        self._solved, self._makes = self._weights == 0, self._nothing.copy()
        self.judged = self._nothing
        """The layouts that have had their first try."""
        self._conflicts: list[Ints] = []
        self._won, self._strategy = self._nothing, 0

    @property
    def proof(self) -> BlockProof | None:
        """The best strategy so far, unless it wins nothing."""
        if not self._strategy:
            return None
        return BlockProof(self.layouts, self._won, self._oracle.strategy(self._strategy), self._script)

    def afresh(self, bar: float) -> None:
        """Begin with the likeliest layouts. It gives up once it seems unlikely to reach the chance `bar`."""
        end, won = self._oracle.state["nodes"] + int(CORE_NODES * self._effort.patience), self._nothing
        seen = self._nothing
        for share in () if self._effort.plain else CORES:
            core = self._marked(self._likeliest(share))
            best, settled = self._best_of(self._marked(self._makeable(np.flatnonzero(core))), won, end)
            won, seen = best, core if settled or best is not won else seen
            if not settled:
                break
            self.judged = core
        self._add_the_rest(won & seen, self._promise(seen, won), bar)

    def matches(self, earlier: BlockProof) -> bool:
        """Whether all that another strategy wins is won here too."""
        guide = self._like(earlier)
        return bool(guide.any()) and self._ask(guide, MATCHING_PROBES)[0]

    def after(self, earlier: BlockProof, judged: Bools | None, bar: float) -> None:
        """Keep all that another strategy wins, if possible. Where it was cut short, `judged` is how far it had come."""
        guide = self._like(earlier)
        self.judged = self.judged if judged is None else judged
        promise = self._promise(self._weights > 0 if judged is None else judged, guide)
        self._add_the_rest(guide if self.matches(earlier) else self._nothing, promise, bar)

    def _like(self, earlier: BlockProof) -> Bools:
        return earlier.won[earlier.layouts.of_hands(self.layouts.hands)] & (self._weights > 0)

    def _add_the_rest(self, kept: Bools, promise: Floats, bar: float) -> None:
        won = kept
        for share, probes in PASSES:
            if (more := self._marked(self._likeliest(share)) & ~self.judged).any():
                kept, won = self._add(kept, more, promise, probes)
                promise = self._promise(self.judged, won)
            if self._weights @ np.where(self.judged | won, won, promise) < bar:
                return
        for number, (times, probes) in enumerate(TAIL_PASSES):
            worth_it = promise**2 * self._weights * self._effort.patience > times * LEAST_GAIN
            more = worth_it | (promise > SAFE_BET) | (self._weights @ won > NEARLY_CERTAIN)
            kept, won = self._add(kept, more if number else more & ~self.judged, promise, probes)
            promise = self._promise(self.judged, won)

    def _add(self, kept: Bools, more: Bools, promise: Floats, probes: int) -> tuple[Bools, Bools]:
        """Add layouts in batches, dropping the latest of each conflict. Returns those asked for, and all those won."""
        order = np.argsort(-(1 if self._effort.plain else promise**2) * self._weights, kind="stable")
        order = order[(more & ~kept & (self._weights > 0))[order]]
        place = np.full(len(kept), -1)
        place[order] = np.arange(len(order))
        won, start, size, self.judged = kept, 0, 1, self.judged | (kept & more)
        while start < len(order):
            wanted, failures = kept | self._marked(self._makeable(order[start : start + size])), 0
            while (wanted & ~won).any():
                success, marked = self._ask(wanted, probes)
                if success:
                    won = marked
                else:
                    fresh = wanted & ~kept
                    wanted[np.where(fresh & marked if (fresh & marked).any() else fresh, place, -1).argmax()] = False
                    failures += 1
            self.judged = self.judged | self._marked(order[start : start + size])
            kept, start = wanted, start + size
            size = min(2 * size, LARGEST_BATCH) if failures <= size // 4 else max(size // 2, 1)
        return kept, won

    def _best_of(self, core: Bools, best: Bools, end: int) -> tuple[Bools, bool]:
        """The set won that has most of the core, and whether the conflicts seem to allow no more."""
        weights = self._weights * core
        while self._oracle.state["nodes"] < end:
            wanted = core & ~self._marked(cover(self._conflicts, self._weights))
            if weights @ wanted <= weights @ best + CORE_SLACK * weights.sum():
                return best, True
            while wanted.any() and (self._oracle.state["nodes"] < end or not best.any()):
                success, marked = self._ask(wanted, CORE_PROBES)
                if success:
                    best = max(best, marked, key=lambda won: weights @ won)
                    break
                self._conflicts.append(conflict := np.flatnonzero(marked & wanted))
                wanted[conflict[np.argmin(weights[conflict] * (1 + best[conflict]))]] = False
        return best, False

    def _ask(self, wanted: Bools, probes: int) -> tuple[bool, Bools]:
        strategy, marked = self._oracle.ask(self._spot, wanted, int(probes * self._effort.patience))
        if strategy is None and self._oracle.state["abandoned"]:
            raise StoppedError
        if strategy is not None and self._weights @ marked > self._weights @ self._won:
            self._won, self._strategy = marked, strategy
        return strategy is not None, marked

    def _makeable(self, layouts: Ints) -> Ints:
        """Those of some layouts that are possible, and won double dummy."""
        for layout in layouts[~self._solved[layouts]].tolist():
            self._makes[layout], self._solved[layout] = self._oracle.makes(self._spot, layout), True
            if self._oracle.state["abandoned"]:
                raise StoppedError
        return layouts[self._makes[layouts]]

    def _marked(self, layouts: Ints) -> Bools:
        marked = self._nothing.copy()
        marked[layouts] = True
        return marked

    def _likeliest(self, share: float) -> Ints:
        order = np.argsort(-self._weights, kind="stable")
        enough = np.searchsorted(np.cumsum(self._weights[order]), share) + 1 if share < 1 else len(order)
        return order[: min(int(enough), np.count_nonzero(self._weights))]

    def _promise(self, judged: Bools, won: Bools) -> Floats:
        """How like those won each layout is: a logistic fit to the layouts `judged`, held back by a ridge."""
        features, weights = self._features[judged], 200 * self._weights[judged] / (self._weights[judged].sum() or 1)
        slopes = np.zeros(features.shape[1])
        for _ in range(6):
            fitted = 1 / (1 + np.exp(-features @ slopes))
            curvature = (features.T * weights * fitted * (1 - fitted)) @ features + np.eye(len(slopes)) / 2
            slopes += np.linalg.solve(curvature, features.T @ (weights * (won[judged] - fitted)) - slopes / 2)
        promise: Floats = 1 / (1 + np.exp(-self._features @ slopes))
        return promise.round(4)  # so that no machine's rounding sets the order

    @cached_property
    def _features(self) -> Floats:
        """A column for each number of cards in each block, and in each suit."""
        blocks, hands = self.layouts.blocks.cards, self.layouts.hands
        groups = dict.fromkeys((*blocks, *(sum(blocks) & suit.cards for suit in Suit)))
        columns = [np.bitwise_count(hands & group) == size for group in groups for size in range(group.bit_count() + 1)]
        return np.stack([np.ones(len(hands)), *columns], axis=1)


def cover(conflicts: Sequence[Ints], weights: Floats) -> Ints:
    """Light layouts, at least one from each conflict: taken greedily, and then spared where they can be."""
    if not conflicts:
        return np.zeros(0, np.int64)
    layouts, columns = np.unique(np.concatenate(conflicts), return_inverse=True)
    members = np.zeros((len(layouts), len(conflicts)), np.bool_)
    members[columns, np.repeat(np.arange(len(conflicts)), list(map(len, conflicts)))] = True
    whole, reach, chosen = np.ones(len(conflicts), np.bool_), members.sum(axis=1), []
    while whole.any():
        chosen.append(best := int(np.argmax(reach / weights[layouts])))
        reach -= members[:, whole & members[best]].sum(axis=1)
        whole &= ~members[best]
    cuts = members[chosen].sum(axis=0)
    for each in sorted(chosen, key=lambda each: -weights[layouts[each]]):
        if (cuts[members[each]] > 1).all():
            cuts -= members[each]
            chosen.remove(each)
    return np.asarray(layouts[chosen])
