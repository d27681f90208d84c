"""What hands have shown, in the words in which the output describes them: `S: 15-17, balanced; E: 5+ spades`."""

import re
from collections.abc import Callable, Iterable
from operator import ge

from cardsearch.core.errors import CardsearchError, located
from cardsearch.formats.bridge import notation
from cardsearch.formats.bridge.constraints import parse_range, parse_shapes
from cardsearch.formats.text import plain, quoted
from cardsearch.tricks.cards import Suit
from cardsearch.tricks.evidence import ANY_LENGTH, ANY_POINTS, KINDS_OF_SHAPE, MOST_POINTS, Constraint, Shown
from cardsearch.tricks.rules import FULL_HAND

LONGEST = 2000
"""In characters."""

_CURE = 'Write, for instance, "S: 15-17 balanced; E: 5+ spades, no four-card minor".'
_SEAT = re.compile(r"\b(north|east|south|west|[nesw](?= ?:))\b ?(?::|has\b|shows\b|showed\b)?")
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_REWORDINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\(most often [^()]*\)", ""),
    *((rf"\b{word}\b", str(number)) for number, word in enumerate(_NUMBERS)),
    (r"(?<=\d) ?(?:-|to|\.\.) ?(?=\d)", "-"),
    (r"(?:at least |>= ?)(?:an? )?(\d+)|(\d+) ?(?:\+|or more|or longer|plus)", r"\1\2+"),
    (r"(?:at most |up to |no more than |<= ?)(\d+)|(\d+) or (?:fewer|less)", r"0-\1\2"),
    (r"(?:fewer|less) than ([1-9]\d?)", lambda less: f"0-{int(less[1]) - 1}"),
    (r"exactly (?=\d+ (?:spade|heart|diamond|club|point|hcp))", ""),
    (r"(?<=[\d+]) ?-? ?cards?\b(?: in)?", " card"),
)
_RANGE = r"(\d{1,3}(?:-\d{1,3}|\+)?)"
_SUIT = r"(spades?|hearts?|diamonds?|clubs?|!?[shdc]\b|[♠♥♦♣])"
_WIDEST_LENGTH = 8
_SHORT = ("void", "singleton", "doubleton")
_GROUPS = {"major": (Suit.S, Suit.H), "minor": (Suit.D, Suit.C), "suit": tuple(Suit)}
_FILLER = re.compile(r"(?:[ ,;.]|(?:and|with|an?|usually|hand|shape)\b)*")


def _lengths(suits: Iterable[Suit], allowed: range) -> Constraint:
    return Constraint(lengths=tuple(allowed if suit in suits else ANY_LENGTH for suit in Suit))


def _in_suit(word: str, allowed: range) -> Constraint:
    return _lengths([suit for suit in Suit if suit is notation.parse_strain(word.lstrip("!"))], allowed)


def _short(words: str, suit: str) -> Constraint:
    return _in_suit(suit, range(_SHORT.index(words), _SHORT.index(words) + 1))


def _without(length: str, what: str) -> Constraint:
    return _lengths(_GROUPS[what], range(int(length))) if what in _GROUPS else _in_suit(what, range(int(length)))


def _length(amount: str, suit: str) -> Constraint:
    allowed = parse_range(amount, FULL_HAND)
    if "-" in amount and allowed[-1] > _WIDEST_LENGTH:
        raise CardsearchError(f"'{amount} {suit}' looks like points. Put a comma after the points: '{amount}, {suit}'.")
    return _in_suit(suit, allowed)


def _points(amount: str) -> Constraint:
    if re.fullmatch(r"[4-7]-[3-7]", amount) and amount[0] >= amount[2]:
        raise CardsearchError(
            f"'{amount}' does not say which suits. Write '{amount} majors', or '5+ spades, 4+ clubs'."
        )
    return Constraint(parse_range(amount, MOST_POINTS))


def _in_any_order(lengths: str) -> Constraint:
    return Constraint(shapes=parse_shapes("any " + "".join(filter(str.isdecimal, lengths)), FULL_HAND))


