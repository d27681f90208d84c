"""The results of `solve`. Boards are keyed by their labels, in file order."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import field
from functools import cached_property
from itertools import starmap
from typing import Any, Generic, TypeVar

from cardsearch.analysis.solve import STRAINS, Records, par_on, terms_of
from cardsearch.core.running.stop import Cause
from cardsearch.formats.records.boards import Board
from cardsearch.results.bridge.boards import result_cell, signed, vulnerable_cell
from cardsearch.results.bridge.position_text import result_symbol
from cardsearch.results.numbers import STOPPED, UNREAD, counted
from cardsearch.results.page import Cell, Frame, Page, Row, Section, Table, sheet
from cardsearch.results.result import SCHEMA, Columns, MainFrame, Result, cancelled_mark, columns_of, frame
from cardsearch.tricks.cards import Card, Seat, Suit, card_name, card_symbol
from cardsearch.tricks.par import Par
from cardsearch.tricks.scoring import imps, strain_name

Answer = TypeVar("Answer")


class Solutions(Result, Generic[Answer]):
    boards: dict[str, list[Answer]]
    faults: dict[str, str]
    unsolved: Sequence[str]
    stopped: Cause | None = None
    unread: bool = False
    """Whether time ran out before the end of the file."""

    @property
    def cut_short(self) -> bool:
        return bool(self.unsolved) or self.unread

    @property
    def skipped(self) -> dict[str, str]:
        """Why each of the other boards was not solved."""
        return self.faults | {label: f"{self._cause} before board {label}." for label in self.unsolved}

    @property
    def notes(self) -> list[str]:
        """What a run that was cut short has left out."""
        unsolved = f"{self._cause.capitalize()} with {counted(len(self.unsolved), 'board')} unsolved."
        return [unsolved] * bool(self.unsolved) + [UNREAD] * self.unread

    @property
    def _cause(self) -> str:
        return STOPPED[self.stopped or Cause.TIME]

    tricks = MainFrame()
    """One row for each card, or each contract, of each board."""

    @abstractmethod
    def _boards(self) -> list[dict[str, Any]]: ...

    def to_dict(self) -> dict[str, Any]:
        skipped = [{"board": label, "reason": reason} for label, reason in self.skipped.items()]
        return {"schema": SCHEMA, "boards": self._boards(), "skipped": skipped, **cancelled_mark(self.cut_short)}


class CardTricks(Solutions[tuple[Seat, dict[Card, int]]]):
    """A board has one answer: who is to move, and that side's tricks in all after each legal card."""

    def _boards(self) -> list[dict[str, Any]]:
        return [
            {"board": label, "player": seat.name, "tricks": {card_name(card): tricks[card] for card in tricks}}
            for label, [(seat, tricks)] in self.boards.items()
        ]

    def columns(self) -> Columns:
        rows = [(each["board"], each["player"], *card) for each in self._boards() for card in each["tricks"].items()]
        return columns_of(("board", "player", "card", "tricks"), rows)

    def page(self) -> Page:
        rows: list[Row] = []
        for label, [(seat, tricks)] in self.boards.items():
            heading = label, seat.word
            for total in sorted(set(tricks.values()), reverse=True):
                cards = " ".join(card_symbol(card) for card in tricks if tricks[card] == total)
                rows.append((*heading, Cell.of(total), cards))
                heading = "", ""
        meaning = "Double dummy: the tricks that the side to play takes in all, if everyone sees every card."
        return Page([sheet("", ("Board", "To play", "Tricks", "Cards"), rows, [meaning, *self.notes])])


