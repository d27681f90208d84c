"""The built-in trick games, two-handed whist and Hearts, in which each seat plays for itself.

A player follows suit if they can, and leads if they win. Everyone knows the cards that are given for a hand.
Chance fills the hands from the unseen cards, one move a hand, and any that are left over stay out of play.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from cardsearch.core.errors import CardsearchError
from cardsearch.core.game import CHANCE
from cardsearch.tricks.cards import PACK, Card, Hand, Suit, card_name, card_of, cards_in, hand_of
from cardsearch.tricks.rules import legal_cards, winning_turn

MOST_HANDS = 200_000
"""The most ways to fill one hand, since they are all actions of one chance move."""

_HEARTS = Suit.H.cards
_QUEEN_OF_SPADES = card_of(Suit.S, "Q")
_CARDS = {card_name(card): card for card in cards_in(PACK)}
_remembered = lru_cache(maxsize=1 << 16)
_legal_cards, _winning_turn = _remembered(legal_cards), _remembered(winning_turn)


class TrickState(NamedTuple):
    deal: tuple[Hand, ...]
    """The hands before play."""
    mover: int
    played: tuple[Card, ...]
    gone: Hand
    """The same cards, as a set."""
    points: tuple[int, ...]

    def __str__(self) -> str:
        """The label by which a report's tables know the state."""
        return repr(self).replace("TrickState", "Table", 1)


