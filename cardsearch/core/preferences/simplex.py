"""The simplex method in exact fractions, for what floating point cannot settle."""

from collections.abc import Sequence
from fractions import Fraction


def maximize(
    costs: Sequence[int], rows: Sequence[Sequence[Fraction]], limits: Sequence[int]
) -> tuple[list[Fraction], list[Fraction]]:
    """The x >= 0 with rows·x <= limits that has most costs·x, and each row's dual value.

    No limit may be below 0, so that x = 0 is a start, and the rows must bound x.
    """
    width = len(costs)
    tableau = [[*row, Fraction(limit)] for row, limit in zip(rows, limits, strict=True)]
    objective = [Fraction(-cost) for cost in (*costs, 0)]
    # Variables are numbered: first x, then each row's slack. Those of the columns are 0 at the present corner.
    of_column, of_row = list(range(width)), list(range(width, width + len(rows)))
    # Bland's rule, the lowest number at both choices, cannot cycle.
    while improving := [column for column in range(width) if objective[column] < 0]:
        column = min(improving, key=of_column.__getitem__)
        *_, row = min((line[-1] / line[column], of_row[at], at) for at, line in enumerate(tableau) if line[column] > 0)
        _pivot([*tableau, objective], row, column)
        of_column[column], of_row[row] = of_row[row], of_column[column]
    values = {variable: line[-1] for variable, line in zip(of_row, tableau, strict=True)}
    duals = dict(zip(of_column, objective, strict=False))
    return (
        [values.get(variable, Fraction(0)) for variable in range(width)],
        [duals.get(width + row, Fraction(0)) for row in range(len(rows))],
    )


def _pivot(lines: list[list[Fraction]], row: int, column: int) -> None:
    pivot = lines[row]
    scale, pivot[column] = pivot[column], Fraction(1)
    pivot[:] = [entry / scale for entry in pivot]
    entries = [(at, entry) for at, entry in enumerate(pivot) if entry]
    for line in lines:
        if line is not pivot and (factor := line[column]):
            line[column] = Fraction(0)
            for at, entry in entries:
                line[at] -= factor * entry
