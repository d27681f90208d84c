"""The hunt for the best line: attempts on ladders of blocks, side by side, in rounds.

Each round carries on the attempts with the best line and the best outlook, and begins others in ways not yet tried.
Its entrants share nothing, so what it finds does not depend on the number of workers.
"""

from collections.abc import Iterator, Mapping
from contextlib import closing
from itertools import chain, count, islice, takewhile

import numpy as np

from cardsearch.core.position import Deals
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.tricks.belief.lines.attempts import Attempt, work_through
from cardsearch.tricks.belief.lines.block_proof import BlockProof
from cardsearch.tricks.belief.lines.climb import Manner
from cardsearch.tricks.belief.lines.cutting import MOST_DEALS, Cuts
from cardsearch.tricks.belief.lines.layouts import Blocks
from cardsearch.tricks.belief.lines.line import ANY_LEAD, Line
from cardsearch.tricks.belief.lines.oracle import MOST_WORDS
from cardsearch.tricks.cards import Card
from cardsearch.tricks.kernel.card_values import forget
from cardsearch.tricks.solver import search_state
from cardsearch.tricks.view import BeforeTheLead, View

ROUNDS = (3_000_000, 3_000_000, 4_000_000, 7_000_000, 12_000_000)
"""The nodes of each entrant. The last is repeated."""
STARTS = (
    (2500, 0.03, False),
    (1000, 0.1, True),
    (1000, 0.1, False),
    (4000, 0.03, True),
    (2000, 0.001, False),
    (4000, 0.01, False),
)
"""For attempts in turn: the most layouts to begin with, the least worth of a cut, and whether the climb is plain.

One takes even the slightest cuts, since the worth of one that allows a safety play is only guessed at.
"""
LAPS = ((1, 1, 0), (4, 1.4, 0), *[(3, 1.4, 0.5)] * 2, *[(6, 2, 1)] * 20)
"""For each time through the starts: the patience, a factor on the layouts, and the whim that varies the ladder."""
CRIPPLING = 0.25
"""After the first, an attempt's first blocks must have every cut that is worth this much."""
AFFORDABLE, LEAST_WORTH = 0.04, 0.003
"""The best line waits for finer blocks until the nodes spent, times the best new cut's worth, pay for their layouts."""
SCRIPTS_LAYOUTS, SCRIPTS_WORTH = 4000, 0.03
"""The start of an attempt with a script."""
NODES_A_LAYOUT = 800
"""A script's first blocks have no more layouts than its nodes can deal with."""
MOST_ENTRANTS = 32
"""With more, each would have too little memory."""
QUEUE = 8
"""The most attempts of one entrant in one round."""
ALL_WORDS = 150 << 20
"""The memory that the attempts share: 1.3 GB."""


