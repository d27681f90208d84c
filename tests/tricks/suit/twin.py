"""One suit on the `Game` protocol, with every card distinct and every legal play allowed."""

from itertools import combinations
from math import comb
from typing import NamedTuple

from cardsearch.tricks.cards import Seat, cards_in
from cardsearch.tricks.suit.lies import NO_CARD
from tests.twins import belief_values


class State(NamedTuple):
    hands: tuple[frozenset[int], ...]
    played: tuple[tuple[Seat, int], ...] = ()
    won: int = 0
    entries: tuple[int, int] = (13, 13)
    winner: Seat | None = None

    @property
    def trick(self):
        return self.played[len(self.played) // 4 * 4 :]


class OneSuit:
    """Player 0 is declarer, who wants `target` tricks, or else as many as possible."""

    def __init__(self, target=None):
        self.target = target

    def seats(self, state):
        if state.trick:
            return [state.trick[-1][0].after()]
        reached = (seat for seat in (Seat.N, Seat.S) if seat is state.winner or state.entries[seat // 2])
        return [seat for seat in reached if state.hands[seat]]

    def mover(self, state):
        return self.seats(state)[0].side

    def actions(self, state):
        return [(seat, card) for seat in self.seats(state) for card in sorted(state.hands[seat]) or [NO_CARD]]

    def result(self, state, action):
        hands = tuple(hand - {action[1]} for hand in state.hands)
        trick = (*state.trick, action)
        winner = min(trick, key=lambda play: play[1])[0] if len(trick) == 4 else None
        spent = None if state.trick or action[0] is state.winner else action[0] // 2
        entries = tuple(left - (side == spent and left < 13) for side, left in enumerate(state.entries))
        won = winner is not None and winner.side == 0
        return State(hands, (*state.played, action), state.won + won, entries, winner if won else None)

    def is_over(self, state):
        return not self.seats(state)

    def utilities(self, state):
        value = state.won if self.target is None else int(state.won >= self.target)
        return value, -value

    def view(self, state, player):
        return state.played if player == 0 else state


def every_lie(combination):
    """Each state, and the number of deals in which the suit lies so."""
    north, south, missing = (
        frozenset(cards_in(h)) for h in (combination.north, combination.south, combination.missing)
    )
    others = sum(combination.vacant) - len(missing)
    return {
        State((north, missing - set(west), south, frozenset(west)), entries=combination.entries): deals
        for length in range(min(len(missing), combination.vacant[0]) + 1)
        if (deals := comb(others, combination.vacant[0] - length))
        for west in combinations(missing, length)
    }


def plain_value(lies, target=None):
    values = belief_values(OneSuit(target), list(lies), list(lies.values()), lambda s: (s.hands, s.trick, *s[2:]))
    return max(values.values())
