"""What is known for certain of each hand, fact by fact, so that a message can name those that clash."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from cardsearch.tricks.cards import PACK, Seat, card_symbol, suit_of
from cardsearch.tricks.demands import Demand
from cardsearch.tricks.evidence import Constraint, listed
from cardsearch.tricks.rules import Play
from cardsearch.tricks.view import Layout


class Fact(NamedTuple):
    """One thing that is known of one hand, and how to say it."""

    seat: Seat
    words: str
    constraint: Constraint

    def __str__(self) -> str:
        return f"{self.seat.word} {self.words}"


def stated_facts(constraints: Sequence[Constraint], origin: str = "") -> Iterator[Fact]:
    for seat, constraint in zip(Seat, constraints, strict=True):
        for words, clause in constraint.clauses():
            yield Fact(seat, words + origin, clause)


def played_facts(play: Play) -> Iterator[Fact]:
    played = [0] * 4
    for turn, (seat, card) in enumerate(zip(play.seats, play.cards, strict=True)):
        played[seat] |= 1 << card
        yield Fact(seat, f"played {card_symbol(card)}", Constraint(has=1 << card))
        led = suit_of(play.cards[turn // 4 * 4])
        if suit_of(card) is not led:
            words = f"showed out of {led.word} at trick {turn // 4 + 1}"
            yield Fact(seat, words, Constraint(lacks=led.cards & ~played[seat]))


def demands_of(layout: Layout, facts: Sequence[Fact]) -> tuple[Demand, ...]:
    """A visible hand is one that has its cards and lacks the rest, so facts about it are checked too."""
    shown = [Constraint(has=hand, lacks=PACK & ~hand) if hand else Constraint() for hand in layout.hands]
    return tuple(
        Demand.of(reduce(and_, (fact.constraint for fact in facts if fact.seat == seat), shown[seat]), layout.size)
        for seat in Seat
    )


def clashing(facts: list[Fact], possible: Callable[[list[Fact]], bool]) -> list[Fact]:
    """Of facts that are not `possible` together, some that none can be spared from. Most go in large batches."""
    for batch in (16, 4, 1):
        for start in reversed(range(0, len(facts), batch)):
            fewer = facts[:start] + facts[start + batch :]
            if not possible(fewer):
                facts = fewer
    return facts


def no_deal(layout: Layout, claims: Sequence[object]) -> str:
    """The message for claims that clash."""
    if not claims:
        return f"the cards do not make four hands of {layout.size}. Check the hands and the unseen cards."
    cards = "" if len(layout.hidden) == 4 and layout.size == 13 else "with the cards shown, "
    cure = "Correct that, or drop it." if len(claims) == 1 else "Correct or drop one of these."
    return f"{cards}there is no deal in which {listed(map(str, claims))}. {cure}"
