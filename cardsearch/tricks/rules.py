"""The rules of trick play, which bridge and whist share, and a game in progress under them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, Self, SupportsInt

from cardsearch.tricks.cards import Card, Hand, Seat, Suit, cards_in, hand_of, suit_of

FULL_HAND = 13

TRICK = len(Seat)
"""The cards in a trick."""


def legal_cards(hand: Hand, trick: Sequence[Card]) -> Hand:
    """Follow suit if you can."""
    return (hand & suit_of(trick[0]).cards if trick else 0) or hand


def winning_turn(trick: Sequence[Card], trump: Suit | None) -> int:
    """Which card wins a trick, or is winning it so far: 0 is the lead."""
    contenders = [card for card in trick if suit_of(card) == trump]
    contenders = contenders or [card for card in trick if suit_of(card) == suit_of(trick[0])]
    return trick.index(min(contenders))


def equal_cards(cards: Hand, others: Hand) -> list[list[Card]]:
    """Group one hand's `cards` into runs that none of `others` separates. A run's cards are equally good.

    `others` are the cards still in any hand, and those in the trick under way.
    """
    runs: list[list[Card]] = []
    previous = None
    for card in cards_in(cards | others):
        if cards >> card & 1:
            if runs and runs[-1][-1] == previous and suit_of(runs[-1][-1]) == suit_of(card):
                runs[-1].append(card)
            else:
                runs.append([card])
        previous = card
    return runs


class Turn(NamedTuple):
    """One card of a play."""

    number: int
    """How many cards were played before it."""
    seat: Seat
    card: Card
    led: Card
    """The first card of its trick."""

    @property
    def trick(self) -> int:
        """Counted from 1."""
        return self.number // TRICK + 1

    @property
    def place(self) -> int:
        """The card's place in its trick: 0 is the lead."""
        return self.number % TRICK

    @property
    def shows_out(self) -> bool:
        return suit_of(self.card) != suit_of(self.led)


