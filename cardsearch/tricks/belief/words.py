"""Hands and lists, as they stand in a sentence."""

from cardsearch.tricks.cards import Hand, Suit, holding_name


def hand_words(hand: Hand) -> str:
    """`♠AQ ♦K107`: a void is left out."""
    return " ".join(suit.symbol + holding_name(hand, suit).replace("T", "10") for suit in Suit if hand & suit.cards)
