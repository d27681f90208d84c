"""One worker's share of the hunt for a line. It counts nodes and reads no clock."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from cardsearch.core.errors import StoppedError
from cardsearch.core.running.runner import StopFlag
from cardsearch.tricks.belief.lines.block_proof import BlockProof
from cardsearch.tricks.belief.lines.climb import Climb, Effort
from cardsearch.tricks.belief.lines.layouts import Blocks, Bools
from cardsearch.tricks.belief.lines.line import Line
from cardsearch.tricks.cards import Card
from cardsearch.tricks.kernel.card_values import forget
from cardsearch.tricks.kernel.state import State
from cardsearch.tricks.solver import search_state

USUAL_NODES, PATIENCE = 10_000_000, (0.7, 3)
"""A worker with so many nodes has a patience of 1, and others in proportion, within these limits."""
WORTH_KEEPING = 0.1
"""Finer blocks begin afresh after a line with less chance than this."""
SMALLEST_STEP = 0.003
"""After blocks that add less chance than this, an attempt makes way for another."""


@dataclass(frozen=True, eq=False)
class Attempt:
    rungs: tuple[Blocks, ...]
    """The choices of blocks still to try, each finer than the last."""
    script: tuple[Card, ...] = ()
    plain: bool = False
    """As in `Effort`."""
    proof: BlockProof | None = None
    """The best strategy so far."""
    judged: Bools | None = None
    """Where the first rung was cut short, its layouts that have had their try."""
    model: BlockProof | None = None
    """A strategy with another script, whose layouts are tried first."""

    @property
    def chance(self) -> float:
        return self.proof.chance if self.proof else 0.0

    @cached_property
    def line(self) -> Line | None:
        if self.proof is None:
            return None
        view = self.proof.layouts.blocks.view
        first = self.proof.planned(view.layout.play)
        assert first is not None
        return Line(view, first, self.chance, self.proof)


def work_through(attempts: Sequence[Attempt], nodes: int, bar: float, room: int, stop: StopFlag) -> list[Attempt]:
    """Carry on as many of the attempts as so many nodes allow. One that falls short of the best so far is dropped."""
    effort, done = Effort(room, min(max(nodes / USUAL_NODES, PATIENCE[0]), PATIENCE[1])), []
    with search_state(attempts[0].rungs[0].view.layout.play.trump, stop) as state:
        forget(state)
        state["node_limit"] = state["nodes"] + nodes
        for attempt in attempts:
            if bar == 1 or _spent(state, stop):
                break
            done.append(_matched(attempt, state, effort) or _climbed(attempt, bar, state, effort, stop))
            bar = max(bar, done[-1].chance)
    return done


def _spent(state: State, stop: StopFlag) -> bool:
    """A search that was abandoned for lack of memory leaves room for the next."""
    state["abandoned"] = 0
    return bool(stop or state["nodes"] > state["node_limit"])


def _matched(attempt: Attempt, state: State, effort: Effort) -> Attempt | None:
    """Spend up to half of the nodes on winning all that the model wins."""
    if attempt.model is None:
        return None
    limit, climb = state["node_limit"], Climb(attempt.model.layouts.blocks, attempt.script, state, effort)
    state["node_limit"] = (state["nodes"] + limit) // 2
    with suppress(StoppedError):
        climb.matches(attempt.model)
    state["node_limit"] = limit
    return replace(attempt, rungs=(), proof=proof, model=None) if (proof := climb.proof) else None


def _climbed(attempt: Attempt, bar: float, state: State, effort: Effort, stop: StopFlag) -> Attempt:
    while attempt.rungs and attempt.chance < 1 and not _spent(state, stop):
        before, climb = (
            attempt.chance,
            Climb(attempt.rungs[0], attempt.script, state, effort._replace(plain=attempt.plain)),
        )
        resumed = attempt.judged is not None
        with suppress(StoppedError):
            if attempt.proof and (before >= WORTH_KEEPING or resumed):
                climb.after(attempt.proof, attempt.judged, bar)
            else:
                climb.afresh(bar)
        if (found := climb.proof) and found.chance > before:
            attempt = replace(attempt, proof=found)
        if _spent(state, stop):
            return replace(attempt, judged=climb.judged if climb.judged.any() else None)
        attempt = replace(attempt, rungs=attempt.rungs[1:], judged=None)
        if attempt.chance < bar or (before and not resumed and attempt.chance < before + SMALLEST_STEP):
            break
    return attempt
