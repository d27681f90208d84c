"""After a practice that was punished: the card at which the chance fell, which may be well before the last slip."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cardsearch.analysis.practice.comparing import Departure, Fitting, departure, exact_lines, line_from
from cardsearch.core.figures import Bounds, Figure
from cardsearch.core.position import Deals
from cardsearch.core.running.runner import Runner
from cardsearch.tricks.belief.lines.account import Account
from cardsearch.tricks.belief.lines.line import Line
from cardsearch.tricks.objectives import SCALES
from cardsearch.tricks.rules import Play
from cardsearch.tricks.view import Objective, View


@dataclass(frozen=True)
class Fall:
    """The chances are among the layouts that fitted as the card was played."""

    where: Departure
    line: Account
    """Declarer kept to it until that card."""
    before: Bounds
    """That line's chance."""
    after: Bounds
    proved: bool
    """Whether no line after the card can be as good. If not, none was found."""


def fall_of(line: Line, play: Play, slip: int, deal: Deals, runner: Runner, rng: np.random.Generator) -> Fall | None:
    """`line` wins `deal`, and by the card after `slip` others declarer had fallen behind it.

    None if declarer's way proves as good after all. It bisects for the last decision from which some line is
    as good as that one, and if possible wins the deal too.
    """
    known, view = line, line.view

    def at(turn: int) -> View:
        return replace(view, layout=view.layout.at(play.first(turn)))

    def serves(fitting: Fitting, scripted: bool, other: Line) -> bool:
        return (scripted or other.proof.wins(deal[np.newaxis])[0]) and fitting.as_good(fitting.won_by(other), known)

    turns = [turn.number for turn in play.turns[: slip + 1] if turn.seat in view.controlled]
    turns = [turn for turn in turns if len(at(turn).layout.equals) > 1]
    while left := departure(line, play.first(slip + 1)):
        later = [turn for turn in turns if turn >= left.turn and turn > len(line.view.layout.play.cards)]
        turn, first = (later[len(later) // 2], None) if later else (left.turn, play.cards[left.turn])
        fitting = Fitting.of(at(turn), deal, rng)
        enough = partial(serves, fitting, not later)
        if (lines := exact_lines(at(turn), runner)) is None:
            found = line_from(at(turn), first, enough, runner, rng)
        else:
            found = next(iter(lines.values()), None) if first is None else lines.get(first)
        if found and enough(found):
            line = found
        elif first is None:
            turns = turns[: turns.index(turn)]
        else:
            few, here, exact = fitting.solvable, line.view == fitting.view, lines is not None
            made = few.made_after(first, runner)
            chance = Figure(line.chance) if here or line.chance == 1 else fitting.share(fitting.won_by(line))
            before = Bounds(chance, chance if line.chance == 1 or (here and exact) else None)
            proved = exact or few.surely_worse(made, known) or few.surely_worse(made, line)
            return Fall(left, Account(line), before, _bounds(found, exact, few.share(made)), proved)
    return None


def _bounds(found: Line | None, exact: bool, double_dummy: Figure) -> Bounds:
    low = found.chance if found else 0.0
    if exact or (double_dummy.proved and double_dummy.value <= low + SCALES[Objective.CONTRACT].tolerance):
        return Bounds.between(low, low)
    high = replace(double_dummy, value=max(double_dummy.value, low))
    return Bounds(Figure(low) if low else None, None if low and high.value == 1 else high)