def _two_suited(one: str, other: str, group: str) -> Constraint:
    """At least those lengths, either way round."""
    least = sorted(map(int, (one, other)))
    pairs = ((shape, sorted(shape[suit] for suit in _GROUPS[group])) for shape in KINDS_OF_SHAPE["a four-card suit"])
    return Constraint(shapes=frozenset(shape for shape, held in pairs if all(map(ge, held, least))))


_PHRASES: dict[str, Callable[..., Constraint]] = {
    rf"(?:no|rarely an?) ([1-9])\+? card (major|minor|suit|{_SUIT[1:-1]})(?: suit|s)?": _without,
    r"([4-7])\+? card (major|minor|suit)(?: suit)?": lambda length, group: Constraint(
        shapes=KINDS_OF_SHAPE[f"a {_NUMBERS[int(length)]}-card {group}"]
    ),
    r"(un|semi|)[- ]?bal(?:anced)?\b": lambda kind: Constraint(
        shapes=KINDS_OF_SHAPE[{"": "a ", "un": "an un", "semi": "a semi-"}[kind] + "balanced hand"]
    ),
    r"(?:any )?(\d{4}|\d(?:-\d){3}|\d(?: \d){3})\b(?![-+])": _in_any_order,
    r"((?:any )?(?:[\dx]{4}|[\dx](?:[-=][\dx]){3}))\b": lambda text: Constraint(shapes=parse_shapes(text, FULL_HAND)),
    r"([3-7])-([3-7])(?: in)?(?: the)? (major|minor)s": _two_suited,
    r"no (?:singleton or void|singleton|shortness|shortage)": lambda: _lengths(Suit, range(2, FULL_HAND + 1)),
    rf"{_RANGE}(?: card)? ?{_SUIT}(?: suit)?": _length,
    rf"({'|'.join(_SHORT)})(?: in)? ?{_SUIT}": _short,
    rf"{_SUIT} ({'|'.join(_SHORT)})": lambda suit, words: _short(words, suit),
    rf"{_SUIT} ?{_RANGE}(?![-\w])": lambda suit, amount: _length(amount, suit),
    rf"no {_SUIT}": lambda suit: _short("void", suit),
    rf"{_RANGE}(?: ?(?:high.card points?|points?|pts|hcps?)\b|(?![-\w]| card))": _points,
}


def parse_shown(text: object) -> tuple[Shown, ...]:
    """All of it is certain, so `usually` adds nothing, and `rarely` is `no`."""
    if not isinstance(text, str) or len(text) > LONGEST:
        raise CardsearchError(f"this is not text of at most {LONGEST:,} characters. {_CURE}")
    before, *parts = _SEAT.split(" ".join(plain(text).lower().split()))
    if before.strip():
        raise CardsearchError(f"{quoted(before.strip())} does not begin with a seat and a colon. {_CURE}")
    shown = []
    for name, words in zip(parts[::2], parts[1::2], strict=True):
        seat = notation.parse_seat(name)
        with located(seat.word):
            shown.append(Shown(seat, words.strip(" ,;."), _constraint(words)))
    return tuple(shown)


def write_shown(shown: Iterable[Shown]) -> str:
    return "; ".join(f"{each.seat.name}: {each.words}" for each in shown)


def _constraint(words: str) -> Constraint:
    for old, new in _REWORDINGS:
        words = re.sub(old, new, words)
    constraint, rest = Constraint(), _unfilled(words)
    if not rest:
        raise CardsearchError(f"nothing is said of this hand. {_CURE}")
    while rest:
        for phrase, read in _PHRASES.items():
            if match := re.match(phrase, rest):
                if read is _points and constraint.points != ANY_POINTS:
                    raise CardsearchError(f"{quoted(match[0])} would give the points a second time. {_CURE}")
                constraint, rest = constraint & read(*match.groups()), _unfilled(rest[match.end() :])
                break
        else:
            raise CardsearchError(f"{quoted(rest.strip(' ,;.'))} is not understood. {_CURE}")
    return constraint


def _unfilled(words: str) -> str:
    return _FILLER.sub("", words, count=1)
