"""Choosing the layouts that a line shall win, which decides how good it is.

The likeliest layouts settle the early tricks, so the best set of those is found first, by giving up one layout of each
conflict. The others are then added wherever they fit, those most like the layouts already won first.
"""

from collections.abc import Generator, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from cardsearch.core.position import Floats
from cardsearch.tricks.belief.lines.block_proof import BlockProof
from cardsearch.tricks.belief.lines.layouts import Blocks, Bools, Ints, Layouts
from cardsearch.tricks.belief.lines.oracle import Oracle
from cardsearch.tricks.cards import Card, Suit
from cardsearch.tricks.kernel.state import State

CORES = (0.08, 0.15, 0.3, 0.5, 0.7, 1)
"""The shares of all deals, in the likeliest layouts, on which the best set is sought in turn."""
CORE_NODES, CORE_PROBES, CORE_SLACK = 400_000, 1500, 0.005
PASSES = ((0.3, 700), (0.6, 200), (0.85, 100))
"""Each adds what it can of the likeliest layouts up to a share, and gives the probes so many positions a question."""
TAIL_PASSES = ((1, 50), (10, 500))
"""The other layouts are many and light. Each is tried if it promises so many times the least gain."""
LEAST_GAIN = 3e-5
SAFE_BET, NEARLY_CERTAIN = 0.9, 0.97
"""A layout with that promise is tried however light it is, and so is every layout once the line has that chance."""
TYPICAL = 0.75
"""A layout with less promise than that is odd."""
DOUBT = 1.3
"""Bad breaks are won less often than a fit to the likeliest layouts foresees, so it counts to this power."""
MATCHING_PROBES = 1_000_000
VARIETY = 0.7
"""The spread of the logarithm of a random factor on each weight, in an order that has a seed."""
LARGEST_BATCH = 256
FITTING_NODES = 25
"""A fit takes as long, for each layout, as so many nodes."""

Found = TypeVar("Found")
Work = Generator[None, None, Found]
"""It pauses whenever the search is stopped, and after each pass."""


class Manner(NamedTuple):
    room: int
    """Words of memory."""
    patience: float = 1
    """It multiplies the nodes for the cores and divides the least gain. Above 1, it adds probes and a weeding."""
    plain: bool = False
    """Whether just to add the layouts by weight. That suits a guess that depends on a count, which no fit foresees."""
    seed: int = 0
    """Unless it is 0, the order of the likeliest layouts is varied at random, which leads to other plans."""


