"""Declarer's play, card by card: at each turn, the most natural card that still takes every trick of the goal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from cardsearch.search.prospects import achieves
from cardsearch.tricks.cards import RANKS, Card, Hand
from cardsearch.tricks.suit.fronts import (
    FOURTH_HAND,
    FREE,
    SECOND_HAND,
    Entries,
    Hands,
    Search,
    after_trick,
    level,
    lowest,
)
from cardsearch.tricks.suit.lies import NO_CARD, Follow, Outcome, Unseen

TEN: Card = RANKS.index("T")
"""The lowest honour."""


class Play(NamedTuple):
    """Declarer's cards to a trick in which second hand plays low."""

    side: int
    lead: Card
    third: Card


@dataclass(frozen=True)
class SuitStrategy:
    """Declarer is to lead. It is told only what the defenders play."""

    search: Search
    hands: Hands
    unseen: Unseen
    entries: Entries
    goal: Outcome
    habit: Play | None = None
    """What to play if that costs nothing, so that a line has few exceptions."""

    @cached_property
    def play(self) -> Play:
        return next(play for play in [self.habit, *self.plays] if play and self.allows(play))

    @cached_property
    def plays(self) -> tuple[Play, ...]:
        """The possible plays, the most natural first."""
        return natural_plays(self.hands, self.unseen.missing, self.entries)

    def allows(self, play: Play) -> bool:
        """Whether the goal survives this play."""
        side, lead, third = play
        return (
            play in self.plays
            and self._survives(side, lead, self.seconds(side)[0], third)
            and achieves(self.search.after_lead(self.hands, self.unseen, side, lead, self.entries), self.goal)
        )

    def seconds(self, side: int) -> list[Follow]:
        return self.search.lies.follows(self.unseen, SECOND_HAND[side])

    def fourths(self, second: Follow) -> list[Follow]:
        return self.search.lies.follows(second.unseen, FOURTH_HAND[self.play.side])

    def expected(self, second: Follow) -> Card:
        return expected_third(self.hands, self.play, second, self.seconds(self.play.side)[0])

    def third(self, second: Follow) -> Card:
        side, lead, _ = self.play
        cards = self.expected(second), *reversed(self.hands[1 - side])
        return next(card for card in cards if self._survives(side, lead, second, card))

    def after(self, second: Follow, fourth: Follow) -> "SuitStrategy":
        """The strategy for the next trick."""
        after = self._next(second, fourth)
        return replace(after, habit=self.sequel and self.carried(self.sequel, after))

    @cached_property
    def usual(self) -> tuple[Follow, Follow]:
        """Both defenders play their lowest."""
        second = self.seconds(self.play.side)[0]
        return second, self.fourths(second)[0]

    @property
    def in_doubt(self) -> bool:
        """Whether there is a play to make, and a wrong one could matter."""
        return bool(self.plays and (self.unseen.missing or self.entries is not FREE))

    def unusual(self) -> Iterator[tuple[Follow, Follow]]:
        """One defender plays something else."""
        low = self.usual[0]
        yield from ((low, fourth) for fourth in self.fourths(low)[1:])
        yield from ((second, self.fourths(second)[0]) for second in self.seconds(self.play.side)[1:])

    @cached_property
    def sequel(self) -> Play | None:
        """The next play after the usual cards: of those that will do, the one that suits most other cards too."""
        usual = self._next(*self.usual)
        if not usual.in_doubt:
            return None
        allowed = filter(usual.allows, usual.plays)
        return max(allowed, key=lambda play: len(self.sharing(play)), default=None)

    def sharing(self, play: Play) -> list["SuitStrategy"]:
        """The next tricks, after an unusual card but no void, at which this play will do as well."""
        return [each for each in self._siblings if each.allows(self.carried(play, each))]

    def carried(self, play: Play, after: "SuitStrategy") -> Play:
        """A play that follows the usual cards, as it reads after others: a low card is still the lowest."""
        usual = after_trick(self.hands, *self.play)
        lead, third = (
            lowest(after.hands[side]) if TEN < card == lowest(usual[side]) else card
            for side, card in ((play.side, play.lead), (1 - play.side, play.third))
        )
        return Play(play.side, lead, third)

    @cached_property
    def _siblings(self) -> list["SuitStrategy"]:
        return [self._next(*cards) for cards in self.unusual() if NO_CARD not in (cards[0].card, cards[1].card)]

    def _next(self, second: Follow, fourth: Follow) -> "SuitStrategy":
        (side, lead, _), third = self.play, self.third(second)
        won = min(lead, third) < min(second.card, fourth.card)
        shift = second.shift + fourth.shift + won * self.search.lies.count
        goal = (self.goal & fourth.legal << second.shift) >> shift
        rest = after_trick(self.hands, side, lead, third)
        entries = self.entries.after(side, side ^ (third < lead) if won else None, rest)
        return SuitStrategy(self.search, rest, fourth.unseen, entries, goal)

    def _survives(self, side: int, lead: Card, second: Follow, third: Card) -> bool:
        prospect = self.search.after_third(self.hands, side, lead, second, third, self.entries)
        return achieves(prospect, self.goal)


def expected_third(hands: Hands, play: Play, second: Follow, usual: Follow) -> Card:
    """Third hand's card that goes without saying: the one intended, but cover cheaply if that is beaten."""
    side, lead, third = play
    if second.card > min(lead, third) or second == usual:
        return third
    return max((card for card in hands[1 - side] if card < second.card), default=lowest(hands[1 - side]))


def first_leads(hands: Hands, missing: Hand, entries: Entries) -> list[tuple[int, Card]]:
    """A side and a card for each lead that differs, the most natural first."""
    plays = natural_plays(hands, missing, entries)
    leads = {(side, level(lead, missing) if entries is FREE else lead): (side, lead) for side, lead, _ in plays}
    return list(leads.values())


@lru_cache(maxsize=1 << 12)
def natural_plays(hands: Hands, missing: Hand, entries: Entries) -> tuple[Play, ...]:
    """Cash a winner, from the short hand first; lead towards a card; lead a high card; duck."""

    def strangeness(play: Play) -> tuple[int, ...]:
        side, lead, third = play
        hand, partner = hands[side], hands[1 - side]
        winner = is_winner(min(lead, third), missing)
        high = lead != lowest(hand) and level(lead, missing) != NO_CARD
        if third == lowest(partner) and lead < third and (winner or high):
            return (0 if winner else 3), len(hand), lead
        could_run = hand[0] <= TEN and level(lead, missing) == level(third, missing)
        if lead == lowest(hand) and third < lead and not could_run:
            return (1 if winner else 2), third, len(partner)
        return (4 if lead == lowest(hand) and third == lowest(partner) else 5), -lead, third

    sides = filter(entries.allow, (1, 0))
    plays = (
        Play(side, lead, third) for side in sides for lead in hands[side] for third in hands[1 - side] or [NO_CARD]
    )
    return tuple(sorted(plays, key=strangeness))


def is_winner(card: Card, missing: Hand) -> bool:
    return not missing & (1 << card) - 1
