"""The hunt for the best line: attempts on ladders of blocks, side by side, in rounds that grow longer.

Each round carries the best line on to finer blocks, and begins others on blocks not yet tried. Its entrants share
nothing, so what it finds does not depend on the number of workers.
"""

from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from itertools import chain, count, islice

import numpy as np

from cardsearch.core.position import Deals
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.tricks.belief.lines.attempts import Attempt, work_through
from cardsearch.tricks.belief.lines.cutting import Cuts
from cardsearch.tricks.belief.lines.layouts import Blocks
from cardsearch.tricks.belief.lines.oracle import MOST_WORDS
from cardsearch.tricks.cards import Card
from cardsearch.tricks.kernel.card_values import forget
from cardsearch.tricks.solver import search_state
from cardsearch.tricks.view import View

ROUNDS = (5_000_000, 20_000_000, 40_000_000)
"""The nodes of each entrant. The last is repeated."""
OPENINGS = ((1500, False), (700, True), (3000, False), (1500, True), (700, False), (3000, False), (6000, False))
"""By turns, an attempt begins at the finest blocks with at most so many layouts, and is plain or not."""
SCRIPT_LAYOUTS = 700
WHIMS = np.arange(40) / 12
"""Ladders are varied more and more, until one begins with new blocks."""
QUEUE = 8
"""The most attempts of one entrant in one round."""
ALL_WORDS = 150 << 20
"""The memory that the entrants share: 1.3 GB."""


class Contest:
    """`deals` are a sample, and `entrants` is the number of tasks in a round."""

    def __init__(self, view: View, deals: Deals, seed: int, entrants: int) -> None:
        self._view, self._deals, self._seed, self._entrants = view, deals, seed, entrants
        self._rounds = count()
        self._cuts: Cuts | None = None
        self._fresh: Iterator[Attempt] = self._new_attempts()
        self._waiting: list[Attempt] = []
        self.attempts: list[Attempt] = []
        """Those that have found a line, the best first. Of equal lines the earlier comes first, being the simpler."""

    @property
    def chance(self) -> float:
        return self.attempts[0].chance if self.attempts else 0.0

    def next_round(self, runner: Runner, most: float) -> int:
        """Give each entrant at most so many nodes, and return how many that was: 0 if there is nothing left to try."""
        if not self._valued(runner):
            return 0
        nodes = int(min(ROUNDS[min(next(self._rounds), len(ROUNDS) - 1)], most))
        self._waiting += islice(self._fresh, max(QUEUE * self._entrants - len(self._waiting), 0))
        carried = [each for each in self.attempts[:1] if each.rungs]
        entries = [*carried, *self._waiting]
        queues = [queue for first in range(self._entrants) if (queue := entries[first :: self._entrants])]
        outcomes = []
        with closing(self._run([(queue, nodes) for queue in queues], self.chance, runner)) as entrants:
            for done in entrants:
                outcomes.append(done)
                if any(each.chance == 1 for each in done):
                    break
        begun = [each for queue, done in zip(queues, outcomes, strict=False) for each in queue[: len(done)]]
        self._keep([each for each in self.attempts if each not in begun], outcomes)
        cut_short = [each for each in chain(*outcomes) if each.judged is not None and each not in self.attempts[:1]]
        self._waiting = [
            *(each for each in cut_short if each.proof),
            *(each for each in self._waiting if each not in begun),
        ]
        return nodes if queues else 0

    def try_scripts(self, scripts: Mapping[tuple[Card, ...], int], runner: Runner) -> None:
        """Spend so many nodes on a line after each script, beginning with the layouts that the best line wins."""
        if self._valued(runner) and self._cuts:
            model, plain = (self.attempts[0].proof, self.attempts[0].plain) if self.attempts else (None, False)
            rungs = self._cuts.ladder(SCRIPT_LAYOUTS, np.random.default_rng(0), 0)
            tasks = [([Attempt(rungs, script, plain, model=model)], nodes) for script, nodes in scripts.items()]
            self._keep(self.attempts, list(self._run(tasks, 0, runner)))

    def _valued(self, runner: Runner) -> bool:
        def work(_: None, stop: StopFlag) -> Cuts | None:
            with search_state(self._view.layout.play.trump, stop) as state:
                forget(state)
                cuts = Cuts.valued(self._view, self._deals, state)
            return None if stop else cuts

        self._cuts = self._cuts or next(iter(list(runner.map(work, [None]))), None)
        return self._cuts is not None

    def _new_attempts(self) -> Iterator[Attempt]:
        assert self._cuts
        cuts, rng, tried = self._cuts, np.random.default_rng([self._seed, 2]), set[tuple[Blocks, bool]]()
        while True:
            before = len(tried)
            for layouts, plain in OPENINGS:
                ladders = (cuts.ladder(layouts, rng, whim) for whim in WHIMS)
                if ladder := next((each for each in ladders if (each[0], plain) not in tried), None):
                    tried.add((ladder[0], plain))
                    yield Attempt(ladder, plain=plain)
            if len(tried) == before:
                return

    def _run(
        self, tasks: list[tuple[list[Attempt], int]], bar: float, runner: Runner
    ) -> Generator[list[Attempt], None, None]:
        room = min(MOST_WORDS, ALL_WORDS // max(self._entrants, len(tasks)))
        return runner.map(lambda task, stop: work_through(*task, bar, room, stop), tasks)

    def _keep(self, earlier: list[Attempt], outcomes: list[list[Attempt]]) -> None:
        """A strategy takes megabytes, so only the best is kept for each first card and script."""
        best: dict[object, Attempt] = {}
        for each in sorted(chain(earlier, *outcomes), key=lambda each: -round(each.chance, 12)):
            if each.line:
                best.setdefault((each.script, each.line.first), each)
        self.attempts = list(best.values())
