"""What declarer makes by keeping only the locally best outcome at each node: Frank and Basin's vector minimaxing.

That is one strategy, so it has no strategy fusion. But each choice counts every deal that could reach it, even
those that the defenders would steer elsewhere. What it loses against the belief value is the cost of non-locality.

A set of deals is an integer with a bit for each.
"""

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.errors import StoppedError
from cardsearch.tricks.belief.endings.items import Ending
from cardsearch.tricks.cards import SUIT_BITS, WHOLE_SUIT, Card, Hand, Seat, cards_in, hand_of, low_first
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import equal_cards, legal_cards, winning_turn


class LocalSearch:
    """A search for declarer's contract. Of cards that are locally as good, it takes the lowest."""

    def __init__(self, ending: Ending, stop: object = False) -> None:
        view = ending.view
        self._ending, self._stop, self._play = ending, stop, view.layout.play
        self._own: dict[int, Hand] = {seat: view.layout.held(seat) for seat in view.controlled}
        self._holds: dict[int, dict[Card, int]] = {
            seat: {card: _set_of(ending.deals[:, seat] >> card & 1 == 1) for card in cards_in(view.layout.unseen)}
            for seat in Seat
            if seat not in view.controlled
        }
        self._unseen = view.layout.unseen
        self._classes = [(float(weight), _set_of(ending.weights == weight)) for weight in np.unique(ending.weights)]
        self._known: dict[tuple[int, Hand, int, int], int] = {}
        self._choices: dict[tuple[Hand, Hand], list[Card]] = {}
        self._winners: dict[tuple[Card, ...], int] = {}

    def value(self, card: Card) -> float:
        """The chance of the contract after this card."""
        ending, play = self._ending, self._play
        left = ending.live & ~hand_of(play.trick) & ~(1 << card)
        need = target(ending.view) - play.won_by(play.mover.side)
        won = self._won((1 << len(ending.deals)) - 1, left, play.leader, (*play.trick, card), need)
        return self._weight(won) / float(ending.weights.sum())

    def _won(self, deals: int, left: Hand, leader: int, trick: tuple[Card, ...], need: int) -> int:
        """Those of `deals` that are made from here, with the cards `left` in the hands."""
        if len(trick) < 4:
            move = self._choose if (leader + len(trick)) % 4 in self._own else self._defend
            return move(deals, left, leader, trick, need)
        if trick not in self._winners:
            self._winners[trick] = winning_turn(trick, self._play.trump)
        leader = (leader + self._winners[trick]) % 4
        need -= leader in self._own
        if not 0 < need <= left.bit_count() // 4:
            return deals if need <= 0 else 0
        if (key := (deals, left, leader, need)) not in self._known:
            if self._stop:
                raise StoppedError
            self._known[key] = self._won(deals, left, leader, (), need)
        return self._known[key]

    def _choose(self, deals: int, left: Hand, leader: int, trick: tuple[Card, ...], need: int) -> int:
        key = legal_cards(self._own[(leader + len(trick)) % 4] & left, trick), left | hand_of(trick)
        if key not in self._choices:
            self._choices[key] = low_first(run[-1] for run in equal_cards(*key))
        best = 0
        for card in self._choices[key]:
            won = self._won(deals, left ^ 1 << card, leader, (*trick, card), need)
            if won == deals:
                return won
            if won and self._weight(won) > self._weight(best):
                best = won
        return best

    def _defend(self, deals: int, left: Hand, leader: int, trick: tuple[Card, ...], need: int) -> int:
        holds, cards = self._holds[(leader + len(trick)) % 4], left & self._unseen
        led = WHOLE_SUIT << trick[0] // SUIT_BITS * SUIT_BITS if trick else cards
        following = 0
        for card in cards_in(cards & led):
            following |= holds[card]
        won = deals
        for card in cards_in(cards):
            # Deals that another card has already beaten stay in: declarer's local choice cannot know of that.
            legal = deals & holds[card] & (deals if led >> card & 1 else ~following)
            if legal & won:
                won &= ~legal | self._won(legal, left ^ 1 << card, leader, (*trick, card), need)
        return won

    def _weight(self, deals: int) -> float:
        return sum(weight * (deals & members).bit_count() for weight, members in self._classes)


def _set_of(marks: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(marks, bitorder="little").tobytes(), "little")