class ContractTricks(Solutions[list[int]]):
    """A board has an answer for each of `STRAINS`: the tricks of each declarer, North first."""

    records: Records = field(default_factory=dict)

    @property
    def par(self) -> Frame:
        """One row a whole deal. Scores and IMPs are North-South's, and are NaN where no result is recorded."""
        rows = [
            (label, par.score, ", ".join(_par_names(par)), *self._at_the_table(label))
            for label, par in self._pars.items()
        ]
        return frame(columns_of(("board", "par", "contracts", "score", "imps"), rows), floats=("score", "imps"))

    @cached_property
    def _pars(self) -> dict[str, Par]:
        return {label: par for label, table in self.boards.items() if (par := par_on(self.records[label], table))}

    def _at_the_table(self, label: str) -> tuple[int, int] | tuple[None, None]:
        """The score that was recorded, and its IMPs against par."""
        score = record.score if isinstance(record := self.records[label], Board) else None
        return (None, None) if score is None else (score, imps(score - self._pars[label].score))

    def _totals(self) -> dict[str, int]:
        played = [each for each in map(self._at_the_table, self._pars) if each[0] is not None]
        return {
            "boards": len(self._pars),
            "par": sum(par.score for par in self._pars.values()),
            "played": len(played),
            "score": sum(score for score, _ in played),
            "imps": sum(gain for _, gain in played),
        }

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "totals": self._totals()}

    def _boards(self) -> list[dict[str, Any]]:
        pars = {label: {"score": par.score, "contracts": _par_names(par)} for label, par in self._pars.items()}
        return [
            {"board": label, "table": _named(table), "par": pars.get(label)} for label, table in self.boards.items()
        ]

    def columns(self) -> Columns:
        rows = [
            (each["board"], strain, *declarer, each["par"] and each["par"]["score"])
            for each in self._boards()
            for strain, tricks in each["table"].items()
            for declarer in tricks.items()
        ]
        return columns_of(("board", "strain", "declarer", "tricks", "par"), rows)

    def page(self) -> Page:
        rows: list[Row] = [
            (label * (seat is Seat.N), seat.word, *(Cell.of(tricks[seat]) for tricks in table))
            for label, table in self.boards.items()
            for seat in (Seat.N, Seat.S, Seat.E, Seat.W)
        ]
        meaning = "Double dummy: the tricks that declarer takes, if everyone sees every card."
        tricks = sheet("", ("Board", "Declarer", "NT", *(suit.symbol for suit in Suit)), rows, [meaning, *self.notes])
        return Page([tricks, Section("", [self._par_table()] if self._pars else [])])

    def _par_table(self) -> Table:
        rows: list[Row] = []
        for label, par in self._pars.items():
            record, contracts = self.records[label], ", ".join(starmap(result_symbol, par.contracts))
            vulnerable, played = terms_of(record)[1], result_cell(record) if isinstance(record, Board) else ""
            own = label, vulnerable_cell(vulnerable), contracts or "passed out" * (not par.score), signed(par.score)
            rows.append([*own, played, *map(signed, self._at_the_table(label))])
        totals = self._totals()
        if len(rows) > 1:
            results = (totals[name] if totals["played"] else None for name in ("score", "imps"))
            rows.append(["Total", "", "", signed(totals["par"]), "", *map(signed, results)])
        notes = ["Par is the result if both sides bid and play double dummy. Scores are for North-South."]
        if 0 < totals["played"] < len(self._pars):
            notes.append(f"Results are recorded for {totals['played']:,} of the {len(self._pars):,} boards.")
        if any(terms_of(self.records[label])[1] is None for label in self._pars):
            notes.append("Where the vulnerability is not given, nobody is vulnerable. --vulnerable changes that.")
        header = "Board", "Vul.", "Par contract", "Par", "Played", "Score", "IMPs against par"
        return Table("", header, rows, notes).trimmed()


def _par_names(par: Par) -> list[str]:
    return [f"{contract} {''.join(seat.name for seat in seats)}" for contract, seats, _ in par.contracts]


def _named(table: list[list[int]]) -> dict[str, dict[str, int]]:
    strains = zip(map(strain_name, STRAINS), table, strict=True)
    return {strain: {seat.name: tricks[seat] for seat in Seat} for strain, tricks in strains}
