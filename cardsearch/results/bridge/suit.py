"""The result of `suit`."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

import numpy as np

from cardsearch.core.position import Scale
from cardsearch.results.bridge.position_text import holding_of
from cardsearch.results.bridge.suit_text import describe
from cardsearch.results.charts import BELIEF, CHOICES, CLAIRVOYANT, bars, measured
from cardsearch.results.numbers import rounded
from cardsearch.results.page import (
    REPORT,
    Block,
    Cell,
    Diagram,
    Faint,
    Frames,
    Only,
    Page,
    Plot,
    Points,
    Row,
    Section,
    Strong,
    Table,
)
from cardsearch.results.result import SCHEMA, Columns, Result, command_of, frame, records
from cardsearch.tricks.cards import Hand, Suit, holding_name
from cardsearch.tricks.rules import FULL_HAND
from cardsearch.tricks.suit.lies import Combination
from cardsearch.tricks.suit.lines import best_lines

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


HOPELESS = "No line can succeed against the best defence."
CHANCE = Scale("chance", step=1, margin=5e-4, percent=True)
_TARGETS = "The best chance of each target, with and without sight of the defenders' cards."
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

    def page(self) -> Page:
        combination = self.combination
        names = [f"Line {letter}" for letter in ascii_uppercase[: len(self.wordings)]]

        def row(label: str, clairvoyant: int, lines: list[int], percent: bool) -> Row:
            shares = [count / combination.deals for count in (clairvoyant, max(lines), *lines)]
            cells = [Cell(share, rounded(share, CHANCE)) if percent else Cell.of(share, ".4f") for share in shares]
            marked = (cell.marked(count == max(lines) > 0) for cell, count in zip(cells[2:], lines, strict=True))
            return [label, *cells[:2], *marked]

        by_target = list(enumerate(zip(self.clairvoyant, *self.wordings, strict=True), 1))
        rows = [row(str(tricks), seeing, lines, True) for tricks, (seeing, *lines) in reversed(by_target)]
        rows.append(row("Average", sum(self.clairvoyant), list(map(sum, self.wordings)), False))
        told = [f"{name}: {wording}" for name, wording in zip(names, self.wordings.values(), strict=True)]
        basis = f"Every chance is exact: it counts all {combination.deals:,} ways to deal the defenders' cards."
        chances: list[Block] = [
            Plot("targets", _TARGETS, self._draw_targets),
            Plot("tricks", "The tricks that each line takes against the best defence.", self._draw_lines),
            Table("", ["Tricks", "Clairvoyant", "Belief", *names], rows),
            Only(REPORT, Faint(_LEGEND), Faint(basis)),
        ]
        sections = [
            Section("The suit", [Only(~REPORT, Strong(self._title())), Only(REPORT, _diagram(combination))]),
            Section("How to play it", [Points(told)], REPORT),
            Section("The chances", [*chances, Only(~REPORT, *told, _LEGEND)]),
        ]
        hands = (holding_name(hand, Suit.S) or "-" for hand in (combination.north, combination.south))
        vacant = None if combination.vacant == Combination.vacant else combination.vacant
        return Page(sections, self._title(), self._verdict(), self._frames, command_of("suit", *hands, vacant=vacant))

    def _frames(self) -> Frames:
        return {"targets": self.targets, "lines": self.lines}

    def _verdict(self) -> str:
        lines = list(self.wordings)
        start = self.wordings[lines[0]].partition(". ")[0].removesuffix(".")
        verdict = f"{start}. That is line A, which takes most tricks on average: {self._mean(lines[0]):.2f}."
        for target, own in reversed(list(enumerate(zip(*map(self._chances, lines), strict=True), 1))):
            if own[0] < max(own):
                verdict += (
                    f" For at least {target}, line {ascii_uppercase[own.index(max(own))]} is better: "
                    f"{rounded(max(own), CHANCE)} against {rounded(own[0], CHANCE)}."
                )
        return verdict if len(lines) > 1 else f"{verdict} No other line gives a better chance of any number of tricks."

    def _draw_targets(self, axes: "Axes") -> None:
        targets = self.targets
        series = [("Clairvoyant", targets.clairvoyant, 0), ("Belief", targets.belief, 0)]
        bars(axes, list(map(str, targets.tricks)), series, (CLAIRVOYANT, BELIEF))
        _name_axes(axes, "At least so many tricks")

    def _draw_lines(self, axes: "Axes") -> None:
        exactly = -np.diff(self.lines.filter(like="at_least_").to_numpy(), prepend=1, append=0)
        counts = np.flatnonzero(exactly.any(axis=0))
        series = [(f"Line {letter}", own[counts], 0) for letter, own in zip(ascii_uppercase, exactly, strict=False)]
        bars(axes, list(map(str, counts)), series, CHOICES)
        _name_axes(axes, "Exactly so many tricks")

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


def _diagram(combination: Combination) -> Diagram:
    hands = {
        "N": ("North", [holding_of(combination.north, Suit.S)]),
        "S": ("South", [holding_of(combination.south, Suit.S)]),
    }
    missing = f"Missing: {holding_of(combination.missing, Suit.S)}" if combination.missing else "No card is missing."
    west, east = combination.vacant
    return Diagram(hands, missing, [f"Vacant places: West {west}, East {east}."])


def _name_axes(axes: "Axes", across: str) -> None:
    axes.set_xlabel(across)
    axes.set_ylim(0, 1)
    measured(axes.yaxis, "Chance", percent=True)
