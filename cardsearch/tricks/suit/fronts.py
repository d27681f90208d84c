"""Every outcome worth having: Pareto fronts, backed up through the four plays of each trick.

Declarer settles each guess within a trick beforehand, and in each lie the defenders steer to the one that went worst.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from cardsearch.core.errors import StoppedError
from cardsearch.search.prospects import Front, Prospect, combine, covers, outcomes, pareto
from cardsearch.tricks.cards import Card, Hand, Seat
from cardsearch.tricks.suit.lies import NO_CARD, Follow, Lies, Unseen

Holding: TypeAlias = tuple[Card, ...]
"""One hand's cards, from the top."""
Hands: TypeAlias = tuple[Holding, Holding]
"""North's and South's. A `side` is 0 for North and 1 for South."""

SECOND_HAND = (Seat.E, Seat.W)
"""This and the next are indexed by the side that leads."""
FOURTH_HAND = (Seat.W, Seat.E)


class Entries(NamedTuple):
    """How often North and South can each be given the lead in another suit, and which has it by winning a trick."""

    left: tuple[int, ...]
    leader: int | None = None

    def allow(self, side: int) -> bool:
        return side == self.leader or self.left[side] > 0

    def after(self, side: int, winner: int | None, rest: Hands) -> "Entries":
        """After a trick that `side` led, and that left the hands `rest`."""
        if self is FREE:
            return FREE
        return entries_for(rest, [left - (each == side != self.leader) for each, left in enumerate(self.left)], winner)


FREE = Entries((NO_CARD, NO_CARD))


def entries_for(hands: Hands, left: Sequence[int], leader: int | None = None) -> Entries:
    """A hand needs no more entries than it has cards."""
    plenty = [count >= len(hand) for count, hand in zip(left, hands, strict=True)]
    if all(plenty):
        return FREE
    return Entries(tuple(map(min, left, map(len, hands))), None if leader is None or plenty[leader] else leader)


class Search:
    """Outcomes count the tricks from the current one on, in lies of the cards that are not yet played.

    Any search raises `StoppedError` once `stop` is true.
    """

    def __init__(self, lies: Lies, stop: object = None) -> None:
        self.lies, self.stop = lies, stop
        self._fronts: dict[tuple[Hands, Unseen, Entries], Front] = {}

    def on_lead(self, hands: Hands, unseen: Unseen, entries: Entries = FREE) -> Front:
        key = (_packed if entries is FREE else _closed_up)(hands, unseen.missing), unseen, entries
        if (front := self._fronts.get(key)) is None:
            front = self._fronts[key] = self._every_lead(*key)
        return front

    def after_lead(self, hands: Hands, unseen: Unseen, side: int, lead: Card, entries: Entries = FREE) -> Prospect:
        guesses, partner = [], hands[1 - side]
        for second in self.lies.follows(unseen, SECOND_HAND[side]):
            # With entries free a higher card is never worse to keep, so third hand plays high only to take the lead.
            high = (card for card in partner if card < lead and card <= second.card)
            thirds = {*(high if entries is FREE else unequal(partner)), lowest(partner)}
            guesses.append([self.after_third(hands, side, lead, second, third, entries) for third in thirds])
        return combine(unseen.possible, guesses)

    def after_third(
        self, hands: Hands, side: int, lead: Card, second: Follow, third: Card, entries: Entries = FREE
    ) -> Prospect:
        """The prospect, in the lies as they were numbered before the lead."""
        rest, best = after_trick(hands, side, lead, third), min(lead, third)
        ceiling, guesses = -1, []
        for fourth in self.lies.follows(second.unseen, FOURTH_HAND[side]):
            shift, settled, winner = second.shift + fourth.shift, ~(fourth.legal << second.shift), None
            if best <= second.card and best <= fourth.card:
                shift, settled, winner = shift + self.lies.count, settled | self.lies.one_trick, side ^ (third < lead)
            front = self.on_lead(rest, fourth.unseen, entries.after(side, winner, rest))
            if len(front) == 1:  # by far the commonest case
                ceiling &= front[0] << shift | settled
            else:
                guesses.append([Prospect(outcome << shift | settled) for outcome in front])
        return combine(ceiling, guesses)

    def _every_lead(self, hands: Hands, unseen: Unseen, entries: Entries) -> Front:
        if self.stop:
            raise StoppedError
        rounds = max(map(len, hands))
        every_trick = unseen.possible & (1 << self.lies.count * rounds) - 1
        if not rounds or (entries is FREE and not unseen.missing):
            return [every_trick]
        front: Front = []
        for side in filter(entries.allow, (0, 1)):
            for lead in dict.fromkeys(hands[side]) if entries is FREE else unequal(hands[side]):
                prospect = self.after_lead(hands, unseen, side, lead, entries)
                if not covers(front, prospect.ceiling):
                    front = pareto(front + outcomes(*prospect))
                    if front[0] == every_trick:
                        return front
        return front or [0]


def unequal(holding: Holding) -> list[Card]:
    """The lowest of each sequence."""
    return [card for card in holding if card + 1 not in holding]


def lowest(holding: Holding) -> Card:
    return holding[-1] if holding else NO_CARD


def level(card: Card, missing: Hand) -> Card:
    """The highest missing card that this one beats, or `NO_CARD`. Cards of one level are equals."""
    below = (missing | 1 << NO_CARD) >> card
    return card + (below & -below).bit_length() - 1


def after_trick(hands: Hands, side: int, lead: Card, third: Card) -> Hands:
    north, south = (third, lead) if side else (lead, third)
    return _without(hands[0], north), _without(hands[1], south)


@lru_cache(maxsize=1 << 14)
def _packed(hands: Hands, missing: Hand) -> Hands:
    """Each card as its level. A packed card therefore beats the missing card that has its number."""
    north, south = (tuple(level(card, missing) for card in holding) for holding in hands)
    return north, south


@lru_cache(maxsize=1 << 14)
def _closed_up(hands: Hands, missing: Hand) -> Hands:
    """Each card as low as it can be, with the order kept: where entries count, it matters which hand wins a trick."""
    cards = sorted((*hands[0], *hands[1]), reverse=True)
    levels = [level(card, missing) for card in cards]
    places = {card: levels[at] - 1 - levels[:at].count(levels[at]) for at, card in enumerate(cards)}
    north, south = (tuple(map(places.__getitem__, holding)) for holding in hands)
    return north, south


def _without(holding: Holding, card: Card) -> Holding:
    if not holding:
        return holding
    place = holding.index(card)
    return holding[:place] + holding[place + 1 :]
