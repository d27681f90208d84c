"""Trick play for two."""

from collections.abc import Sequence

from cardsearch.games.trick_taking import Table, TrickTaking
from cardsearch.tricks.cards import Card, Hand, Suit


class TwoHanded(TrickTaking):
    """More tricks win 1, fewer lose 1, and a tie is 0. With `by_tricks`, the payoff is the difference in tricks."""

    def __init__(
        self, hands: Sequence[Hand], unseen: Hand, leader: int = 0, trump: Suit | None = None, by_tricks: bool = False
    ) -> None:
        super().__init__(hands, unseen, leader, trump)
        self._by_tricks = by_tricks

    def points(self, trick: Sequence[Card]) -> int:
        return 1

    def utilities(self, state: Table) -> Sequence[float]:
        lead = state.points[0] - state.points[1]
        payoff = lead if self._by_tricks else (lead > 0) - (lead < 0)
        return float(payoff), float(-payoff)
