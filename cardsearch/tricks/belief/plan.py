"""An exact strategy as something to play: a card for every history, from what the player can see alone."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from cardsearch.core.errors import CardsearchError, located
from cardsearch.tricks.belief.endings.items import Ending
from cardsearch.tricks.belief.outline import MOST_TRICKS, Fork, Order, outline
from cardsearch.tricks.belief.strategy import FREE, Cursor, Strategy, likely_plays, packed_card
from cardsearch.tricks.cards import PACK, Card, Seat, card_name, card_symbol, cards_in, low_first
from cardsearch.tricks.rules import TRICK, CardTable, winning_turn
from cardsearch.tricks.view import View

_SPELLINGS = {spell(card).replace("10", "T"): card for card in cards_in(PACK) for spell in (card_name, card_symbol)}


class Memoizing:
    """An object that keeps functions with caches, which cannot be pickled and are made again when needed."""

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if not callable(value)}


@dataclass(frozen=True, eq=False)
class CardPlan(Memoizing):
    """One card, and the strategy that follows it."""

    ending: Ending
    first: Card
    strategy: Strategy
    won: list[int]
    """The deals in which the strategy wins something."""

    def card(self, played: str | Sequence[str] = ()) -> str:
        view = self.ending.view
        cursor = self._cursor(played_names(view, played))
        if cursor.play.mover not in view.controlled:
            raise CardsearchError(f"it is {cursor.play.mover.word}'s turn. Add that card to the play.")
        planned = cursor.planned
        return card_name(low_first(cards_in(cursor.table.legal))[0] if planned is None else planned)

    def prepare(self) -> None:
        _ = self._likely

    @cached_property
    def outline(self) -> list[Order | Fork]:
        return outline(self._cursor(()), self.ending.deals[self.won], self._likely)

    @cached_property
    def _likely(self) -> Counter[tuple[Card, ...]]:
        """The likely defences, which take double-dummy searches to find."""
        deals, weights = self.ending.deals[self.won], self.ending.weights[self.won]
        return likely_plays(self._cursor(()), deals, weights, MOST_TRICKS) if self.won else Counter()

    @cached_property
    def _cursor(self) -> Callable[[tuple[str, ...]], Cursor]:
        """Where a play leads. Callers ask card after card, so the latest answers are kept."""

        @lru_cache(maxsize=64)
        def cursor(played: tuple[str, ...]) -> Cursor:
            if not played:
                return Cursor.opening(self.ending.view, self.first, self.strategy)
            before = cursor(played[:-1])
            with located(f"card {len(played)} of the play, {played[-1]!r}"):
                card = card_seen(before.view, before.table, played[-1])
                if (own := before.planned) not in (None, card):
                    raise CardsearchError(f"the plan plays {card_name(own)} there, and says nothing of other cards.")
                return before.then(card)

        return cursor

    def steps(self) -> list[tuple[tuple[Card, int], ...]]:
        """The strategy without the last trick and what leads only there, equal steps merged. It starts at the end."""
        view = self.ending.view
        play = view.layout.play
        numbers: dict[tuple[tuple[Card, int], ...], int] = {(): FREE}

        @cache
        def pruned(step: int, leader: Seat, trick: tuple[Card, ...], left: int) -> int:
            if len(trick) == TRICK:
                return pruned(step, leader.after(winning_turn(trick, play.trump)), (), left - 1)
            if step == FREE or left <= 1:
                return FREE
            mine = leader.after(len(trick)) in view.controlled
            branches = (
                (card, pruned(to, leader, (*trick, card), left)) for card, to in self.strategy.step(step).items()
            )
            return numbers.setdefault(tuple((card, to) for card, to in branches if mine or to != FREE), len(numbers))

        trick = tuple(packed_card(card, self.ending.live) for card in (*play.trick, self.first))
        after = pruned(self.strategy.start, play.leader, trick, view.layout.tricks_left)
        return [*numbers, ((trick[-1], after),)]


def played_names(view: View, played: str | Sequence[str]) -> tuple[str, ...]:
    """The cards that a user says were played since the position."""
    names = tuple(played.split() if isinstance(played, str) else played)
    if len(names) >= (left := view.layout.pack.bit_count() - len(view.layout.play.cards)):
        raise CardsearchError(f"the play is over after {left} cards: there is none left to choose.")
    return names


def card_seen(view: View, table: CardTable, name: str) -> Card:
    """The card, if the player could have seen it played next."""
    card = _SPELLINGS.get(str(name).upper().replace("10", "T"))
    if card is None:
        raise CardsearchError("that is not a card. Write the suit and then the rank, such as SA or DT.")
    play, seat = table.play, table.play.mover
    if card in play.cards:
        raise CardsearchError("it has been played already.")
    if not (view.layout.unseen if seat in view.layout.hidden else view.layout.held(seat)) >> card & 1:
        raise CardsearchError(f"it is {seat.word}'s turn, and {seat.word} does not hold it.")
    if not table.legal >> card & 1 or (seat in view.layout.hidden and table.then(card).overflow()):
        raise CardsearchError(f"{seat.word} cannot play it unless someone has failed to follow suit.")
    return card
