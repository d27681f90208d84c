"""What one strategy can win against an opponent who sees everything, as bit sets.

An outcome has a bit for each thing to be won, such as a trick in one layout. A prospect is a tree of the guesses that
the opponent can force. The player settles each beforehand, and wins only what every chosen option wins.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple, TypeAlias

Outcome: TypeAlias = int
Front: TypeAlias = list[Outcome]
"""Outcomes of which none includes another."""
Worth: TypeAlias = Callable[[Outcome], int]
"""A sum over the bits."""

LONGEST_FRONT = 2000
"""Past this many candidates for a front, a linear programme is quicker."""


class Prospect(NamedTuple):
    ceiling: Outcome
    """What the player would win on seeing everything."""
    guesses: Sequence[Sequence["Prospect"]] = ()
    """One option of each must be taken. An option wins all that cannot reach its guess."""


def combine(ceiling: Outcome, guesses: Iterable[Sequence[Prospect]]) -> Prospect:
    undecided: list[Sequence[Prospect]] = []
    for guess in guesses:
        if len(guess) == 1:
            ceiling &= guess[0].ceiling
            undecided += guess[0].guesses
        else:
            ceiling &= reduce(or_, [option.ceiling for option in guess], 0)
            undecided.append(guess)
    return Prospect(ceiling, undecided)


class SwollenError(Exception):
    """A front has outgrown its limit."""


def outcomes(ceiling: Outcome, guesses: Sequence[Sequence[Prospect]], limit: float = math.inf) -> Front:
    """A prospect's whole front. Bits above the ceiling are worth nothing, so most bad plays leave no guess."""
    if not guesses:
        return [ceiling]
    fronts = (
        pareto([each for most, later in guess for each in outcomes(most & ceiling, later, limit)])
        for guess in guesses
        if not any(most & ceiling == ceiling and not later for most, later in guess)
    )
    front = [ceiling]
    for options in sorted(fronts, key=len):
        if len(front) * len(options) > limit:
            raise SwollenError
        front = pareto([old & new for old in front for new in ([old] if covers(options, old) else options)])
    return front


def achieves(prospect: Prospect, goal: Outcome) -> bool:
    """Whether one strategy wins all of `goal`. Given the goal, each guess can be settled alone."""
    return prospect.ceiling & goal == goal and all(
        any(achieves(option, goal) for option in guess) for guess in prospect.guesses
    )


def pareto(candidates: Iterable[Outcome]) -> Front:
    front: Front = []
    for outcome in sorted(set(candidates), reverse=True):  # whatever beats an outcome is a larger number
        if not covers(front, outcome):
            front.append(outcome)
    return front


def covers(front: Front, goal: Outcome) -> bool:
    return goal in map(goal.__and__, front)


class Optimiser:
    """Finds the best outcome of a prospect, but only if that might beat one that is known."""

    def __init__(self, prospect: Prospect, stop: object = None) -> None:
        self._prospect, self._stop = prospect, stop

    def improve(self, best: Outcome, worth: Worth) -> Outcome:
        return best if worth(self._prospect.ceiling) <= worth(best) else self._method(best, worth)

    @cached_property
    def _method(self) -> Callable[[Outcome, Worth], Outcome]:
        try:
            front = outcomes(*self._prospect, LONGEST_FRONT)
        except SwollenError:
            from cardsearch.search.branch_and_bound import Programme  # HiGHS is slow to import, and seldom needed

            return Programme(self._prospect, self._stop).improve
        return lambda best, worth: max(best, *front, key=worth)
