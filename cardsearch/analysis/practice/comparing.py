"""Whether what declarer does is as good as a known line, on the layouts that still fit."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from cardsearch.analysis.breakdown import mean_of
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.analysis.pricing import BELIEF_SECONDS
from cardsearch.analysis.replay import MOST_BELIEF_DEALS
from cardsearch.core.errors import StoppedError
from cardsearch.core.figures import Figure
from cardsearch.core.position import Deals, Floats
from cardsearch.core.running.runner import Runner
from cardsearch.core.statistics import CLOSE
from cardsearch.tricks import solver
from cardsearch.tricks.belief.full.bracket import ENTRANTS
from cardsearch.tricks.belief.lines.account import Account
from cardsearch.tricks.belief.lines.contest import Contest
from cardsearch.tricks.belief.lines.layouts import Bools
from cardsearch.tricks.belief.lines.line import Line
from cardsearch.tricks.cards import Card, cards_in
from cardsearch.tricks.dealing import Dealer
from cardsearch.tricks.objectives import SCALES, target
from cardsearch.tricks.position import SMALL_ENDING, TrickPosition
from cardsearch.tricks.rules import Play
from cardsearch.tricks.view import Layout, Objective, View

NEARLY = 0.9
"""One play is as good as another if the layouts that it gains weigh this share of those that it gives up."""

COMPARED, SOLVED, BATCH = 4000, 400, 50
"""Lines are compared on so many deals. Of a sample, so many are solved double dummy, in batches."""

MOST_BLOCKS = 200
"""Of the dealer's. Rare deals make a smaller sample, and not a longer wait."""

NODES = 6_000_000
"""For each entrant, to find a line as good as a known one."""


def drawn(layout: Layout, most: int, rng: np.random.Generator) -> Deals:
    """At most so many deals that fit, each as often as it is likely."""
    return _drawn(Dealer(layout), most, rng)


def _drawn(dealer: Dealer, most: int, rng: np.random.Generator) -> Deals:
    deals = chain.from_iterable(islice(dealer.sample(_seed(rng)), MOST_BLOCKS))
    return np.array(list(islice(deals, most)), np.int64).reshape(-1, 4)


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(1 << 62))


@dataclass(frozen=True)
class Fitting:
    """The deals that fit a decision of declarer's: all of them, or a sample."""

    view: View
    deals: Deals
    weights: Floats
    enumerated: bool

    @classmethod
    def of(cls, view: View, deal: Deals, rng: np.random.Generator) -> "Fitting":
        """A sample begins with `deal`, which must fit."""
        dealer = Dealer(view.layout)
        if dealer.count is not None and dealer.count <= (
            COMPARED if view.layout.tricks_left <= SMALL_ENDING else SOLVED
        ):
            return cls(view, deals := dealer.every_deal(), dealer.weigh(deals), True)
        deals = np.vstack([deal, _drawn(dealer, COMPARED, rng)])
        return cls(view, deals, np.ones(len(deals)), False)

    @property
    def solvable(self) -> "Fitting":
        """As many as are quick to solve."""
        return self if self.enumerated else Fitting(self.view, self.deals[:SOLVED], self.weights[:SOLVED], False)

    def share(self, chosen: Bools) -> Figure:
        return Figure.measured(*mean_of(chosen.astype(np.float64), self.weights, 1, self.enumerated))

    def won_by(self, line: Line) -> Bools:
        return line.proof.wins(self.deals)

    def made_after(self, card: Card, runner: Runner) -> Bools:
        """The deals in which the contract can still be made, double dummy."""
        play, need = self.view.layout.play, target(self.view)
        batches = np.array_split(self.deals, -(-len(self.deals) // BATCH))
        made = list(runner.map(lambda deals, stop: solver.card_makes(deals, play, need, stop, 1 << card), batches))
        _check(runner)
        return np.concatenate(made)[:, 0]

    def as_good(self, won: Bools, line: Line) -> bool:
        """Whether to win these deals is as good as the line.

        Where they are sampled, the lines are seldom exact either, so a play that gains anything may be a little behind.
        """
        known = self.won_by(line)
        gained, lost = self.weights[won & ~known].sum(), self.weights[known & ~won].sum()
        doubt = max(CLOSE * math.sqrt(gained + lost), SCALES[Objective.CONTRACT].margin * len(self.deals))
        return bool(gained + (doubt if gained and not self.enumerated else 0) >= NEARLY * lost)


class Found(NamedTuple):
    line: Line | None
    exact: bool
    """Whether there is known to be none better."""


def line_from(
    view: View, first: Card | None, enough: Callable[[Line], bool], runner: Runner, rng: np.random.Generator
) -> Found:
    """The best line found, which begins with `first` if that is given. The search ends at one that is `enough`."""
    position, script = TrickPosition(view), () if first is None else (first,)
    if position.count is not None and position.count <= MOST_BELIEF_DEALS and view.layout.tricks_left <= SMALL_ENDING:
        findings = analyze_position(position, runner.quietly(), belief_seconds=BELIEF_SECONDS)
        _check(runner)
        if findings.belief and all(each.exact for each in findings.bounds):
            action = findings.line_action if first is None else list(cards_in(view.legal)).index(first)
            account = None if action is None else findings.belief.lines.get(action)
            return Found(account.line if isinstance(account, Account) else None, True)
    seed, nodes = _seed(rng), NODES
    contest = Contest(view, position.sample(seed), seed, ENTRANTS, script)
    while nodes > 0 and not any(map(enough, contest.lines[:1])):
        nodes -= contest.next_round(runner, nodes) or NODES
    _check(runner)
    return Found(next(iter(contest.lines), None), contest.chance == 1)


class Departure(NamedTuple):
    turn: int
    """How many cards were played before it."""
    better: Card
    """The line's own card."""


def departure(line: Line, play: Play) -> Departure | None:
    """Declarer's first card that left a line. A card that is the equal of the line's own takes its place."""
    table, real = line.view.layout, {card: card for card in cards_in(line.view.layout.pack)}
    for turn in play.turns[len(table.play.cards) :]:
        card = next(each for each in real if real[each] == turn.card)
        if turn.seat in line.view.controlled:
            own = line.choose(table.play)
            if not any(card in run and own in run for run in table.equals):
                return Departure(turn.number, real[own])
            real[card], real[own], card = real[own], real[card], own
        table = table.then(card)
    return None


def _check(runner: Runner) -> None:
    if runner.stopped:
        raise StoppedError
