"""The simplex method in exact arithmetic, for what floating point cannot settle.

The tableau holds whole numbers over one common divisor, which is many times faster than a fraction in each cell.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

LIMIT, NUDGE = -2, -1
"""A line ends with its limit, and an infinitely small addition to it. That parts the many rows which meet at 0."""


def maximize(
    costs: Sequence[int], rows: Sequence[Sequence[Fraction]], limits: Sequence[int]
) -> tuple[list[Fraction], list[Fraction]]:
    """The x >= 0 with rows·x <= limits that has most costs·x, and each row's dual value.

    No limit may be below 0, so that x = 0 is a start, and the rows must bound x.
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
