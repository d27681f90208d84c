"""The result of `suit`, with each line in a bridge book's words."""

from functools import cached_property
from string import ascii_uppercase
from typing import Any

import numpy as np

from cardsearch.analysis.solve import Counts
from cardsearch.core.position import Scale
from cardsearch.results.bridge.position_text import holding_of
from cardsearch.results.charts import BELIEF, CHOICES, CLAIRVOYANT, bars, measured
from cardsearch.results.numbers import UNKNOWN, rounded
from cardsearch.results.page import (
    REPORT,
    Axes,
    Cell,
    Diagram,
    Faint,
    Frame,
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
from cardsearch.tricks.cards import Hand, Seat, Suit, holding_name
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.rules import FULL_HAND
from cardsearch.tricks.suit.lies import Combination
from cardsearch.tricks.suit.outline import Outline, Step

HOPELESS = "No line can succeed against the best defence."
CHANCE = Scale("chance", step=1, margin=5e-4, percent=True)
_TARGETS = "The best chance of each target, with and without sight of the defenders' cards."
_LEGEND = (
    "Belief is the best chance of at least that many tricks, and * marks the lines that have it. Clairvoyant is "
    "the chance if you could see the defenders' cards. They see yours, and you have all the entries you need."
)
_UNSETTLED = ("Some targets are not yet settled.", "The run was cancelled before every target was settled.")
_ROUNDS = ("first", "second", "third")
_NAMES = ("ace", "king", "queen", "jack", "ten", "nine", "eight", "seven", "six", "five", "four", "three", "two")
_STEPS = {
    "towards": ("lead", "{card} to {partner}"),
    "unblock": ("lead", "{card} and play {partner} under it"),
    "low": ("lead", "low from {side}"),
    "duck": ("lead", "low from {side} and duck"),
    "third hand": ("play", "{card}"),
    **{verb: (verb, "{card}") for verb in ("cash", "run", "lead")},
}


class SuitAnalysis(Result):
    combination: Combination
    clairvoyant: Counts
    outlines: dict[Counts, Outline]
    best: tuple[Counts, ...]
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

    def to_dict(self) -> dict[str, Any]:
        combination = self.combination
        lines = [
            {"line": wording, "mean": self._mean(counts), "chances": self._chances(counts), "deals": list(counts)}
            for counts, wording in self.wordings.items()
        ]
        mean, line = (lines[0]["mean"], lines[0]["line"]) if lines else (None, None)
        return {
            "schema": SCHEMA,
            "north": holding_name(combination.north, Suit.S),
            "south": holding_name(combination.south, Suit.S),
            "vacant": dict(zip("WE", combination.vacant, strict=True)),
            "deals": combination.deals,
            "targets": records(self.columns()),
            "most_tricks": {"clairvoyant": self._mean(self.clairvoyant), "belief": mean, "line": line},
            "lines": lines,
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
        combination = self.combination
        names = [f"Line {letter}" for letter in ascii_uppercase[: len(self.wordings)]]

        def row(target: int | None, clairvoyant: int, lines: list[int]) -> Row:
            shares = [count / combination.deals for count in (clairvoyant, *lines)]
            seeing, *own = (Cell(each, rounded(each, CHANCE)) if target else Cell.of(each, ".4f") for each in shares)
            if not lines or (target or 0) > len(self.best):
                return [str(target or "Average"), seeing, UNKNOWN, *own]
            marked = (cell.marked(count == max(lines) > 0) for cell, count in zip(own, lines, strict=True))
            return [str(target or "Average"), seeing, own[lines.index(max(lines))], *marked]

        by_target = list(enumerate(zip(self.clairvoyant, *self.wordings, strict=True), 1))
        rows = [row(target, seeing, lines) for target, (seeing, *lines) in reversed(by_target)]
        rows.append(row(None, sum(self.clairvoyant), list(map(sum, self.wordings))))
        told = [f"{name}: {wording}" for name, wording in zip(names, self.wordings.values(), strict=True)]
        basis = f"Every chance is exact: it counts all {combination.deals:,} ways to deal the defenders' cards."
        plots = [
            Plot("targets", _TARGETS, self._draw_targets),
            Plot("tricks", "The tricks that each line takes against the best defence.", self._draw_lines),
        ]
        table = Table("", ["Tricks", "Clairvoyant", "Belief", *names], rows)
        caution = [_UNSETTLED[self.cancelled]] * self.cut_short
        legends = Only(REPORT, Faint(_LEGEND), Faint(basis)), Only(~REPORT, *told, _LEGEND)
        sections = [
            Section("The suit", [Only(~REPORT, Strong(self._title())), Only(REPORT, _diagram(combination))]),
            Section("How to play it", [Points(told)], REPORT),
            Section("The chances", [*(() if caution else plots), table, *caution, *legends]),
        ]
        hands = (holding_name(hand, Suit.S) or "-" for hand in (combination.north, combination.south))
        vacant = None if combination.vacant == Combination.vacant else combination.vacant
        verdict = _UNSETTLED[self.cancelled] if self.cut_short else self._verdict()
        command = command_of("suit", *hands, vacant=vacant)
        return Page(sections, self._title(), verdict, lambda: {"targets": self.targets, "lines": self.lines}, command)

    def _verdict(self) -> str:
        lines = list(self.wordings)
        start = _main_line(self.outlines[lines[0]][0])
        verdict = f"{start} That is line A, which takes most tricks on average: {self._mean(lines[0]):.2f}."
        for target, own in reversed(list(enumerate(zip(*map(self._chances, lines), strict=True), 1))):
            if own[0] < max(own):
                verdict += (
                    f" For at least {target}, line {ascii_uppercase[own.index(max(own))]} is better: "
                    f"{rounded(max(own), CHANCE)} against {rounded(own[0], CHANCE)}."
                )
        return verdict if len(lines) > 1 else f"{verdict} No other line gives a better chance of any number of tricks."

    def _draw_targets(self, axes: Axes) -> None:
        targets = self.targets
        series = [("Clairvoyant", targets.clairvoyant, 0), ("Belief", targets.belief, 0)]
        bars(axes, list(map(str, targets.tricks)), series, (CLAIRVOYANT, BELIEF))
        _name_axes(axes, "At least so many tricks")

    def _draw_lines(self, axes: Axes) -> None:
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

    def _chances(self, counts: Counts) -> list[float]:
        return [count / self.combination.deals for count in counts]

    def _mean(self, counts: Counts) -> float:
        return sum(counts) / self.combination.deals


def describe(outline: Outline) -> str:
    steps, exceptions = outline
    told = []
    for (trick, seat, step), (void, cards, wins) in exceptions:
        events = ["shows out"] * void
        if cards:
            events.append(f"{'wins with' if wins else 'plays'} the {listed((_NAMES[card] for card in cards), 'or')}")
        when = f" on the {_ROUNDS[trick]} round" if len(steps) > 1 else ""
        action = " ".join(_words(step)) + " next" * (step[0] != "third hand")
        told.append((trick, Seat(seat).word, action, " or ".join(events) + when))
    return " ".join([_main_line(steps), *(f"If {seat} {event}, {action}." for _, seat, action, event in sorted(told))])


def _main_line(steps: list[Step]) -> str:
    """A verb is not repeated: `Cash the ace, then the king.`"""
    phrases, before = [], None
    for step in steps:
        verb, rest = _words(step)
        # After `lead low to the ten`, `then the queen` would sound like another lead towards it.
        opening = verb, step[1] is None
        phrases.append(rest if opening == before else f"{verb if before else verb.title()} {rest}")
        before = opening
    return ", then ".join(phrases) + "."


def _words(step: Step) -> tuple[str, str]:
    """The verb, and the rest of the phrase."""
    kind, card, other = step
    verb, rest = _STEPS[kind]
    own, partner = ("low" if each is None else f"the {_NAMES[each]}" for each in (card, other))
    return verb, rest.format(card=own, partner=partner, side="South" if other else "North")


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


def _name_axes(axes: Axes, across: str) -> None:
    axes.set_xlabel(across)
    axes.set_ylim(0, 1)
    measured(axes.yaxis, "Chance", percent=True)
