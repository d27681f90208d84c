"""One attempt at a line, which a worker carries on for a while at a time. It counts nodes and reads no clock."""

from collections.abc import Iterator, Mapping, Sequence

from cardsearch.core.running.runner import StopFlag
from cardsearch.tricks.belief.lines.block_proof import BlockProof
from cardsearch.tricks.belief.lines.climb import Climb, Manner
from cardsearch.tricks.belief.lines.layouts import Blocks, Bools
from cardsearch.tricks.cards import Card
from cardsearch.tricks.kernel.card_values import forget
from cardsearch.tricks.kernel.state import State
from cardsearch.tricks.solver import search_state

WORTH_KEEPING = 0.1
"""Finer blocks begin afresh after a line with less chance than this."""
WORTH_CLIMBING = 0.06
"""With so much hope, an attempt goes straight on to its next rung."""
SLACK = 0.01
"""An attempt is given up once its outlook is so far behind."""


class Attempt:
    """`rungs` are ever finer choices of blocks. `model` has another script, and its layouts are tried first.

    `hopes` has, for a rung, the share by which finer blocks may still raise its chance.
    """

    def __init__(
        self,
        rungs: Sequence[Blocks],
        manner: Manner,
        script: tuple[Card, ...] = (),
        model: BlockProof | None = None,
        hopes: Mapping[Blocks, float] | None = None,
    ) -> None:
        self.rungs, self.manner, self.script, self._model = list(rungs), manner, script, model
        self._hopes = hopes or {}
        self.proof: BlockProof | None = None
        """The best strategy so far."""
        self.outlook: float | None = None
        """The chance that it seems likely to reach on its present blocks, once that can be told."""
        self._climb: Climb | None = None
        self._steps: Iterator[None] = iter(())
        self._judged: Bools | None = None

    @property
    def chance(self) -> float:
        return self.proof.chance if self.proof else 0.0

    @property
    def under_way(self) -> bool:
        """Whether it holds a search's memory."""
        return self._climb is not None

    def match_model(self, state: State) -> None:
        """Spend up to half of the nodes on winning all that the model wins. If that is done, so is the attempt."""
        if self._model is not None:
            limit, climb = state["node_limit"], Climb(self._model.layouts.blocks, self.script, state, self.manner)
            state["node_limit"], matching, self._model = (state["nodes"] + limit) // 2, climb.match(self._model), None
            next(matching, None)
            state["node_limit"] = limit
            if climb.chance:
                self.proof, self.rungs = climb.proof, []

    def advance(self, state: State, bar: float, stop: StopFlag) -> None:
        """Work until the nodes are spent, a rung with little hope is finished, or the chance `bar` is out of reach."""
        while self.rungs and self.chance < 1 and not _spent(state, stop):
            climb = self._climb or self._begin(state)
            climb.oracle.state = state
            finished = next(self._steps, True)
            if climb.outlook is not None:
                self.outlook = max(climb.outlook, self.chance)
            hope = self._hopes.get(self.rungs[0], 0)
            behind = self.outlook is not None and self.outlook * (1 + hope) < bar - SLACK
            if finished or behind or climb.oracle.full:
                self.release()
            if finished:
                self.rungs, self._judged = self.rungs[1:], None
            if behind or (finished and hope < WORTH_CLIMBING):
                break
        self._note_proof()

    def release(self) -> None:
        """Free the search's memory. The attempt can go on from its best strategy."""
        self._note_proof()
        if self._climb is not None and self._climb.judged.any():
            self._judged = self._climb.judged
        self._climb, self._steps = None, iter(())

    def _begin(self, state: State) -> Climb:
        self._climb = climb = Climb(self.rungs[0], self.script, state, self.manner)
        worth_keeping = self.chance >= WORTH_KEEPING or self._judged is not None
        self._steps = climb.after(self.proof, self._judged) if self.proof and worth_keeping else climb.afresh()
        return climb

    def _note_proof(self) -> None:
        if self._climb is not None and self._climb.chance > self.chance:
            self.proof = self._climb.proof


def work_through(attempts: Sequence[Attempt], nodes: int, bar: float, stop: StopFlag) -> list[Attempt]:
    """Carry on as many of the attempts as so many nodes allow, and return those. `bar` is the best chance so far.

    Any nodes that are left once each has had its turn go to the best of them.
    """
    done = []
    with search_state(attempts[0].rungs[0].view.layout.play.trump, stop) as state:
        forget(state)
        state["node_limit"] = state["nodes"] + nodes
        for attempt in attempts:
            if _spent(state, stop):
                break
            attempt.match_model(state)
            attempt.advance(state, bar, stop)
            done.append(attempt)
            if (bar := max(bar, attempt.chance)) == attempt.chance == 1:
                break
        best = max(done, key=lambda attempt: attempt.chance, default=None)
        while best and best.rungs and best.chance < 1 and not _spent(state, stop):
            best.advance(state, 0, stop)
    return done


def _spent(state: State, stop: StopFlag) -> bool:
    """A search that was abandoned for lack of memory leaves room for the next."""
    state["abandoned"] = 0
    return bool(stop or state["nodes"] > state["node_limit"])
