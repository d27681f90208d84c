"""The results of `solve`. Boards are keyed by their labels, in file order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cardsearch.results.page import Page, sheet
from cardsearch.results.result import SCHEMA, Columns, Result, frame
from cardsearch.tricks.cards import Card, Seat, Suit, card_name, card_symbol
from cardsearch.tricks.scoring import strain_name

if TYPE_CHECKING:
    from pandas import DataFrame


class Solutions(Result):
    skipped: dict[str, str]
    """Why each of the other boards could not be solved."""

    @property
    def tricks(self) -> "DataFrame":
        """One row for each card, or each contract, of each board."""
        return frame(self.columns())

    def _with_boards(self, boards: list[dict[str, Any]]) -> dict[str, Any]:
        skipped = [{"board": label, "reason": reason} for label, reason in self.skipped.items()]
        return {"schema": SCHEMA, "boards": boards, "skipped": skipped}


@dataclass(frozen=True, repr=False)
class CardTricks(Solutions):
    boards: dict[str, tuple[Seat, dict[Card, int]]]
    """Who is to move, and that side's tricks in all after each legal card."""
    skipped: dict[str, str]

    def to_dict(self) -> dict[str, Any]:
        return self._with_boards(
            [
                {
                    "board": label,
                    "player": seat.name,
                    "tricks": {card_name(card): tricks[card] for card in tricks},
                }
                for label, (seat, tricks) in self.boards.items()
            ]
        )

    def columns(self) -> Columns:
        rows = (
            (label, seat.name, card_name(card), tricks[card])
            for label, (seat, tricks) in self.boards.items()
            for card in tricks
        )
        return _columns(("board", "player", "card", "tricks"), rows)

    def page(self) -> Page:
        rows = []
        for label, (seat, tricks) in self.boards.items():
            heading = label, seat.word
            for total in sorted(set(tricks.values()), reverse=True):
                cards = " ".join(card_symbol(card) for card in tricks if tricks[card] == total)
                rows.append((*heading, str(total), cards))
                heading = "", ""
        meaning = "The tricks that the side to play takes in all, if everyone sees every card."
        return Page([sheet("", ("Board", "To play", "Tricks", "Cards"), rows, [meaning])])


@dataclass(frozen=True, repr=False)
class ContractTricks(Solutions):
    boards: dict[str, dict[Suit | None, list[int]]]
    """For each strain, the tricks of each declarer, North first."""
    skipped: dict[str, str]

    def to_dict(self) -> dict[str, Any]:
        def named(table: dict[Suit | None, list[int]]) -> dict[str, dict[str, int]]:
            return {strain_name(trump): {seat.name: table[trump][seat] for seat in Seat} for trump in table}

        return self._with_boards([{"board": label, "table": named(table)} for label, table in self.boards.items()])

    def columns(self) -> Columns:
        rows = (
            (label, strain_name(trump), seat.name, table[trump][seat])
            for label, table in self.boards.items()
            for trump in table
            for seat in Seat
        )
        return _columns(("board", "strain", "declarer", "tricks"), rows)

    def page(self) -> Page:
        rows = [
            (label * (seat is Seat.N), seat.word, *(str(table[trump][seat]) for trump in (None, *Suit)))
            for label, table in self.boards.items()
            for seat in (Seat.N, Seat.S, Seat.E, Seat.W)
        ]
        meaning = "The tricks that declarer takes, if everyone sees every card."
        return Page([sheet("", ("Board", "Declarer", "NT", *(suit.symbol for suit in Suit)), rows, [meaning])])


def _columns(names: Sequence[str], rows: Iterable[Sequence[Any]]) -> Columns:
    return dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
