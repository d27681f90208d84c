"""Whether what declarer does is as good as a known line, on the layouts that still fit."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cardsearch.analysis.breakdown import mean_of
from cardsearch.analysis.pipeline import analyze_position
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

SURE = 3
"""A gap of so many standard errors is taken as real."""

COMPARED, SOLVED, BATCH = 4000, 400, 50
"""Lines are compared on so many deals. Of a sample, so many are solved double dummy, in batches."""

MOST_BLOCKS = 200
"""Of the dealer's, for one sample."""

EXACT_DEALS, EXACT_SECONDS = 924, 2.0
"""An ending is solved exactly if it has no more deals than six cards a hand can give, and that takes no longer."""

NODES = 6_000_000
"""For each entrant, to find a line as good as a known one."""


def drawn(layout: Layout, most: int, rng: np.random.Generator) -> Deals:
    """At most so many deals that fit, each as often as it is likely."""
    return Dealer(layout).first_deals(_seed(rng), most, MOST_BLOCKS)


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
        """They are listed if all are quick to solve. A sample begins with `deal`, which must fit."""
        dealer, most = Dealer(view.layout), COMPARED if view.layout.tricks_left <= SMALL_ENDING else SOLVED
        if dealer.count is not None and dealer.count <= most:
            return cls(view, deals := dealer.every_deal(), dealer.weigh(deals), True)
        deals = np.vstack([deal, dealer.first_deals(_seed(rng), COMPARED, MOST_BLOCKS)])
        return cls(view, deals, np.ones(len(deals)), False)

    @property
    def solvable(self) -> "Fitting":
        """As many as are quick to solve."""
        return self if self.enumerated else Fitting(self.view, self.deals[:SOLVED], self.weights[:SOLVED], False)

    def share(self, chosen: Bools) -> Figure:
        """A sample's first deal was not drawn at random, and is left out."""
        first = 0 if self.enumerated or len(self.deals) == 1 else 1
        return Figure.measured(*mean_of(chosen[first:].astype(np.float64), self.weights[first:], 1, self.enumerated))

    def won_by(self, line: Line | None) -> Bools:
        return line.proof.wins(self.deals) if line else np.zeros(len(self.deals), np.bool_)

    def made_after(self, card: Card, runner: Runner) -> Bools:
        """The deals in which the contract can still be made, double dummy."""
        play, need = self.view.layout.play, target(self.view)
        batches = np.array_split(self.deals, -(-len(self.deals) // BATCH))
        made = list(runner.map(lambda deals, stop: solver.card_makes(deals, play, need, stop, 1 << card), batches))
        runner.raise_if_stopped()
        return np.concatenate(made)[:, 0]

    def as_good(self, won: Bools, line: Line) -> bool:
        """Whether to win these deals is as good as the line.

        Where they are sampled, the lines are seldom exact either, so a play that gains anything may be a little behind.
        """
        known = self.won_by(line)
        gained, lost = self.weights[won & ~known].sum(), self.weights[known & ~won].sum()
        doubt = max(CLOSE * math.sqrt(gained + lost), SCALES[Objective.CONTRACT].margin * len(self.deals))
        return bool(gained + (doubt if gained and not self.enumerated else 0) >= NEARLY * lost)

    def surely_worse(self, won: Bools, line: Line) -> bool:
        """Whether luck in the sample could not explain it. Against a certain line, one deal is proof."""
        known = self.won_by(line)
        gained, lost = int(np.sum(won & ~known)), int(np.sum(known & ~won))
        clear = self.enumerated or line.chance == 1 or lost - gained > SURE * math.sqrt(lost + gained)
        return bool(clear) and not self.as_good(won, line)


def exact_lines(view: View, runner: Runner) -> dict[Card, Line] | None:
    """The best line after each card that has one, the best first. None unless that is quickly known."""
    if view.layout.tricks_left > SMALL_ENDING or not 0 < ((position := TrickPosition(view)).count or 0) <= EXACT_DEALS:
        return None
    findings = analyze_position(position, runner.quietly(), belief_seconds=EXACT_SECONDS)
    runner.raise_if_stopped()
    if not (findings.belief and all(each.exact for each in findings.bounds)):
        return None
    cards = list(cards_in(view.legal))
    lines = {cards[action]: each.line for action, each in findings.belief.lines.items() if isinstance(each, Account)}
    return dict(sorted(lines.items(), key=lambda each: -round(each[1].chance, 12)))


def line_from(
    view: View, first: Card | None, enough: Callable[[Line], bool], runner: Runner, rng: np.random.Generator
) -> Line | None:
    """The best line found, which begins with `first` if that is given. The search ends at one that is `enough`."""
    position, script = TrickPosition(view), () if first is None else (first,)
    seed, nodes = _seed(rng), NODES
    contest = Contest(view, position.sample(seed), seed, ENTRANTS, script)
    while nodes > 0 and not any(map(enough, contest.lines[:1])):
        nodes -= contest.next_round(runner, nodes) or NODES
    runner.raise_if_stopped()
    return next(iter(contest.lines), None)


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
