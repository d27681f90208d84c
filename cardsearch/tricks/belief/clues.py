"""What a player can say that they saw the others do."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from cardsearch.tricks.cards import RANKS, Card, Seat, Suit, card_symbol, cards_in, place_of, suit_of
from cardsearch.tricks.rules import Play, Turn
from cardsearch.tricks.view import View

WATCHED = 3
"""A player looks out for so many of the highest missing cards of a suit that has been led."""

NOW = 52
"""The turn of a clue that is about the play as a whole: later than any card."""


class Sign(IntEnum):
    """The clues of one turn are told in this order."""

    COVERS, DISCARDS, FOLLOWS, FOLLOWS_LOW, FOLLOWS_WITH_HONOUR, DOES_NOT_COVER = range(6)
    HAS_SHOWN_OUT, PLAYS, RUFFS, SHOWS_OUT, LEADS_SUIT, LEADS_CARD = range(6, 12)
    ALL_FOLLOWED, NO_HONOUR_FELL, FELL, DID_NOT_FALL = range(12, 16)


class Clue(NamedTuple):
    turn: int
    sign: Sign
    cost: float
    """How much it asks of the reader: less for what is plain and has just happened."""
    seat: Seat | None = None
    card: Card | None = None
    suit: Suit | None = None

    @property
    def lead(self) -> bool:
        """Whether it says who leads to the trick under way, and what."""
        return self.sign in (Sign.LEADS_SUIT, Sign.LEADS_CARD)

    @property
    def order(self) -> tuple[int, int, str]:
        """Clues are told in the order of the play, and the fates of cards last."""
        return self.turn, min(self.sign, Sign.FELL), "" if self.card is None else card_symbol(self.card)


def clues(view: View, play: Play, since: int) -> frozenset[Clue]:
    """What is true of the play after the position. The cards from turn `since` on have only just been seen."""
    start, found = view.layout.play, set()
    turns = [turn for turn in play.turns[len(start.cards) :] if turn.seat not in view.controlled]
    for turn in turns:
        if not turn.place and turn.trick == play.trick_number:
            found.add(Clue(turn.number, Sign.LEADS_SUIT, 1, turn.seat, suit=suit_of(turn.card)))
            found.add(Clue(turn.number, Sign.LEADS_CARD, 1.3, turn.seat, turn.card))
        elif turn.place and turn.number >= since:
            found.add(Clue(turn.number, Sign.PLAYS, 1.25, turn.seat, turn.card))
            found.update(Clue(turn.number, *deed, turn.seat) for deed in _deeds(turn, play.trump))
        elif turn.shows_out:
            found.add(Clue(turn.number, Sign.HAS_SHOWN_OUT, 1.5, turn.seat))
    if any(turn.place for turn in turns) and not any(turn.shows_out for turn in turns):
        found.add(Clue(NOW, Sign.ALL_FOLLOWED, 1.2))
    if turns and not any(_honour(turn.card) for turn in turns):
        found.add(Clue(NOW, Sign.NO_HONOUR_FELL, 1.4))
    for suit in {suit_of(turn.led) for turn in play.turns if turn.trick >= start.trick_number}:
        for place, card in enumerate(islice(cards_in(view.layout.missing & suit.cards), WATCHED)):
            found.add(Clue(NOW, Sign.FELL if card in play.cards else Sign.DID_NOT_FALL, 1.4 + place / 10, card=card))
    return frozenset(found)


def _deeds(turn: Turn, trump: Suit | None) -> Iterator[tuple[Sign, float]]:
    """Ways to describe a card that is not a lead without naming it, and the cost of each."""
    if turn.shows_out:
        yield Sign.SHOWS_OUT, 1
        yield Sign.RUFFS if suit_of(turn.card) == trump else Sign.DISCARDS, 1.1
        return
    yield Sign.FOLLOWS, 1
    yield Sign.FOLLOWS_WITH_HONOUR if _honour(turn.card) else Sign.FOLLOWS_LOW, 1.2
    if turn.place == 1 and _honour(turn.led):
        yield Sign.COVERS if turn.card < turn.led else Sign.DOES_NOT_COVER, 1.15


def _honour(card: Card) -> bool:
    return place_of(card) <= RANKS.index("T")
