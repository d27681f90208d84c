"""Each action's value as text, a table and a plot, and how its average settled."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from cardsearch.analysis.breakdown import featured, mean_of, ranked
from cardsearch.analysis.findings import Findings
from cardsearch.core.position import Position, Solved
from cardsearch.results.analyze.advice import average_cell, belief_cell, shows_belief
from cardsearch.results.analyze.scene import AXES, scene_of, terms_for
from cardsearch.results.charts import BELIEF, CHOICES, CLAIRVOYANT, EQUILIBRIUM, label, legend_above, measured
from cardsearch.results.numbers import UNKNOWN
from cardsearch.results.page import REPORT, Axes, Block, Cell, Faint, Frame, Only, Plot, Table
from cardsearch.results.result import Columns, frame, frame_of_rows
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.view import Objective

MOST_ROWS = 16
FIRST_POINT, POINTS = 10, 40
"""A running average is plotted from so many deals on, at so many places."""

_EXTRA_COLUMNS = {"certainty_equivalent": "Average, for certain", "equilibrium": "Equilibrium"}
_EQUILIBRIUM_LEGEND = "Equilibrium: what it is worth if both sides play best, each in the dark."
_AGAINST_OTHERS = "{} set each card against the others, as if each were played at one table."


def group_name(position: Position, action: int) -> str:
    """An action's label, with those of the actions that are equal to it."""
    return " ".join(position.labels[each] for group in position.equals if action in group for each in group)


def axis_name(position: Position) -> str:
    return "Expected utility" if position.scale.utility else scene_of(position).axis


def legend(findings: Findings) -> list[str]:
    """What the columns of values mean."""
    average, belief, mark = terms_for(findings.position).legend
    compared = "IMPs and matchpoints" if Objective.IMPS in findings.by_objective else "Matchpoints"
    against = [_AGAINST_OTHERS.format(compared)] * bool(findings.by_objective)
    return [
        average,
        *[belief] * shows_belief(findings),
        *against,
        mark,
        *[_EQUILIBRIUM_LEGEND] * bool(findings.equilibrium),
    ]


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
    if findings.position.scale.estimated:
        columns["estimate"] = [True] * len(bounds)
    columns["belief_low_stderr"] = [each.low and each.low.stderr for each in bounds]
    for objective, other in findings.by_objective.items():
        assert other.averages
        columns |= {str(objective): other.averages.mean.tolist(), f"{objective}_stderr": other.averages.stderr.tolist()}
    return columns


def value_frame(findings: Findings) -> Frame:
    columns = value_columns(findings)
    return frame(columns, floats=columns.keys() - {"action", "deals", "estimate"})


def value_blocks(findings: Findings) -> list[Block]:
    """Equal actions share a row, and the best average comes first."""
    position, averages, terms = findings.position, findings.averages, terms_for(findings.position)

    def rank(action: int) -> tuple[bool, float]:
        return (action not in averages.best, averages.behind[action]) if averages else (True, 0)

    actions, columns = sorted((group[0] for group in position.equals), key=rank), value_columns(findings)
    actions = list(filter(findings.shortlist.__contains__, actions))
    own, caption = terms.average, scene_of(position).measure
    if findings.by_objective and not position.scale.utility:
        own, caption = _heading(findings), "Double dummy" + ", but for the single-dummy column" * shows_belief(findings)
    cells: dict[str, Sequence[str | Cell]] = {
        "Play": [group_name(position, action) for action in actions],
        own: [average_cell(findings, action) for action in actions],
    }
    if shows_belief(findings):
        cells[terms.belief] = [belief_cell(findings, action) for action in actions]
    for other in findings.by_objective.values():
        cells.setdefault(_heading(other), [average_cell(other, action) for action in actions])
    for name, heading in _EXTRA_COLUMNS.items():
        if each := columns.get(name):
            cells[heading] = [UNKNOWN if each[action] is None else Cell.of(each[action], "z.2f") for action in actions]
    if findings.raced and not findings.by_objective:
        cells["Deals"] = [Cell.of(columns["deals"][action]) for action in actions]
    table = Table(caption, list(cells), list(zip(*cells.values(), strict=True)))
    return [table, Only(REPORT, Faint(" ".join(legend(findings))))]


def _heading(findings: Findings) -> str:
    """Of a column among those of other objectives."""
    position = findings.position
    assert isinstance(position, TrickPosition)
    if position.view.objective is Objective.CONTRACT:
        return "Makes" if position.view.declaring else "Beats it"
    return AXES[position.view.objective]


def values_plot(findings: Findings) -> Plot:
    drawn = sorted(ranked(findings)[:MOST_ROWS])
    caption = ["The value of each choice. Further right is better."]
    if len(drawn) < len(findings.position.equals):
        caption.append(f"Only the best {len(drawn)} are drawn.")
    if any(findings.bounds[action].high for action in drawn):
        both = " and ".join(terms_for(findings.position)[:2]).lower()
        caption.append(f"A gap between {both} is the cost of not seeing what is hidden.")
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

    terms = terms_for(position)
    mark(terms.average, rows.clairvoyant, rows.stderr, "o", CLAIRVOYANT)
    mark(f"{terms.belief}, exact", np.where(exact, low, np.nan), 0, "D")
    mark(f"{terms.belief}, at least", np.where(exact, np.nan, low), 0, ">")
    mark(f"{terms.belief}, at most", np.where(exact, np.nan, high), error, "<")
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
        measured(axes.yaxis, f"{axis_name(position)}, {terms_for(position).average.lower()}", position.scale.percent)
        legend_above(axes)

    caption = "The leading averages as deals were added, with bands of one standard error."
    if solved.depths[featured(findings)].min() < findings.used:
        caption += " A line ends where its card was dropped; the table corrects that card for the luck of those deals."
    return Plot("convergence", caption, draw)
