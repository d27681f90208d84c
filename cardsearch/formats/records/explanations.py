"""The robots' explanations of calls, as evidence about the hidden hands.

Only a clause that states a suit's length or high-card points, such as `5+ !H` or `11-21 HCP`, is a promise. Total
points include shortness, and the rest is prose.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.bridge.constraints import parse_range
from cardsearch.formats.records.boards import Explanation
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.dealing import Dealer
from cardsearch.tricks.evidence import ANY_LENGTH, MOST_POINTS, Constraint, Evidence
from cardsearch.tricks.rules import FULL_HAND
from cardsearch.tricks.view import Layout

_CLAUSE = re.compile(r"(\d\d?(?:-\d\d?|[+-])?) *(?:HCP|!([SHDC]))", re.IGNORECASE)
_CALLS = {"P": "pass", "X": "double", "XX": "redouble", "AP": "pass"}


@dataclass(frozen=True)
class _Promise:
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

    def __str__(self) -> str:
        low, high = self.allowed[0], self.allowed[-1]
        most, measure = (MOST_POINTS, "HCP") if self.suit is None else (FULL_HAND, self.suit.word)
        return f"{low}{'' if low == high else '+' if high == most else f'-{high}'} {measure}"


_GROUPINGS: tuple[Callable[[_Promise], Hashable], ...] = (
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
        return Evidence(origins=("No explanation gives a hidden hand's lengths or HCP, so the auction is not used.",))
    kept = _credible(promises, layout)
    origins = [f"From the explanations of the calls: {_listed(kept)}."] if kept else []
    if dropped := [promise for promise in promises if promise not in kept]:
        origins.append(f"Left out, for clashing with the cards seen or with other evidence: {_listed(dropped)}.")
    origins.append("Total points, and whatever else the explanations say, are left out.")
    return Evidence(_constraints(kept, Evidence()), origins=tuple(origins))


def _promises(explanation: Explanation) -> Iterator[_Promise]:
    for clause in explanation.text.rpartition("--")[2].split(";"):
        if match := _CLAUSE.fullmatch(clause.strip()):
            suit = Suit[match[2].upper()] if match[2] else None
            with suppress(CardsearchError):  # no hand fits it
                allowed = parse_range(match[1], MOST_POINTS if suit is None else FULL_HAND)
                yield _Promise(explanation.seat, explanation.call, suit, allowed)


def _credible(promises: list[_Promise], layout: Layout) -> list[_Promise]:
    """Nothing says which of two clashing promises is the false one, so both go."""
    for group_of in _GROUPINGS:
        if _possible(promises, layout):
            break
        groups: dict[Hashable, list[_Promise]] = {}
        for promise in promises:
            groups.setdefault(group_of(promise), []).append(promise)
        possible = {name for name, group in groups.items() if _possible(group, layout)}
        promises = [promise for promise in promises if group_of(promise) in possible]
    return promises


def _possible(promises: Sequence[_Promise], layout: Layout) -> bool:
    """Of a `where`, only what can be counted is weighed: a search for a rare deal would take seconds."""
    given = layout.evidence
    if given.where:
        given &= Evidence(given.where.split()[0])
    try:
        Dealer(replace(layout, evidence=Evidence(_constraints(promises, given), restricted_choice=False)))
    except CardsearchError:
        return False
    return True


def _constraints(promises: Sequence[_Promise], given: Evidence) -> tuple[Constraint, ...]:
    constraints = list(given.constraints)
    for promise in promises:
        constraints[promise.seat] &= promise.constraint
    return tuple(constraints)


def _listed(promises: Sequence[_Promise]) -> str:
    by_call: dict[str, list[str]] = {}
    for promise in promises:
        by_call.setdefault(f"{promise.seat.word}'s {_call_name(promise.call)}", []).append(str(promise))
    return "; ".join(f"{call} ({', '.join(said)})" for call, said in by_call.items())


def _call_name(call: str) -> str:
    return _CALLS.get(call) or call[0] + ("NT" if call[1] == "N" else Suit[call[1]].symbol)
