"""After a practice that was punished: the card at which the chance fell, which may be well before the last slip."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cardsearch.analysis.practice.comparing import Departure, Fitting, departure, line_from
from cardsearch.core.figures import Bounds, Figure
from cardsearch.core.position import Deals
from cardsearch.core.running.runner import Runner
from cardsearch.tricks.belief.lines.account import Account
from cardsearch.tricks.belief.lines.line import Line
from cardsearch.tricks.rules import Play
from cardsearch.tricks.view import View


@dataclass(frozen=True)
class Fall:
    """The chances are among the layouts that fitted as the card was played."""

    where: Departure
    line: Account
    """Declarer kept to it until that card, and it wins the deal as it came to lie."""
    before: Figure
    """That line's chance."""
    after: Bounds
    proved: bool
    """Whether no line after the card can be as good. If not, none was found."""


def fall_of(line: Line, play: Play, slip: int, deal: Deals, runner: Runner, rng: np.random.Generator) -> Fall | None:
    """`line` wins `deal`, which the card after `slip` others lost. None if declarer's way was as good after all.

    It bisects for the last decision from which some line is as good as that one, and wins the deal too.
    """
    known, view = line, line.view

    def at(turn: int) -> View:
        return replace(view, layout=view.layout.at(play.first(turn)))

    def serves(fitting: Fitting, other: Line | None) -> bool:
        return bool(other and other.proof.wins(deal[np.newaxis])[0] and fitting.as_good(fitting.won_by(other), known))

    turns = [turn.number for turn in play.turns[: slip + 1] if turn.seat in view.controlled]
    turns = [turn for turn in turns if len(at(turn).layout.equals) > 1]
    while left := departure(line, play.first(slip + 1)):
        later = [turn for turn in turns if turn > left.turn]
        turn, first = (later[len(later) // 2], None) if later else (left.turn, play.cards[left.turn])
        fitting = Fitting.of(at(turn), deal, rng)
        found, exact = line_from(at(turn), first, partial(serves, fitting), runner, rng)
        if found and serves(fitting, found):
            line = found
        elif first is None:
            turns = turns[: turns.index(turn)]
        elif found and fitting.as_good(fitting.won_by(found), known):
            break
        else:
            made, low = fitting.solvable.made_after(first, runner), found.chance if found else 0.0
            high = Figure(low) if exact else fitting.solvable.share(made)
            before = Figure(line.chance) if line.view == at(turn) or line.chance == 1 else None
            high = replace(high, value=max(high.value, low))
            after = Bounds(Figure(low) if low or exact else None, None if low and high.value == 1 else high)
            proved = exact or not fitting.solvable.as_good(made, known)
            return Fall(left, Account(line), before or fitting.share(fitting.won_by(line)), after, proved)
    return None
