"""The rules of play as tables, and a game in progress. Cards are numbered as in bridge, and seats count from 0."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from cardsearch.tricks.cards import RANKS, Card, Hand, Suit, card_of, card_symbol, cards_in, hand_of, place_of

TRUMPS = "trumps"
QUEEN_OF_SPADES, TWO_OF_CLUBS = card_of(Suit.S, "Q"), card_of(Suit.C, "2")
SKAT_POINTS, TO_WIN, HEARTS_POINTS = 120, 61, 26

_SKAT_SUITS = (Suit.C, Suit.S, Suit.H, Suit.D)
_SKAT_VALUES = {"A": 11, "T": 10, "K": 4, "Q": 3, "J": 2}


@dataclass(frozen=True)
class Rules:
    game: str
    variant: str
    """With `game`, it names these rules: a checkpoint knows them by that."""
    players: int = field(compare=False)
    full_hand: int = field(compare=False)
    suits: Mapping[str, tuple[Card, ...]] = field(compare=False)
    """What must be followed, each from its highest card down."""
    has_trumps: bool = field(compare=False)
    """If so, they are the first suit."""
    points: Mapping[Card, int] = field(default_factory=dict, compare=False)
    """With none, each trick counts one."""
    sitting_out: int | None = field(default=None, compare=False)
    unled: Hand = field(default=0, compare=False)
    """These are led only from a hand that has nothing else, until one of `breakers` has been played."""
    breakers: Hand = field(default=0, compare=False)
    opener: Card | None = field(default=None, compare=False)
    """It must be led to the first trick."""
    withheld: Hand = field(default=0, compare=False)
    """These are discarded on the first trick only from a hand that has nothing else."""

    @cached_property
    def order(self) -> tuple[Card, ...]:
        """The pack, as a hand is sorted."""
        return tuple(card for suit in self.suits.values() for card in suit)

    @cached_property
    def pack(self) -> Hand:
        return hand_of(self.order)

    @cached_property
    def suit_name(self) -> dict[Card, str]:
        return {card: name for name, suit in self.suits.items() for card in suit}

    @cached_property
    def suit_with(self) -> dict[Card, Hand]:
        """The cards that follow suit to each."""
        return {card: hand_of(suit) for suit in self.suits.values() for card in suit}

    @cached_property
    def trumps(self) -> Hand:
        return self.suit_with[self.order[0]] if self.has_trumps else 0

    @cached_property
    def seats(self) -> tuple[int, ...]:
        """Those who play."""
        return tuple(seat for seat in range(self.players) if seat != self.sitting_out)

    @cached_property
    def low_first(self) -> tuple[Card, ...]:
        """Plain cards before trumps, then the fewest points, then the lowest of its suit."""

        def height(card: Card) -> tuple[int, ...]:
            place = self.suits[self.suit_name[card]].index(card)
            return self.trumps >> card & 1, self.points.get(card, 0), -place, -self.order.index(card)

        return tuple(sorted(self.order, key=height))

    def after(self, seat: int) -> int:
        return self.seats[(self.seats.index(seat) + 1) % len(self.seats)]

    def sorted(self, hand: Hand) -> list[Card]:
        return [card for card in self.order if hand >> card & 1]

    def worth(self, cards: Hand) -> int:
        return sum(self.points.get(card, 0) for card in cards_in(cards))

    def beats(self, card: Card, best: Card) -> bool:
        if self.suit_with[best] >> card & 1:
            return self.order.index(card) < self.order.index(best)
        return bool(self.trumps >> card & 1)

    def equals(self, cards: Hand, live: Hand) -> list[list[Card]]:
        """The cards in runs that are equally good: of one worth, with no other live card between them."""
        runs: list[list[Card]] = []
        before = None
        for card in self.sorted(live | cards):
            kind = (self.suit_name[card], self.points.get(card)) if cards >> card & 1 else None
            if kind and kind != before:
                runs.append([])
            if before := kind:
                runs[-1].append(card)
        return runs


class Table(NamedTuple):
    """All that everyone can see of a game in progress."""

    rules: Rules
    leader: int
    taken: tuple[int, ...]
    """Each seat's card points, or its tricks."""
    broken: bool = True
    opening: bool = False
    """Whether this is the first trick of the deal."""
    trick: tuple[Card, ...] = ()
    played: Hand = 0

    @property
    def mover(self) -> int:
        return self.seat_at(len(self.trick))

    def seat_at(self, turn: int) -> int:
        seats = self.rules.seats
        return seats[(seats.index(self.leader) + turn) % len(seats)]

    def legal(self, hand: Hand) -> Hand:
        rules = self.rules
        if self.trick:
            return hand & rules.suit_with[self.trick[0]] or hand & ~(rules.withheld * self.opening) or hand
        if self.opening and rules.opener is not None:
            return hand & 1 << rules.opener
        return hand if self.broken else hand & ~rules.unled or hand

    def rule_against(self, card: Card, held: Card) -> str:
        """Why a hand that has `held` may not play `card`."""
        rules = self.rules
        if not self.trick:
            return f"{rules.suit_name[card]} may not be led until they are broken"
        if not rules.suit_with[led := self.trick[0]] >> held & 1:
            return "no points may be thrown on the first trick"
        jacks = [each for each in (led, held, card) if rules.suit_name[each] == TRUMPS and RANKS[place_of(each)] == "J"]
        aside = f", and the {card_symbol(jacks[0])} is a trump" if jacks else ""
        return f"{rules.suit_name[led]} were led and must be followed{aside}"

    def then(self, card: Card) -> "Table":
        rules, trick = self.rules, (*self.trick, card)
        table = self._replace(broken=self.broken or bool(rules.breakers >> card & 1), played=self.played | 1 << card)
        if len(trick) < len(rules.seats):
            return table._replace(trick=trick)
        best = 0
        for turn, each in enumerate(trick):
            best = turn if rules.beats(each, trick[best]) else best
        winner, won = self.seat_at(best), rules.worth(hand_of(trick)) if rules.points else 1
        taken = tuple(total + won * (seat == winner) for seat, total in enumerate(self.taken))
        return table._replace(leader=winner, taken=taken, opening=False, trick=())


