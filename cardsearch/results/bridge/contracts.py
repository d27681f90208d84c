"""The result of `contracts`."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from cardsearch.analysis.contracts import Candidate, Trial
from cardsearch.analysis.solve import STRAINS
from cardsearch.core.figures import Bounds, Figure
from cardsearch.core.position import Scale, Solved
from cardsearch.core.statistics import CLOSE
from cardsearch.results.bridge.evidence_text import EvidenceText
from cardsearch.results.bridge.line_text import LineText
from cardsearch.results.bridge.position_text import compass, contract_symbol, vulnerable_text
from cardsearch.results.numbers import STOPPED, UNKNOWN, bounds_text, chance_text, counted, figure_text, rounded
from cardsearch.results.page import (
    PROMPT,
    REPORT,
    TERMINAL,
    Block,
    Cell,
    Diagram,
    Faint,
    Frame,
    Only,
    Page,
    Row,
    Section,
    Strong,
    Table,
)
from cardsearch.results.result import SCHEMA, Columns, Command, Result, frame, records
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.objectives import COMPARATIVE, SCALES
from cardsearch.tricks.position import TrickDeals
from cardsearch.tricks.rules import FULL_HAND
from cardsearch.tricks.scoring import BOOK, Contract, strain_name
from cardsearch.tricks.view import Objective

BEST_SHOWN = 6

_CHANCE = SCALES[Objective.CONTRACT]
_SCORE = Scale("score", step=100, margin=1)
_FIELDS = {
    Objective.CONTRACT: ("makes", "stderr", "Makes"),
    Objective.TRICKS: ("tricks", "tricks_stderr", "Tricks"),
    Objective.SCORE: ("score", "score_stderr", "Score"),
    Objective.IMPS: ("imps", "imps_stderr", "IMPs"),
    Objective.MATCHPOINTS: ("matchpoints", "matchpoints_stderr", "Matchpoints"),
}
"""A figure's column, its error's, and its heading."""
_BY_LINE = (
    "A real line is single dummy: declarer sees only these two hands, while the defenders still see everything and "
    "find the best lead. Its chance is proved, and a longer --time may find a better one. "
    '"Any line" is the most that the best one could make.'
)
_NO_GUESS = (
    "Double dummy, declarer never misguesses and the defenders always find the best lead. "
    '--compare "3NT 4H" adds what a real line makes.'
)


class Contracts(Result, eq=False):
    """Every figure is for the side whose hands are given."""

    title: str
    trial: Trial
    compared: bool
    command: Command = ()

    @property
    def contracts(self) -> Frame:
        """One row for each contract and declarer, with the CSV's columns."""
        columns = self.columns()
        return frame(columns, floats=columns.keys() - {"contract", "declarer", "line"})

    @property
    def per_deal(self) -> Frame:
        """One row a deal: its hands, its weight, and declarer's tricks in columns such as `NT_S`."""
        solved, names = self._solved, [f"{strain_name(trump)}_{seat.name}" for trump, seat in self.trial.played]
        tricks = dict(zip(names, solved.values.T.astype(int), strict=True))
        return frame({**self.trial.draw.source.describe(solved.deals), "weight": solved.weights, **tricks})

    def to_dict(self) -> dict[str, Any]:
        trial, solved = self.trial, self._solved
        return {
            "schema": SCHEMA,
            "seed": trial.draw.seed,
            "vulnerable": trial.candidates[0].declarer.side in trial.vulnerable,
            "deals": {
                "consistent": trial.draw.source.count,
                "used": len(solved.deals),
                "enumerated": solved.enumerated,
            },
            "contracts": records(self.columns()),
            "cut_short": trial.stopped is not None,
            "evidence": self._evidence.sentences,
        }

    def columns(self) -> Columns:
        rows = list(map(self._fields, self.trial.candidates))
        return {name: [row[name] for row in rows] for name in rows[0]}

    def page(self) -> Page:
        trial, verdict = self.trial, " ".join(self._comparison() if self.compared else self._choice())
        caption = vulnerable_text(trial.vulnerable)
        hands = Diagram(
            compass(trial.layout.hands, [seat.word for seat in Seat]), f"{caption[0].upper()}{caption[1:]}."
        )
        best = sorted(trial.candidates, key=lambda each: -self._figures[each][Objective.SCORE].value)
        shown = trial.candidates if self.compared else self._leading(best)
        tables = [self._table("Double dummy" if self.compared else "The best scores, double dummy", shown)]
        tables += [self._lines_table()] * bool(trial.lines)
        lines = (self._line(each) for each in trial.candidates)
        evidence = self._evidence.block if self._evidence.stated else "Nothing is assumed about the other two hands."
        sections = [
            Section("The hands", [Only(~REPORT, Strong(self.title)), Only(~PROMPT, hands, evidence)]),
            Section("The contracts", [*tables, Only(~REPORT, Strong(verdict))]),
            Section("Every contract", [] if self.compared else [self._grid()]),
            *(
                line.section(f"{_name(each)}, whatever the lead")
                for each, line in zip(trial.candidates, lines, strict=True)
                if line
            ),
            Section("How far to trust this", list(self._cautions()), compact=True),
        ]
        choice = f": {listed(map(_name, trial.candidates), 'or')}" * (self.compared and len(trial.candidates) > 1)
        return Page(
            sections,
            self.title or "Which contract",
            verdict,
            lambda: {"contracts": self.contracts, "deals": self.per_deal},
            self.command,
            trial.draw.seed,
            question=[hands, evidence, f"Which contract would you like to be in{choice}?"],
        )

    @property
    def _solved(self) -> Solved:
        assert self.trial.solved
        return self.trial.solved

    @cached_property
    def _figures(self) -> dict[Candidate, dict[Objective, Figure]]:
        return {each: self.trial.figures(each, self.compared) for each in self.trial.candidates}

    @property
    def _evidence(self) -> EvidenceText:
        source = self.trial.draw.source
        assert isinstance(source, TrickDeals)
        return EvidenceText.in_view(self.trial.layout, source.dealer.portraits)

    def _bounds(self, candidate: Candidate) -> Bounds:
        return self.trial.lines[candidate].bounds if candidate in self.trial.lines else Bounds()

    def _line(self, candidate: Candidate) -> LineText | None:
        account = self.trial.lines[candidate].line if candidate in self.trial.lines else None
        return LineText(account) if account else None

    def _fields(self, candidate: Candidate) -> dict[str, Any]:
        row: dict[str, Any] = {"contract": str(candidate.contract), "declarer": candidate.declarer.name}
        for objective, (name, error, _) in _FIELDS.items():
            if self.compared or objective not in COMPARATIVE:
                figure = self._figures[candidate].get(objective)
                row |= {name: figure and figure.value, error: figure and (figure.stderr or 0.0)}
        if self.compared:
            bounds, line = self._bounds(candidate), self._line(candidate)
            row.update(belief_low=bounds.low and bounds.low.value, belief_high=bounds.high and bounds.high.value)
            row.update(belief_stderr=bounds.high and bounds.high.stderr, line=line and line.text)
        return row

    def _leading(self, best: list[Candidate]) -> list[Candidate]:
        """The best for each strain and bonus, since 2♥ says nothing that 1♥ does not."""
        kinds: dict[object, Candidate] = {}
        for each in best:
            kinds.setdefault((each.contract.trump, each.contract.score(FULL_HAND, False)), each)
        return list(kinds.values())[:BEST_SHOWN]

    def _cell(self, candidate: Candidate, objective: Objective) -> str | Cell:
        if (figure := self._figures[candidate].get(objective)) is None:
            return ""
        text = figure_text(figure, _SCORE if objective is Objective.SCORE else SCALES[objective])
        return Cell(figure, "+" * (objective is Objective.IMPS and round(figure.value, 1) > 0) + text)

    def _table(self, caption: str, candidates: Sequence[Candidate]) -> Table:
        rows: list[Row] = [[_name(each), *(self._cell(each, field) for field in _FIELDS)] for each in candidates]
        return Table(caption, ["Contract", *(heading for _, _, heading in _FIELDS.values())], rows).trimmed()

    def _lines_table(self) -> Table:
        rows: list[Row] = []
        for each, (bounds, _) in self.trial.lines.items():
            ends = (Cell(end, bounds_text(end, _CHANCE)) for end in (Bounds(bounds.low), Bounds(high=bounds.high)))
            rows.append([_name(each), self._cell(each, Objective.CONTRACT), *ends])
        return Table("The chance of making", ["Contract", "Double dummy", "A real line", "Any line"], rows)

    def _grid(self) -> Table:
        def chance(candidate: Candidate) -> Cell:
            figure = self._figures[candidate][Objective.CONTRACT]
            return Cell(figure, rounded(figure.value, _CHANCE) if figure.value else UNKNOWN)

        rows: list[Row] = []
        for trump, seat in sorted(self.trial.played, key=lambda each: STRAINS.index(each[0])):
            levels = [Candidate(Contract(level, trump), seat) for level in range(1, FULL_HAND - BOOK + 1)]
            tricks = self._figures[levels[0]][Objective.TRICKS]
            name = f"{'NT' if trump is None else trump.symbol} by {seat.word}"
            rows.append([name, Cell(tricks, f"{tricks.value:.1f}"), *map(chance, levels)])
        error = max(each[Objective.CONTRACT].stderr or 0 for each in self._figures.values())
        dash = "A dash means that it made on none of these deals."
        notes = [f"These are estimates, each with a standard error of up to {error:.1%}. {dash}"] * bool(error)
        header = ["Strain", "Tricks", *map(str, range(1, FULL_HAND - BOOK + 1))]
        return Table("The chance of making at each level, double dummy", header, rows, notes)

    def _choice(self) -> Iterator[str]:
        ranked = sorted(self.trial.candidates, key=lambda each: -self._figures[each][Objective.SCORE].value)
        best, *others = self._leading(ranked)
        figures = self._figures[best]
        yield (
            f"{_name(best)} scores best double dummy: {figure_text(figures[Objective.SCORE], _SCORE)} on average, "
            f"making {chance_text(figures[Objective.CONTRACT])}."
        )
        gains = {each: self.trial.gain(best, each) for each in others}
        if close := [_name(each) for each, gain in gains.items() if gain.value <= CLOSE * (gain.stderr or 0)]:
            yield f"Against {' or '.join(close)} it is too close to call."

    def _comparison(self) -> Iterator[str]:
        candidates = self.trial.candidates
        scorings: dict[str, list[str]] = {}
        for objective, form in zip(COMPARATIVE, ("teams", "pairs"), strict=True) if len(candidates) > 1 else ():
            best, second, *_ = sorted(candidates, key=lambda each: -self._figures[each][objective].value)
            one, other = (self._figures[each][objective] for each in (best, second))
            close = one.value - other.value <= CLOSE * ((one.stderr or 0) + (other.stderr or 0))
            both = listed(_name(each) for each in candidates if each in (best, second))
            outcome = f"{both} are too close to call" if close else f"{_name(best)} is best"
            scorings.setdefault(outcome, []).append(form)
        yield from (f"At {' and at '.join(forms)}, {outcome} double dummy." for outcome, forms in scorings.items())
        for each in (each for each in candidates if self._bounds(each).high):
            bounds, made = self._bounds(each), self._figures[each][Objective.CONTRACT]
            assert bounds.high
            if bounds.least == 1:
                yield f"{_name(each)} is certain, whatever the lead."
            elif made.value - bounds.high.value > CLOSE * ((made.stderr or 0) + (bounds.high.stderr or 0)):
                yield f"Double dummy flatters {_name(each)}, in which declarer must guess."
        if len(self.trial.lines) == len(candidates) > 1:
            safest, *others = sorted(candidates, key=lambda each: -self._bounds(each).least)
            highs = [high for each in others if (high := self._bounds(each).high)]
            if all(self._bounds(safest).least > high.value + CLOSE * (high.stderr or 0) for high in highs):
                yield f"Single dummy, {_name(safest)} is the likeliest to make."

    def _cautions(self) -> Iterator[Block]:
        trial, used = self.trial, len(self._solved.deals)
        if self._solved.enumerated:
            yield f"Solved all {used:,} deals that fit."
        else:
            yield f"Sampled {counted(used, 'deal')} (seed {trial.draw.seed}). ± is one standard error."
        if trial.stopped:
            yield f"{STOPPED[trial.stopped].capitalize()} before all the work was done."
        yield Only(PROMPT, *self._evidence.sentences)
        doubled = any(each.contract.doubles for each in trial.candidates)
        against = " IMPs and matchpoints are against the other contracts." * (
            self.compared and len(trial.candidates) > 1
        )
        legend = f"Tricks and scores are averages{', undoubled' * (not doubled)}.{against}"
        yield Only(
            TERMINAL | REPORT, Faint(legend), Faint(_BY_LINE if trial.lines else _NO_GUESS * (not self.compared))
        )


def _name(candidate: Candidate) -> str:
    return f"{contract_symbol(candidate.contract)} by {candidate.declarer.word}"
