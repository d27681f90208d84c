"""Seats, suits, cards and hands.

A card is the number 16 * suit + place, where the place runs from 0 for the ace to 12 for the two. A hand is
an integer with one bit for each of its cards. So cards in numerical order read as a hand is written, and of
two cards of one suit the smaller number wins. The kernel uses the same layout.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import TypeAlias

Card: TypeAlias = int
Hand: TypeAlias = int

RANKS = "AKQJT98765432"
SUIT_BITS = 16
WHOLE_SUIT: Hand = (1 << len(RANKS)) - 1
PACK: Hand = sum(WHOLE_SUIT << SUIT_BITS * suit for suit in range(4))


class Seat(IntEnum):
    N = 0
    E = 1
    S = 2
    W = 3

    @property
    def word(self) -> str:
        return ("North", "East", "South", "West")[self]

    @property
    def side(self) -> int:
        """0 for North-South, 1 for East-West."""
        return self & 1

    @property
    def partner(self) -> "Seat":
        return self.after(2)

    def after(self, turns: int = 1) -> "Seat":
        """The seat so many places clockwise: `after(1)` is the left-hand opponent."""
        return _SEATS[(self + turns) % 4]


class Suit(IntEnum):
    """Spades are 0 and so are falsy: test an optional suit with `is None`."""

    S = 0
    H = 1
    D = 2
    C = 3

    @property
    def word(self) -> str:
        return ("spades", "hearts", "diamonds", "clubs")[self]

    @property
    def symbol(self) -> str:
        return "♠♥♦♣"[self]

    @property
    def cards(self) -> Hand:
        return WHOLE_SUIT << SUIT_BITS * self


_SEATS, _SUITS = tuple(Seat), tuple(Suit)  # indexing is several times quicker than calling an enum


def card_of(suit: Suit, rank: str) -> Card:
    return SUIT_BITS * suit + RANKS.index(rank)


def suit_of(card: Card) -> Suit:
    return _SUITS[card // SUIT_BITS]


def place_of(card: Card) -> int:
    """0 for an ace, up to 12 for a two."""
    return card % SUIT_BITS


def hand_of(cards: Iterable[Card]) -> Hand:
    return sum({1 << card for card in cards})


def cards_in(hand: Hand) -> Iterator[Card]:
    """Spades first, and each suit from the top."""
    while hand:
        yield (hand & -hand).bit_length() - 1
        hand &= hand - 1


def cards_above(card: Card) -> Hand:
    """The higher cards of its suit."""
    return suit_of(card).cards & ((1 << card) - 1)


def top_cards(count: int) -> Hand:
    """So many cards from the top of every suit."""
    return sum(((1 << count) - 1) << SUIT_BITS * suit for suit in Suit)


def low_first(cards: Iterable[Card]) -> list[Card]:
    """The cards from the lowest up: by rank, and then clubs first."""
    return sorted(cards, key=lambda card: (place_of(card), card), reverse=True)


def shape_of(hand: Hand) -> tuple[int, ...]:
    """The four suit lengths, spades first."""
    return tuple((hand & suit.cards).bit_count() for suit in Suit)


def points_of(hand: Hand) -> int:
    """High-card points: 4, 3, 2, 1 for ace, king, queen, jack."""
    return sum(max(0, 4 - place_of(card)) for card in cards_in(hand))


def card_name(card: Card) -> str:
    """A card as scripts read it: `DT`."""
    return suit_of(card).name + RANKS[place_of(card)]


def card_names(cards: Iterable[Card]) -> str:
    """Such as `HQ H2 H5`."""
    return " ".join(map(card_name, cards))


def card_symbol(card: Card) -> str:
    """A card as people read it: `♦10`."""
    return suit_of(card).symbol + RANKS[place_of(card)].replace("T", "10")


def holding_name(hand: Hand, suit: Suit) -> str:
    return "".join(RANKS[place_of(card)] for card in cards_in(hand & suit.cards))


def hand_name(hand: Hand) -> str:
    """Spades.hearts.diamonds.clubs: `AQJ85.K4.A73.Q92`."""
    return ".".join(holding_name(hand, suit) for suit in Suit)