class TrickTaking(ABC):
    """A card is an action such as `H6`, and the rest of a hand is one such as `deal S2 H4`."""

    def __init__(self, hands: Sequence[Hand], unseen: Hand, leader: int, trump: Suit | None) -> None:
        self.players, self.size = len(hands), max(hand.bit_count() for hand in hands)
        self._known, self._unseen, self._leader, self._trump = tuple(hands), unseen, leader, trump
        self._check_cards()

    @abstractmethod
    def points(self, trick: Sequence[Card]) -> int:
        """What the winner of a trick takes."""

    @abstractmethod
    def utilities(self, state: TrickState) -> Sequence[float]: ...

    @property
    @abstractmethod
    def bounds(self) -> tuple[float, float]:
        """The least and the most that a utility can be."""

    def leads(self, hand: Hand, gone: Hand) -> Hand:
        """The cards that may be led."""
        return hand

    def start(self) -> TrickState:
        return self._dealt(self._known)

    def mover(self, state: TrickState) -> int:
        return state.mover

    def actions(self, state: TrickState) -> Sequence[str]:
        if state.mover == CHANCE:
            return _deals(self._unseen & ~sum(state.deal), self.size - state.deal[self._short(state)].bit_count())
        return _names(self._legal(state, state.deal[state.mover] & ~state.gone))

    def result(self, state: TrickState, action: str) -> TrickState:
        deal, mover, played, gone, points = state
        if mover == CHANCE:
            seat, cards = self._short(state), hand_of(_CARDS[name] for name in action.split()[1:])
            return self._dealt((*deal[:seat], deal[seat] | cards, *deal[seat + 1 :]))
        card = _CARDS[action]
        played, mover = (*played, card), (mover + 1) % self.players
        if len(played) % self.players == 0:
            trick = played[-self.players :]
            mover = (mover + _winning_turn(trick, self._trump)) % self.players
            points = (*points[:mover], points[mover] + self.points(trick), *points[mover + 1 :])
        return TrickState(deal, mover, played, gone | 1 << card, points)

    def probabilities(self, state: TrickState) -> Sequence[float]:
        deals = len(self.actions(state))
        return [1 / deals] * deals

    def is_over(self, state: TrickState) -> bool:
        return len(state.played) == self.size * self.players

    def view(self, state: TrickState, player: int) -> str:
        """The player's hand as it was dealt, and the cards played: `H6 D6 C8 C7: H6 H4`."""
        hand = " ".join(_names(state.deal[player]))
        return f"{hand}: {_in_order(state.played)}" if state.played else hand

    def sample(self, state: TrickState, player: int, rng: np.random.Generator) -> TrickState:
        """Any deal that fits the player's hand and the play, each as likely as the next."""
        if state.mover == CHANCE:
            raise CardsearchError("the cards are not all dealt. Finish the deal in `history`, or leave it out.")
        known = (*self._known[:player], state.deal[player], *self._known[player + 1 :])
        return state._replace(deal=self._fitting_deal(known, state.played, rng))

    def some_deal(self, played: Sequence[Card]) -> list[str]:
        """Chance's moves for a deal that allows this play. Whoever is then to move must have a known hand."""
        deal = self._fitting_deal(self._known, played, np.random.default_rng(0))
        state = self._dealt(deal)
        for card in played:
            state = self.result(state, card_name(card))
        if (self._known[state.mover] | deal[state.mover] & state.gone) != deal[state.mover]:
            raise CardsearchError(f"player {state.mover + 1} is to move, so `hands` must give the whole of that hand.")
        return [_deal_name(hand & ~known) for hand, known in zip(deal, self._known, strict=True) if hand != known]

    def _dealt(self, deal: tuple[Hand, ...]) -> TrickState:
        complete = all(hand.bit_count() == self.size for hand in deal)
        return TrickState(deal, self._leader if complete else CHANCE, (), 0, (0,) * self.players)

    def _short(self, state: TrickState) -> int:
        return next(seat for seat, hand in enumerate(state.deal) if hand.bit_count() < self.size)

    def _legal(self, state: TrickState, hand: Hand) -> Hand:
        so_far = len(state.played) % self.players
        return _legal_cards(hand, state.played[-so_far:]) if so_far else self.leads(hand, state.gone)

    def _fitting_deal(
        self, known: Sequence[Hand], played: Sequence[Card], rng: np.random.Generator
    ) -> tuple[Hand, ...]:
        hands, barred = list(known), [0] * self.players
        state = self.start()._replace(mover=self._leader)
        for card in played:
            seat, free = state.mover, self._unseen & ~sum(hands) & ~barred[state.mover]
            if hands[seat].bit_count() == self.size:
                free = 0
            if not ((hands[seat] | free) & ~state.gone) >> card & 1:
                raise CardsearchError(
                    f"player {seat + 1} cannot hold {card_name(card)} by then. Check the play and `leader`."
                )
            hands[seat] |= 1 << card
            # A card is not in the hand if holding it would have made this play illegal.
            others = cards_in((hands[seat] | self._unseen) & ~state.gone)
            barred[seat] |= hand_of(
                each for each in others if not self._legal(state, 1 << card | 1 << each) >> card & 1
            )
            if barred[seat] & hands[seat] & ~state.gone:
                held = card_name(next(cards_in(barred[seat] & hands[seat] & ~state.gone)))
                raise CardsearchError(
                    f"player {seat + 1} holds {held}, and so may not play {card_name(card)}. Check the play."
                )
            state = self.result(state, card_name(card))
        cards = tuple(cards_in(self._unseen & ~sum(hands)))
        room = [self.size - hand.bit_count() for hand in hands]
        shares = _share_out(cards, (*room, len(cards) - sum(room)), (*barred, 0), rng)
        return tuple(hand | share for hand, share in zip(hands, shares, strict=False))

    def _check_cards(self) -> None:
        placed = 0
        for hand in (*self._known, self._unseen):
            for card in cards_in(placed & hand):
                raise CardsearchError(f"{card_name(card)} is given twice. Remove one.")
            placed |= hand
        if not self.size:
            raise CardsearchError("no hand is given. Give the whole hand of the player to move.")
        left = self._unseen.bit_count()
        wanted = [self.size - hand.bit_count() for hand in self._known]
        if sum(wanted) > left:
            raise CardsearchError(
                f"{self.players} hands of {self.size} need {sum(wanted)} more cards, but `unseen` has {left}. "
                "Add the rest."
            )
        if any(comb(left, cards) > MOST_HANDS for cards in wanted):
            cure = ', or rules = "full"' * isinstance(self, Hearts)
            raise CardsearchError(
                f"one hand could be dealt in more than {MOST_HANDS:,} ways. Use a smaller ending{cure}."
            )


