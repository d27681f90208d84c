"""The fixed ways of choosing a card that belief values, plans and explanations assume."""

from collections.abc import Iterable

import numpy as np

from cardsearch.core.position import Deals
from cardsearch.tricks import solver
from cardsearch.tricks.cards import Card, Hand, cards_in, hand_of, place_of
from cardsearch.tricks.rules import Play, legal_cards


def low_first(cards: Iterable[Card]) -> list[Card]:
    """By rank, and then clubs first."""
    return sorted(cards, key=lambda card: (place_of(card), card), reverse=True)


def playable(deal: Deals, play: Play) -> Hand:
    """The mover's legal cards in one deal."""
    return legal_cards(int(deal[play.mover]) & ~hand_of(play.cards), play.trick)


def best_card(deal: Deals, play: Play) -> Card:
    """The lowest card that takes the most tricks double dummy: what a defender's or whist player's partner plays."""
    cards = list(cards_in(playable(deal, play)))
    if len(cards) == 1:
        return cards[0]
    tricks = solver.card_tricks(deal[np.newaxis], play)[0]
    return low_first(card for card, taken in zip(cards, tricks, strict=True) if taken == tricks.max())[0]
