"""The result of `suit`."""

import shlex
from dataclasses import dataclass
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from cardsearch.core.position import Scale
from cardsearch.results.bridge.position_text import holding_line
from cardsearch.results.bridge.suit_text import describe
from cardsearch.results.charts import BELIEF, CHOICES, CLAIRVOYANT, bars, measured
from cardsearch.results.numbers import figure
from cardsearch.results.page import BEST, Block, Diagram, Document, Plot, Points, Section, Sheet
from cardsearch.results.result import SCHEMA, Columns, Result, command_of, frame, records
from cardsearch.tricks.cards import Hand, Suit, holding_name
from cardsearch.tricks.rules import FULL_HAND
from cardsearch.tricks.suit.lies import Combination
from cardsearch.tricks.suit.lines import best_lines

if TYPE_CHECKING:
    from pandas import DataFrame


HOPELESS = "No line can succeed against the best defence."
CHANCE = Scale("chance", step=1, margin=5e-4, percent=True)
_LEGEND = (
    "Belief is the best chance of at least that many tricks, and * marks the lines that have it. Clairvoyant is "
    "the chance if you could see the defenders' cards. They see yours, and you have all the entries you need."
)


@dataclass(frozen=True, repr=False)
class SuitAnalysis(Result):
    """A tuple of counts says in how many deals there is at least one trick, at least two, and so on."""

    combination: Combination
    clairvoyant: tuple[int, ...]
    wordings: dict[tuple[int, ...], str]
    """Each line, by its counts. The first takes most tricks on average."""
    best: tuple[tuple[int, ...], ...]
    """The best line's counts, for each number of tricks."""

    @property
    def targets(self) -> "DataFrame":
        return frame(self.columns())

    @property
    def lines(self) -> "DataFrame":
        chances = enumerate(zip(*map(self._chances, self.wordings), strict=True), 1)
        means = list(map(self._mean, self.wordings))
        columns = {f"at_least_{tricks}": column for tricks, column in chances}
        return frame({"line": list(self.wordings.values()), "mean": means, **columns})

    def to_dict(self) -> dict[str, Any]:
        combination = self.combination
        lines = [
            {"line": wording, "mean": self._mean(counts), "chances": self._chances(counts), "deals": list(counts)}
            for counts, wording in self.wordings.items()
        ]
        return {
            "schema": SCHEMA,
            "north": holding_name(combination.north, Suit.S),
            "south": holding_name(combination.south, Suit.S),
            "vacant": dict(zip("WE", combination.vacant, strict=True)),
            "deals": combination.deals,
            "targets": records(self.columns()),
            "most_tricks": {
                "clairvoyant": self._mean(self.clairvoyant),
                "belief": lines[0]["mean"],
                "line": lines[0]["line"],
            },
            "lines": lines,
        }

    def columns(self) -> Columns:
        belief = tuple(counts[target] for target, counts in enumerate(self.best))
        return {
            "tricks": list(range(1, len(belief) + 1)),
            "clairvoyant": self._chances(self.clairvoyant),
            "belief": self._chances(belief),
            "line": [self.wordings[line] if deals else HOPELESS for line, deals in zip(self.best, belief, strict=True)],
            "clairvoyant_deals": list(self.clairvoyant),
            "belief_deals": list(belief),
            "deals": [self.combination.deals] * len(belief),
        }

    def sheet(self) -> Sheet:
        names = [f"Line {letter}" for letter in ascii_uppercase[: len(self.wordings)]]

        def row(label: str, clairvoyant: int, lines: list[int], percent: bool) -> list[str]:
            shares = [count / self.combination.deals for count in (clairvoyant, max(lines), *lines)]
            cells = [figure(share, CHANCE) if percent else f"{share:.4f}" for share in shares]
            marks = ["", "", *(BEST * (count == max(lines) > 0) for count in lines)]
            return [label, *map(str.__add__, cells, marks)]

        by_target = list(enumerate(zip(self.clairvoyant, *self.wordings, strict=True), 1))
        rows = [row(str(tricks), seeing, lines, True) for tricks, (seeing, *lines) in reversed(by_target)]
        rows.append(row("Average", sum(self.clairvoyant), list(map(sum, self.wordings)), False))
        told = [f"{name}: {wording}" for name, wording in zip(names, self.wordings.values(), strict=True)]
        return Sheet(self._title(), ["Tricks", "Clairvoyant", "Belief", *names], rows, [*told, _LEGEND])

    def _title(self) -> str:
        combination, (west, east) = self.combination, self.combination.vacant
        title = f"North {_spaced(combination.north)}, South {_spaced(combination.south)}"
        title += f", missing {_spaced(combination.missing)}" if combination.missing else ""
        return title if west == east == FULL_HAND else f"{title}. Vacant places: West {west}, East {east}"

    def _chances(self, counts: tuple[int, ...]) -> list[float]:
        return [count / self.combination.deals for count in counts]

    def _mean(self, counts: tuple[int, ...]) -> float:
        return sum(counts) / self.combination.deals


