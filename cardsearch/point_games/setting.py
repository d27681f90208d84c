"""A position as its player knows it: the table, the cards that are known, and what is played for."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cardsearch.core.errors import CardsearchError
from cardsearch.point_games.rules import HEARTS_POINTS, Rules, Table
from cardsearch.tricks.cards import Card, Hand, card_symbol, cards_in, hand_of


class Goal(NamedTuple):
    """Two sides, of which the makers want a high total of points or tricks."""

    makers: tuple[int, ...]
    needs: tuple[int, ...]
    """The totals at which their payoff rises. The number that they reach is their *level*."""
    payoffs: tuple[int, ...]
    """The makers', at each level from 0."""
    between: int
    """What the two sides' payoffs add up to."""
    nil: tuple[int, ...] = ()
    """If one of these seats takes a trick, the level is 0."""
    kitty: bool = False
    """Whether the cards that are out of play count for the makers."""

    @classmethod
    def chance(cls, makers: Sequence[int], need: int, nil: Sequence[int] = (), kitty: bool = False) -> "Goal":
        return cls(tuple(makers), (need,), (0, 1), 1, tuple(nil), kitty)

    @classmethod
    def total(cls, makers: Sequence[int], between: int, kitty: bool = False, within: range | None = None) -> "Goal":
        """The payoff is the total itself, which is known to be `within` a range."""
        totals = tuple(within or range(between + 1))
        return cls(tuple(makers), totals[1:], totals, between, (), kitty)

    def payoffs_of(self, seat: int) -> tuple[int, ...]:
        """By the makers' level."""
        return self.payoffs if seat in self.makers else tuple(self.between - each for each in self.payoffs)

    def lost(self, table: Table) -> bool:
        return any(table.taken[seat] for seat in self.nil)

    def so_far(self, table: Table) -> int:
        return sum(table.taken[seat] for seat in self.makers)


class Length(NamedTuple):
    seat: int
    suit: str
    allowed: range


@dataclass(frozen=True)
class Setting:
    """Hands and evidence are of the moment before `history`. Unseen cards that fill no hand are out of play."""

    start: Table
    goal: Goal | None
    """None in Hearts, where each plays for themselves."""
    objective: str
    size: int
    hands: tuple[Hand, ...]
    """The cards that each seat is known to hold."""
    unseen: Hand
    lacks: tuple[Hand, ...]
    lengths: tuple[Length, ...] = ()
    history: tuple[Card, ...] = ()

    @property
    def rules(self) -> Rules:
        return self.start.rules

    @property
    def table(self) -> Table:
        return self._replayed[0]

    @property
    def known(self) -> tuple[Hand, ...]:
        """The hands, with the cards that each has played."""
        return self._replayed[1]

    @property
    def barred(self) -> tuple[Hand, ...]:
        """What each seat cannot hold, by the evidence and by the rules."""
        return tuple(map(hand_of, self.reasons))

    @property
    def reasons(self) -> Sequence[Mapping[Card, str]]:
        """Why each seat cannot hold those."""
        return self._replayed[2]

    @property
    def spare(self) -> int:
        """How many unseen cards are out of play."""
        return (self.unseen | sum(self.hands)).bit_count() - self.size * len(self.rules.seats)

    @property
    def hidden(self) -> Hand:
        return self.unseen & ~self.table.played

    @property
    def held(self) -> Hand:
        """The mover's cards."""
        return self.known[self.table.mover] & ~self.table.played

    @property
    def live(self) -> Hand:
        """The cards that may yet win or lose a trick."""
        return (self.unseen | sum(self.hands)) & ~self.table.played | hand_of(self.table.trick)

    @property
    def tricks_left(self) -> int:
        return self.size - len(self.history) // len(self.rules.seats)

    @property
    def key(self) -> tuple[object, ...]:
        """All of it as plain values, for a checkpoint. Never reorder these."""
        rules, (_, *table) = self.rules, self.start
        lengths = [(seat, suit, allowed.start, allowed.stop) for seat, suit, allowed in self.lengths]
        goal = self.goal and tuple(self.goal)
        return (
            rules.game,
            rules.variant,
            table,
            goal,
            self.size,
            self.hands,
            self.unseen,
            self.lacks,
            lengths,
            self.history,
        )

    def check_turn(self) -> None:
        if not self.tricks_left:
            raise CardsearchError("every card has been played. Leave out the last of `history`, or use --after.")
        if self.known[mover := self.table.mover].bit_count() < self.size:
            raise CardsearchError(
                f"player {mover + 1} is to play, so `hands` must give the whole of that hand. "
                "Or add the cards that come before your turn to `history`, and say who led with `leader`."
            )

    def payoffs(self, deal: Sequence[Hand], end: Table) -> list[float]:
        """Each seat's, once the deal is played out. Whoever shoots the moon gives the points to all the others."""
        goal, seats = self.goal, range(self.rules.players)
        if goal is None:
            moon = HEARTS_POINTS in end.taken
            return [float(each - HEARTS_POINTS if moon else -each) for each in end.taken]
        total = goal.so_far(end) + self.rules.worth(self.unseen & ~sum(deal)) * goal.kitty
        level = 0 if goal.lost(end) else bisect_right(goal.needs, total)
        return [float(goal.payoffs_of(seat)[level]) for seat in seats]

    @cached_property
    def _replayed(self) -> tuple[Table, tuple[Hand, ...], list[dict[Card, str]]]:
        table, known = self.start, list(self.hands)
        reasons = [dict.fromkeys(cards_in(lacks), "`lacks` says otherwise") for lacks in self.lacks]
        if len(self.history) > self.size * len(self.rules.seats):
            raise CardsearchError(f"history: hands of {self.size} cards cannot last so long. Remove the last cards.")
        for number, card in enumerate(self.history):
            seat, trick = table.mover, number // len(self.rules.seats) + 1
            if fault := self._cannot_hold(seat, card, table, known) or reasons[seat].get(card):
                raise CardsearchError(
                    f"history: in trick {trick}, player {seat + 1} cannot play the {card_symbol(card)}: {fault}. "
                    "Check the order of the cards, and `leader`."
                )
            known[seat] |= 1 << card
            for other in cards_in((known[seat] | self.unseen & ~sum(known)) & ~table.played):
                if not table.legal(1 << card | 1 << other) >> card & 1:
                    rule = table.rule_against(card, other)
                    if known[seat] >> other & 1:
                        raise CardsearchError(
                            f"history: in trick {trick}, player {seat + 1} holds the {card_symbol(other)}, and so "
                            f"may not play the {card_symbol(card)}: {rule}. Check the play."
                        )
                    reasons[seat].setdefault(other, f"they played the {card_symbol(card)} in trick {trick}, but {rule}")
            table = table.then(card)
        return table, tuple(known), reasons

    def _cannot_hold(self, seat: int, card: Card, table: Table, known: Sequence[Hand]) -> str | None:
        if not self.rules.pack >> card & 1:
            return f"a {self.rules.game} pack has no such card"
        if table.played >> card & 1:
            return "it has been played already"
        if not table.legal(1 << card):
            return f"the {card_symbol(self.rules.opener or 0)} must be led to the first trick"
        if holder := next((each + 1 for each, hand in enumerate(known) if hand >> card & 1), None):
            return None if holder == seat + 1 else f"player {holder} holds it"
        if known[seat].bit_count() == self.size:
            return "it is not in that hand, which `hands` gives as it was before `history`"
        return None if self.unseen >> card & 1 else "it is not among the unseen cards"
