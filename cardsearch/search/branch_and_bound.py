"""The best outcome of a prospect whose front is too large to list: branch and bound on a linear programme.

There is a variable for each option (is it taken?) and for each bit, here a trick (is it won?). The programme's
answer is nearly always whole, so a few branches here beat HiGHS's own integer solver, and leave Ctrl-C heard.
Rounding cannot overstate a result, since an outcome counts only once `achieves` has confirmed it.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from math import gcd
from operator import and_

import highspy
import numpy as np

from cardsearch.core.errors import StoppedError
from cardsearch.search.highs import new_highs, run
from cardsearch.search.prospects import Outcome, Prospect, achieves, outcomes

WHOLE = 1e-6
"""A variable this near to 0 or 1 counts as whole."""
GREATEST_COST = 1e6
"""Costs are scaled to this, where HiGHS's absolute tolerances come closest to a double's precision."""


class Programme:
    def __init__(self, prospect: Prospect, stop: object = None) -> None:
        self._prospect, self._stop = prospect, stop
        self._highs = new_highs(stop)
        self._highs.changeObjectiveSense(highspy.ObjSense.kMaximize)
        self._forks: list[int] = []
        """The options that hold further guesses. Branching on them first settles most."""
        self._won = self._variables(prospect.ceiling)
        self._require(prospect, self._variable(least=1), self._won)

    def improve(self, best: Outcome, worth: Callable[[Outcome], int]) -> Outcome:
        """The outcome of most worth, if that beats `best`. Worth is a sum over tricks."""
        highs, worths = self._highs, [worth(1 << bit) for bit in self._won]
        step, scale = gcd(*worths), GREATEST_COST / max(worths)
        highs.changeColsCost(len(worths), np.arange(len(worths)), scale * np.array(worths, float))

        def branch(best: Outcome) -> Outcome:
            bound, shares = self._solve()
            goal = sum(1 << bit for bit, column in self._won.items() if shares[column] > 1 - WHOLE)
            if worth(goal) > worth(best) and achieves(self._prospect, goal):
                best = goal
            # A trick wholly won is won by every option in use, so the other options need not be whole.
            trick = max(self._won.values(), key=lambda each: _doubt(shares[each]) * worths[each])
            column = next((each for each in self._forks if _doubt(shares[each])), trick)
            for whole in (1, 0):
                if _doubt(shares[column]) and bound / scale > worth(best) + step / 2:
                    highs.changeColBounds(column, whole, whole)
                    best = branch(best)
                    highs.changeColBounds(column, 0, 1)
            return best

        return branch(best)

    def _solve(self) -> tuple[float, list[float]]:
        """Fixing a variable that was not whole always leaves a solution."""
        status = run(self._highs)
        if self._stop:
            raise StoppedError
        if status != highspy.HighsModelStatus.kOptimal:
            raise RuntimeError(f"HiGHS did not solve a prospect's programme: {status}")
        return self._highs.getObjectiveValue(), self._highs.getSolution().col_value

    def _require(self, prospect: Prospect, taken: int, won: dict[int, int]) -> None:
        """If the prospect is `taken`, so is one option of each guess, and a trick is `won` only if they all win it."""
        ceiling = sum(1 << bit for bit in won)
        for guess in prospect.guesses:
            if not any(option.guesses for option in guess):
                guess = list(map(Prospect, outcomes(ceiling, [guess])))
            columns = [self._variable() for _ in guess]
            self._at_most(taken, columns, exactly=True)
            ways: dict[int, list[int]] = {bit: [] for bit in won}
            for option, column in zip(guess, columns, strict=True):
                tricks = ceiling & option.ceiling
                sure = reduce(and_, (each.ceiling for later in option.guesses for each in later), tricks)
                doubtful = self._variables(tricks & ~sure)
                self._require(option, column, doubtful)
                if doubtful:
                    self._forks.append(column)
                for bit in _bits(tricks):
                    ways[bit].append(doubtful.get(bit, column))
                for share in doubtful.values():
                    self._at_most(share, [column])
            for bit, shares in ways.items():
                if shares != columns:
                    self._at_most(won[bit], shares)

    def _variables(self, tricks: Outcome) -> dict[int, int]:
        return {bit: self._variable() for bit in _bits(tricks)}

    def _variable(self, least: int = 0) -> int:
        self._highs.addVar(least, 1)
        return int(self._highs.getNumCol()) - 1

    def _at_most(self, column: int, terms: list[int], exactly: bool = False) -> None:
        signs = np.array([-1.0] + [1.0] * len(terms))
        self._highs.addRow(0, 0 if exactly else highspy.kHighsInf, len(signs), np.array([column, *terms]), signs)


def _doubt(share: float) -> float:
    """How far from whole."""
    return max(0.0, min(share, 1 - share) - WHOLE)


def _bits(outcome: Outcome) -> Iterator[int]:
    return (place for place, digit in enumerate(reversed(f"{outcome:b}")) if digit == "1")
