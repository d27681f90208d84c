"""Declaring against defenders who punish a wrong line. docs/table.md has the rules, and why they are fair."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from cardsearch.analysis.pipeline import analyze_position
from cardsearch.analysis.practice import defence
from cardsearch.analysis.practice.comparing import drawn, line_from
from cardsearch.analysis.practice.fall import Fall, fall_of
from cardsearch.analysis.practice.weighing import Standing, after_card
from cardsearch.core.errors import CardsearchError
from cardsearch.core.figures import Bounds
from cardsearch.core.position import Deals
from cardsearch.core.running.runner import Runner
from cardsearch.tricks import solver
from cardsearch.tricks.belief.lines.account import Account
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
    standing: Standing | None = None
    weighed: int = 0
    """Declarer's cards among the first so many have been weighed."""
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
        return self.scenario.made is True

    @property
    def defeated(self) -> bool:
        return self.scenario.made is False

    @property
    def over(self) -> bool:
        return self.made or self.defeated or self.conceded

    @property
    def awaits_declarer(self) -> bool:
        return self.declarers_turn and self.promise is not None and not self.over

    def then(self, card: Card) -> "Practice":
        """A card that breaks the rules is refused."""
        return replace(self, scenario=replace(self.scenario, play=self.play.then(card)))

    def given_up(self) -> "Practice":
        return self if self.over else replace(self, conceded=True)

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
            standing = Standing(self._fresh_deal(rng), promise.line.line if promise.line else None)
            return replace(self, promise=promise, standing=standing, weighed=len(self.play.cards))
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
            card = defence.reply(self._layout, stakes, deal[np.newaxis], rng).card
        else:
            inference = self.scenario.inference or Inference(None, stakes.contract)
            card = expert_lead(inference, leader, int(deal[leader]))
        return replace(self.then(card), standing=Standing(deal, None))

    def _defended(self, rng: np.random.Generator) -> "Practice":
        assert self.standing
        standing, deals = self.standing, self.standing.deal[np.newaxis]
        if standing.free and standing.line:
            with suppress(CardsearchError):  # The play may have made the deals too rare to find.
                others = drawn(self._layout, 8 * FREE_DEALS, rng)
                deals = np.vstack([deals, others[standing.line.proof.wins(others)][:FREE_DEALS]])
        deal, card = defence.reply(self._layout, self.stakes, deals, rng)
        return replace(self.then(card), standing=replace(standing, deal=deal))

    def _with_cards_weighed(self, runner: Runner, rng: np.random.Generator) -> "Practice":
        standing = self.standing
        for turn in self.play.turns[self.weighed :]:
            if standing and self.promise and turn.seat.side == self.stakes.declarer.side:
                with suppress(CardsearchError):  # as in `_defended`
                    standing = after_card(standing, self._view(turn.number), turn.card, runner, rng)
        return replace(self, standing=standing, weighed=len(self.play.cards))

    def _closed(self, runner: Runner, rng: np.random.Generator) -> "Practice":
        fall, standing = None, self.standing
        if standing and standing.line and standing.slip is not None:
            fall = fall_of(standing.line, self.play, standing.slip, standing.deal, runner, rng)
        if told := fall.line if fall else self.promise and self.promise.line:
            told.prepare()
        return replace(self, fall=fall, closed=True)


def _promised(view: View, runner: Runner, rng: np.random.Generator) -> Promise:
    """Where the search of an ending is cut short, that for a long deal may do better."""
    position = TrickPosition(view)
    findings = analyze_position(position, runner, belief_seconds=ENDING_SECONDS if position.small else math.inf)
    runner.raise_if_stopped()
    lines = [findings.line.line] if isinstance(findings.line, Account) else []
    exact = findings.certain or all(each.most <= findings.floor + position.scale.tolerance for each in findings.bounds)
    if position.small and not exact:
        lines += filter(None, [line_from(view, None, lambda line: line.chance == 1, runner, rng)])
    best = max(lines, key=lambda line: line.chance, default=None)
    if best is None or not best.chance:
        return Promise(view, None, Bounds.between(0, 0 if exact else None))
    return Promise(view, Account(best), Bounds.between(best.chance, best.chance if exact or best.chance == 1 else None))
