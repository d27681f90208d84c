"""The robots' explanations of calls, as evidence about the hidden hands.

Only a clause that states a suit's length or high-card points, such as `5+ !H` or `11-21 HCP`, is a promise. Total
points include shortness, and the rest is prose.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum

from cardsearch.core.errors import CardsearchError
from cardsearch.core.figures import Note
from cardsearch.formats.bridge.constraints import parse_range
from cardsearch.formats.records.boards import Explanation
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.dealing import Dealer
from cardsearch.tricks.evidence import ANY_LENGTH, MOST_POINTS, Constraint, Evidence
from cardsearch.tricks.rules import FULL_HAND
from cardsearch.tricks.view import Layout

_CLAUSE = re.compile(r"(\d\d?(?:-\d\d?|[+-])?) *(?:HCP|!([SHDC]))", re.IGNORECASE)


class Explained(Enum):
    """The kinds of note on what was taken from the explanations."""

    NOTHING, KEPT, DROPPED, REST_IGNORED = range(4)


@dataclass(frozen=True)
class Promise:
    seat: Seat
    call: str
    suit: Suit | None
    """None for high-card points."""
    allowed: range

    @property
    def constraint(self) -> Constraint:
        if self.suit is None:
            return Constraint(points=self.allowed)
        return Constraint(lengths=tuple(self.allowed if suit is self.suit else ANY_LENGTH for suit in Suit))


_GROUPINGS: tuple[Callable[[Promise], Hashable], ...] = (
    lambda promise: promise,
    lambda promise: (promise.seat, promise.suit),
    lambda promise: promise.suit,
    lambda promise: promise.seat,
    lambda promise: None,
)
"""Ever wider groups of promises, in which to look for a clash."""


def explained_evidence(explanations: Sequence[Explanation], layout: Layout) -> Evidence:
    """What the calls promise about the hands that `layout` hides. It must be a player's view."""
    hidden = [explanation for explanation in explanations if explanation.seat in layout.hidden]
    promises = list(dict.fromkeys(promise for explanation in hidden for promise in _promises(explanation)))
    if not promises:
        return Evidence(origins=(Note(Explained.NOTHING),))
    kept = _credible(promises, layout)
    dropped = [promise for promise in promises if promise not in kept]
    parts = {Explained.KEPT: kept, Explained.DROPPED: dropped}
    origins = *(Note(kind, {"promises": part}) for kind, part in parts.items() if part), Note(Explained.REST_IGNORED)
    return Evidence(_constraints(kept, Evidence()), origins=origins)


def _promises(explanation: Explanation) -> Iterator[Promise]:
    for clause in explanation.text.rpartition("--")[2].split(";"):
        if match := _CLAUSE.fullmatch(clause.strip()):
            suit = Suit[match[2].upper()] if match[2] else None
            with suppress(CardsearchError):  # no hand fits it
                allowed = parse_range(match[1], MOST_POINTS if suit is None else FULL_HAND)
                yield Promise(explanation.seat, explanation.call, suit, allowed)


def _credible(promises: list[Promise], layout: Layout) -> list[Promise]:
    """Nothing says which of two clashing promises is the false one, so both go."""
    for group_of in _GROUPINGS:
        if _possible(promises, layout):
            break
        groups: dict[Hashable, list[Promise]] = {}
        for promise in promises:
            groups.setdefault(group_of(promise), []).append(promise)
        possible = {name for name, group in groups.items() if _possible(group, layout)}
        promises = [promise for promise in promises if group_of(promise) in possible]
    return promises


def _possible(promises: Sequence[Promise], layout: Layout) -> bool:
    """Of a `where`, only what can be counted is weighed: a search for a rare deal would take seconds."""
    given = layout.evidence
    if given.where:
        given &= Evidence(given.where.split()[0])
    try:
        Dealer(replace(layout, evidence=Evidence(_constraints(promises, given), restricted_choice=False)))
    except CardsearchError:
        return False
    return True


def _constraints(promises: Sequence[Promise], given: Evidence) -> tuple[Constraint, ...]:
    constraints = list(given.constraints)
    for promise in promises:
        constraints[promise.seat] &= promise.constraint
    return tuple(constraints)
