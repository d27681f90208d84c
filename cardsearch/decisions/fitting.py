"""Is there a utility function under which some comparisons all hold? A linear programme says.

Give each prize a utility from 0 to 1, and maximize the least margin of the strict comparisons. If that margin is
above 0, the utilities fit. If not, the dual values weigh the comparisons so that their two sides cancel, which
proves that nothing fits. HiGHS proposes either answer, and none is returned until exact fractions confirm it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import highspy
import numpy as np

from cardsearch.core.lottery import Outcome, Prize, chances
from cardsearch.decisions.simplex import maximize
from cardsearch.decisions.statements import Comparison

FINEST = 10**6
"""HiGHS's utilities are rounded to fractions with denominators up to this."""


@dataclass(frozen=True)
class Fit:
    utilities: dict[Prize, Fraction]

    def expected(self, outcome: Outcome) -> Fraction:
        return sum((chance * self.utilities[prize] for prize, chance in chances(outcome).items()), Fraction(0))

    def agrees(self, comparison: Comparison) -> bool:
        margin = self.expected(comparison.better.outcome) - self.expected(comparison.worse.outcome)
        return margin > 0 if comparison.strict else margin >= 0


@dataclass(frozen=True)
class Refutation:
    """Draw one comparison at random by these chances. Its better and its worse side are then the same lottery."""

    draw: tuple[tuple[Fraction, Comparison], ...]


def solve(comparisons: Sequence[Comparison]) -> Fit | Refutation:
    prizes, rows, limits = _programme(comparisons)
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    columns = np.arange(len(prizes) + 1)
    highs.addVars(len(columns), np.zeros(len(columns)), np.ones(len(columns)))
    highs.changeColCost(len(prizes), -1)
    for row, limit in zip(rows, limits, strict=True):
        highs.addRow(-highspy.kHighsInf, limit, len(columns), columns, np.array(row, float))
    highs.run()
    if highs.getModelStatus() == highspy.HighsModelStatus.kOptimal:
        solution = highs.getSolution()
        rounded = (Fraction(value).limit_denominator(FINEST) for value in solution.col_value)
        fit = Fit(dict(zip(prizes, rounded, strict=False)))
        if all(map(fit.agrees, comparisons)):
            return fit
        suspects = [each for each, dual in zip(comparisons, solution.row_dual, strict=False) if dual]
        if isinstance(answer := solve_exactly(suspects), Refutation):
            return answer
    return solve_exactly(comparisons)


def solve_exactly(comparisons: Sequence[Comparison]) -> Fit | Refutation:
    prizes, rows, limits = _programme(comparisons)
    (*utilities, margin), duals = maximize([0] * len(prizes) + [1], rows, limits)
    if margin > 0:
        return Fit(dict(zip(prizes, utilities, strict=True)))
    total = sum(duals)
    return Refutation(tuple((dual / total, each) for dual, each in zip(duals, comparisons, strict=False) if dual))


def _programme(comparisons: Sequence[Comparison]) -> tuple[list[Prize], list[list[Fraction]], list[int]]:
    """A column for each prize and one for the margin; a row for each comparison, then one to hold each column to 1."""
    differences = [each.difference() for each in comparisons]
    prizes = list(dict.fromkeys(prize for difference in differences for prize in difference))
    rows = [
        [*(-difference.get(prize, Fraction(0)) for prize in prizes), Fraction(each.strict)]
        for each, difference in zip(comparisons, differences, strict=True)
    ]
    columns = range(len(prizes) + 1)
    ceilings = [[Fraction(column == capped) for column in columns] for capped in columns]
    return prizes, rows + ceilings, [0] * len(rows) + [1] * len(ceilings)
