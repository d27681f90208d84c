"""Bounds on the belief value of a card that declarer played, and of its rivals. Importing this loads the line search.

The work depends on declarer's view and the seed alone, and is counted in nodes and deals.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, takewhile

import numpy as np

from cardsearch.analysis.judgement import Brackets, Choice, Judgement
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.core.errors import CardsearchError
from cardsearch.core.figures import Figure
from cardsearch.core.position import Deals
from cardsearch.core.running.runner import Runner
from cardsearch.core.statistics import standard_error
from cardsearch.tricks.belief.full.upper_bound import sampled_belief
from cardsearch.tricks.belief.lines.account import Account
from cardsearch.tricks.belief.lines.contest import Contest
from cardsearch.tricks.cards import Card, cards_in, hand_of, low_first
from cardsearch.tricks.dealing.weighing import weights_of
from cardsearch.tricks.evidence import Constraint
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.rules import legal_cards
from cardsearch.tricks.view import View

ENTRANTS = 2
SURE_NODES, ROUND_NODES, SCRIPT_NODES = 500_000, 1_500_000, 2_000_000
"""For each worker: to show that a card is certain, to find the best line, and to find one after a given card."""
LONG_DEAL = 12
"""With so many tricks left, the last two are doubled."""
WORTH_BOUNDING = 0.05
"""A guess is looked for if a rival's line beats the played card's by so much, and is at least so near its average."""
REPLIES, BOUND_DEALS, QUICK_TRICKS = 3, 320, 10
"""The replies share so many deals, or half as many for each trick that is left beyond so many."""


class _FewDeals(TrickPosition):
    """A position whose sample comes to an end, which limits the work on it without a clock."""

    def __init__(self, view: View, deals: int, runner: Runner, seed: int) -> None:
        super().__init__(view)
        blocks = takewhile(lambda _: not runner.due, super().sample(seed))
        self.deals = np.array(list(islice(chain.from_iterable(blocks), deals)), np.int64).reshape(-1, 4)

    def sample(self, seed: int) -> Iterator[Deals]:
        return iter([self.deals])


def bracket_card(
    position: TrickPosition, played: int, judgement: Judgement, runner: Runner, seed: int
) -> tuple[Brackets, int]:
    """The bounds, and the nodes that each worker was given. They mean nothing if the runner has stopped."""
    view, margin, average = position.view, position.scale.margin, judgement.averages[played]
    cards = list(cards_in(view.legal))
    groups = {cards[action]: group for group in position.equals for action in group}
    contest, nodes = Contest(view, position.sample(seed), seed, ENTRANTS), 0

    def found() -> Brackets:
        lines = {groups[line.first][0]: line for line in reversed(contest.lines)}
        own, firsts = groups[cards[played]][0], [groups[card][0] for card in cards]
        lows = tuple(lines[first].chance if first in lines else 0.0 for first in firsts)
        rival = max((line for first, line in lines.items() if first != own), key=lambda line: line.chance, default=None)
        if rival is None:
            return Brackets(lows, average)
        return Brackets(lows, average, groups[rival.first][0], Account(rival))

    if average.value >= 1 - margin:
        contest.try_scripts({(cards[played],): SURE_NODES}, runner)
        nodes += SURE_NODES
        if contest.chance >= 1 - margin:
            return found(), nodes
    times = 2 if view.layout.tricks_left >= LONG_DEAL else 1
    nodes += contest.next_round(runner, times * ROUND_NODES)
    compared = [played, judgement.on_average.best] if judgement.choice is Choice.MISTAKE else [played]
    lows = found().lows
    if behind := [action for action in compared if lows[action] < contest.chance]:
        contest.try_scripts({(cards[action],): times * SCRIPT_NODES for action in behind}, runner)
        nodes += times * SCRIPT_NODES
    brackets = found()
    if contest.chance >= max(brackets.lows[played] + WORTH_BOUNDING, average.value - WORTH_BOUNDING):
        high = _upper_bound(position, played, judgement.deals, runner, seed)
        return replace(brackets, high=high or average), nodes + SCRIPT_NODES  # Its deals take about as long.
    return brackets, nodes


def _upper_bound(position: TrickPosition, played: int, deals: int, runner: Runner, seed: int) -> Figure | None:
    """A sampled bound that allows for the guesses left after the card. None where it is no lower than the average.

    Declarer does no worse against one fixed defence than against the best. So the deals are split by that defence's
    reply, and each part counts at the bound of the position that follows. The others count as they do double dummy.
    """
    view, solved = position.view, analyze_position(position, runner, deals=deals, seed=seed, belief=False).solved
    if solved is None:
        return None
    values, shares, errors = solved.values[:, played].copy(), solved.weights / solved.weights.sum(), []
    card, most = list(cards_in(view.legal))[played], BOUND_DEALS >> max(view.layout.tricks_left - QUICK_TRICKS, 0)
    for number, (after, shown) in enumerate(_replies(view, card), 1):
        part = shown.allows_each(solved.deals[:, view.layout.play.then(card).mover])
        share = float(shares @ part)
        bound = _position_bound(after, int(share * most), runner, seed + number)
        if bound and bound.value * share < shares[part] @ values[part] - position.scale.tolerance:
            values[part] = bound.value
            errors.append(share * (bound.stderr or 0))
    error = 0.0 if solved.enumerated else standard_error(values, solved.weights, 1)
    return Figure.measured(shares @ values, math.hypot(error, *errors)) if errors else None


def _replies(view: View, card: Card) -> Iterator[tuple[View, Constraint]]:
    """Declarer's next turn, if at most one defender plays first, and plays low. With each, what that defender has."""
    layout = view.layout.then(card)
    play, evidence = layout.play, layout.evidence
    if play.mover in view.controlled:
        yield replace(view, layout=layout), Constraint()
    elif play.trick:
        lowest = low_first(cards_in(legal_cards(layout.legal, play.trick)))[:REPLIES]
        # A defender who always plays low makes no choice among honours, so the weights stay as they are.
        evidence = replace(evidence, weights=weights_of(layout), restricted_choice=False)
        for place, reply in enumerate(lowest):
            shown, constraints = Constraint(has=1 << reply, lacks=hand_of(lowest[:place])), list(evidence.constraints)
            constraints[play.mover] &= shown
            after = replace(layout.then(reply), evidence=replace(evidence, constraints=tuple(constraints)))
            if after.play.mover in view.controlled:
                yield replace(view, layout=after), shown


def _position_bound(view: View, deals: int, runner: Runner, seed: int) -> Figure | None:
    """The sampled upper bound of declarer's best card."""
    with suppress(CardsearchError):  # The evidence may make the deals too rare to find.
        if deals and view.layout.tricks_left and runner.seconds_left:
            position = _FewDeals(view, deals, runner, seed)
            if solved := analyze_position(position, runner, deals=deals, seed=seed, belief=False).solved:
                belief, _ = sampled_belief(view, position, solved, runner, seed)
                highs = [each.high for each in belief.bounds if each.high]
                return max(highs, key=lambda high: high.value, default=None)
    return None
