"""What the plots of a position, a review and a suit have in common."""

from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from cardsearch.core.words import printable

if TYPE_CHECKING:  # matplotlib is slow to import, and a terminal never needs it.
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

CLAIRVOYANT, BELIEF, EQUILIBRIUM, NEUTRAL = "#d55e00", "#0072b2", "#009e73", "#666666"
"""Each quantity has one colour in every plot. Colour-blind readers can tell them apart."""

CHOICES = ("#332288", "#44aa99", "#ddaa33", "#aa4499", "#88ccee", "#999999")
"""For cards or lines that are compared on one quantity."""

LONGEST_LABEL = 22


def label(text: str) -> str:
    """A user's words, short enough to leave room for the plot. A legend would skip one that starts with `_`."""
    text = printable(text)
    text = text if len(text) <= LONGEST_LABEL else text[: LONGEST_LABEL - 1] + "…"
    return f" {text}" if text.startswith("_") else text


def measured(axis: "Axis", name: str, percent: bool) -> None:
    """Name the axis that values are read from, and rule it."""
    from matplotlib.ticker import MaxNLocator

    axis.set_label_text(name)
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.grid(color="#e3e6ea")
    axis.axes.set_axisbelow(True)
    if percent:
        low, high = axis.get_view_interval()
        pad = (high - low) / 30
        axis.set_view_interval(max(low, -pad), min(high, 1 + pad), ignore=True)
        axis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):zg}%")


def legend_above(axes: "Axes", columns: int = 3, **options: Any) -> None:
    axes.figure.legend(loc="outside upper center", ncols=columns, columnspacing=1.2, handletextpad=0.5, **options)


def bars(
    axes: "Axes", groups: Sequence[str], series: Sequence[tuple[str, ArrayLike, ArrayLike]], colours: Sequence[str]
) -> None:
    """A bar for each series in each group. A series is a name, its heights and their errors."""
    width, places = 0.8 / max(2, len(series)), np.arange(len(groups))
    for number, ((name, heights, errors), colour) in enumerate(zip(series, cycle(colours))):
        axes.bar(
            places + (number - (len(series) - 1) / 2) * width,
            heights,
            width * 0.92,
            yerr=errors if np.any(errors) else None,
            color=colour,
            label=label(name),
            error_kw={"elinewidth": 1, "ecolor": "#333333"},
        )
    axes.set_xticks(places, groups)
    axes.set_xlim(-0.6, len(groups) - 0.4)
    if all(np.min(heights) >= 0 for _, heights, _ in series):
        axes.set_ylim(bottom=0)
    legend_above(axes, 2 if len(series) == 4 else 3)
