"""An exact strategy as something to play: a card for every history, from what the player can see alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations
from typing import Any

from cardsearch.core.errors import CardsearchError, located
from cardsearch.tricks.belief.choices import low_first
from cardsearch.tricks.belief.cursor import Course
from cardsearch.tricks.belief.endings.items import Ending
from cardsearch.tricks.belief.outline import tell
from cardsearch.tricks.belief.strategy import FREE, Strategy, packed_card
from cardsearch.tricks.cards import (
    PACK,
    Card,
    Seat,
    card_name,
    card_symbol,
    cards_in,
    hand_name,
    hand_of,
    place_of,
    suit_of,
)
from cardsearch.tricks.rules import Play, winning_turn
from cardsearch.tricks.scoring import strain_name
from cardsearch.tricks.view import Layout

_SPELLINGS = {spell(card).replace("10", "T"): card for card in cards_in(PACK) for spell in (card_name, card_symbol)}


@dataclass(frozen=True, eq=False, repr=False)
class CardPlan:
    """One card, and the strategy that follows it. Nothing is worked out until it is asked for."""

    ending: Ending
    first: Card
    strategy: Strategy
    won: list[int]
    """The deals in which the strategy wins something."""

    def card(self, played: str | Sequence[str] = ()) -> str:
        """The card to play next, from the player's hand or from dummy if the player is declarer.

        `played` is every card since the position, in order, the plan's own included: `["SK", "SA"]` or `"SK SA"`.
        Once the play no longer affects the value, it is the lowest legal card.
        """
        view = self.ending.view
        names = tuple(played.split() if isinstance(played, str) else played)
        if len(names) >= (left := view.layout.pack.bit_count() - len(view.layout.play.cards)):
            raise CardsearchError(f"the play is over after {left} cards: there is none left to choose.")
        course = self._course(names)
        if course.play.mover not in view.controlled:
            raise CardsearchError(f"it is {course.play.mover.word}'s turn. Add that card to the play.")
        planned = course.planned
        return card_name(low_first(cards_in(course.legal))[0] if planned is None else planned)

    @cached_property
    def line(self) -> str:
        return tell(self._course(()), self.ending.deals[self.won], self.ending.weights[self.won])

    def to_dict(self) -> dict[str, Any]:
        view = self.ending.view
        layout, play = view.layout, view.layout.play
        steps = self._steps()
        return {
            "action": card_name(self.first),
            "line": self.line,
            "trump": strain_name(play.trump),
            "hands": {seat.name: hand_name(layout.held(seat)) for seat in sorted(view.controlled)},
            "live": hand_name(self.ending.live),
            "leader": play.leader.name,
            "trick": list(map(card_name, play.trick)),
            "start": len(steps) - 1,
            "steps": [{f"{suit_of(card).name}#{place_of(card) + 1}": to for card, to in step} for step in steps],
        }

    def __repr__(self) -> str:
        return self.line

    @cached_property
    def _course(self) -> Callable[[tuple[str, ...]], Course]:
        """Where a play leads. Callers ask card after card, so the latest answers are kept."""

        @lru_cache(maxsize=64)
        def course(played: tuple[str, ...]) -> Course:
            if not played:
                return Course.opening(self.ending.view, self.first, self.strategy)
            before = course(played[:-1])
            with located(f"card {len(played)} of the play, {played[-1]!r}"):
                return before.then(_checked(before, played[-1]))

        return course

    def _steps(self) -> list[tuple[tuple[Card, int], ...]]:
        """The strategy without the last trick and what leads only there, equal steps merged. It starts at the end."""
        view = self.ending.view
        play = view.layout.play
        numbers: dict[tuple[tuple[Card, int], ...], int] = {(): FREE}

        @cache
        def pruned(step: int, leader: Seat, trick: tuple[Card, ...], left: int) -> int:
            if len(trick) == len(Seat):
                return pruned(step, leader.after(winning_turn(trick, play.trump)), (), left - 1)
            if step == FREE or left <= 1:
                return FREE
            mine = (leader + len(trick)) % 4 in view.controlled
            branches = (
                (card, pruned(to, leader, (*trick, card), left)) for card, to in self.strategy.step(step).items()
            )
            return numbers.setdefault(tuple((card, to) for card, to in branches if mine or to != FREE), len(numbers))

        trick = tuple(packed_card(card, self.ending.live) for card in (*play.trick, self.first))
        after = pruned(self.strategy.start, play.leader, trick, view.layout.tricks_left)
        return [*numbers, ((trick[-1], after),)]


def _checked(course: Course, name: str) -> Card:
    """The card, if the player could have seen it played next."""
    card = _SPELLINGS.get(str(name).upper().replace("10", "T"))
    if card is None:
        raise CardsearchError("that is not a card. Write the suit and then the rank, such as SA or DT.")
    view, play, seat = course.view, course.play, course.play.mover
    hidden = seat in view.layout.hidden
    if card in play.cards:
        raise CardsearchError("it has been played already.")
    if not (view.layout.unseen if hidden else view.layout.held(seat)) >> card & 1:
        raise CardsearchError(f"it is {seat.word}'s turn, and {seat.word} does not hold it.")
    if not course.legal >> card & 1 or (hidden and not _can_be_dealt(view.layout, play.then(card))):
        raise CardsearchError(f"{seat.word} cannot play it unless someone has failed to follow suit.")
    if course.planned not in (None, card):
        raise CardsearchError(f"the plan plays {card_name(course.planned)} there, and says nothing of other cards.")
    return card


def _can_be_dealt(layout: Layout, play: Play) -> bool:
    """Whether each group of hidden hands can be filled from the suits that they have not all shown out of."""
    unseen, voids = layout.unseen & ~hand_of(play.cards), {seat: play.voids(seat) for seat in layout.hidden}
    for size in range(1, len(voids) + 1):
        for group in combinations(voids, size):
            barred = sum(suit.cards for suit in frozenset.intersection(*(voids[seat] for seat in group)))
            if (unseen & ~barred).bit_count() < sum(layout.size - play.seats.count(seat) for seat in group):
                return False
    return True
