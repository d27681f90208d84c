"""Kuhn poker: three cards, one each, an ante of 1 and at most one bet of 1."""

from collections.abc import Sequence

from cardsearch.core.game import CHANCE

CARDS = ("J", "Q", "K")

History = tuple[str, ...]
"""The first player's card, the second's, and then the betting."""


class Kuhn:
    players = 2

    def start(self) -> History:
        return ()

    def mover(self, state: History) -> int:
        return CHANCE if len(state) < 2 else len(state) % 2

    def actions(self, state: History) -> Sequence[str]:
        if len(state) < 2:
            return [card for card in CARDS if card not in state]
        return ("fold", "call") if state[-1] == "bet" else ("check", "bet")

    def result(self, state: History, action: str) -> History:
        return (*state, action)

    def probabilities(self, state: History) -> Sequence[float]:
        left = len(CARDS) - len(state)
        return [1 / left] * left

    def is_over(self, state: History) -> bool:
        return "fold" in state or "call" in state or state[2:] == ("check", "check")

    def utilities(self, state: History) -> Sequence[float]:
        folded = state[-1] == "fold"
        first_wins = len(state) % 2 == 0 if folded else CARDS.index(state[0]) > CARDS.index(state[1])
        stake = 2.0 if state[-1] == "call" else 1.0
        return (stake, -stake) if first_wins else (-stake, stake)

    def view(self, state: History, player: int) -> str:
        """The player's card and the betting: `K check`."""
        return " ".join(state[player : player + 1] + state[2:])