class Contest:
    """`deals` are a sample, a block at a time, and `entrants` is the number of tasks in a round.

    The lines of the rounds all begin with `script`.
    """

    def __init__(
        self, view: View, deals: Iterator[Deals], seed: int, entrants: int, script: tuple[Card, ...] = ()
    ) -> None:
        self._view, self._deals, self._seed, self._entrants = view, deals, seed, min(entrants, MOST_ENTRANTS)
        self._script, self._rounds, self._spent = script, count(), 0
        self.cuts: Cuts | None = None
        """They are valued as the work begins."""
        self._fresh: Iterator[Attempt] | None = None
        self._waiting: list[Attempt] = []
        self._carried: list[Attempt] = []
        self._best: Attempt | None = None
        self.lines: list[Line] = []
        """The best for each first card and script, the best first. Of equals the earlier is kept, being the simpler."""

    @property
    def chance(self) -> float:
        return self.lines[0].chance if self.lines else 0.0

    def next_round(self, runner: Runner, most: float) -> int:
        """Give each entrant at most so many nodes, and return how many that was: 0 if there is nothing left to try."""
        if not (self.value_cuts(runner) and self.cuts):
            return 0
        self._fresh = self._fresh or _new_attempts(self.cuts, self._script, self._room, self._seed)
        nodes = int(min(ROUNDS[min(next(self._rounds), len(ROUNDS) - 1)], most))
        self._waiting += islice(self._fresh, max(QUEUE * self._entrants - len(self._waiting), 0))
        entries = [*self._carried, *self._waiting] or [each for each in [self._best] if each and each.rungs]
        queues = [queue for first in range(self._entrants) if (queue := entries[first :: self._entrants])]
        begun: list[Attempt] = []
        with closing(runner.map(lambda queue, stop: work_through(queue, nodes, self.chance, stop), queues)) as entrants:
            for done in entrants:
                begun += done
                if any(each.chance == 1 for each in done):
                    break
        self._spent += nodes
        self._keep(begun)
        self._waiting = [each for each in self._waiting if each not in begun]
        self._carry(list(dict.fromkeys([*self._carried, *begun])))
        return nodes if queues else 0

    def try_scripts(self, scripts: Mapping[tuple[Card, ...], int], runner: Runner) -> None:
        """Spend so many nodes on a line after each script, beginning with the layouts that the best line wins."""
        if not (self.value_cuts(runner) and (cuts := self.cuts)):
            return
        self.release()
        model, manner = (self._best.proof, self._best.manner) if self._best else (None, Manner(self._room))

        def work(task: tuple[tuple[Card, ...], int], stop: StopFlag) -> Attempt:
            script, nodes = task
            rungs = cuts.ladder(min(SCRIPTS_LAYOUTS, nodes / NODES_A_LAYOUT), SCRIPTS_WORTH)
            attempt = Attempt(rungs, manner._replace(patience=min(nodes / ROUNDS[0], 1)), script, model)
            work_through([attempt], nodes, 0, stop)
            attempt.release()
            return attempt

        self._keep(list(runner.map(work, scripts.items())))

    def release(self) -> None:
        """Free the searches' memory."""
        for each in self._carried:
            each.release()

    @property
    def _room(self) -> int:
        return min(MOST_WORDS, ALL_WORDS // (self._entrants + 1))

    def value_cuts(self, runner: Runner) -> bool:
        """Whether that is done. Work that is cut short is lost."""

        def work(_: None, stop: StopFlag) -> Cuts | None:
            deals = chain.from_iterable(takewhile(lambda _: not stop, self._deals))
            with search_state(self._view.layout.play.trump, stop) as state:
                forget(state)
                cuts = Cuts.valued(self._view, np.array(list(islice(deals, MOST_DEALS))).reshape(-1, 4), state)
            return None if stop else cuts

        self.cuts = self.cuts or next(iter(list(runner.map(work, [None]))), None)
        return self.cuts is not None

    def _carry(self, attempts: list[Attempt]) -> None:
        """Those go on that have the best outlook, the best line, or no outlook yet, as far as memory allows."""
        begun = [each for each in attempts if each.under_way]
        ranked = sorted((each for each in begun if each.outlook is not None), key=lambda each: -(each.outlook or 0))
        hopeful = [each for each in ranked[:1] if (each.outlook or 0) > self.chance]
        best = [self._best] if self._best and self._worth_going_on(self._best) else []
        unranked = [each for each in begun if each.outlook is None]
        self._carried = list(dict.fromkeys([*hopeful, *best, *unranked]))[: self._entrants + 1]
        for each in attempts:
            if each not in self._carried:
                each.release()

    def _worth_going_on(self, attempt: Attempt) -> bool:
        assert self.cuts
        if not (attempt.rungs and attempt.proof) or attempt.under_way:
            return bool(attempt.rungs)
        worth = max([LEAST_WORTH, *self.cuts.worths_lacking(attempt.proof.layouts.blocks)])
        return attempt.rungs[0].number <= AFFORDABLE * worth * self._spent

    def _keep(self, attempts: list[Attempt]) -> None:
        for each in attempts:
            if not self._best or each.chance > self._best.chance + 1e-12:
                self._best = each
        best: dict[object, Line] = {}
        known = {line.proof for line in self.lines}
        found = [_line(each.proof) for each in attempts if each.proof and each.proof not in known]
        for line in sorted([*self.lines, *found], key=lambda line: -round(line.chance, 12)):
            best.setdefault((line.script, line.first), line)
        self.lines = list(best.values())


def _new_attempts(cuts: Cuts, script: tuple[Card, ...], room: int, seed: int) -> Iterator[Attempt]:
    """It does not refer to its contest, whose memory is therefore freed without waiting for the collector."""
    rng, tried = np.random.default_rng([seed, 2]), set[tuple[Blocks, Manner]]()
    for patience, times, whim in LAPS:
        for layouts, least, plain in STARTS:
            order = int(rng.integers(1, 1 << 30)) if whim and not plain else 0
            manner = Manner(room, 1 if plain else patience, plain, order)
            ladder = cuts.ladder(times * layouts, least, rng, whim)
            if (ladder[0], manner) not in tried and (
                not tried or max(cuts.worths_lacking(ladder[0]), default=0) < CRIPPLING
            ):
                tried.add((ladder[0], manner))
                hopes = {each: sum(cuts.worths_lacking(each)) for each in ladder if plain}
                yield Attempt(ladder, manner, script, hopes=hopes)


def _line(proof: BlockProof) -> Line:
    view = proof.layouts.blocks.view
    first = ANY_LEAD if isinstance(view, BeforeTheLead) else proof.planned(view.layout.play)
    assert first is not None
    return Line(view, first, proof.chance, proof, proof.script)
