"""The evidence behind a result, in sentences. Every command lists it alike."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from cardsearch.core.figures import Note
from cardsearch.formats.bridge.added_evidence import Origin, Unread
from cardsearch.formats.records.explanations import Explained, Promise
from cardsearch.results.bridge.inference_text import inference_text
from cardsearch.results.page import Block, Points
from cardsearch.tricks.auction import call_symbol
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.dealing.portraits import Portrait
from cardsearch.tricks.dealing.weighing import restricted_choice
from cardsearch.tricks.evidence import MOST_POINTS, Evidence, listed
from cardsearch.tricks.rules import FULL_HAND
from cardsearch.tricks.view import Layout

_ORIGINS: dict[Enum, str] = {
    Origin.FILE: "Evidence was added from {name}.",
    Unread.STATED: "Nothing is inferred from the auction, since evidence was added to the record. --infer uses both.",
    Unread.ILLEGAL: "Nothing is inferred from the record's auction, since it has an illegal call.",
    Unread.OTHER_CONTRACT: "Nothing is inferred from the record's auction, since it does not end in this contract.",
    Unread.ENDING: "Nothing is inferred from the auction, since an ending does not give the hands as they were bid.",
    Explained.NOTHING: "No explanation gives a hidden hand's lengths or HCP, so the auction is not used.",
    Explained.KEPT: "From the explanations of the calls: {promises}.",
    Explained.DROPPED: "Left out, for clashing with the cards seen or with other evidence: {promises}.",
    Explained.REST_IGNORED: "Total points, and whatever else the explanations say, are left out.",
}
_NO_AUCTION = "No evidence from the auction was used: only the cards seen and played."
_RESTRICTED = "By restricted choice, a hand that played an honour is less likely to hold one that touches it."


class EvidenceText(NamedTuple):
    sentences: list[str]
    stated: bool
    """Whether anything but the play is among it."""

    @classmethod
    def of(cls, evidence: Evidence, restricted: bool, inferred: Sequence[str] = ()) -> "EvidenceText":
        """`restricted` says whether the play brought in restricted choice."""
        unread = [note for note in evidence.origins if isinstance(note.kind, Unread)]
        origins = (note for note in evidence.origins if note not in unread)
        told = [*origins_text(origins), *_claims(evidence), *inferred, *origins_text(unread)]
        rule = [_RESTRICTED] * restricted if evidence.restricted_choice else ["Restricted choice is not applied."]
        # A reader could otherwise suppose that the bidding was used.
        return cls([*(told or [_NO_AUCTION]), *rule], bool(told))

    @classmethod
    def in_view(cls, layout: Layout, portraits: Sequence[Portrait]) -> "EvidenceText":
        return cls.of(layout.evidence, any(restricted_choice(layout)), list(inference_text(layout, portraits)))

    @property
    def block(self) -> Block:
        heading = "Evidence, about the hands before the play:"
        return Points(self.sentences, heading) if self.stated else " ".join(self.sentences)


def origins_text(origins: Iterable[Note]) -> list[str]:
    def figure(value: object) -> object:
        return _promises(value) if isinstance(value, list) else value

    return [
        _ORIGINS[note.kind].format_map({name: figure(value) for name, value in note.figures.items()})
        for note in origins
    ]


def _claims(evidence: Evidence) -> Iterator[str]:
    for seat, constraint in zip(Seat, evidence.constraints, strict=True):
        by_verb = groupby((words.split(maxsplit=1) for words, _ in constraint.clauses()), key=itemgetter(0))
        if parts := [f"{verb} {listed(thing for _, thing in group)}" for verb, group in by_verb]:
            yield f"{seat.word} {', and '.join(parts)}."
    if not (evidence.where or evidence.weights):
        return
    from cardsearch.results.bridge.condition_words import condition_text  # slow to import

    if evidence.where:
        yield f"Only deals where {condition_text(evidence.where)}."
    for weight in evidence.weights:
        yield f"Deals where {condition_text(weight.when)} count {weight.factor:g} times as much."


def _promises(promises: Iterable[Promise]) -> str:
    by_call: dict[str, list[str]] = {}
    for promise in promises:
        name, low, high = call_symbol(promise.call), promise.allowed[0], promise.allowed[-1]
        most, measure = (MOST_POINTS, "HCP") if promise.suit is None else (FULL_HAND, promise.suit.word)
        said = f"{low}{'' if low == high else '+' if high == most else f'-{high}'} {measure}"
        by_call.setdefault(f"{promise.seat.word}'s {name}", []).append(said)
    return "; ".join(f"{call} ({', '.join(said)})" for call, said in by_call.items())
