"""Trick play on the `Game` protocol, in plain Python: the slow twin that the compiled searches must match."""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from cardsearch.core.game import CHANCE
from cardsearch.tricks.cards import Card, Hand, Seat, Suit, cards_in, place_of
from cardsearch.tricks.objectives import payoffs
from cardsearch.tricks.rules import Play, legal_cards, winning_turn
from cardsearch.tricks.view import View

PLAYER, OPPONENTS = 0, 1

_remembered = lru_cache(maxsize=1 << 18)
_legal_cards, _winning_turn = _remembered(legal_cards), _remembered(winning_turn)


class Remainder(NamedTuple):
    """All that the rest of the play depends on."""

    trump: Suit | None
    hands: tuple[Hand, ...]
    """The cards still held, North first."""
    mover: int
    trick: tuple[Card, ...]

    @classmethod
    def after(cls, deal: Iterable[Hand], play: Play) -> "Remainder":
        played = play.played
        return cls(play.trump, tuple(int(hand) & ~played for hand in deal), play.mover, play.trick)

    @property
    def legal(self) -> list[Card]:
        return list(cards_in(_legal_cards(self.hands[self.mover], self.trick)))

    def then(self, card: Card) -> "Remainder":
        trump, hands, mover, trick = self
        hands = (*hands[:mover], hands[mover] ^ 1 << card, *hands[mover + 1 :])
        trick = (*trick, card)
        if len(trick) < 4:
            return Remainder(trump, hands, (mover + 1) % 4, trick)
        return Remainder(trump, hands, (mover + 1 + _winning_turn(trick, trump)) % 4, ())

    def just_won(self, side: int) -> bool:
        """Whether the card that led here ended a trick, which `side` won."""
        return not self.trick and self.mover % 2 == side


class TrickState(NamedTuple):
    deal: tuple[Hand, ...]
    """The hands before play."""
    cards: tuple[Card, ...]
    """Those played, in order."""
    table: Remainder
    won: int
    """Tricks to the player's side."""


class TrickGame:
    """The rest of the play, as a zero-sum game between the player of a view and their two opponents.

    Declarer chooses for dummy. Any other partner chooses nothing, and so moves as chance with one outcome:
    the lowest card, by rank and then clubs first, of those that take the most tricks double dummy.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        self._side = view.mover.side
        self._payoffs: list[float] = payoffs(view).tolist()
        self._shown = [seat for seat in Seat if seat not in view.layout.hidden]
        self._movers = [
            PLAYER if seat in view.controlled else CHANCE if seat.side == self._side else OPPONENTS for seat in Seat
        ]

    def state(self, deal: Iterable[Hand]) -> TrickState:
        """The view's decision in one deal that fits it: four hands as they were before play."""
        hands, play = tuple(map(int, deal)), self._view.layout.play
        return TrickState(hands, play.cards, Remainder.after(hands, play), play.won_by(self._side))

    def mover(self, state: TrickState) -> int:
        return self._movers[state.table.mover]

    def actions(self, state: TrickState) -> Sequence[Card]:
        if self.mover(state) != CHANCE:
            return state.table.legal
        tricks = tricks_by_card(state.table)
        return [max(tricks, key=lambda card: (tricks[card], place_of(card), card))]

    def result(self, state: TrickState, action: Card) -> TrickState:
        table = state.table.then(action)
        return TrickState(state.deal, (*state.cards, action), table, state.won + table.just_won(self._side))

    def probabilities(self, state: TrickState) -> Sequence[float]:
        return (1.0,)

    def is_over(self, state: TrickState) -> bool:
        """Play stops at the end of a trick, once the tricks that are left cannot change the payoff."""
        table = state.table
        if table.trick or state.cards == self._view.layout.play.cards:
            return not table.hands[table.mover]
        return self._payoffs[state.won] == self._payoffs[state.won + table.hands[0].bit_count()]

    def utilities(self, state: TrickState) -> Sequence[float]:
        return self._payoffs[state.won], -self._payoffs[state.won]

    def view(self, state: TrickState, player: int) -> Hashable:
        """The opponents see every card. The player sees dummy once the opening lead is made."""
        if player == OPPONENTS:
            return state
        dummy = self._view.stakes.dummy
        on_table = state.deal[dummy] if dummy is not None and state.cards else None
        return *(state.deal[seat] for seat in self._shown), on_table, state.cards


def tricks_by_card(table: Remainder) -> dict[Card, int]:
    """The tricks still to come to the mover's side after each legal card, when all four seats play best."""
    side = table.mover % 2
    tables = {card: table.then(card) for card in table.legal}
    return {card: after.just_won(side) + _tricks(after, side) for card, after in tables.items()}


def _tricks(table: Remainder, side: int) -> int:
    most = _most_tricks(table)
    return most if table.mover % 2 == side else table.hands[table.mover].bit_count() - most


@_remembered
def _most_tricks(table: Remainder) -> int:
    return max(tricks_by_card(table).values(), default=0)
