"""Is there a utility function under which some comparisons all hold? A linear programme says.

Give each prize a utility from 0 to 1, and maximize the least margin of the strict comparisons. If that margin is
above 0, the utilities fit. If not, the dual values weigh the comparisons so that their two sides cancel, which
proves that nothing fits. HiGHS proposes either answer, and none is returned until exact fractions confirm it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

import highspy
import numpy as np

from cardsearch.core.lottery import Outcome, Prize, chances
from cardsearch.decisions.statements import Comparison

FINEST = 10**6
"""HiGHS's utilities are rounded to fractions with denominators up to this."""
LIMIT, NUDGE = -2, -1
"""A tableau's line ends with its limit and an infinitely small addition, which parts the many rows that meet at 0."""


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


def maximize(
    costs: Sequence[int], rows: Sequence[Sequence[Fraction]], limits: Sequence[int]
) -> tuple[list[Fraction], list[Fraction]]:
    """The x >= 0 with rows·x <= limits that has most costs·x, and each row's dual value.

    No limit may be below 0, so that x = 0 is a start, and the rows must bound x. This is the simplex method in exact
    arithmetic. Its tableau holds whole numbers over one divisor, which is many times faster than a fraction a cell.
    """
    width = len(costs)
    scales = [lcm(*(entry.denominator for entry in row)) for row in rows]
    tableau = [
        [int(scale * entry) for entry in row] + [scale * limit, scale * (len(rows) + at)]
        for at, (row, limit, scale) in enumerate(zip(rows, limits, scales, strict=True))
    ]
    objective, divisor, stalled = [-cost for cost in (*costs, 0, 0)], 1, False
    # Variables are numbered: first x, then each row's slack. Those of the columns are 0 at the present corner.
    of_column, of_row = list(range(width)), list(range(width, width + len(rows)))
    while improving := [column for column in range(width) if objective[column] < 0]:
        # The steepest column is quick. The lowest numbered, with the lowest numbered row, cannot cycle (Bland).
        column = min(improving, key=(of_column if stalled else objective).__getitem__)
        step, nudge, _, row = min(
            (Fraction(line[LIMIT], line[column]), Fraction(line[NUDGE], line[column]), of_row[at], at)
            for at, line in enumerate(tableau)
            if line[column] > 0
        )
        stalled = step == nudge == 0
        divisor = _pivot([*tableau, objective], row, column, divisor)
        of_column[column], of_row[row] = of_row[row], of_column[column]
    values = {variable: line[LIMIT] for variable, line in zip(of_row, tableau, strict=True)}
    duals = dict(zip(of_column, objective, strict=False))
    return (
        [Fraction(values.get(variable, 0), divisor) for variable in range(width)],
        [Fraction(scale * duals.get(width + row, 0), divisor) for row, scale in enumerate(scales)],
    )


def _pivot(lines: list[list[int]], row: int, column: int, divisor: int) -> int:
    """Returns the new divisor. Every entry is a determinant of the first tableau, so the division is exact."""
    chosen, pivot = lines[row], lines[row][column]
    for line in lines:
        if line is not chosen:
            factor = line[column]
            line[:] = [(entry * pivot - factor * other) // divisor for entry, other in zip(line, chosen, strict=True)]
            line[column] = -factor
    chosen[column] = divisor
    return pivot
