"""The functions of the Dealer language, and the words that they take."""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import TypeAlias, TypeVar

from cardsearch.core.errors import CardsearchError, suggest
from cardsearch.formats.bridge.notation import parse_seat, parse_strain
from cardsearch.formats.text import quoted
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.evidence.evaluation import LOSERS, SCALES
from cardsearch.tricks.rules import FULL_HAND

Value = TypeVar("Value")

Roles: TypeAlias = Mapping[str, Seat]
"""The seats that words such as `declarer` stand for."""
NO_ROLES: Roles = MappingProxyType({})
ROLES = ("declarer", "dummy", "leader", "partner")

_NUMBERED = ("tens", "jacks", "queens", "kings", "aces", "top2", "top3", "top4", "top5", "c13")
COUNTS = {
    **{spelling: name for name in (*SCALES, LOSERS) for spelling in (name, name.removesuffix("s"))},
    **{f"pt{number}": name for number, name in enumerate(_NUMBERED)},
    "hcps": "hcp",
}
SUITS = {spelling: suit for suit in Suit for spelling in (suit.word, suit.word.removesuffix("s"))}
FUNCTIONS = (*COUNTS, *SUITS, "hascard", "shape")
NAMED_SHAPES = {"balanced": ("4333", "4432", "5332"), "semibalanced": ("4333", "4432", "5332", "5422", "6322")}
"""Dealer lacks these functions, so scripts often define their names."""
USUAL_FUNCTIONS = ("shape", "hascard", "balanced", *(suit.word for suit in Suit), LOSERS, *SCALES)

_LEFT_OUT = {
    **dict.fromkeys(("tricks", "trick", "score", "imps", "imp"), "Evidence is about the cards: describe the hands."),
    **dict.fromkeys(("cccc", "quality"), "Judge a hand or a suit by hcp, losers, controls, or top2 to top5."),
    "rnd": "For a thing that is only sometimes so, give it a factor under [[weights]].",
}


def check_function(name: str) -> None:
    if name.lower() in _LEFT_OUT:
        raise CardsearchError(f"Dealer's `{name.lower()}` cannot be used here. {_LEFT_OUT[name.lower()]}")
    if name.lower() not in (*FUNCTIONS, *NAMED_SHAPES):
        raise CardsearchError(f"{quoted(name)} is not a function. {suggest(name[:80], USUAL_FUNCTIONS)}")


def usage(function: str) -> str:
    if function in COUNTS:
        return f"{function}(west) or {function}(west, spades)"
    return {"hascard": "hascard(west, TH)", "shape": "shape(west, any 4333)"}.get(function, f"{function}(west)")


def roles_of(declarer: Seat, leader: Seat, player: Seat | None) -> Roles:
    """`partner` is the partner of `player`. Declarer plays for dummy, so for either of them that is dummy."""
    roles = {"declarer": declarer, "dummy": declarer.partner, "leader": leader}
    if player is not None:
        roles["partner"] = (declarer if player.side == declarer.side else player).partner
    return roles


def seat_named(word: str, roles: Roles) -> Seat:
    if (role := word.lower()) in roles:
        return roles[role]
    if role in ROLES:
        cause = "the cards of several players are judged" if roles else "there is no contract"
        raise CardsearchError(f"`{role}` names no one seat, since {cause}. Write north, east, south or west.")
    return _named(word, parse_seat, "a seat", (*(seat.word.lower() for seat in Seat), *roles))


def suit_named(word: str) -> Suit:
    return _named(word, parse_strain, "a suit", (suit.word for suit in Suit))


def check_lengths(lengths: str, size: int | None) -> None:
    """`size` is the cards a hand, where that is known."""
    total = sum(map(int, lengths.replace("x", "")))
    if total > (size or FULL_HAND) or (size and total < size and "x" not in lengths):
        raise CardsearchError(f"no hand of {size or FULL_HAND} cards is {lengths}. Make the lengths add up.")


def _named(word: str, parse: Callable[[str], Value | None], kind: str, choices: Iterable[str]) -> Value:
    try:
        value = parse(word)
    except CardsearchError:
        value = None
    if value is None:
        raise CardsearchError(f"{quoted(word)} is not {kind}. {suggest(word[:80], choices)}")
    return value
