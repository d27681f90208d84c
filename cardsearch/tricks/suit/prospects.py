"""Declarer's guesses within one trick, and the outcomes that they combine to.

Declarer settles each guess beforehand, and in each lie the defenders steer to the guess that went worst.
"""

import math
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple, TypeAlias

from cardsearch.tricks.suit.lies import Outcome

Front: TypeAlias = list[Outcome]
"""Outcomes of which none matches or beats another in every lie."""


class Prospect(NamedTuple):
    ceiling: Outcome
    """What declarer would take on seeing the lie."""
    guesses: Sequence[Sequence["Prospect"]] = ()
    """One option of each must be taken. An option has every trick in the lies that cannot reach its guess."""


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
    """A prospect's whole front. Tricks above the ceiling are worth nothing, so most bad plays leave no guess."""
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
    """Whether one strategy takes every trick of `goal`. Given the goal, each guess can be settled alone."""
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
