"""The page of the `suits` study."""

from functools import partial
from typing import Any

from matplotlib.axes import Axes
from pandas import DataFrame

from cardsearch.results.bridge import suit_words
from cardsearch.results.charts import BELIEF, CLAIRVOYANT, NEUTRAL
from cardsearch.results.numbers import counted
from cardsearch.results.page import Block, Cell, Page, Plot, Row, Section, Table
from cardsearch.results.studies import percent
from cardsearch.studies import Tables
from cardsearch.studies.suits import FEWEST_MISSING, Options
from cardsearch.tricks.rules import TRICK

_TITLE = "Averaging over clairvoyance in one suit"
_QUESTION = (
    "A double-dummy average tempts twice. It promises a chance that no line can deliver, and it may choose a card that "
    "spoils the best line. One suit is small enough to measure both exactly, for every lie and every defence."
)
_DEFINITIONS = (
    "A target is a holding and a number of tricks that some lie allows. It is in doubt where the best line can fail, "
    "and otherwise certain. It is overpromised where the promise is more than the best line gets.",
    "Promised is the best first lead's double-dummy chance. Best line is the best chance of one strategy, as "
    "the suit command finds it. Averaging is the chance of a declarer who, on lead and in third hand, plays the card "
    "with the best double-dummy chance over the lies that fit the cards played. Each lie keeps its first weight, and "
    "a defender's touching cards are not told apart, which allows for restricted choice.",
    "Among tied cards, averaging takes the one with most double-dummy tricks on average, and then the lowest. Lucky "
    "ties is what it would make if every tie were broken as well as it can be: no rule for ties does better. "
    "Averaging finds the best play if its chance equals the best line's, by whatever cards.",
    "There are no trumps, and entries never matter. The defenders see every card, know how declarer chooses, and "
    "false-card or hold up as suits them best.",
)
_LIMITS = (
    "Each target's chances are exact. An error, shown as ± one standard error, comes from the choice of holdings, and "
    "allows for the targets that share one. These holdings are random, not taken from real contracts.",
    "The averaging player takes a defender's card as evidence only of who held it. So not all its losses come from "
    "the sight that it expects to have: after a finesse wins, it still counts the lies in which a defender held up, "
    "though it could never have succeeded in them. Other defenders might punish it less.",
)


def _worded(tables: Tables) -> Tables:
    """The tables with each line in words. A checkpoint of release 0.1.0 holds those words, and no outline."""
    lines = tables["failures"]["line"].map(
        lambda line: line if isinstance(line, str) else suit_words.describe(line, True)
    )
    return tables | {"failures": tables["failures"].assign(line=lines)}


def describe(tables: Tables, options: Options) -> Page:
    tables = _worded(tables)
    summary, targets, failures = tables["summary"].set_index("group"), tables["targets"], tables["failures"]
    doubt = summary.loc["in doubt"]
    dealt = (
        f"The study dealt {options.holdings:,} holdings, missing from {FEWEST_MISSING} to {options.most_missing} cards "
        "with each number equally likely. The missing cards and the split between North and South are random, and "
        "neither hand is void."
    )
    found: list[Block] = [_table(summary)]
    headline = "No target in this sample was in doubt."
    if doubt["targets"]:
        headline = (
            f"Of {doubt['targets']:,.0f} targets in doubt, in {doubt['holdings']:,.0f} holdings, averaging finds the "
            f"best play in {percent(doubt, 'finds_best')}, or {percent(doubt, 'finds_best_if_lucky')} with lucky "
            f"ties. On average it promises {percent(doubt, 'promised')}, the best line makes "
            f"{percent(doubt, 'best_line')}, and averaging itself makes {percent(doubt, 'averaging')}."
        )
        costs = (
            f"Over those {doubt['targets']:,.0f} targets in doubt, the promise exceeds the best line by "
            f"{percent(doubt, 'overpromise')} of the deals, and following the average gives up another "
            f"{percent(doubt, 'cost')}."
        )
        found += [
            costs,
            Plot(
                "promise-and-result",
                "Targets in doubt: what the average promises and what averaging makes, where not the best line's.",
                partial(_scatter, targets[targets["best_line"] < 1]),
                height=4.0,
            ),
            Plot(
                "by-missing",
                "Targets in doubt for which averaging finds the best play, with two standard errors either way.",
                partial(_by_missing, tables["by_missing"]),
                height=4.0,
            ),
        ]
    sections = [
        Section("The question", [_QUESTION, dealt]),
        Section("How often, and at what cost", found),
        Section("The worst failures", _failures(failures, options.shown)),
        Section("Definitions", _DEFINITIONS),
        Section("Limits", _LIMITS),
    ]
    return Page(sections, _TITLE, headline, tables.copy)


