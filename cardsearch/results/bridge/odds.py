"""The result of `odds`: what the player should believe about the hidden hands."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product, zip_longest
from typing import Any

import numpy as np

from cardsearch.analysis.odds import Chances
from cardsearch.analysis.suit_odds import LEFT_TO_RIGHT
from cardsearch.core.figures import Figure
from cardsearch.core.position import Floats, Scale
from cardsearch.results.bridge.evidence_text import EvidenceText
from cardsearch.results.numbers import figure_text
from cardsearch.results.page import Cell, Frame, Page, Row, Section, sheet
from cardsearch.results.result import SCHEMA, Columns, Result, frame
from cardsearch.tricks.cards import Card, Seat, Suit, card_name, card_symbol, cards_in, place_of
from cardsearch.tricks.dealing.weighing import LOWEST_HONOUR
from cardsearch.tricks.view import Layout

_SPLITS_SHOWN, _LEAST_SHOWN = 6, 5e-4
_CHANCE = Scale("chance", step=1, margin=5e-3, percent=True)
_MEAN = Scale("mean", step=1, margin=0.05)
_SUITS = [f"{suit.symbol} {suit.word.title()}" for suit in Suit]

Fields = dict[str, Any]


class Odds(Result):
    """Lengths, splits and points are of the hands as they were before the play."""

    title: str
    layout: Layout
    chances: Chances
    seed: int

    @property
    def cards(self) -> Frame:
        """The chance that each hidden hand has each honour still out, and each suit's highest card still out."""
        return frame(chance_columns(self._tables()["cards"], ("seat", "card")))

    @property
    def splits(self) -> Frame:
        """A split gives the hidden hands' lengths in the order West, North, East, South."""
        return frame(chance_columns(self._tables()["splits"], ("suit", "split")))

    @property
    def lengths(self) -> Frame:
        return frame(chance_columns(self._tables()["lengths"], ("seat", "suit", "length")))

    @property
    def points(self) -> Frame:
        return frame(chance_columns(self._tables()["points"], ("seat", "points")))

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "hidden": [seat.name for seat in self._seats],
            "exact": self.chances.sampled is None,
            "seed": self.seed,
            "deals": {"consistent": self.chances.consistent, "sampled": self.chances.sampled},
            "evidence": EvidenceText.in_view(self.layout, self.chances.portraits).sentences,
            **self._tables(),
        }

    def columns(self) -> Columns:
        rows = ({"table": name, **row} for name, table in self._tables().items() for row in table)
        return chance_columns(rows, ("table", "seat", "card", "suit", "split", "length", "points"))

    def page(self) -> Page:
        # With two hidden hands, the splits are the lengths.
        lengths = map(self._length_sheet, self._seats if len(self._seats) > 2 else ())
        return Page([self._card_sheet(), self._split_sheet(), *lengths, self._point_sheet()])

    @property
    def _seats(self) -> list[Seat]:
        return [seat for seat in LEFT_TO_RIGHT if seat in self.layout.hidden]

    @property
    def _key_cards(self) -> list[Card]:
        out = self.layout.missing
        suits = (enumerate(cards_in(out & suit.cards)) for suit in Suit)
        return [card for suit in suits for order, card in suit if not order or place_of(card) <= LOWEST_HONOUR]

    def _tables(self) -> dict[str, list[Fields]]:
        chances, seats, held = self.chances, self._seats, product(self._seats, self._key_cards)
        return {
            "cards": [
                chance_row(chances.holds(seat, card), seat=seat.name, card=card_name(card)) for seat, card in held
            ],
            "splits": [
                chance_row(each, suit=suit.name, split=split) for suit in Suit for split, each in self._breaks(suit)
            ],
            "lengths": [
                chance_row(chances.of(mass), seat=seat.name, suit=suit.name, length=length)
                for seat, suit in product(seats, Suit)
                for length, mass in enumerate(chances.lengths(seat, suit))
                if mass
            ],
            "points": [
                chance_row(chances.of(mass), seat=seat.name, points=points)
                for seat in seats
                for points, mass in enumerate(chances.tally.points[seat])
                if mass
            ],
        }

    def _breaks(self, suit: Suit) -> list[tuple[str, Figure]]:
        """The suit's splits, the likeliest first."""
        found = {"-".join(map(str, split)): chance for split, chance in self.chances.splits(suit, self._seats).items()}
        return sorted(found.items(), key=lambda each: (-each[1].value, each[0]))

    def _card_sheet(self) -> Section:
        held = {card: [self.chances.holds(seat, card) for seat in self._seats] for card in self._key_cards}
        rows: list[Row] = [[card_symbol(card), *map(chance_cell, chances)] for card, chances in held.items()]
        return sheet(self.title or "The hidden hands", ["Who has", *(seat.word for seat in self._seats)], rows)

    def _split_sheet(self) -> Section:
        suits = [self._breaks(suit) for suit in Suit]
        longest = max(map(len, suits))
        depth = longest if len(self._seats) <= 2 else min(longest, _SPLITS_SHOWN)
        cells = [[Cell(chance, f"{split}  {chance_cell(chance)}") for split, chance in suit] for suit in suits]
        title = f"{'How the suits split' if depth == longest else 'The likeliest splits'}, "
        title += "-".join(seat.word for seat in self._seats)
        return sheet(title, _SUITS, [[cell or "" for cell in row] for row in zip_longest(*cells)][:depth])

    def _length_sheet(self, seat: Seat) -> Section:
        rows = self._distributions([self.chances.lengths(seat, suit) for suit in Suit])
        return sheet(f"{seat.word}'s suit lengths", ["Cards", *_SUITS], list(rows))

    def _point_sheet(self) -> Section:
        rows = self._distributions([self.chances.tally.points[seat] for seat in self._seats])
        said = EvidenceText.in_view(self.layout, self.chances.portraits).sentences
        notes = [*(said if self.chances.portraits else [" ".join(said)]), " ".join(self._remarks())]
        return sheet("High-card points", ["Points", *(seat.word for seat in self._seats)], list(rows), notes)

    def _distributions(self, columns: Sequence[Floats]) -> Iterator[Row]:
        """A row for each amount, with the rare large ones together, and one for the means."""
        masses = np.array(columns)
        seen = np.flatnonzero(masses.any(axis=0))
        last = int(np.flatnonzero(masses.max(axis=0) >= 10 * _LEAST_SHOWN * self.chances.tally.total)[-1]) + 1
        for amount in seen[seen < last]:
            yield [str(amount), *(chance_cell(self.chances.of(mass)) for mass in masses[:, amount])]
        if last <= seen[-1]:
            yield [f"{last}+", *(chance_cell(self.chances.of(mass)) for mass in masses[:, last:].sum(axis=1))]
        yield ["Average", *(Cell(mean, figure_text(mean, _MEAN)) for mean in self.chances.means(masses))]

    def _remarks(self) -> Iterator[str]:
        if self.chances.sampled:
            yield f"Sampled {self.chances.sampled:,} deals that fit (seed {self.seed}). ± is one standard error."
            yield "A dash means that no deal in the sample had it."
        elif (consistent := self.chances.consistent) == 1:
            yield "Only one deal fits."
        else:
            yield f"Exact, over all {f'{consistent:,}' if consistent else 'the'} deals that fit."
        if self.layout.play.cards:
            yield "Splits, lengths and points include the cards already played."


def chance_row(chance: Figure, **keys: object) -> Fields:
    return {**keys, "chance": chance.value, "stderr": chance.stderr or 0.0}


def chance_cell(chance: Figure) -> Cell:
    if 0 < chance.value < _LEAST_SHOWN and chance.proved:
        return Cell(chance, "<0.1%")
    return Cell(chance, figure_text(chance, _CHANCE) if chance.value else "-")


def chance_columns(rows: Iterable[Fields], keys: Sequence[str]) -> Columns:
    listed = list(rows)
    return {key: [row.get(key) for row in listed] for key in (*keys, "chance", "stderr")}