class TwoHanded(TrickTaking):
    """More tricks win 1, fewer lose 1, and a tie is 0. With `by_tricks`, the payoff is the difference in tricks."""

    def __init__(
        self, hands: Sequence[Hand], unseen: Hand, leader: int = 0, trump: Suit | None = None, by_tricks: bool = False
    ) -> None:
        super().__init__(hands, unseen, leader, trump)
        self._by_tricks = by_tricks

    def points(self, trick: Sequence[Card]) -> int:
        return 1

    @property
    def bounds(self) -> tuple[float, float]:
        return (-self.size, self.size) if self._by_tricks else (-1, 1)

    def utilities(self, state: TrickState) -> Sequence[float]:
        lead = state.points[0] - state.points[1]
        payoff = lead if self._by_tricks else (lead > 0) - (lead < 0)
        return float(payoff), float(-payoff)


class Hearts(TrickTaking):
    """Each heart taken costs 1, and the queen of spades 13. `broken` says that a heart has been played already."""

    def __init__(self, hands: Sequence[Hand], unseen: Hand, leader: int = 0, broken: bool = True) -> None:
        super().__init__(hands, unseen, leader, trump=None)
        self._broken = broken

    def leads(self, hand: Hand, gone: Hand) -> Hand:
        return hand if self._broken or gone & _HEARTS else hand & ~_HEARTS or hand

    def points(self, trick: Sequence[Card]) -> int:
        return (hand_of(trick) & _HEARTS).bit_count() + 13 * (_QUEEN_OF_SPADES in trick)

    @property
    def bounds(self) -> tuple[float, float]:
        return -self.points(list(cards_in(self._unseen | sum(self._known)))), 0

    def utilities(self, state: TrickState) -> Sequence[float]:
        return [float(-points) for points in state.points]


def _share_out(
    cards: tuple[Card, ...], room: tuple[int, ...], barred: tuple[Hand, ...], rng: np.random.Generator
) -> list[Hand]:
    """Fill each pile's room with cards that it is not barred from, in a way drawn uniformly from all the ways."""
    if not _ways(cards, room, barred):
        raise CardsearchError("no deal of the unseen cards allows this play. Check who has failed to follow suit.")
    piles = [0] * len(room)
    for number, card in enumerate(cards):
        choices = _choices(card, room, barred)
        ways = np.array([_ways(cards[number + 1 :], left, barred) for _, left in choices], dtype=float)
        pile, room = choices[int(ways.cumsum().searchsorted(rng.random() * ways.sum(), "right"))]
        piles[pile] |= 1 << card
    return piles


@_remembered
def _ways(cards: tuple[Card, ...], room: tuple[int, ...], barred: tuple[Hand, ...]) -> int:
    return sum(_ways(cards[1:], left, barred) for _, left in _choices(cards[0], room, barred)) if cards else 1


def _choices(card: Card, room: tuple[int, ...], barred: tuple[Hand, ...]) -> list[tuple[int, tuple[int, ...]]]:
    """Each pile that can take the card, and the room that is then left."""
    piles = (pile for pile, places in enumerate(room) if places and not barred[pile] >> card & 1)
    return [(pile, (*room[:pile], room[pile] - 1, *room[pile + 1 :])) for pile in piles]


@_remembered
def _names(cards: Hand) -> tuple[str, ...]:
    return tuple(map(card_name, cards_in(cards)))


@_remembered
def _in_order(cards: tuple[Card, ...]) -> str:
    return " ".join(map(card_name, cards))


def _deal_name(cards: Hand) -> str:
    return " ".join(("deal", *_names(cards)))


@lru_cache(maxsize=64)
def _deals(cards: Hand, wanted: int) -> tuple[str, ...]:
    return tuple(" ".join(("deal", *hand)) for hand in combinations(_names(cards), wanted))
