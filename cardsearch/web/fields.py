"""The page's fields bear the names of the command line's options, so that one message serves both."""

import re

from cardsearch.api.sitting import TYPED
from cardsearch.tricks.cards import Seat

_OPTION = re.compile(rf"(?<![^\s>])--(?:no-)?({'|'.join((*TYPED, 'infer', 'objective', 'time', 'player', 'seat'))})\b")
_PLACE = re.compile(r"(?:the position: )?(?:(?:hands\.(?P<seat>[NESW])|(?:--)?[a-z]+): )?")
_FIELD = re.compile(rf"\b({'|'.join(TYPED)})\b", re.IGNORECASE)


def in_page_words(text: str) -> str:
    """`--shown` becomes “Shown”."""
    return _OPTION.sub(lambda option: f"“{option[1].capitalize()}”", text)


def as_sentence(message: str) -> str:
    return in_page_words(message[:1].upper() + message[1:])


def at_its_field(message: str) -> dict[str, str]:
    """A message on a typed position, and the field that it is about: the one that it begins with, or names first."""
    place = _PLACE.match(message)
    assert place
    rest, named = message[place.end() :], _FIELD.search(message)
    field = Seat[place["seat"]].word if place["seat"] else named[1] if named else ""
    return {"error": as_sentence(rest), "field": field.lower()}
