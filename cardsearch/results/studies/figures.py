"""Figures in a study's prose and tables, each with its error and, in prose, the size of its sample."""

import math
from typing import Any

from cardsearch.core.figures import Figure
from cardsearch.results.page import Cell
from cardsearch.studies.summary import share_interval


def share_text(hits: int, cases: int) -> str:
    """Such as `17.0% (34 of 200; 95% interval 12.4 to 22.8%)`."""
    if not cases:
        return "none (there were no cases)"
    low, high = share_interval(hits, cases)
    return f"{hits / cases:.1%} ({hits:,} of {cases:,}; 95% interval {100 * low:.1f} to {high:.1%})"


def error_text(value: float, stderr: float, digits: int = 3, unit: str = "") -> Cell:
    """Such as `0.124 ± 0.006`, with one standard error."""
    text = f"{value:z.{digits}f}" + ("" if math.isnan(stderr) else f" ± {stderr:.{digits}f}")
    return Cell(Figure(value, stderr), "none" if math.isnan(value) else text + unit)


def percent(row: Any, name: str) -> Cell:
    """Such as `53.4 ± 3.9%`."""
    return points(row, name, 1, "%")


def points(row: Any, name: str, digits: int = 2, unit: str = "") -> Cell:
    """A chance in hundredths, with the standard error from the column beside it."""
    return error_text(100 * row[name], 100 * row[f"{name}_stderr"], digits, unit)
