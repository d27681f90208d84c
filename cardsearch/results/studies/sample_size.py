"""The page of the `sample-size` study."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from pandas import DataFrame

from cardsearch.results.charts import BELIEF, CLAIRVOYANT, NEUTRAL
from cardsearch.results.page import Block, Cell, Page, Plot, Section, Table
from cardsearch.results.studies import percent, points, share_text
from cardsearch.studies import Tables
from cardsearch.studies.sample_size import EVERY_ENDING, RIGHT, TIED, WRONG, Options


class _Curves(NamedTuple):
    """What one plot shows against the number of deals."""

    label: str
    lines: Sequence[tuple[str, str, str]]
    """A column, its name in the legend and its colour."""


_REGRET = _Curves(
    "Regret (points)", [("belief_regret", "By belief value", BELIEF), ("regret", "By clairvoyant value", CLAIRVOYANT)]
)
_ERROR = _Curves(
    "Mean absolute error (points)",
    [("belief_error", "From belief value", BELIEF), ("error", "From clairvoyant value", CLAIRVOYANT)],
)
_COVERAGE = _Curves(
    "Within two standard errors (%)",
    [
        ("covered", "Any card: clairvoyant value", NEUTRAL),
        ("chosen_covered", "Chosen card: clairvoyant value", CLAIRVOYANT),
        ("belief_covered", "Chosen card: belief value", BELIEF),
    ],
)
_GROUPS = {WRONG: "Endings where the average is wrong", RIGHT: "Endings where the average is right"}
_QUESTION = (
    "A double-dummy average over a sample of deals can err in two ways. The sample may be unlucky, which is noise. "
    "Or the average over all the deals may itself mislead, since it credits the player with sight of every card, which "
    "is bias. In an ending every deal can be solved and the belief value is exact, so the two can be told apart."
)
_DEFINITIONS = (
    "A sample is N deals drawn with replacement from a position's table of solved deals. The chosen card makes the "
    "contract in most of them, double dummy; tied cards share the choice equally, and equal cards count as one. A "
    "point is a chance of 1%.",
    "Error is the distance from the chosen card's sample average to that card's true value. Regret is how far its true "
    "value falls short of the best card's. The true value is either clairvoyant, the average over every deal, or "
    "belief, the chance of the best single strategy after the card against defenders who see everything.",
    "The average is right in an ending if every card with the best average over all the deals also has the best belief "
    "value, wrong if none has, and tied otherwise. A figure's error is one standard error: over endings for a group, "
    "and over repeated samples for one position.",
)
_LIMITS = (
    "Regret is that of one card, with perfect play after it. A player who averages at every turn may lose more.",
    "Endings from the top cards need not be like those of real play. The analyze command would not sample "
    "them at all, as it solves every deal where there are few. Coverage is for a number of deals fixed beforehand.",
)


def describe(tables: Tables, options: Options) -> Page:
    summary, endings, positions = tables["summary"], tables["endings"], tables["positions"].to_dict("records")
    groups = {str(name): table for name, table in summary.groupby("group")}
    curves = {str(name): table for name, table in tables["curves"].groupby("position")}
    every = groups[EVERY_ENDING]
    headline = f"In {options.endings:,} random endings of {options.cards} cards, {_on_regret(every)}"
    if WRONG in groups:
        wrong = groups[WRONG].iloc[-1]
        headline += (
            f" In the {wrong['endings']:,} where the average is wrong, {points(wrong, 'belief_regret')} points remain."
        )
    verdicts = ", ".join(
        f"{word} in {share_text(int((endings['verdict'] == verdict).sum()), len(endings))}"
        for word, verdict in (("right", RIGHT), ("tied", TIED), ("wrong", WRONG))
    )
    design = (
        f"The endings are dealt from the top cards, and kept if the best lead makes 20% to 98% of the deals. Each was "
        f"sampled {options.repeats:,} times at each size. Over all the deals, the average is {verdicts}."
    )
    regrets = [
        _plot(f"regret-{name.replace(' ', '-')}", f"{words} ({group['endings'].iloc[0]:,}).", _REGRET, group)
        for name, words in _GROUPS.items()
        if (group := groups.get(name)) is not None
    ]
    regrets.append(_plot("error", "The chosen card's average, in all the random endings.", _ERROR, every))
    coverage = _plot("coverage", "All the random endings. The dashed line is 95%.", _COVERAGE, every)
    sections = [
        Section("The question", [_QUESTION, design]),
        Section("Noise goes, and bias stays", [*regrets, _table(every)]),
        Section("Do the printed errors cover the truth?", [_on_coverage(every), coverage]),
        Section("Bundled endings", _examples([each for each in positions if each["verdict"]], curves)),
    ]
    if full := [each for each in positions if not each["verdict"]]:
        sections.append(Section("Full deals, against a reference sample", _full_deals(full, curves)))
    sections += [Section("Definitions", _DEFINITIONS), Section("Limits", _LIMITS)]
    return Page(sections, "What more deals cure, and what they do not", headline, tables.copy)


def _on_regret(curve: DataFrame) -> str:
    first, last = curve.iloc[0], curve.iloc[-1]
    return (
        f"the chosen card's regret by clairvoyant value goes from {points(first, 'regret')} points at N = 1 deal to "
        f"{points(last, 'regret')} at N = {last['deals']:,}. By belief value it goes from "
        f"{points(first, 'belief_regret')} to {points(last, 'belief_regret')}."
    )


def _on_coverage(curve: DataFrame) -> str:
    worst, last = curve.iloc[int(curve["chosen_covered"].argmin())], curve.iloc[-1]
    return (
        f"Two standard errors should cover the truth about 95% of the time. In {last['endings']:,} endings at "
        f"N = {last['deals']:,}, those that analyze prints cover a card's clairvoyant value in "
        f"{percent(last, 'covered')} of samples, and the chosen card's in {percent(last, 'chosen_covered')}. "
        f"Its worst size is N = {worst['deals']:,}, with {percent(worst, 'chosen_covered')}. "
        "A card that always makes, or never does, is always covered. "
        f"The errors say nothing of bias: at N = {last['deals']:,} they cover the chosen card's belief "
        f"value in {percent(last, 'belief_covered')}."
    )


def _table(curve: DataFrame) -> Table:
    names = "error", "belief_error", "regret", "belief_regret"
    rows = [(Cell.of(row["deals"]), *(points(row, name) for name in names)) for row in curve.to_dict("records")]
    header = ["Deals", "Error: clairvoyant", "Error: belief", "Regret: clairvoyant", "Regret: belief"]
    return Table("All the random endings, in points", header, rows)


def _examples(positions: list[Any], curves: dict[str, DataFrame]) -> list[Block]:
    texts = [
        f"Over all {each['solved']:,} deals of {each['position']}, the best average is {each['clairvoyant']:.1%} "
        f"({each['best_by_average']}) and the best belief value {each['belief']:.1%} ({each['best_by_belief']}). Over "
        f"{curves[each['position']]['repeats'].iloc[0]:,} samples of each size, {_on_regret(curves[each['position']])}"
        for each in positions
    ]
    names = [each["position"] for each in positions]
    return [*texts, *(_plot(f"regret-{name}", f"{name}.", _REGRET, curves[name]) for name in names)]


def _full_deals(positions: list[Any], curves: dict[str, DataFrame]) -> list[Block]:
    blocks: list[Block] = [
        "A full deal has no exact value of either kind. A reference sample stands in for the truth here, and the "
        "smaller samples are drawn from it. So these figures leave out the reference's own error, and omit any bias."
    ]
    for each in positions:
        last = curves[each["position"]].iloc[-1]
        blocks.append(
            f"In a reference of {each['solved']:,} deals of {each['position']}, the best average is "
            f"{percent(each, 'clairvoyant')} ({each['best_by_average']}). Over {last['repeats']:,} samples at N = "
            f"{last['deals']:,}, the error is {points(last, 'error')} points, the regret {points(last, 'regret')}, "
            f"and two standard errors cover the chosen card's reference value in {percent(last, 'chosen_covered')}."
        )
    both = _Curves("Points, against the reference", [("error", "Error", NEUTRAL), ("regret", "Regret", CLAIRVOYANT)])
    names = [each["position"] for each in positions]
    return [*blocks, *(_plot(f"noise-{name}", f"{name}.", both, curves[name]) for name in names)]


def _plot(name: str, caption: str, curves: _Curves, table: DataFrame) -> Plot:
    return Plot(name, f"{caption} Bars are two standard errors either way.", partial(_draw, curves, table))


def _draw(curves: _Curves, table: DataFrame, axes: Axes) -> None:
    for (column, label, colour), marker in zip(curves.lines, "os^", strict=False):
        means, errors = 100 * table[column], 200 * table[f"{column}_stderr"]
        axes.errorbar(table["deals"], means, errors, marker=marker, markersize=4, color=colour, label=label)
    if curves is _COVERAGE:
        axes.axhline(95, color=NEUTRAL, linestyle="--", linewidth=0.8)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.minorticks_off()
    axes.set(xlabel="Deals in the sample, N", ylabel=curves.label)
    axes.set_ylim(bottom=0)
    axes.legend()