def analyze_suit(combination: Combination) -> SuitAnalysis:
    found = best_lines(combination)
    lines = {line.deals: line for line in (found.most_tricks, *reversed(found.targets))}
    wordings = {counts: describe(line.strategy) for counts, line in lines.items()}
    return SuitAnalysis(combination, found.clairvoyant, wordings, tuple(line.deals for line in found.targets))


def _spaced(holding: Hand) -> str:
    return " ".join(holding_name(holding, Suit.S)).replace("T", "10") or "void"


def suit_document(analysis: SuitAnalysis) -> Document:
    combination, sheet, targets, lines = analysis.combination, analysis.sheet(), analysis.targets, analysis.lines
    *told, legend = sheet.sentences
    basis = f"Every chance is exact: it counts all {combination.deals:,} ways to deal the defenders' cards."
    chances: list[Block] = [
        _targets_plot(targets),
        _lines_plot(lines),
        Sheet("", sheet.header, sheet.rows, [legend, basis]),
    ]
    sections = [
        Section("The suit", [_diagram(combination)]),
        Section("How to play it", [Points(told)]),
        Section("The chances", chances),
    ]
    hands = (holding_name(hand, Suit.S) or "-" for hand in (combination.north, combination.south))
    vacant = None if combination.vacant == Combination.vacant else combination.vacant
    command = shlex.join(command_of("suit", *hands, vacant=vacant))
    return Document(sheet.title, _verdict(targets, lines), sections, {"targets": targets, "lines": lines}, command)


def _verdict(targets: DataFrame, lines: DataFrame) -> str:
    start = lines.line.iloc[0].partition(". ")[0].removesuffix(".")
    verdict = f"{start}. That is line A, which takes most tricks on average: {lines['mean'].iloc[0]:.2f}."
    for target in targets.iloc[::-1].to_dict("records"):
        own = lines[f"at_least_{target['tricks']}"]
        if own.iloc[0] < target["belief"]:
            verdict += (
                f" For at least {target['tricks']}, line {ascii_uppercase[int(own.argmax())]} is better: "
                f"{figure(target['belief'], CHANCE)} against {figure(own.iloc[0], CHANCE)}."
            )
    return verdict if len(lines) > 1 else f"{verdict} No other line gives a better chance of any number of tricks."


def _diagram(combination: Combination) -> Diagram:
    hands = {
        "N": ("North", [holding_line(combination.north, Suit.S)]),
        "S": ("South", [holding_line(combination.south, Suit.S)]),
    }
    missing = f"Missing: {holding_line(combination.missing, Suit.S)}" if combination.missing else "No card is missing."
    west, east = combination.vacant
    return Diagram(hands, missing, [f"Vacant places: West {west}, East {east}."])


def _targets_plot(targets: DataFrame) -> Plot:
    def draw(axes: Axes) -> None:
        series = [("Clairvoyant", targets.clairvoyant, 0), ("Belief", targets.belief, 0)]
        bars(axes, list(map(str, targets.tricks)), series, (CLAIRVOYANT, BELIEF))
        _name_axes(axes, "At least so many tricks")

    return Plot("targets", "The best chance of each target, with and without sight of the defenders' cards.", draw)


def _lines_plot(lines: DataFrame) -> Plot:
    at_least = lines.filter(like="at_least_").to_numpy()
    exactly = -np.diff(at_least, prepend=1, append=0)
    counts = np.flatnonzero(exactly.any(axis=0))

    def draw(axes: Axes) -> None:
        series = [(f"Line {letter}", own[counts], 0) for letter, own in zip(ascii_uppercase, exactly, strict=False)]
        bars(axes, list(map(str, counts)), series, CHOICES)
        _name_axes(axes, "Exactly so many tricks")

    return Plot("tricks", "The tricks that each line takes against the best defence.", draw)


def _name_axes(axes: Axes, across: str) -> None:
    axes.set_xlabel(across)
    axes.set_ylim(0, 1)
    measured(axes.yaxis, "Chance", percent=True)
