"""Declaring against defenders who punish a wrong line. docs/table.md has the rules, and why they are fair."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from cardsearch.analysis.pipeline import analyze_position
from cardsearch.analysis.practice import defence
from cardsearch.analysis.practice.comparing import Fitting, departure, drawn, line_from
from cardsearch.analysis.practice.fall import Fall, fall_of
from cardsearch.core.errors import CardsearchError, StoppedError
from cardsearch.core.figures import Bounds
from cardsearch.core.position import Deals
from cardsearch.core.running.runner import Runner
from cardsearch.tricks import solver
from cardsearch.tricks.belief.lines.account import Account
from cardsearch.tricks.belief.lines.line import Line
from cardsearch.tricks.cards import Card
from cardsearch.tricks.evidence import Inference
from cardsearch.tricks.inference import expert_lead
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.rules import FULL_HAND, Play
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.view import Layout, Objective, Stakes, View

FREE_DEALS = 24
"""Defenders who are free to move the cards choose among so many deals."""

ENDING_SECONDS = 4
"""The longest wait for the exact line of an ending."""


@dataclass(frozen=True)
class Promise:
    """The best line found at declarer's first decision."""

    view: View
    line: Account | None
    chance: Bounds


@dataclass(frozen=True, eq=False)
class Practice:
    """One game, as far as it has come. Each step gives another, so a step that is cancelled changes nothing."""

    scenario: Scenario
    """All that declarer knows: it has neither defender's hand."""
    promise: Promise | None = None
    deal: Deals | None = None
    """The secret. It fits the play, and may yet be exchanged for another that does."""
    line: Line | None = None
    """What declarer is held to: the promised line, or a later one of declarer's own that is as good."""
    weighed: int = 0
    """Declarer's cards among the first so many have been set against that line."""
    slip: int | None = None
    """How many cards came before the one that was punished."""
    conceded: bool = False
    fall: Fall | None = None
    closed: bool = False
    """Whether it is over, and all has been worked out."""

    @property
    def stakes(self) -> Stakes:
        assert self.scenario.stakes
        return self.scenario.stakes

    @property
    def play(self) -> Play:
        return self.scenario.play

    @property
    def made(self) -> bool:
        return self.play.won_by(self.stakes.declarer.side) >= self.stakes.need

    @property
    def defeated(self) -> bool:
        return self.play.won_by(1 - self.stakes.declarer.side) > self.scenario.size - self.stakes.need

    @property
    def over(self) -> bool:
        return self.made or self.defeated or self.conceded

    @property
    def awaits_declarer(self) -> bool:
        return self.declarers_turn and self.promise is not None and not self.over

    def then(self, card: Card) -> "Practice":
        """A card that breaks the rules is refused."""
        return replace(self, scenario=replace(self.scenario, play=self.play.then(card)))

    def advanced(self, runner: Runner, rng: np.random.Generator, promise: Promise | None = None) -> "Practice":
        """One step that is not declarer's. `promise` is an earlier game's, and saves the search if it applies.

        Raises `StoppedError` if the runner stops first.
        """
        runner.prepare(solver.prepare)
        if self.over:
            return self._with_cards_weighed(runner, rng)._closed(runner, rng)
        if self.declarers_turn:
            view = self._view(len(self.play.cards))
            promise = promise if promise and promise.view == view else _promised(view, runner, rng)
            line, weighed = promise.line.line if promise.line else None, len(self.play.cards)
            return replace(self, promise=promise, line=line, deal=self._fresh_deal(rng), weighed=weighed)
        return self._with_cards_weighed(runner, rng)._defended(rng) if self.promise else self._opened(rng)

    @property
    def declarers_turn(self) -> bool:
        return self.play.mover.side == self.stakes.declarer.side

    @property
    def _layout(self) -> Layout:
        return self.scenario.layout()

    def _view(self, turn: int) -> View:
        return replace(self.scenario, play=self.play.first(turn), objective=Objective.CONTRACT).view()

    def _fresh_deal(self, rng: np.random.Generator) -> Deals:
        return np.asarray(drawn(self._layout, 1, rng)[0])

    def _opened(self, rng: np.random.Generator) -> "Practice":
        """A defender's card before declarer's first. The deal is drawn again afterwards, given that card."""
        deal, stakes, leader = self._fresh_deal(rng), self.stakes, self.play.mover
        if self.play.cards or self.scenario.size < FULL_HAND or not stakes.contract:
            card = defence.reply(self._layout, deal[np.newaxis], rng).card
        else:
            inference = self.scenario.inference or Inference(None, stakes.contract)
            card = expert_lead(inference, leader, int(deal[leader]))
        return replace(self.then(card), deal=deal)

    def _defended(self, rng: np.random.Generator) -> "Practice":
        """Where a line wins every deal, no choice among them can be unfair."""
        assert self.deal is not None
        deals = self.deal[np.newaxis]
        if self.line and self.line.chance == 1 and self.slip is None:
            with suppress(CardsearchError):  # The play may have made the deals too rare to find.
                deals = np.vstack([deals, drawn(self._layout, FREE_DEALS, rng)])
        deal, card = defence.reply(self._layout, deals, rng)
        return replace(self.then(card), deal=deal)

    def _with_cards_weighed(self, runner: Runner, rng: np.random.Generator) -> "Practice":
        game = self
        for turn in self.play.turns[self.weighed :]:
            if turn.seat.side == self.stakes.declarer.side and game.slip is None:
                with suppress(CardsearchError):  # as in `_defended`
                    game = game._weighing(turn.number, runner, rng)
        return replace(game, weighed=len(self.play.cards))

    def _weighing(self, turn: int, runner: Runner, rng: np.random.Generator) -> "Practice":
        """A card that loses deals which the line wins must begin a line as good. If not, the cards lie as in one."""
        line, view, card = self.line, self._view(turn), self.play.cards[turn]
        if line is None or len(view.layout.equals) == 1 or not departure(line, self.play.first(turn + 1)):
            return self
        assert self.deal is not None
        fitting = Fitting.of(view, self.deal, rng)
        few = fitting.solvable
        made = few.made_after(card, runner)
        if not (lost := few.won_by(line) & ~made).any():
            return self

        def as_good(other: Line) -> bool:
            return fitting.as_good(fitting.won_by(other), line)

        if few.as_good(made, line) and (found := line_from(view, card, as_good, runner, rng).line) and as_good(found):
            return replace(self, line=found)
        weights = few.weights * lost
        return replace(self, slip=turn, deal=rng.choice(few.deals, p=weights / weights.sum()))

    def _closed(self, runner: Runner, rng: np.random.Generator) -> "Practice":
        fall = None
        if self.slip is not None and self.line and self.deal is not None:
            fall = fall_of(self.line, self.play, self.slip, self.deal, runner, rng)
        if told := fall.line if fall else self.promise and self.promise.line:
            told.prepare()
        return replace(self, fall=fall, closed=True)


def _promised(view: View, runner: Runner, rng: np.random.Generator) -> Promise:
    """Where the search of an ending is cut short, that for a long deal may do better."""
    position = TrickPosition(view)
    findings = analyze_position(position, runner, belief_seconds=ENDING_SECONDS if position.small else math.inf)
    if runner.stopped:
        raise StoppedError
    lines = [findings.line.line] if isinstance(findings.line, Account) else []
    exact = findings.certain or all(each.most <= findings.floor + position.scale.tolerance for each in findings.bounds)
    if position.small and not exact:
        lines += filter(None, [line_from(view, None, lambda line: line.chance == 1, runner, rng).line])
    best = max(lines, key=lambda line: line.chance, default=None)
    if best is None or not best.chance:
        return Promise(view, None, Bounds.between(0, 0 if exact else None))
    return Promise(view, Account(best), Bounds.between(best.chance, best.chance if exact or best.chance == 1 else None))
