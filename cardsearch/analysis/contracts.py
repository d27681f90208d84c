"""Which contract two hands belong in: each is played double dummy on the same deals, and some by a real line too."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsearch.analysis.breakdown import mean_of
from cardsearch.analysis.sampling import Draw
from cardsearch.core.figures import Figure
from cardsearch.core.position import Deals, Floats, Solved
from cardsearch.core.running.runner import Cause, Runner, StopFlag
from cardsearch.tricks import solver
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.objectives import SCALES
from cardsearch.tricks.position import TrickDeals
from cardsearch.tricks.rules import FULL_HAND, Play
from cardsearch.tricks.scoring import Contract, imps
from cardsearch.tricks.view import BeforeTheLead, Layout, Objective, Stakes

if TYPE_CHECKING:
    from cardsearch.tricks.belief.full.any_lead import AnyLead

DEALS_FOR_ALL, DEALS_TO_COMPARE = 200, 1000
BATCH = 2
DEALS_SHARE = 0.3
"""Of a time limit, where lines are sought too."""


class Candidate(NamedTuple):
    contract: Contract
    declarer: Seat


@dataclass(frozen=True)
class Trial:
    """Some contracts of one side, on the deals solved so far."""

    layout: Layout
    vulnerable: frozenset[int]
    candidates: Sequence[Candidate]
    draw: Draw
    solved: Solved | None = None
    """Its values are declarer's tricks, with a column for each of `played`."""
    lines: "dict[Candidate, AnyLead]" = field(default_factory=dict)
    stopped: Cause | None = None

    @cached_property
    def played(self) -> list[tuple[Suit | None, Seat]]:
        """Each strain and declarer that a candidate has. Those of one strain are together."""
        strains = dict.fromkeys(each.contract.trump for each in self.candidates)
        wanted = {(each.contract.trump, each.declarer) for each in self.candidates}
        return [(trump, seat) for trump in strains for seat in Seat if (trump, seat) in wanted]

    def figures(self, candidate: Candidate, compared: bool = False) -> dict[Objective, Figure]:
        """Where candidates are `compared`, IMPs and matchpoints are the mean against each of the others."""
        tricks, scores = self._tricks(candidate), self._scores[candidate]
        each_deal = {Objective.CONTRACT: tricks >= candidate.contract.tricks, Objective.TRICKS: tricks}
        each_deal[Objective.SCORE] = scores
        if leads := [scores - self._scores[other] for other in self.candidates if compared and other != candidate]:
            differences, places = np.unique(leads, return_inverse=True)
            won = np.array(list(map(imps, differences.tolist())))[places.reshape(len(leads), -1)]
            each_deal[Objective.IMPS] = won.mean(axis=0)
            each_deal[Objective.MATCHPOINTS] = (np.sign(leads).mean(axis=0) + 1) / 2
        return {objective: self._mean(values, objective) for objective, values in each_deal.items()}

    def gain(self, candidate: Candidate, other: Candidate) -> Figure:
        """In score. Deal by deal, shared luck cancels."""
        return self._mean(self._scores[candidate] - self._scores[other], Objective.SCORE)

    def view(self, candidate: Candidate) -> BeforeTheLead:
        contract, declarer = candidate
        stakes = Stakes(declarer, contract.tricks, contract, self.vulnerable)
        return BeforeTheLead(self.layout.at(Play(contract.trump, declarer.after())), stakes, Objective.CONTRACT)

    def made(self, candidate: Candidate) -> Solved:
        assert self.solved
        made = self._tricks(candidate) >= candidate.contract.tricks
        return replace(self.solved, values=made[:, None].astype(np.float64))

    def _mean(self, values: NDArray[Any], objective: Objective) -> Figure:
        solved = self.solved
        assert solved
        step = SCALES[objective].step
        return Figure.measured(*mean_of(values.astype(np.float64), solved.weights, step, solved.enumerated))

    def _tricks(self, candidate: Candidate) -> NDArray[np.int64]:
        assert self.solved
        return self.solved.values[:, self.played.index((candidate.contract.trump, candidate.declarer))].astype(np.int64)

    @cached_property
    def _scores(self) -> dict[Candidate, NDArray[np.int64]]:
        def by_tricks(contract: Contract, declarer: Seat) -> NDArray[np.int64]:
            return np.array([contract.score(won, declarer.side in self.vulnerable) for won in range(FULL_HAND + 1)])

        return {each: by_tricks(*each)[self._tricks(each)] for each in self.candidates}


def try_contracts(trial: Trial, runner: Runner, seconds: float | None, lines: bool) -> Trial:
    """The runner hears of the trial so far."""

    def load() -> None:
        solver.prepare()
        if lines:
            import_module("cardsearch.tricks.belief.full.any_lead")

    runner.prepare(load)
    runner = runner.within(seconds)
    trial = _solved(trial, runner.within(runner.seconds_left * DEALS_SHARE) if lines else runner)
    for done, candidate in enumerate(trial.candidates if lines and trial.solved else ()):
        from cardsearch.tricks.belief.full.any_lead import bracket_any_lead

        if runner.stopped:
            return replace(trial, stopped=runner.stopped)
        runner.progress("Looking for lines", done, len(trial.candidates), trial)
        turn, made = runner.within(runner.seconds_left / (len(trial.candidates) - done)), trial.made(candidate)
        average = trial.figures(candidate)[Objective.CONTRACT]
        found = bracket_any_lead(trial.view(candidate), trial.draw.source, made, average, turn, trial.draw.seed)
        trial = replace(trial, lines={**trial.lines, candidate: found})
    return replace(trial, stopped=Cause.CANCEL) if lines and runner.stopped is Cause.CANCEL else trial


def draw_for(layout: Layout, deals: int, seed: int, due: object) -> Draw:
    """The deals that `deal` prints for the same hands and evidence."""
    source = TrickDeals(layout, due)
    source.dealer.check_reach((draw := Draw(source, deals, seed)).size)
    return draw


def _solved(trial: Trial, runner: Runner) -> Trial:
    declarers: dict[Suit | None, list[Seat]] = {}
    for trump, seat in trial.played:
        declarers.setdefault(trump, []).append(seat)

    def work(batch: tuple[Deals, Floats], stop: StopFlag) -> Solved | None:
        tricks = []
        for deal in batch[0].tolist():
            for trump, seats in declarers.items():
                if (found := solver.declarer_tricks(deal, trump, stop, seats)) is None:
                    return None
                tricks += found
        return Solved(*batch, np.array(tricks, np.float64).reshape(len(batch[0]), -1), enumerated=False)

    draw, done = trial.draw, 0
    deals, values = np.empty((draw.size, len(Seat)), np.int64), np.empty((draw.size, len(trial.played)))
    table = Solved(deals, np.empty(draw.size), values, draw.complete)
    runner.progress("solving", done, draw.size)
    with closing(runner.map(work, draw.batches(BATCH, due=runner.due))) as parts:
        for part in parts:
            if part is None:
                break  # Keeping later batches would favour the deals that are quick to solve.
            rows = slice(done, done := done + len(part.deals))
            table.deals[rows], table.weights[rows], table.values[rows] = part.deals, part.weights, part.values
            trial = replace(trial, solved=table.first(done))
            runner.progress("solving", done, draw.size, trial)
    return replace(trial, stopped=runner.stopped if done < draw.size else None)
