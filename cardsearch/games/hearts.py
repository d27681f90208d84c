"""The last tricks of a hand of Hearts, for three or four players, once nobody can shoot the moon."""

from collections.abc import Sequence

from cardsearch.games.trick_taking import Table, TrickTaking
from cardsearch.tricks.cards import Card, Hand, Suit, card_of, hand_of

HEARTS = Suit.H.cards
QUEEN_OF_SPADES = card_of(Suit.S, "Q")


class Hearts(TrickTaking):
    """Each heart taken costs 1, and the queen of spades 13. `broken` says that a heart has been played already."""

    def __init__(self, hands: Sequence[Hand], unseen: Hand, leader: int = 0, broken: bool = True) -> None:
        super().__init__(hands, unseen, leader, trump=None)
        self._broken = broken

    def leads(self, hand: Hand, gone: Hand) -> Hand:
        return hand if self._broken or gone & HEARTS else hand & ~HEARTS or hand

    def points(self, trick: Sequence[Card]) -> int:
        return (hand_of(trick) & HEARTS).bit_count() + 13 * (QUEEN_OF_SPADES in trick)

    def utilities(self, state: Table) -> Sequence[float]:
        return [float(-points) for points in state.points]
