"""A line in one suit, and the layouts of its missing cards, in a bridge book's words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from cardsearch.results.numbers import counted
from cardsearch.tricks.cards import RANKS, Card, Seat
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.suit.card_play import TEN
from cardsearch.tricks.suit.layouts import SuitLayout
from cardsearch.tricks.suit.outline import Deviation, Event, Outline, Step

MOST_EXCEPTIONS = 7
"""In an abridged line."""

_ROUNDS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh"),
    *("eighth", "ninth", "tenth", "eleventh", "twelfth", "last"),
)
_LETTERS = "HMLZ"
"""No suit has more runs of two or more cards."""
_NAMES = ("ace", "king", "queen", "jack", "ten", "nine", "eight", "seven", "six", "five", "four", "three", "two")
_STEPS = {
    "towards": ("lead", "{card} to {partner}"),
    "marked": ("take", "the marked finesse of {partner}"),
    "run marked": ("run", "{card} for the marked finesse"),
    "unblock": ("lead", "{card} and play {partner} under it"),
    "low": ("lead", "low from {side}"),
    "duck": ("lead", "low from {side} and duck"),
    "third hand": ("play", "{card}"),
    **{verb: (verb, "{card}") for verb in ("cash", "run", "lead")},
}


def describe(outline: Outline, abridged: bool = False) -> str:
    return " ".join(sentences(outline, abridged))


def sentences(outline: Outline, abridged: bool = False) -> list[str]:
    """The main line, and then each exception, with its own in brackets. An abridged line keeps the costliest."""
    whole = steps, exceptions = _kept(outline, 0)
    worths = sorted(_worths(whole), reverse=True)
    if abridged and len(worths) > MOST_EXCEPTIONS:
        steps, exceptions = _kept(whole, worths[MOST_EXCEPTIONS] + 1)
    told = [_steps(steps), *_exceptions(exceptions, len(steps) > 1)]
    if left := len(worths) - len(list(_worths((steps, exceptions)))):
        told.append(f"for {counted(left, 'rarer exception')}, see --report or --format json")
    return [f"{each[0].upper()}{each[1:]}." for each in told]


def _kept(outline: Sequence[Any], least: int) -> Outline:
    """The exceptions that are worth so much. One in an older checkpoint has only its branch and its event."""
    steps, exceptions = outline
    padded = ((branch, event, *(rest or (None, ([], []), 0))) for branch, event, *rest in exceptions)
    return steps, [
        (branch, event, other, _kept(later, least), worth)
        for branch, event, other, later, worth in padded
        if worth >= least
    ]


def _worths(outline: Outline) -> Iterator[int]:
    for *_, later, worth in outline[1]:
        yield worth
        yield from _worths(later)


def _exceptions(exceptions: Sequence[Deviation], name_round: bool) -> Iterator[str]:
    for (trick, seat, step), event, other, (steps, later), _ in sorted(exceptions, key=lambda each: each[0][:2]):
        when = f"{Seat(seat).word} {_event(event)}"
        when += f", and {Seat(seat).partner.word} {_event(other)}," if other else ""
        when += f" on the {_ROUNDS[trick]} round" if name_round else ""
        action = _steps([step, *steps], " next" * (step[0] != "third hand"))
        asides = f" (but {'; '.join(_exceptions(later, name_round=True))})" if later else ""
        yield f"if {when.rstrip(',')}, {action}{asides}"


def _event(event: Event) -> str:
    void, cards, wins = event
    played = (
        [f"{'wins with' if wins else 'plays'} the {listed((_NAMES[card] for card in cards), 'or')}"] if cards else []
    )
    return " or ".join(["shows out"] * void + played)


def _steps(steps: Sequence[Step], after_first: str = "") -> str:
    """A verb is not repeated: `cash the ace, then the king`."""
    phrases, before = [], None
    for step in steps:
        verb, rest = _words(step)
        # After `lead low to the ten`, `then the queen` would sound like another lead towards it.
        opening = verb, step[1] is None
        phrases.append(
            rest if opening == before and verb != "take" else f"{verb} {rest}{'' if before else after_first}"
        )
        before = opening
    return ", then ".join(phrases)


def _words(step: Step) -> tuple[str, str]:
    """The verb, and the rest of the phrase."""
    kind, card, other = step
    verb, rest = _STEPS[kind]
    own, partner = ("low" if each is None else f"the {_NAMES[each]}" for each in (card, other))
    return verb, rest.format(card=own, partner=partner, side="South" if other else "North")


def holdings_of(layouts: Sequence[SuitLayout]) -> tuple[list[tuple[str, str]], dict[str, tuple[Card, ...]]]:
    """West's and East's cards in each layout, and the run of equals that each letter in them stands for."""
    parted = sorted({run for layout in layouts for run, count in layout.named if 0 < count < len(run)})
    letters = dict(zip(parted, _LETTERS, strict=False))

    def holding(layout: SuitLayout, west: bool) -> str:
        counts = [(run, count if west else len(run) - count) for run, count in layout.named]
        text = "".join(ranks_text(run) if count == len(run) else letters.get(run, "") * count for run, count in counts)
        rest = layout.west_has if west else len(layout.rest) - layout.west_has
        honours = [card for card in layout.rest if card <= TEN] * (rest == len(layout.rest))
        return text + ranks_text(honours) + "x" * (rest - len(honours)) or "void"

    rows = [(holding(layout, west=True), holding(layout, west=False)) for layout in layouts]
    return rows, {letter: run for run, letter in letters.items()}


def ranks_text(cards: Iterable[Card], between: str = "") -> str:
    return between.join(RANKS[card] for card in cards).replace("T", "10")
