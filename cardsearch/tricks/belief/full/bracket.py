"""Declarer's chance where it cannot be found exactly: proved lines from below, and sampled conflicts from above."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile

import numpy as np

from cardsearch.core.figures import Bounds, Figure, Note
from cardsearch.core.position import Belief, Caveat, Plan, Position, Solved
from cardsearch.core.running.runner import Runner
from cardsearch.core.statistics import average
from cardsearch.tricks.belief.full.upper_bound import sampled_belief
from cardsearch.tricks.belief.lines.account import Account
from cardsearch.tricks.belief.lines.contest import Contest
from cardsearch.tricks.belief.lines.cutting import MOST_DEALS
from cardsearch.tricks.cards import Card, cards_in
from cardsearch.tricks.view import View

DEFAULT_NODES, ENTRANTS = 19_000_000, 2
"""Without a time limit, so many entrants have so many nodes each. Counting nodes keeps the result repeatable."""
SCRIPTS_NODES = 9_000_000
"""The scripts then share so many, though no card has more than a third."""
NODES_A_SECOND = 2_500_000
"""About what a worker searches. It only shares out a time limit."""
FIRST_SHARE, UPPER_SHARE, SCRIPTS_SHARE, WORDS_SHARE = 0.3, 0.15, 0.12, 0.05
"""The most of a time limit for the first line, the upper bound, the other cards, and the telling of the line."""
MOST_RIVALS = 8
OWN_EFFORT = 4
"""The player's own line has so many times the nodes of another card."""
CLOSED = 0.005
"""The search ends once the line is this near to the upper bound plus its standard error."""


@dataclass(frozen=True)
class _Hunt:
    view: View
    position: Position
    solved: Solved
    contest: Contest
    start: tuple[Card, ...]

    @classmethod
    def begun(
        cls, view: View, position: Position, solved: Solved, runner: Runner, seed: int, start: tuple[Card, ...]
    ) -> "_Hunt":
        blocks = takewhile(lambda _: not runner.due, position.sample(seed))
        deals = np.array(list(islice(chain.from_iterable(blocks), MOST_DEALS)), np.int64).reshape(-1, 4)
        entrants = runner.workers if math.isfinite(runner.deadline) else ENTRANTS
        return cls(view, position, solved, Contest(view, deals, seed, entrants), start)

    def added_to(self, known: Belief) -> Belief:
        """`known`, with each line that betters its lower bounds."""
        cards, bounds, lines = list(cards_in(self.view.legal)), list(known.bounds), dict(known.lines)
        own: Plan | None = None
        for attempt in self.contest.attempts:
            assert attempt.line
            action, account = cards.index(attempt.line.first), Account(attempt.line, attempt.script)
            own = account if self.start and attempt.script == self.start and not own else own
            if attempt.chance > bounds[action].least + self.position.scale.tolerance:
                for each in next(group for group in self.position.equals if action in group):
                    bounds[each] = _raised(bounds[each], attempt.chance)
                    lines.pop(each, None)
                lines[action] = account
        if len(self.start) == 1 and (exact := known.lines.get(cards.index(self.start[0]))):
            own = exact
        barren = not (lines or any(each.least > 0 for each in bounds))
        notes = [Note(Caveat.NO_LINE)] * barren + [Note(Caveat.NO_OWN_LINE)] * bool(self.start and not own)
        return replace(known, bounds=tuple(bounds), lines=lines, own_line=own, notes=(*known.notes, *notes))

    def price_scripts(self, known: Belief, runner: Runner) -> None:
        """The player's own line, and then the cards that might be as good as the best, by their averages."""
        cards, bounds = list(cards_in(self.view.legal)), self.added_to(known).bounds
        averages = average(self.solved, self.position.scale, self.position.equals)
        floor = max(each.least for each in bounds) - self.position.scale.tolerance
        rivals = [
            group[-1]
            for group in sorted(self.position.equals, key=lambda group: averages.behind[group[0]])
            if bounds[group[0]].least < floor <= averages.mean[group[0]] + 2 * averages.stderr[group[0]]
            and not bounds[group[0]].exact
        ]
        efforts = {self.start: OWN_EFFORT} if self.start else {}
        efforts |= {(cards[action],): 1 for action in rivals[:MOST_RIVALS] if (cards[action],) != self.start}
        nodes = SCRIPTS_NODES / max(len(efforts), 3)
        if efforts and math.isfinite(runner.deadline):
            turns = max(*efforts.values(), math.ceil(sum(efforts.values()) / runner.workers))
            nodes = runner.seconds_left * NODES_A_SECOND / turns
        if efforts:
            self.contest.try_scripts({script: int(effort * nodes) + 1 for script, effort in efforts.items()}, runner)


def bracket(
    view: View, position: Position, solved: Solved, runner: Runner, seed: int, start: Sequence[Card] = ()
) -> Belief:
    """`start` is the beginning of the player's own line. The runner hears of each narrower bracket."""
    seconds, hunt = runner.seconds_left, _Hunt.begun(view, position, solved, runner, seed, tuple(start))
    contest, timed = hunt.contest, math.isfinite(seconds)
    searching = runner.within(seconds * (1 - SCRIPTS_SHARE * (1 + 2 * bool(start)) - WORDS_SHARE))
    scripting = runner.within(seconds * (1 - WORDS_SHARE))
    averages = average(solved, position.scale, position.equals)
    known = Belief(tuple(Bounds(high=high) for high in map(Figure.measured, averages.mean, averages.stderr)))

    def report() -> None:
        runner.progress("belief", 0, None, partial_belief(known))

    def partial_belief(upper: Belief) -> Belief:
        return replace(hunt.added_to(upper), notes=upper.notes)

    nodes = math.inf if timed else DEFAULT_NODES
    nodes -= contest.next_round(runner.within(seconds * FIRST_SHARE), nodes)
    if contest.chance < 1:
        report()
        upper = sampled_belief(
            view, position, solved, runner.within(seconds * UPPER_SHARE).reporting(partial_belief), seed
        )
        known = upper if any(each.high for each in upper.bounds) else replace(known, notes=upper.notes)
    ceiling = max(each.high.value + (each.high.stderr or 0) for each in known.bounds if each.high)
    while nodes > 0 and searching.seconds_left and contest.chance < (1 if ceiling >= 1 else ceiling - CLOSED):
        nodes -= contest.next_round(searching, min(nodes, 2 * NODES_A_SECOND * searching.seconds_left)) or math.inf
        report()
    hunt.price_scripts(known, scripting)
    return hunt.added_to(known)


def with_lines(
    known: Belief, view: View, position: Position, solved: Solved, runner: Runner, seed: int, start: Sequence[Card]
) -> Belief:
    """An ending's belief, with the player's own line, and with lines after the best cards if their values are open."""
    hunt = _Hunt.begun(view, position, solved, runner, seed, tuple(start))
    if not all(each.exact for each in known.bounds):
        hunt.contest.next_round(runner.within(runner.seconds_left / 2), math.inf)
    if view.layout.missing:
        hunt.price_scripts(known, runner.within(runner.seconds_left * (1 - WORDS_SHARE)))
    return hunt.added_to(known)


def _raised(bounds: Bounds, chance: float) -> Bounds:
    """A proved chance is never clipped to an estimate. The estimate is raised instead."""
    if chance == 1 or bounds.most - chance < 1e-12:
        return Bounds.between(chance, chance)
    return Bounds(Figure(chance), bounds.high and replace(bounds.high, value=max(bounds.high.value, chance)))
