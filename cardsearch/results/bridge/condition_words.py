"""A condition in a player's words: `South has 15-17 points and a balanced hand`."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from cardsearch.formats.bridge.conditions_functions import NAMED_SHAPES
from cardsearch.tricks.cards import Seat, Suit, card_symbol
from cardsearch.tricks.evidence import Claim, listed, quote
from cardsearch.tricks.evidence.evaluation import LENGTH
from cardsearch.tricks.evidence.formula import Formula
from cardsearch.tricks.evidence.terms import Count, HasCard, Number, Operation, Pattern, Shape, Term

LONGEST = 400
"""In letters. A longer condition is easier to read as it was written."""

_NOUNS = {
    "hcp": "points",
    "c13": "points on the 6-4-2-1 count",
    **{f"top{count}": f"of the top {word} honours" for count, word in enumerate(("two", "three", "four", "five"), 2)},
}
_SPANS = {">=": (0, math.inf), ">": (1, math.inf), "<=": (-math.inf, 0), "<": (-math.inf, -1), "==": (0, 0)}
"""From the number that is compared with."""
_MIRRORED = {">=": "<=", ">": "<", "<=": ">=", "<": ">", "==": "==", "!=": "!="}
_THAN = {
    ">": ("more", "than"),
    "<": ("fewer", "than"),
    ">=": ("at least as many", "as"),
    "<=": ("no more", "than"),
    "==": ("as many", "as"),
}


class _Amount(NamedTuple):
    """One measure, summed over some hands and some suits. No suit means the whole hand."""

    seats: tuple[Seat, ...]
    name: str
    suits: tuple[Suit, ...]

    @property
    def subject(self) -> str:
        return _subject(self.seats)

    @property
    def noun(self) -> str:
        suits = [suit.word for suit in self.suits]
        if self.name == LENGTH:
            return suits[0] if len(suits) == 1 else f"cards in {listed(suits)}"
        return _NOUNS.get(self.name, self.name) + (f" in {listed(suits)}" if suits else "")


class _Range(NamedTuple):
    amount: _Amount
    least: float
    most: float


class _Clause(NamedTuple):
    subject: str
    """With its verb, so that clauses can share it."""
    rest: str


class _Joined(NamedTuple):
    word: str
    parts: "tuple[_Range | _Clause | _Joined, ...]"


_Truth = _Range | _Clause | _Joined
_Meaning = _Truth | _Amount | int | None
"""None is what has no plain words."""


def condition_text(claim: Claim) -> str:
    """Arithmetic that a player would not say aloud is quoted."""
    meanings: list[_Meaning] = []
    for term in claim.tree if isinstance(claim, Formula) else ():
        meaning = _meaning(term, meanings)
        meanings.append(None if isinstance(meaning, _Truth) and len(_text(meaning)) > LONGEST else meaning)
    return _text(whole) if meanings and (whole := _truth(meanings[-1])) else quote(claim)


def _meaning(term: Term, earlier: Sequence[_Meaning]) -> _Meaning:
    match term:
        case Number(value):
            return value
        case Count(seat, name, suit):
            return _Amount((seat,), name, () if suit is None else (suit,))
        case HasCard(seat, card):
            return _Clause(_subject([seat]), f"the {card_symbol(card)}")
        case Shape(seat, patterns):
            return _Clause(_subject([seat]), _shapes(patterns))
    assert isinstance(term, Operation)
    operands = [earlier[each] for each in term.operands]
    match term.symbol, *operands:
        case "+", _Amount() as one, _Amount() as other:
            return _sum(one, other)
        case symbol, int(number), _Amount() as amount if symbol in _MIRRORED:
            return _compared(amount, _MIRRORED[symbol], number)
        case symbol, _Amount() as amount, int(number) if symbol in _MIRRORED:
            return _compared(amount, symbol, number)
        case symbol, _Amount() as one, _Amount() as other if symbol in _THAN:
            return _against(one, other, *_THAN[symbol])
    truths = [truth for truth in map(_truth, operands) if truth]
    if term.symbol not in ("and", "or", "not") or len(truths) < len(operands):
        return None
    return _denied(truths[0]) if term.symbol == "not" else _joined(term.symbol, truths)


def _truth(meaning: _Meaning) -> _Truth | None:
    if isinstance(meaning, _Amount):
        return _Range(meaning, 1, math.inf)
    return meaning if isinstance(meaning, _Truth) else None


def _sum(one: _Amount, other: _Amount) -> _Amount | None:
    if one.name != other.name:
        return None
    if one.suits == other.suits and set(one.seats).isdisjoint(other.seats):
        return one._replace(seats=one.seats + other.seats)
    apart = one.seats == other.seats and one.suits and other.suits and set(one.suits).isdisjoint(other.suits)
    return one._replace(suits=one.suits + other.suits) if apart else None


def _compared(amount: _Amount, symbol: str, number: int) -> _Truth:
    if symbol == "!=":
        return _denied(_Range(amount, number, number))
    least, most = _SPANS[symbol]
    return _Range(amount, number + least, number + most)


def _against(one: _Amount, other: _Amount, degree: str, link: str) -> _Clause | None:
    if one.noun == other.noun:
        return _Clause(one.subject, f"{degree} {one.noun} {link} {listed(seat.word for seat in other.seats)}")
    return _Clause(one.subject, f"{degree} {one.noun} {link} {other.noun}") if one.seats == other.seats else None


def _denied(truth: _Truth) -> _Truth:
    match truth:
        case _Joined(word, parts):
            return _joined("or" if word == "and" else "and", list(map(_denied, parts)))
        case _Range(amount, least, math.inf):
            return _Range(amount, 0, least - 1)
        case _Range(amount, least, most) if least <= 0:
            return _Range(amount, most + 1, math.inf)
    subject, rest = _clause(truth)
    for verb, denial in ((" does not have", " has"), (" do not have", " have")):
        if subject.endswith(verb):
            return _Clause(subject.removesuffix(verb) + denial, rest)
    return _Clause(subject.replace(" have", " do not have").replace(" has", " does not have"), rest)


def _joined(word: str, truths: Sequence[_Truth]) -> _Truth:
    """Limits on one amount become one range."""
    parts: dict[object, _Truth] = {}
    for truth in truths:
        for part in truth.parts if isinstance(truth, _Joined) and truth.word == word else [truth]:
            key = part.amount if isinstance(part, _Range) and word == "and" else part
            if isinstance(part, _Range) and isinstance(known := parts.get(key), _Range):
                part = _Range(part.amount, max(part.least, known.least), min(part.most, known.most))
            parts[key] = part
    first, *others = parts.values()
    return _Joined(word, (first, *others)) if others else first


def _text(truth: _Truth) -> str:
    return " ".join(filter(None, _clause(truth)))


def _clause(truth: _Truth) -> _Clause:
    """Where the parts have different subjects, it has none."""
    if isinstance(truth, _Clause):
        return truth
    if isinstance(truth, _Range):
        return _Clause(truth.amount.subject, _span(*truth))
    clauses = list(map(_clause, truth.parts))
    # A denial is never shared: `does not have the ace and the king` would mean something else.
    said = [each.subject if " not " not in each.subject else "" for each in clauses]
    shared = said[0] if len(set(said)) == 1 else ""
    texts = []
    for part, (subject, rest), before in zip(truth.parts, clauses, ["", *said], strict=False):
        repeated = shared or (before == subject and truth.word == "and")
        if isinstance(part, _Joined):
            rest = f"either {rest}" if part.word == "or" and part is truth.parts[-1] else f"({rest})"
        texts.append(rest if repeated or not subject else f"{subject} {rest}")
    return _Clause(shared, listed(texts, truth.word) if shared else f" {truth.word} ".join(texts))


def _span(amount: _Amount, least: float, most: float) -> str:
    noun = amount.noun
    if least > most or most < 0:
        return f"at least {max(least, 0):.0f} but at most {most:.0f} {noun}"
    if most == 0:
        return f"{'none' if noun.startswith('of ') else 'no'} {noun}"
    if most == 1 and not noun.startswith("of "):
        noun = re.sub(r"s\b", "", noun, count=1)
    if most == math.inf:
        return f"{max(least, 0):.0f}+ {noun}"
    count = f"{'exactly' if least == most else 'at most'} {most:.0f}"
    return f"{least:.0f}\u2013{most:.0f} {noun}" if 0 < least < most else f"{count} {noun}"


def _subject(seats: Sequence[Seat]) -> str:
    return f"{listed(seat.word for seat in seats)} {'has' if len(seats) == 1 else 'together have'}"


def _shapes(patterns: Sequence[Pattern]) -> str:
    for name, shapes in NAMED_SHAPES.items():
        if set(patterns) == {Pattern(lengths, any_order=True, wanted=True) for lengths in shapes}:
            return f"a {name.replace('semi', 'semi-')} hand"

    def name_of(pattern: Pattern) -> str:
        return f"any {'-'.join(pattern.lengths)}" if pattern.any_order else "=".join(pattern.lengths)

    text = name_of(patterns[0])
    for before, pattern in pairwise(patterns):
        link = " or " if pattern.wanted == before.wanted else ", or " if pattern.wanted else " but not "
        text += link + name_of(pattern)
    return f"a shape of {text}"
