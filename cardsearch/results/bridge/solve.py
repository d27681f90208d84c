"""The results of `solve`. Boards are keyed by their labels, in file order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from cardsearch.analysis.solve import STRAINS
from cardsearch.results.numbers import counted
from cardsearch.results.page import Cell, Page, Row, sheet
from cardsearch.results.result import SCHEMA, Columns, Result, frame
from cardsearch.tricks.cards import Card, Seat, Suit, card_name, card_symbol
from cardsearch.tricks.scoring import strain_name

if TYPE_CHECKING:
    from pandas import DataFrame


Answer = TypeVar("Answer")


@dataclass(frozen=True, repr=False)
class Solutions(Result, Generic[Answer]):
    boards: dict[str, list[Answer]]
    faults: dict[str, str]
    unsolved: Sequence[str]

    @property
    def cut_short(self) -> bool:
        return bool(self.unsolved)

    @property
    def skipped(self) -> dict[str, str]:
        """Why each of the other boards was not solved."""
        return self.faults | {label: f"the run was cancelled before board {label}." for label in self.unsolved}

    @property
    def tricks(self) -> "DataFrame":
        """One row for each card, or each contract, of each board."""
        return frame(self.columns())

    def _with_boards(self, boards: list[dict[str, Any]]) -> dict[str, Any]:
        skipped = [{"board": label, "reason": reason} for label, reason in self.skipped.items()]
        marks = {"cut_short": True} if self.cut_short else {}
        return {"schema": SCHEMA, "boards": boards, "skipped": skipped, **marks}

    def _page(self, header: Sequence[str], rows: Sequence[Row], meaning: str) -> Page:
        cancelled = [f"The run was cancelled with {counted(len(self.unsolved), 'board')} unsolved."] * self.cut_short
        return Page([sheet("", header, rows, [meaning, *cancelled])])


class CardTricks(Solutions[tuple[Seat, dict[Card, int]]]):
    """A board has one answer: who is to move, and that side's tricks in all after each legal card."""

    def to_dict(self) -> dict[str, Any]:
        boards = [
            {"board": label, "player": seat.name, "tricks": {card_name(card): tricks[card] for card in tricks}}
            for label, [(seat, tricks)] in self.boards.items()
        ]
        return self._with_boards(boards)

    def columns(self) -> Columns:
        rows = (
            (label, seat.name, card_name(card), tricks[card])
            for label, [(seat, tricks)] in self.boards.items()
            for card in tricks
        )
        return _columns(("board", "player", "card", "tricks"), rows)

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

    def to_dict(self) -> dict[str, Any]:
        return self._with_boards([{"board": label, "table": _named(table)} for label, table in self.boards.items()])

    def columns(self) -> Columns:
        rows = (
            (label, strain, *declarer)
            for label, table in self.boards.items()
            for strain, tricks in _named(table).items()
            for declarer in tricks.items()
        )
        return _columns(("board", "strain", "declarer", "tricks"), rows)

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


def _columns(names: Sequence[str], rows: Iterable[Sequence[Any]]) -> Columns:
    listed = list(rows)
    return {name: [row[place] for row in listed] for place, name in enumerate(names)}