def _table(summary: DataFrame) -> Table:
    labels = {
        "finds_best": "Finds the best play",
        "finds_best_if_lucky": "With lucky ties",
        "promised": "Promised",
        "best_line": "Best line",
        "averaging": "Averaging",
    }
    groups = [row for _, row in summary.iterrows()]
    rows: list[Row] = [["Targets", *(Cell.of(group["targets"], ",.0f") for group in groups)]]
    rows += [[label, *(percent(group, name) for group in groups)] for name, label in labels.items()]
    return Table("Means over targets", ["", *map(str.capitalize, summary.index)], rows)


def _failures(failures: DataFrame, shown: int) -> list[Block]:
    if failures.empty:
        return ["With lucky ties, averaging found the best play for every target in this sample."]
    worst = failures[~failures["least_cost"].duplicated()].head(shown).to_dict("records")
    opening = (
        f"For {len(failures):,} different targets no way of breaking ties finds the best play. These lose most; "
        "equal losses appear once. The suit command gives any holding's lines. N:J is North's "
        "jack, and the lowest of equal cards stands for them all."
    )
    chances = "promised", "best_line", "averaging", "lucky_ties"
    rows: list[Row] = [(_name(each), *(Cell.of(each[name], ".1%") for name in chances)) for each in worst]
    header = ["North, South: tricks", "Promised", "Best line", "Averaging", "Lucky ties"]
    return [opening, Table("Exact chances", header, rows), *map(_lesson, worst)]


def _name(failure: Any) -> str:
    return f"{failure['north']} {failure['south']}: {failure['tricks']}"


def _lesson(failure: Any) -> str:
    tricks = counted(failure["tricks"], "trick")
    verb = "plays" if len(failure["played"].split()) % TRICK else "leads"
    when = f"after {failure['played']} it {verb}" if failure["played"] else f"it {verb}"
    return (
        f"North {failure['north']}, South {failure['south']}, for {tricks}. The best line makes "
        f"{failure['best_line']:.1%}: {failure['line']} Averaging makes {failure['averaging']:.1%}: {when} "
        f"{failure['chosen']}, whose average is {failure['chosen_average']:.1%}. The best line needs "
        f"{failure['right']}, where the average reaches only {failure['right_average']:.1%}."
    )


def _scatter(targets: DataFrame, axes: Axes) -> None:
    axes.plot([0, 100], [0, 100], color=BELIEF, linewidth=1, label="Best line")
    for name, colour, marker in (("promised", CLAIRVOYANT, "^"), ("averaging", NEUTRAL, "v")):
        apart = targets.loc[targets[name] != targets["best_line"], ["best_line", name]]
        best, other = (100 * apart).round(1).drop_duplicates().to_numpy().T
        axes.plot(best, other, marker, color=colour, markersize=4, markeredgewidth=0, label=name.capitalize())
    axes.set(xlabel="Chance of the best line (%)", ylabel="Chance (%)")
    axes.legend(loc="lower right", markerscale=1.5)


def _by_missing(table: DataFrame, axes: Axes) -> None:
    curves = ("finds_best_if_lucky", "Lucky ties", ":", 0.06), ("finds_best", "Ties by the rule", "-", -0.06)
    for name, label, style, nudge in curves:
        shares, errors = 100 * table[name], 200 * table[f"{name}_stderr"]
        axes.errorbar(table["missing"] + nudge, shares, errors, marker="o", ls=style, color=NEUTRAL, label=label)
    ticks = [f"{missing}\n({targets})" for missing, targets in zip(table["missing"], table["targets"], strict=True)]
    axes.set_xticks(table["missing"], ticks)
    axes.set(xlabel="Cards missing (targets in doubt)", ylabel="Finds the best play (%)", ylim=(0, 104))
    axes.legend(loc="lower left")
