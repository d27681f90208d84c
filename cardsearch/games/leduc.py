"""Leduc poker, by OpenSpiel's rules.

Each player antes 1 and gets one of six cards. A round of betting comes before a shared card is turned up, and
another after. A round has at most a bet and a raise. A pair with the shared card wins, or else the higher card.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cardsearch.core.game import CHANCE

RANKS = "JQK"
CARDS = tuple(suit + rank for rank in RANKS for suit in "SH")
BETS = (2, 4)
"""The size of a bet or raise in each round."""

_REPLIES = {"bet": ("fold", "call", "raise"), "raise": ("fold", "call")}


class Hand(NamedTuple):
    cards: tuple[str, ...] = ()
    """The first player's, the second's, and the shared card."""
    earlier: tuple[str, ...] = ()
    """The first round's betting, once the shared card is up."""
    betting: tuple[str, ...] = ()
    stakes: tuple[int, int] = (1, 1)

    @property
    def settled(self) -> bool:
        return "call" in self.betting or self.betting == ("check", "check")


class Leduc:
    players = 2

    def start(self) -> Hand:
        return Hand()

    def mover(self, state: Hand) -> int:
        return CHANCE if len(state.cards) < 2 or state.settled else len(state.betting) % 2

    def actions(self, state: Hand) -> Sequence[str]:
        if self.mover(state) == CHANCE:
            return [card for card in CARDS if card not in state.cards]
        return _REPLIES.get(state.betting[-1] if state.betting else "", ("check", "bet"))

    def result(self, state: Hand, action: str) -> Hand:
        cards, earlier, betting, stakes = state
        if action in CARDS:
            return Hand((*cards, action), betting, (), stakes)
        if action in ("call", "bet", "raise"):
            stake = max(stakes) + (0 if action == "call" else BETS[len(cards) - 2])
            stakes = (stakes[0], stake) if self.mover(state) else (stake, stakes[1])
        return Hand(cards, earlier, (*betting, action), stakes)

    def probabilities(self, state: Hand) -> Sequence[float]:
        left = len(CARDS) - len(state.cards)
        return [1 / left] * left

    def is_over(self, state: Hand) -> bool:
        return "fold" in state.betting or (len(state.cards) == 3 and state.settled)

    def utilities(self, state: Hand) -> Sequence[float]:
        if "fold" in state.betting:
            sign = -1 if len(state.betting) % 2 else 1
        else:
            first, second = ((card[1] == state.cards[2][1], RANKS.index(card[1])) for card in state.cards[:2])
            sign = (first > second) - (first < second)
        won = sign * min(state.stakes)
        return float(won), float(-won)

    def view(self, state: Hand, player: int) -> str:
        """The player's card, and all that is public in order: `SK bet call HQ check`."""
        return " ".join(state.cards[player : player + 1] + state.earlier + state.cards[2:] + state.betting)
