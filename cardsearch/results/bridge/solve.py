"""The results of `solve`. Boards are keyed by their labels, in file order."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from cardsearch.analysis.solve import STRAINS
from cardsearch.core.running.stop import Cause
from cardsearch.results.numbers import STOPPED, UNREAD, counted
from cardsearch.results.page import Cell, Page, Row, sheet
from cardsearch.results.result import SCHEMA, Columns, MainFrame, Result, cancelled_mark, columns_of
from cardsearch.tricks.cards import Card, Seat, Suit, card_name, card_symbol
from cardsearch.tricks.scoring import strain_name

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

    def _page(self, header: Sequence[str], rows: Sequence[Row], meaning: str) -> Page:
        return Page([sheet("", header, rows, [meaning, *self.notes])])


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
        meaning = "The tricks that the side to play takes in all, if everyone sees every card."
        return self._page(("Board", "To play", "Tricks", "Cards"), rows, meaning)


class ContractTricks(Solutions[list[int]]):
    """A board has an answer for each of `STRAINS`: the tricks of each declarer, North first."""

    def _boards(self) -> list[dict[str, Any]]:
        return [{"board": label, "table": _named(table)} for label, table in self.boards.items()]

    def columns(self) -> Columns:
        strains = ((each["board"], *strain) for each in self._boards() for strain in each["table"].items())
        rows = [(label, strain, *declarer) for label, strain, tricks in strains for declarer in tricks.items()]
        return columns_of(("board", "strain", "declarer", "tricks"), rows)

    def page(self) -> Page:
        rows: list[Row] = [
            (label * (seat is Seat.N), seat.word, *(Cell.of(tricks[seat]) for tricks in table))
            for label, table in self.boards.items()
            for seat in (Seat.N, Seat.S, Seat.E, Seat.W)
        ]
        meaning = "The tricks that declarer takes, if everyone sees every card."
        return self._page(("Board", "Declarer", "NT", *(suit.symbol for suit in Suit)), rows, meaning)


def _named(table: list[list[int]]) -> dict[str, dict[str, int]]:
    strains = zip(map(strain_name, STRAINS), table, strict=True)
    return {strain: {seat.name: tricks[seat] for seat in Seat} for strain, tricks in strains}
