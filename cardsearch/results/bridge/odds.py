"""The result of `odds`: what the player should believe about the hidden hands."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from cardsearch.core.figures import Figure
from cardsearch.core.position import Floats, Scale
from cardsearch.results.bridge.evidence_text import EvidenceText
from cardsearch.results.numbers import figure_text, rounded
from cardsearch.results.page import Page, Section, sheet
from cardsearch.results.result import SCHEMA, Columns, Result, frame
from cardsearch.tricks.cards import Card, Seat, Suit, card_name, card_symbol, cards_in, place_of, suit_of
from cardsearch.tricks.dealing import Dealer
from cardsearch.tricks.dealing.tally import Tally
from cardsearch.tricks.dealing.weighing import LOWEST_HONOUR
from cardsearch.tricks.view import Layout

if TYPE_CHECKING:
    from pandas import DataFrame

DEFAULT_DEALS, DEFAULT_TRIES = 20_000, 3_000_000
"""A sample is so many deals, or fewer where they would take more than so many tries."""

_SPLITS_SHOWN, _LEAST_SHOWN = 6, 5e-4
_CHANCE = Scale("chance", step=1, margin=5e-3, percent=True)
_MEAN = Scale("mean", step=1, margin=0.05)
_LEFT_TO_RIGHT = (Seat.W, Seat.N, Seat.E, Seat.S)

Row = dict[str, Any]


@dataclass(frozen=True, repr=False)
class Odds(Result):
    """Lengths, splits and points are of the hands as they were before the play."""

    title: str
    layout: Layout
    tally: Tally
    consistent: int | None
    sampled: int | None
    """How many deals the tally is a sample of. None where it is exact."""
    seed: int

    @property
    def cards(self) -> "DataFrame":
        """The chance that each hidden hand has each honour still out, and each suit's highest card still out."""
        return frame(_columns(self._cards(), ("seat", "card")))

    @property
    def splits(self) -> "DataFrame":
        """A split gives the hidden hands' lengths in the order West, North, East, South."""
        return frame(_columns(self._splits(), ("suit", "split")))

    @property
    def lengths(self) -> "DataFrame":
        return frame(_columns(self._lengths(), ("seat", "suit", "length")))

    @property
    def points(self) -> "DataFrame":
        return frame(_columns(self._points(), ("seat", "points")))

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "hidden": [seat.name for seat in self._seats],
            "exact": self.sampled is None,
            "seed": self.seed,
            "deals": {"consistent": self.consistent, "sampled": self.sampled},
            "evidence": EvidenceText.in_view(self.layout).sentences,
            **self._tables(),
        }

    def columns(self) -> Columns:
        rows = ({"table": name, **row} for name, table in self._tables().items() for row in table)
        return _columns(rows, ("table", "seat", "card", "suit", "split", "length", "points"))

    def page(self) -> Page:
        # With two hidden hands, the splits are the lengths.
        lengths = map(self._length_sheet, self._seats if len(self._seats) > 2 else ())
        return Page([self._card_sheet(), self._split_sheet(), *lengths, self._point_sheet()])

    @property
    def _seats(self) -> list[Seat]:
        return [seat for seat in _LEFT_TO_RIGHT if seat in self.layout.hidden]

    @property
    def _key_cards(self) -> list[Card]:
        out = self.layout.missing
        suits = (enumerate(cards_in(out & suit.cards)) for suit in Suit)
        return [card for suit in suits for order, card in suit if not order or place_of(card) <= LOWEST_HONOUR]

    def _tables(self) -> dict[str, list[Row]]:
        return {"cards": self._cards(), "splits": self._splits(), "lengths": self._lengths(), "points": self._points()}

    def _cards(self) -> list[Row]:
        return [
            self._row(self._holds(seat, card), seat=seat.name, card=card_name(card))
            for seat in self._seats
            for card in self._key_cards
        ]

    def _splits(self) -> list[Row]:
        return [self._row(mass, suit=suit.name, split=split) for suit in Suit for split, mass in self._breaks(suit)]

    def _lengths(self) -> list[Row]:
        return [
            self._row(mass, seat=seat.name, suit=suit.name, length=length)
            for seat in self._seats
            for suit in Suit
            for length, mass in enumerate(self._by_length(seat, suit))
            if mass
        ]

    def _points(self) -> list[Row]:
        return [
            self._row(mass, seat=seat.name, points=points)
            for seat in self._seats
            for points, mass in enumerate(self.tally.points[seat])
            if mass
        ]

    def _holds(self, seat: Seat, card: Card) -> float:
        return float(self.tally.cards[seat, suit_of(card), place_of(card)])

    def _breaks(self, suit: Suit) -> list[tuple[str, float]]:
        """The likeliest first."""
        masses = self.tally.splits[suit]
        found = [("-".join(map(str, split[self._seats])), masses[tuple(split)]) for split in np.argwhere(masses)]
        return sorted(found, key=lambda each: (-self._chance(each[1]), each[0]))

    def _by_length(self, seat: Seat, suit: Suit) -> Floats:
        return np.asarray(self.tally.splits[suit].sum(axis=tuple(other for other in Seat if other != seat)))

    def _chance(self, mass: float) -> float:
        """Without the noise of adding floats, so that a certainty is 1 and equal chances are equal."""
        return float(f"{mass / self.tally.total:.12g}")

    def _error(self, variance: float) -> float:
        """A sample without spread proves nothing, so the error is at least what one more deal could change."""
        return max(math.sqrt(variance / self.sampled), 1 / (self.sampled + 1)) if self.sampled else 0.0

    def _row(self, mass: float, **keys: object) -> Row:
        chance = self._chance(mass)
        return {**keys, "chance": chance, "stderr": self._error(chance * (1 - chance))}

    def _cell(self, mass: float) -> str:
        chance = self._chance(mass)
        if 0 < chance < _LEAST_SHOWN and not self.sampled:
            return "<0.1%"
        return self._figure(chance, chance * (1 - chance), _CHANCE) if chance else "-"

    def _figure(self, value: float, variance: float, scale: Scale) -> str:
        return figure_text(Figure(value, self._error(variance)), scale) if self.sampled else rounded(value, scale)

    def _card_sheet(self) -> Section:
        rows = [
            [card_symbol(card), *(self._cell(self._holds(seat, card)) for seat in self._seats)]
            for card in self._key_cards
        ]
        return sheet(self.title or "The hidden hands", ["Who has", *(seat.word for seat in self._seats)], rows)

    def _split_sheet(self) -> Section:
        suits = [self._breaks(suit) for suit in Suit]
        longest = max(map(len, suits))
        depth = longest if len(self._seats) <= 2 else min(longest, _SPLITS_SHOWN)
        cells = [[f"{split}  {self._cell(mass)}" for split, mass in suit] + [""] * depth for suit in suits]
        title = f"{'How the suits split' if depth == longest else 'The likeliest splits'}, "
        title += "-".join(seat.word for seat in self._seats)
        return sheet(title, _suit_heads(), [[suit[row] for suit in cells] for row in range(depth)])

    def _length_sheet(self, seat: Seat) -> Section:
        rows = self._distributions([self._by_length(seat, suit) for suit in Suit])
        return sheet(f"{seat.word}'s suit lengths", ["Cards", *_suit_heads()], list(rows))

    def _point_sheet(self) -> Section:
        rows = self._distributions([self.tally.points[seat] for seat in self._seats])
        remarks = " ".join(self._remarks())
        header = ["Points", *(seat.word for seat in self._seats)]
        return sheet(
            "High-card points",
            header,
            list(rows),
            [" ".join(EvidenceText.in_view(self.layout).sentences), remarks],
        )

    def _distributions(self, columns: Sequence[Floats]) -> Iterator[list[str]]:
        """A row for each amount, with the rare large ones together, and one for the means."""
        masses = np.array(columns)
        amounts = np.arange(masses.shape[1])
        seen = np.flatnonzero(masses.any(axis=0))
        last = int(np.flatnonzero(masses.max(axis=0) >= 10 * _LEAST_SHOWN * self.tally.total)[-1]) + 1
        for amount in seen[seen < last]:
            yield [str(amount), *map(self._cell, masses[:, amount])]
        if last <= seen[-1]:
            yield [f"{last}+", *map(self._cell, masses[:, last:].sum(axis=1))]
        means = masses @ amounts / self.tally.total
        variances = (masses * (amounts - means[:, None]) ** 2).sum(axis=1) / self.tally.total
        yield ["Average", *(self._figure(*moments, _MEAN) for moments in zip(means, variances, strict=True))]

    def _remarks(self) -> Iterator[str]:
        if self.sampled:
            yield f"Sampled {self.sampled:,} deals that fit (seed {self.seed}). ± is one standard error."
            yield "A dash means that no deal in the sample had it."
        elif self.consistent == 1:
            yield "Only one deal fits."
        else:
            yield f"Exact, over all {f'{self.consistent:,}' if self.consistent else 'the'} deals that fit."
        if self.layout.play.cards:
            yield "Splits, lengths and points include the cards already played."


def find_odds(title: str, layout: Layout, deals: int | None, seed: int) -> Odds:
    """`deals` is the size of the sample, where the figures can be neither counted nor listed."""
    dealer = Dealer(layout)
    if tally := dealer.tally():
        return Odds(title, layout, tally, dealer.count, None, seed)
    deals = deals or min(DEFAULT_DEALS, dealer.reach(DEFAULT_TRIES))
    dealer.check_reach(deals)
    blocks, drawn = [], 0
    for block in dealer.sample(seed):
        blocks.append(block[: deals - drawn])
        if (drawn := drawn + len(block)) >= deals:
            break
    tally = Tally()
    tally.add(np.concatenate(blocks), np.ones(deals))
    return Odds(title, layout, tally, dealer.count, deals, seed)


def _suit_heads() -> list[str]:
    return [f"{suit.symbol} {suit.word.title()}" for suit in Suit]


def _columns(rows: Iterable[Row], keys: Sequence[str]) -> Columns:
    listed = list(rows)
    return {key: [row.get(key) for row in listed] for key in (*keys, "chance", "stderr")}