@dataclass(frozen=True)
class Play:
    """The cards played so far, in order, and all that everyone at the table can tell from them."""

    trump: Suit | None
    first_leader: Seat
    cards: tuple[Card, ...] = ()

    def then(self, *cards: Card) -> "Play":
        play = Play(self.trump, self.first_leader, self.cards + cards)
        if len(cards) == 1:  # A search plays card after card, so what is known of this play is carried on.
            trick = self.trick + cards
            won = (self.leader.after(winning_turn(trick, self.trump)),) if len(trick) == TRICK else ()
            vars(play).update(leaders=self.leaders + won, played=self.played | 1 << cards[0])
        return play

    def first(self, count: int) -> "Play":
        """The play as it was after so many cards."""
        return Play(self.trump, self.first_leader, self.cards[:count])

    def undo(self) -> "Play":
        return self.first(-1)

    @cached_property
    def tricks(self) -> tuple[tuple[Card, ...], ...]:
        """The complete tricks."""
        return tuple(self.cards[end - TRICK : end] for end in range(TRICK, len(self.cards) + 1, TRICK))

    @property
    def trick(self) -> tuple[Card, ...]:
        """The cards of the trick under way."""
        return self.cards[len(self.cards) // TRICK * TRICK :]

    @property
    def trick_number(self) -> int:
        """The number of the trick under way or about to start, counted from 1."""
        return len(self.cards) // TRICK + 1

    @cached_property
    def leaders(self) -> tuple[Seat, ...]:
        """Who led each trick, the one under way or about to start included."""
        leaders = [self.first_leader]
        for trick in self.tricks:
            leaders.append(leaders[-1].after(winning_turn(trick, self.trump)))
        return tuple(leaders)

    @property
    def leader(self) -> Seat:
        return self.leaders[-1]

    @property
    def mover(self) -> Seat:
        return self.leaders[-1].after(len(self.cards) % TRICK)

    @property
    def last_to_play(self) -> bool:
        return len(self.trick) == TRICK - 1

    @property
    def winning(self) -> Turn:
        """The card that heads the trick under way, which must have been led."""
        return self.turns[winning_turn(self.trick, self.trump) - len(self.trick)]

    def would_head(self, card: Card) -> bool:
        """Whether the mover's card would beat those before it in the trick."""
        return winning_turn((*self.trick, card), self.trump) == len(self.trick)

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        return tuple(
            Turn(TRICK * number + place, leader.after(place), card, trick[0])
            for number, (leader, trick) in enumerate(zip(self.leaders, (*self.tricks, self.trick), strict=True))
            for place, card in enumerate(trick)
        )

    @cached_property
    def seats(self) -> tuple[Seat, ...]:
        """Who played each card."""
        return tuple(turn.seat for turn in self.turns)

    @cached_property
    def played(self) -> Hand:
        return hand_of(self.cards)

    @property
    def gone(self) -> Hand:
        """The cards of the complete tricks."""
        return self.played & ~hand_of(self.trick)

    def played_by(self, seat: Seat) -> Hand:
        return hand_of(turn.card for turn in self.turns if turn.seat == seat)

    def voids(self, seat: Seat) -> frozenset[Suit]:
        """The suits in which `seat` has shown out."""
        return frozenset(suit_of(turn.led) for turn in self.turns if turn.seat == seat and turn.shows_out)

    def won_by(self, side: int) -> int:
        return [winner & 1 for winner in self.leaders[1:]].count(side)


@dataclass(frozen=True)
class CardTable:
    """A game in progress, as someone knows it. It trusts that the play is legal: a reader checks that once."""

    hands: tuple[Hand | None, ...]
    """For each seat, North first, as they were before `play`. None where the hand is hidden."""
    unseen: Hand
    """The cards that the hidden hands shared, those that they have since played included."""
    play: Play

    @staticmethod
    def face_up(deal: Iterable[SupportsInt], play: Play) -> "CardTable":
        """A table with all four hands in view."""
        return CardTable(tuple(map(int, deal)), 0, play)

    def then(self, card: Card) -> Self:
        return self.at(self.play.then(card))

    def undo(self) -> Self:
        return self.at(self.play.undo())

    def at(self, play: Play) -> Self:
        """The same hands, at another point of the play."""
        return replace(self, play=play)

    def in_view(self, seat: Seat, dummy: Seat | None) -> tuple[Seat, ...]:
        """The hands seen by whoever plays the cards of `seat`, that one first. Whist has no dummy."""
        if dummy is not None and seat.side == dummy.side:
            return seat, seat.partner
        before_the_lead = not self.play.cards and self.size == FULL_HAND
        return (seat,) if dummy is None or before_the_lead else (seat, dummy)

    def seen_by(self, seat: Seat, dummy: Seat | None) -> Self:
        """The table with only the hands that are `in_view`. Those must be known."""
        seen = self.in_view(seat, dummy)
        hands = tuple(self.hands[each] if each in seen else None for each in Seat)
        return replace(self, hands=hands, unseen=self.pack & ~sum(filter(None, hands)))

    @property
    def pack(self) -> Hand:
        return self.unseen | sum(filter(None, self.hands))

    @property
    def size(self) -> int:
        """Cards a hand before `play`."""
        return self.pack.bit_count() // TRICK

    @property
    def hidden(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in Seat if self.hands[seat] is None)

    @property
    def tricks_left(self) -> int:
        """The trick under way included. With none, the play is over."""
        return self.size - len(self.play.cards) // TRICK

    @property
    def live(self) -> Hand:
        """The cards that were left as the trick under way began."""
        return self.pack & ~self.play.gone

    @property
    def missing(self) -> Hand:
        """The cards that the hidden hands still hold."""
        return self.unseen & ~self.play.played

    def held(self, seat: Seat) -> Hand:
        """What a visible hand holds now; nothing for a hidden one."""
        return (self.hands[seat] or 0) & ~self.play.played

    def cards_left(self, seat: Seat) -> int:
        return self.size - self.play.played_by(seat).bit_count()

    def may_hold(self, seat: Seat) -> Hand:
        """What a visible hand holds now; for a hidden one, the missing cards of the suits it has not shown out of."""
        if self.hands[seat] is not None:
            return self.held(seat)
        return self.missing & ~sum(suit.cards for suit in self.play.voids(seat))

    @property
    def legal(self) -> Hand:
        """What the mover may play. A hidden hand may yet show out, and so may play any card that it may hold."""
        seat = self.play.mover
        return self.may_hold(seat) if self.hands[seat] is None else legal_cards(self.held(seat), self.play.trick)

    @property
    def equals(self) -> list[list[Card]]:
        """The legal cards of a visible mover, in runs of cards that are equally good."""
        return equal_cards(self.legal, self.live)

    def overflow(self) -> tuple[Suit, ...]:
        """The fewest suits whose missing cards cannot fit into the hands that may hold them: proof of a revoke.

        There are none exactly when some deal fits the play (Hall's condition).
        """
        voids = {seat: self.play.voids(seat) for seat in self.hidden}
        for suits in (suits for count in (1, 2, 3) for suits in combinations(Suit, count)):
            room = sum(self.cards_left(seat) for seat in voids if not voids[seat].issuperset(suits))
            if (self.missing & sum(suit.cards for suit in suits)).bit_count() > room:
                return suits
        return ()
