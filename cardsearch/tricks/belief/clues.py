"""What a player can say that they saw the others do."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from cardsearch.tricks.cards import RANKS, Card, card_symbol, cards_in, hand_of, place_of, suit_of
from cardsearch.tricks.rules import Play
from cardsearch.tricks.view import View

WATCHED = 3
"""A player looks out for so many of the highest missing cards of a suit that has been led."""

NOW = 52
"""The turn of a clue that is about the play as a whole: later than any card."""


class Clue(NamedTuple):
    turn: int
    """Clues are told in the order of the play."""
    subject: str
    predicate: str
    fuss: float
    """How much it asks of the reader: less for what is plain and has just happened."""
    lead: bool = False
    """Whether it says who leads to the trick under way, and what."""


def clues(view: View, play: Play, since: int) -> frozenset[Clue]:
    """What is true of the play after the position. The cards from turn `since` on have only just been seen."""
    start, end, found = len(view.layout.play.cards), len(play.cards), set()
    turns = [turn for turn in range(start, end) if play.seats[turn] not in view.controlled]
    for turn in turns:
        seat, card = play.seats[turn], play.cards[turn]
        if turn == end - len(play.trick):
            found.add(Clue(turn, seat.word, f"wins and leads a {suit_of(card).word.removesuffix('s')}", 1, lead=True))
            found.add(Clue(turn, seat.word, f"wins and leads {card_symbol(card)}", 1.3, lead=True))
        elif turn % 4 and turn >= since:
            found.update(Clue(turn, seat.word, *deed) for deed in _deeds(play, turn))
        elif not _follows(play, turn):
            found.add(Clue(turn, seat.word, "has shown out", 1.5))
    if any(turn % 4 for turn in turns) and all(_follows(play, turn) for turn in turns):
        found.add(Clue(NOW, "everyone", "has followed suit", 1.2))
    if turns and not any(_honour(play.cards[turn]) for turn in turns):
        found.add(Clue(NOW, "no honour", "has fallen", 1.4))
    for suit in {suit_of(led) for led in play.cards[start // 4 * 4 :: 4]}:
        missing = view.layout.unseen & suit.cards & ~hand_of(play.cards[:start])
        for place, card in enumerate(islice(cards_in(missing), WATCHED)):
            fate = "has fallen" if card in play.cards else "has not fallen"
            found.add(Clue(NOW, f"the {card_symbol(card)}", fate, 1.4 + place / 10))
    return frozenset(found)


def _deeds(play: Play, turn: int) -> Iterator[tuple[str, float]]:
    """Ways to describe a card that is not a lead, and the fuss of each."""
    card, led = play.cards[turn], play.cards[turn // 4 * 4]
    yield f"plays {card_symbol(card)}", 1.25
    if _follows(play, turn):
        yield "follows", 1
        yield "follows with an honour" if _honour(card) else "follows low", 1.2
        if turn % 4 == 1 and _honour(led):
            yield "covers" if card < led else "follows without covering", 1.15
    else:
        yield "shows out", 1
        yield "ruffs" if suit_of(card) == play.trump else "discards", 1.1


def _follows(play: Play, turn: int) -> bool:
    return suit_of(play.cards[turn]) == suit_of(play.cards[turn // 4 * 4])


def _honour(card: Card) -> bool:
    return place_of(card) <= RANKS.index("T")