def skat(contract: str) -> Rules:
    """`contract` is a suit's name, `grand` or `null`."""
    if contract == "null":
        return Rules("Skat", contract, 3, 10, {suit.word: _cards(suit, RANKS[:8]) for suit in _SKAT_SUITS}, False)
    suits = {suit.word: _cards(suit, "ATKQ987") for suit in _SKAT_SUITS}
    trumps = tuple(card_of(suit, "J") for suit in _SKAT_SUITS) + suits.pop(contract, ())
    points = {card_of(suit, rank): value for suit in Suit for rank, value in _SKAT_VALUES.items()}
    return Rules("Skat", contract, 3, 10, {TRUMPS: trumps, **suits}, True, points)


def euchre(trump: Suit, sitting_out: int | None = None) -> Rules:
    bowers = card_of(trump, "J"), card_of(Suit(3 - trump), "J")  # Suits of one colour are numbered to add up to 3.
    suits = {suit.word: tuple(card for card in _cards(suit, RANKS[:6]) if card not in bowers) for suit in Suit}
    suits = {TRUMPS: bowers + suits.pop(trump.word), **suits}
    return Rules("Euchre", f"{trump.word} {sitting_out}", 4, 5, suits, True, sitting_out=sitting_out)


def spades() -> Rules:
    suits = {suit.word: _cards(suit, RANKS) for suit in Suit}
    return Rules("Spades", "", 4, 13, suits, True, unled=Suit.S.cards, breakers=Suit.S.cards)


def hearts(queen_breaks: bool = True, first_trick_points: bool = False) -> Rules:
    points = dict.fromkeys(cards_in(Suit.H.cards), 1) | {QUEEN_OF_SPADES: 13}
    return Rules(
        "Hearts",
        f"{queen_breaks} {first_trick_points}",
        players=4,
        full_hand=13,
        suits={suit.word: _cards(suit, RANKS) for suit in Suit},
        has_trumps=False,
        points=points,
        unled=Suit.H.cards,
        breakers=Suit.H.cards | queen_breaks << QUEEN_OF_SPADES,
        opener=TWO_OF_CLUBS,
        withheld=0 if first_trick_points else hand_of(points),
    )


def _cards(suit: Suit, ranks: str) -> tuple[Card, ...]:
    return tuple(card_of(suit, rank) for rank in ranks)
