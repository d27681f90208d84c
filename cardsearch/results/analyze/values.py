"""Each action's value as text, a table and a plot, and how its average settled."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from cardsearch.analysis.breakdown import featured, mean_of, ranked
from cardsearch.analysis.findings import Findings
from cardsearch.core.position import Position, Solved
from cardsearch.results.analyze.advice import average_cell, belief_cell
from cardsearch.results.analyze.scene import scene_of
from cardsearch.results.charts import BELIEF, CHOICES, CLAIRVOYANT, EQUILIBRIUM, label, legend_above, measured
from cardsearch.results.numbers import UNKNOWN
from cardsearch.results.page import REPORT, Axes, Block, Cell, Faint, Frame, Only, Plot, Row, Table
from cardsearch.results.result import Columns, frame, frame_of_rows

MOST_ROWS = 16
FIRST_POINT, POINTS = 10, 40
"""A running average is plotted from so many deals on, at so many places."""

_EXTRA_COLUMNS = {"certainty_equivalent": "Average, for certain", "equilibrium": "Equilibrium"}
_EQUILIBRIUM_LEGEND = "Equilibrium: what it is worth if both sides play best, each in the dark."


def group_name(position: Position, action: int) -> str:
    """An action's label, with those of the actions that are equal to it."""
    return " ".join(position.labels[each] for group in position.equals if action in group for each in group)


def axis_name(position: Position) -> str:
    return "Expected utility" if position.scale.utility else scene_of(position).axis


def legend(findings: Findings) -> list[str]:
    """What the columns of values mean."""
    return [*scene_of(findings.position).legend, *[_EQUILIBRIUM_LEGEND] * bool(findings.equilibrium)]


def value_columns(findings: Findings) -> Columns:
    averages, bounds = findings.averages, findings.bounds
    unknown = [None] * len(bounds)
    columns: Columns = {
        "action": list(findings.position.actions),
        "clairvoyant": averages.mean.tolist() if averages else unknown,
        "stderr": averages.stderr.tolist() if averages else unknown,
        "belief_low": [each.low and each.low.value for each in bounds],
        "belief_high": [each.high and each.high.value for each in bounds],
        "belief_stderr": [each.high and each.high.stderr for each in bounds],
        "behind": averages.behind.tolist() if averages else unknown,
        "behind_stderr": averages.behind_stderr.tolist() if averages else unknown,
        "deals": averages.deals.tolist() if averages else [0] * len(bounds),
    }
    if utility := findings.position.scale.utility:
        means = columns["clairvoyant"]
        columns["certainty_equivalent"] = [utility.for_certain(mean) for mean in means] if averages else unknown
    if findings.equilibrium:
        columns["equilibrium"] = list(findings.equilibrium.values)
    return {**columns, "belief_low_stderr": [each.low and each.low.stderr for each in bounds]}


def value_frame(findings: Findings) -> Frame:
    columns = value_columns(findings)
    return frame(columns, floats=columns.keys() - {"action", "deals"})


def value_blocks(findings: Findings) -> list[Block]:
    """Equal actions share a row, and the best average comes first."""
    position, averages, columns = findings.position, findings.averages, value_columns(findings)
    extras = {heading: columns[name] for name, heading in _EXTRA_COLUMNS.items() if name in columns}
    deals = {"Deals": columns["deals"]} if findings.raced else {}

    def rank(action: int) -> tuple[bool, float]:
        return (action not in averages.best, averages.behind[action]) if averages else (True, 0)

    rows: list[Row] = [
        [
            group_name(position, action),
            average_cell(findings, action),
            belief_cell(findings, action),
            *(UNKNOWN if each[action] is None else Cell.of(each[action], "z.2f") for each in extras.values()),
            *(Cell.of(counts[action]) for counts in deals.values()),
        ]
        for action in sorted((group[0] for group in position.equals), key=rank)
    ]
    table = Table(scene_of(position).measure, ("Play", "Clairvoyant", "Belief", *extras, *deals), rows)
    return [table, Only(REPORT, Faint(" ".join(legend(findings))))]


def values_plot(findings: Findings) -> Plot:
    drawn = sorted(ranked(findings)[:MOST_ROWS])
    caption = ["The value of each choice. Further right is better."]
    if len(drawn) < len(findings.position.equals):
        caption.append(f"Only the best {len(drawn)} are drawn.")
    if any(findings.bounds[action].high for action in drawn):
        caption.append("A gap between clairvoyant and belief is the cost of not seeing what is hidden.")
    if not findings.enumerated:
        caption.append("Thin lines reach one standard error each way.")
    return Plot("values", " ".join(caption), partial(_draw_values, findings, drawn), 1.3 + 0.36 * len(drawn))


def _draw_values(findings: Findings, drawn: list[int], axes: Axes) -> None:
    position, rows = findings.position, value_frame(findings).iloc[drawn].sort_values("behind", kind="stable")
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


def convergence_frame(findings: Findings, solved: Solved) -> Frame:
    """Each featured action's average over the first so many deals of a sample."""
    position, rows = findings.position, []
    for action in featured(findings):
        depth = int(solved.depths[action])
        for deals in np.unique(np.geomspace(min(FIRST_POINT, depth), depth, POINTS).round().astype(int)):
            mean = mean_of(solved.values[:deals, action], solved.weights[:deals], position.scale.step, False)
            rows.append((position.actions[action], int(deals), *mean))
    return frame_of_rows(("action", "deals", "clairvoyant", "stderr"), rows)


def convergence_plot(findings: Findings, solved: Solved) -> Plot:
    position = findings.position

    def draw(axes: Axes) -> None:
        table = convergence_frame(findings, solved)
        for action, colour in zip(featured(findings), CHOICES, strict=False):
            own = table[table.action == position.actions[action]]
            mean, name = own.clairvoyant, label(group_name(position, action))
            axes.plot(own.deals, mean, color=colour, label=name, marker="o", markevery=[-1], markersize=4)
            axes.fill_between(own.deals, mean - own.stderr, mean + own.stderr, color=colour, alpha=0.15, linewidth=0)
        axes.set_xlabel("Deals solved")
        measured(axes.yaxis, f"{axis_name(position)}, clairvoyant", position.scale.percent)
        legend_above(axes)

    caption = "The leading averages as deals were added, with bands of one standard error."
    if solved.depths[featured(findings)].min() < findings.used:
        caption += " A line ends where its card was dropped; the table corrects that card for the luck of those deals."
    return Plot("convergence", caption, draw)
