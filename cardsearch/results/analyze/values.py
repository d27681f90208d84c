"""Each action's value as text, a table and a plot, and how its average settled."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from pandas import DataFrame

from cardsearch.analysis.breakdown import featured, mean_of, ranked
from cardsearch.analysis.findings import Findings
from cardsearch.core.position import Position, Scale, Solved
from cardsearch.results.analyze import Analysis
from cardsearch.results.bridge.position_text import legend, measure
from cardsearch.results.charts import BELIEF, CHOICES, CLAIRVOYANT, EQUILIBRIUM, label, legend_above, measured
from cardsearch.results.numbers import estimate, figure
from cardsearch.results.page import Plot, Sheet
from cardsearch.tricks.objectives import SCALES
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.view import Objective

MOST_ROWS = 16
FIRST_POINT, POINTS = 10, 40
"""A running average is plotted from so many deals on, at so many places."""

_AXES = {
    "contract": "Chance of success",
    "tricks": "Tricks",
    "score": "Score",
    "imps": "IMPs",
    "matchpoints": "Matchpoints",
}


def group_name(position: Position, action: int) -> str:
    """With the actions that are equal to it."""
    return " ".join(position.labels[each] for group in position.equals if action in group for each in group)


def value_text(value: float, stderr: float, scale: Scale) -> str:
    """Such as `64% ± 2`, or `64%` where it is exact."""
    return estimate(value, stderr, scale) if stderr else figure(value, scale)


def chance_text(chance: float, stderr: float) -> str:
    return value_text(chance, stderr, SCALES[Objective.CONTRACT])


def axis_name(position: Position) -> str:
    if position.scale.utility:
        return "Expected utility"
    return _AXES[position.scale.objective] if isinstance(position, TrickPosition) else "Expected payoff"


def values_sheet(analysis: Analysis) -> Sheet:
    position, sheet = analysis.findings.position, analysis.sheet()
    caption = measure(position.view) if isinstance(position, TrickPosition) else ""
    return Sheet(caption, sheet.header, sheet.rows, [" ".join(legend(analysis.findings))])


def values_plot(findings: Findings, actions: DataFrame) -> Plot:
    drawn = ranked(findings)[:MOST_ROWS]
    rows = actions.iloc[sorted(drawn)].sort_values("behind", kind="stable")
    caption = ["The value of each choice. Further right is better."]
    if len(rows) < len(findings.position.equals):
        caption.append(f"Only the best {len(rows)} are drawn.")
    if rows.belief_high.notna().any():
        caption.append("A gap between clairvoyant and belief is the cost of not seeing what is hidden.")
    if not findings.enumerated:
        caption.append("Thin lines reach one standard error each way.")
    return Plot("values", " ".join(caption), partial(_draw_values, findings.position, rows), 1.3 + 0.36 * len(rows))


def _draw_values(position: Position, rows: DataFrame, axes: Axes) -> None:
    places = np.arange(len(rows))
    low, high, error = (rows[name].to_numpy() for name in ("belief_low", "belief_high", "belief_stderr"))
    exact = (low == high) & np.isnan(error)
    apart = 0.28 if "equilibrium" in rows else 0.16 * np.isfinite([low, high]).any()
    lanes = {CLAIRVOYANT: -apart, BELIEF: 0 if "equilibrium" in rows else apart, EQUILIBRIUM: apart}

    def mark(name: str, values: ArrayLike, errors: ArrayLike, marker: str, colour: str = BELIEF) -> None:
        if np.isfinite(values).any():
            spread = np.nan_to_num(errors) if np.nan_to_num(errors).any() else None
            axes.errorbar(
                values, places + lanes[colour], xerr=spread, fmt=marker, color=colour, label=name, elinewidth=1.2
            )

    mark("Clairvoyant", rows.clairvoyant, rows.stderr, "o", CLAIRVOYANT)
    mark("Belief, exact", np.where(exact, low, np.nan), 0, "D")
    mark("Belief, at least", np.where(exact, np.nan, low), 0, ">")
    mark("Belief, at most", np.where(exact, np.nan, high), error, "<")
    if "equilibrium" in rows:
        mark("Equilibrium", rows.equilibrium, 0, "s", EQUILIBRIUM)
    bounded = np.isfinite(low + high) & ~exact
    axes.hlines(places[bounded] + lanes[BELIEF], low[bounded], high[bounded], BELIEF, linewidth=5, alpha=0.3)
    for place in places[::2]:
        axes.axhspan(place - 0.5, place + 0.5, color="#f4f6f8", zorder=0, linewidth=0)
    axes.set_yticks(places, [label(group_name(position, action)) for action in rows.index])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    left, right = axes.get_xlim()  # A narrower axis would make much of a difference that does not matter.
    spare = max(0, 10 * position.scale.margin - (right - left)) / 2
    axes.set_xlim(left - spare, right + spare)
    measured(axes.xaxis, axis_name(position), position.scale.percent)
    legend_above(axes)


def convergence_table(findings: Findings, solved: Solved) -> DataFrame:
    """Each featured action's average over the first so many deals of a sample."""
    position, rows = findings.position, []
    for action in featured(findings):
        depth = int(solved.depths[action])
        for deals in np.unique(np.geomspace(min(FIRST_POINT, depth), depth, POINTS).round().astype(int)):
            mean = mean_of(solved.values[:deals, action], solved.weights[:deals], position.scale.step, False)
            rows.append((position.actions[action], int(deals), *mean))
    return DataFrame(rows, columns=["action", "deals", "clairvoyant", "stderr"])


def convergence_plot(findings: Findings, table: DataFrame) -> Plot:
    position = findings.position

    def draw(axes: Axes) -> None:
        for action, colour in zip(featured(findings), CHOICES, strict=False):
            own = table[table.action == position.actions[action]]
            mean, name = own.clairvoyant, label(group_name(position, action))
            axes.plot(own.deals, mean, color=colour, label=name, marker="o", markevery=[-1], markersize=4)
            axes.fill_between(own.deals, mean - own.stderr, mean + own.stderr, color=colour, alpha=0.15, linewidth=0)
        axes.set_xlabel("Deals solved")
        measured(axes.yaxis, f"{axis_name(position)}, clairvoyant", position.scale.percent)
        legend_above(axes)

    caption = "The leading averages as deals were added, with bands of one standard error."
    if table.groupby("action").deals.max().min() < findings.used:
        caption += " A line ends where its card was dropped; the table corrects that card for the luck of those deals."
    return Plot("convergence", caption, draw)
