"""The result of `suit`."""

import math
from functools import cached_property
from string import ascii_lowercase, ascii_uppercase
from typing import Any

import numpy as np

from cardsearch.analysis.solve import Counts
from cardsearch.core.position import Scale
from cardsearch.results.bridge.position_text import holding_of
from cardsearch.results.bridge.suit_words import describe, holdings_of, ranks_text, sentences
from cardsearch.results.charts import BELIEF, CHOICES, CLAIRVOYANT, bars, measured
from cardsearch.results.numbers import counted, rounded
from cardsearch.results.page import (
    PROMPT,
    REPORT,
    TERMINAL,
    Axes,
    Block,
    Cell,
    Diagram,
    Faint,
    Frame,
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
from cardsearch.results.result import SCHEMA, Columns, MainFrame, Result, cancelled_mark, command_of, frame, records
from cardsearch.tricks.cards import RANKS, Hand, Suit, holding_name
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.rules import FULL_HAND
from cardsearch.tricks.suit.layouts import SuitLayout
from cardsearch.tricks.suit.lies import Combination
from cardsearch.tricks.suit.outline import Outline

HOPELESS = "No line can succeed against the best defence."
CHANCE = Scale("chance", step=1, margin=5e-4, percent=True)
_TARGETS = "The best chance of each target, with and without sight of the defenders' cards."
_LEGEND = (
    "Each figure is the chance of at least that many tricks, and * marks the best line for it. Double dummy is the "
    "chance if you could see the defenders' cards. They see yours."
)
_UNSETTLED = ("Some targets are not yet settled.", "The run was cancelled before every target was settled.")


class SuitAnalysis(Result):
    combination: Combination
    clairvoyant: Counts
    outlines: dict[Counts, Outline]
    best: tuple[Counts, ...]
    found: list[SuitLayout]
    target: int | None = None
    cancelled: bool = False

    @property
    def cut_short(self) -> bool:
        """Whether some targets are not settled. Their belief and line are None."""
        return len(self.best) < len(self.clairvoyant)

    @cached_property
    def wordings(self) -> dict[Counts, str]:
        return {counts: describe(outline) for counts, outline in self.outlines.items()}

    targets = MainFrame()

    @property
    def lines(self) -> Frame:
        chances = enumerate(zip(*map(self._chances, self.wordings), strict=True), 1)
        means = list(map(self._mean, self.wordings))
        columns = {f"at_least_{tricks}": column for tricks, column in chances}
        return frame({"line": list(self.wordings.values()), "mean": means, **columns})

    @property
    def layouts(self) -> Frame:
        """One row a kind of layout, with the tricks of each of `lines` in `tricks_a`, `tricks_b` and so on."""
        rows = self._layouts()
        tricks = zip(ascii_lowercase, zip(*(row["tricks"] for row in rows), strict=True), strict=False)
        columns = {name: [row[name] for row in rows] for name in ("west", "east", "chance", "deals")}
        return frame(columns | {f"tricks_{letter}": list(column) for letter, column in tricks})

    def to_dict(self) -> dict[str, Any]:
        combination = self.combination
        lines = [
            {"line": wording, "mean": self._mean(counts), "chances": self._chances(counts), "deals": list(counts)}
            | {"purpose": self._purpose(counts)}
            for counts, wording in self.wordings.items()
        ]
        mean, line = (lines[0]["mean"], lines[0]["line"]) if lines else (None, None)
        return {
            "schema": SCHEMA,
            "north": holding_name(combination.north, Suit.S),
            "south": holding_name(combination.south, Suit.S),
            "vacant": dict(zip("WE", combination.vacant, strict=True)),
            "entries": dict(zip("NS", self._entries, strict=True)),
            "target": self.target,
            "deals": combination.deals,
            "targets": records(self.columns()),
            "most_tricks": {"clairvoyant": self._mean(self.clairvoyant), "belief": mean, "line": line},
            "lines": lines,
            "layouts": self._layouts(),
            "letters": {
                letter: "".join(RANKS[card] for card in run) for letter, run in holdings_of(self.found)[1].items()
            },
            **cancelled_mark(self.cut_short),
        }

    def columns(self) -> Columns:
        belief = tuple(counts[target] for target, counts in enumerate(self.best))
        lines = [self.wordings[line] if deals else HOPELESS for line, deals in zip(self.best, belief, strict=True)]
        targets = len(self.clairvoyant)
        unsettled = [None] * (targets - len(belief))
        return {
            "tricks": list(range(1, targets + 1)),
            "clairvoyant": self._chances(self.clairvoyant),
            "belief": [*self._chances(belief), *unsettled],
            "line": [*lines, *unsettled],
            "clairvoyant_deals": list(self.clairvoyant),
            "belief_deals": [*belief, *unsettled],
            "deals": [self.combination.deals] * targets,
        }

    def page(self) -> Page:
        combination, lines = self.combination, self._shown
        basis = f"Every chance is exact: it counts all {combination.deals:,} ways to deal the defenders' cards."
        plots = [
            Plot("targets", _TARGETS, self._draw_targets),
            Plot("tricks", "The tricks that each line takes against the best defence.", self._draw_lines),
        ]
        caution = [_UNSETTLED[self.cancelled]] * self.cut_short
        verdict = _UNSETTLED[self.cancelled] if self.cut_short else self._verdict()
        told: list[Block] = []
        for counts in lines:
            (main, *exceptions), (_, *abridged) = (sentences(self.outlines[counts], each) for each in (False, True))
            heading = f"{self._names[counts]}, {self._purpose(counts)}: {main}"
            told.append(Only(REPORT, Points(exceptions, heading) if exceptions else heading))
            told.append(Only(TERMINAL, Points(abridged, heading) if abridged else heading))
            told.append(Only(PROMPT, " ".join([heading, *abridged])))
        legend = f"{_LEGEND} {self._access()}"
        sections = [
            Section("The suit", [Only(~REPORT, Strong(title_of(combination))), Only(REPORT, _diagram(combination))]),
            Section("How to play it", told, REPORT),
            Section("The chances", [*(() if caution else plots), self._chances_table(), *caution]),
            Section("", [Strong(verdict) if self.target and not caution else "", *told], ~REPORT),
            Section("", [Faint(legend), Faint(basis)], REPORT),
            Section(
                "Where each line wins", [self._layouts_table()] if len({each.tricks for each in self.found}) > 1 else []
            ),
            Section("", [Faint(legend)], ~REPORT),
        ]
        hands = (holding_name(hand, Suit.S) or "-" for hand in (combination.north, combination.south))
        stated = {name: getattr(combination, name) for name in ("vacant", "entries")}
        stated = {name: value for name, value in stated.items() if value != getattr(Combination, name)}
        command = command_of("suit", *hands, **stated, target=self.target)
        aim = "the most tricks" if self.target is None else counted(self.target, "trick")
        question: list[Block] = [_diagram(combination), f"How do you play this suit for {aim}? {self._access()}"]
        return Page(sections, title_of(combination), verdict, self._frames, command, question=question)

    def _frames(self) -> Frames:
        return {"targets": self.targets, "lines": self.lines, "layouts": self.layouts}

    @cached_property
    def _names(self) -> dict[Counts, str]:
        return {counts: f"Line {letter}" for counts, letter in zip(self.outlines, ascii_uppercase, strict=False)}

    @property
    def _shown(self) -> list[Counts]:
        """With a target, its line, and then that for most tricks."""
        if self.target is None or self.target > len(self.best):
            return list(self.outlines)
        return list(dict.fromkeys([self.best[self.target - 1], next(iter(self.outlines))]))

    def _purpose(self, counts: Counts) -> str:
        first = next(iter(self.outlines))
        if counts == first:
            return "for most tricks"
        targets = [at + 1 for at, best in enumerate(self.best) if counts[at] == best[at] > first[at]]
        most = max(at + 1 for at, best in enumerate(self.best) if best[at])
        aim = f"{listed(map(str, targets), 'or')} trick{'s' * (targets != [1])}"
        return f"the best chance of {aim}" if most in targets else f"the safety play for {aim}"

    def _chances_table(self) -> Table:
        lines, deals = self._shown, self.combination.deals

        def row(target: int | None, clairvoyant: int, counts: list[int], best: int | None) -> Row:
            shares = [count / deals for count in (clairvoyant, *counts)]
            seeing, *own = (Cell(each, rounded(each, CHANCE)) if target else Cell.of(each, ".4f") for each in shares)
            marked = (cell.marked(count == best and count) for cell, count in zip(own, counts, strict=True))
            return [str(target or "Average"), *marked, seeing]

        rows = [
            row(at + 1, seeing, [each[at] for each in lines], self.best[at][at] if at < len(self.best) else None)
            for at, seeing in reversed(list(enumerate(self.clairvoyant)))
        ]
        means = list(map(sum, lines))
        rows.append(row(None, sum(self.clairvoyant), means, max(means, default=None)))
        return Table("", ["Tricks", *map(self._names.__getitem__, lines), "Double dummy"], rows)

    def _layouts_table(self) -> Table:
        lines, deals = self._shown, self.combination.deals
        columns, (holdings, letters) = [list(self.outlines).index(each) for each in lines], holdings_of(self.found)
        rows: list[Row] = []
        for layout, hands in zip(self.found, holdings, strict=True):
            tricks = [layout.tricks[column] for column in columns]
            least = self.target or (max(tricks) if len(set(tricks)) > 1 else math.inf)
            share = Cell(layout.deals / deals, rounded(layout.deals / deals, CHANCE))
            rows.append([*hands, share, *(Cell.of(each).marked(each >= least) for each in tricks)])
        key = [f"{letter} is any of {ranks_text(run, ' ')}." for letter, run in letters.items()]
        key.append("x is any card that its row does not name.")
        if self.target:
            totals = (rounded(each[self.target - 1] / deals, CHANCE) for each in lines)
            rows.append(["Total *", "", "", *totals])
            key.append(f"* marks {counted(self.target, 'trick')} or more.")
        elif len(lines) > 1:
            key.append("* marks the better line.")
        header = ["West", "East", "Chance", *map(self._names.__getitem__, lines)]
        return Table("The tricks on each layout, against the best defence", header, rows, [" ".join(key)])

    def _layouts(self) -> list[dict[str, Any]]:
        deals = self.combination.deals
        return [
            {"west": west, "east": east, "chance": each.deals / deals, "deals": each.deals, "tricks": list(each.tricks)}
            for each, (west, east) in zip(self.found, holdings_of(self.found)[0], strict=True)
        ]

    def _access(self) -> str:
        north, south = self._entries
        if north is south is None:
            return "You have all the entries you need."
        counts = ("any number" if each is None else each or "none" for each in (north, south))
        return "Entries in other suits, the first lead included: {} to North, {} to South.".format(*counts)

    @property
    def _entries(self) -> list[int | None]:
        return [None if count == FULL_HAND else count for count in self.combination.entries]

    def _verdict(self) -> str:
        first, *others = self._shown
        start, name = sentences(self.outlines[first])[0], self._names[first].replace("L", "l", 1)
        if self.target:
            chances = [rounded(self._chances(each)[self.target - 1], CHANCE) for each in self._shown]
            if not first[self.target - 1]:
                return f"No line takes {counted(self.target, 'trick')} against the best defence."
            rival = f", against {chances[1]} for the line that takes most tricks" if others else ""
            return f"{start} That is {name}, and its chance of {counted(self.target, 'trick')} is {chances[0]}{rival}."
        verdict = f"{start} That is {name}, which takes most tricks on average: {self._mean(first):.2f}."
        for target, own in reversed(list(enumerate(zip(*map(self._chances, self._shown), strict=True), 1))):
            if own[0] < max(own):
                verdict += (
                    f" For at least {target}, line {ascii_uppercase[own.index(max(own))]} is better: "
                    f"{rounded(max(own), CHANCE)} against {rounded(own[0], CHANCE)}."
                )
        return verdict if others else f"{verdict} No other line gives a better chance of any number of tricks."

    def _draw_targets(self, axes: Axes) -> None:
        targets = self.targets
        series = [("Double dummy", targets.clairvoyant, 0), ("Best line", targets.belief, 0)]
        bars(axes, list(map(str, targets.tricks)), series, (CLAIRVOYANT, BELIEF))
        _name_axes(axes, "At least so many tricks")

    def _draw_lines(self, axes: Axes) -> None:
        exactly = -np.diff(self.lines.filter(like="at_least_").to_numpy(), prepend=1, append=0)
        counts = np.flatnonzero(exactly.any(axis=0))
        series = [(f"Line {letter}", own[counts], 0) for letter, own in zip(ascii_uppercase, exactly, strict=False)]
        bars(axes, list(map(str, counts)), series, CHOICES)
        _name_axes(axes, "Exactly so many tricks")

    def _chances(self, counts: Counts) -> list[float]:
        return [count / self.combination.deals for count in counts]

    def _mean(self, counts: Counts) -> float:
        return sum(counts) / self.combination.deals


def title_of(combination: Combination) -> str:
    west, east = combination.vacant
    title = f"North {_spaced(combination.north)}, South {_spaced(combination.south)}"
    title += f", missing {_spaced(combination.missing)}" if combination.missing else ""
    return title if west == east == FULL_HAND else f"{title}. Vacant places: West {west}, East {east}"


def _spaced(holding: Hand) -> str:
    return " ".join(holding_name(holding, Suit.S)).replace("T", "10") or "void"


def _diagram(combination: Combination) -> Diagram:
    hands = {
        "N": ("North", [holding_of(combination.north, Suit.S)]),
        "S": ("South", [holding_of(combination.south, Suit.S)]),
    }
    missing = f"Missing: {holding_of(combination.missing, Suit.S)}" if combination.missing else "No card is missing."
    west, east = combination.vacant
    return Diagram(hands, missing, [f"Vacant places: West {west}, East {east}."] * (not west == east == FULL_HAND))


def _name_axes(axes: Axes, across: str) -> None:
    axes.set_xlabel(across)
    axes.set_ylim(0, 1)
    measured(axes.yaxis, "Chance", percent=True)