class Climb:
    """The work on one choice of blocks."""

    def __init__(self, blocks: Blocks, script: Sequence[Card], state: State, manner: Manner) -> None:
        self.layouts, self._script, self._manner = Layouts(blocks), tuple(script), manner
        self._weights = self.layouts.weights
        self.oracle = Oracle(blocks, state, manner.room)
        self._spot = self.oracle.spot(blocks.view.layout.play, script)
        self._nothing = np.zeros(len(self._weights), np.bool_)
        self._solved, self._makes = self._weights == 0, self._nothing.copy()
        self.judged = self._nothing
        """The layouts that have had their first try."""
        self.outlook: float | None = None
        """The chance that it seems likely to reach, once a pass is done."""
        self._conflicts: list[Ints] = []
        self._won, self._strategy = self._nothing, 0
        self._guide = self._misses = self._nodes = 0

    @property
    def chance(self) -> float:
        return self.layouts.chance(self._won)

    @property
    def proof(self) -> BlockProof:
        """The best strategy so far. It must win something."""
        return BlockProof(self.layouts, self._won, self.oracle.strategy(self._strategy), self._script)

    def afresh(self) -> Iterator[None]:
        won = seen = self._nothing
        for share in () if self._manner.plain else CORES:
            core = self._marked(self._likeliest(share))
            makeable = yield from self._makeable(np.flatnonzero(core))
            best, settled = yield from self._best_of(self._marked(makeable), won)
            won, seen = best, core if settled or best is not won else seen
            if not settled:
                break
            self.judged = core
        self._guide = self._strategy
        yield from self._add_the_rest(won & seen, self._promise(seen, won), not self._manner.plain)

    def match(self, earlier: BlockProof) -> Work[bool]:
        """Whether all that another strategy wins is won here too."""
        like, self._guide = self._like(earlier), self.oracle.guide(earlier.strategy)
        for binding in (True, False) if earlier.script == self._script else (False,):
            if like.any() and (yield from self._ask(like, MATCHING_PROBES, binding))[0]:
                return True
        return False

    def after(self, earlier: BlockProof, judged: Bools | None) -> Iterator[None]:
        """Keep all that another strategy wins, if possible. Where it was cut short, `judged` is how far it had come."""
        like = self._like(earlier)
        self.judged = self.judged if judged is None else judged
        promise = self._promise(self._weights > 0 if judged is None else judged, like)
        yield from self._add_the_rest(like if (yield from self.match(earlier)) else self._nothing, promise, False)

    def _like(self, earlier: BlockProof) -> Bools:
        return earlier.won[earlier.layouts.of_hands(self.layouts.hands)] & (self._weights > 0)

    def _add_the_rest(self, kept: Bools, promise: Floats, weeding: bool) -> Iterator[None]:
        won = kept
        for share, probes in PASSES:
            if (more := self._marked(self._likeliest(share)) & ~self.judged).any():
                kept, won = yield from self._add(kept, more, promise, probes)
                if weeding:
                    kept, won = yield from self._weed(kept, won, probes)
                promise = self._promise(self.judged, won)
            self.outlook = float(self._weights @ np.where(self.judged | won, won, promise**DOUBT))
            yield
        for number, (times, probes) in enumerate(TAIL_PASSES):
            worth_it = promise**2 * self._weights * self._manner.patience > times * LEAST_GAIN
            more = worth_it | (promise > SAFE_BET) | (self._weights @ won > NEARLY_CERTAIN)
            kept, won = yield from self._add(kept, more if number else more & ~self.judged, promise, probes)
            promise = self._promise(self.judged, won)
        self.outlook = self.chance

    def _weed(self, kept: Bools, won: Bools, probes: int) -> Work[tuple[Bools, Bools]]:
        """Odd layouts commit a strategy to guesses that clash. Let go of them and add all again, while that helps."""
        for _ in range(2 if self._manner.patience > 1 else 1):
            promise, guide, self._misses = self._promise(self.judged, won), self._guide, 0
            typical = won & self.judged & (promise > TYPICAL)
            asked, more = yield from self._add(typical, self.judged, promise, probes)
            if self._weights @ asked <= self._weights @ kept:
                self._guide = guide
                break
            kept, won = asked, more
        return kept, won

    def _add(self, kept: Bools, more: Bools, promise: Floats, probes: int) -> Work[tuple[Bools, Bools]]:
        """Add layouts in batches, dropping the latest of each conflict. Returns those asked for, and all those won."""
        order = np.argsort(-(1 if self._manner.plain else promise**2) * self._weights, kind="stable")
        order = order[(more & ~kept & (self._weights > 0))[order]]
        place = np.full(len(kept), -1)
        place[order] = np.arange(len(order))
        won, start, size, self.judged = kept, 0, 1, self.judged | (kept & more)
        while start < len(order):
            wanted, failures = kept | self._marked(order[start : start + size]), 0
            while (wanted & ~won).any():
                binding = bool(self._misses & (self._misses - 1))
                success, marked = yield from self._ask(wanted, probes, binding)
                if success:
                    won = marked
                else:
                    fresh = wanted & ~kept
                    wanted[np.where(fresh & marked if (fresh & marked).any() else fresh, place, -1).argmax()] = False
                    failures, self._misses = failures + 1, self._misses + 1
            self.judged = self.judged | self._marked(order[start : start + size])
            kept, start = wanted, start + size
            size = min(2 * size, LARGEST_BATCH) if failures <= size // 4 else max(size // 2, 1)
        return kept, won

    def _best_of(self, core: Bools, best: Bools) -> Work[tuple[Bools, bool]]:
        """The set won that has most of the core, and whether the conflicts seem to allow no more."""
        weights, end = self._weights * core, CORE_NODES * self._manner.patience
        while self._nodes < end:
            wanted = core & ~self._marked(cover(self._conflicts, self._weights))
            if weights @ wanted <= weights @ best + CORE_SLACK * weights.sum():
                return best, True
            while wanted.any() and self._nodes < end:
                success, marked = yield from self._ask(wanted, CORE_PROBES)
                if success:
                    best = max(best, marked, key=lambda won: weights @ won)
                    break
                self._conflicts.append(conflict := np.flatnonzero(marked & wanted))
                wanted[conflict[np.argmin(weights[conflict] * (1 + best[conflict]))]] = False
        return best, False

    def _ask(self, wanted: Bools, probes: int, binding: bool = False) -> Work[tuple[bool, Bools]]:
        oracle, probes = self.oracle, int(probes * max(self._manner.patience, 1))
        while True:
            before = int(oracle.state["nodes"])
            strategy, marked = oracle.ask(self._spot, wanted, probes, -self._guide if binding else self._guide)
            self._nodes += int(oracle.state["nodes"]) - before
            if strategy is not None or not oracle.state["abandoned"]:
                break
            yield
        if strategy is not None:
            self._guide = strategy
            if self._weights @ marked > self._weights @ self._won:
                self._won, self._strategy = marked, strategy
        return strategy is not None, marked

    def _makeable(self, layouts: Ints) -> Work[Ints]:
        """Those of some layouts that are possible, and won double dummy."""
        for layout in layouts.tolist():
            while not self._solved[layout]:
                before = int(self.oracle.state["nodes"])
                self._makes[layout] = self.oracle.makes(self._spot, layout)
                self._nodes += int(self.oracle.state["nodes"]) - before
                self._solved[layout] = not self.oracle.state["abandoned"]
                if not self._solved[layout]:
                    yield
        return layouts[self._makes[layouts]]

    def _marked(self, layouts: Ints) -> Bools:
        marked = self._nothing.copy()
        marked[layouts] = True
        return marked

    def _likeliest(self, share: float) -> Ints:
        enough = np.searchsorted(np.cumsum(self._weights[self._order]), share) + 1 if share < 1 else len(self._order)
        return self._order[: min(int(enough), np.count_nonzero(self._weights))]

    @cached_property
    def _order(self) -> Ints:
        seed = self._manner.seed
        noise = np.random.default_rng(seed).lognormal(0, VARIETY, len(self._weights)) if seed else 1
        return np.argsort(-self._weights * noise, kind="stable")

    def _promise(self, judged: Bools, won: Bools) -> Floats:
        """How like those won each layout is: a logistic fit to the layouts `judged`, held back by a ridge."""
        features, weights = self._features[judged], 200 * self._weights[judged] / (self._weights[judged].sum() or 1)
        slopes = np.zeros(features.shape[1])
        self.oracle.state["nodes"] += FITTING_NODES * len(features)
        for _ in range(4):
            fitted = 1 / (1 + np.exp(-features @ slopes))
            scaled = features * np.sqrt(weights * fitted * (1 - fitted))[:, None]
            curvature = scaled.T @ scaled + np.eye(len(slopes)) / 2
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
