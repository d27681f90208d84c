"""What a reader takes by following some steps of a line, and doing what goes without saying for the rest.

A step whose card has gone is skipped. With no step left the reader makes the most natural play. Third hand covers as
cheaply as it can when second hand beats the card intended.
"""

from typing import NamedTuple, TypeAlias

from cardsearch.core.errors import StoppedError
from cardsearch.tricks.cards import Card
from cardsearch.tricks.suit.card_play import TEN, Play, SuitStrategy, expected_third, natural_plays
from cardsearch.tricks.suit.fronts import FOURTH_HAND, FREE, SECOND_HAND, Entries, Hands, Search, after_trick, lowest
from cardsearch.tricks.suit.lies import Outcome, Unseen


class Told(NamedTuple):
    """A play as it is told. None is the hand's lowest card, whichever that is by then."""

    side: int
    lead: Card | None
    third: Card | None

    @classmethod
    def of(cls, turn: SuitStrategy) -> "Told":
        side, lead, third = turn.play
        small, follows = lead == lowest(turn.hands[side]) and lead > TEN, third == lowest(turn.hands[1 - side])
        return cls(side, None if small and third < lead else lead, None if follows and lead < third else third)

    def play(self, hands: Hands) -> Play:
        cards = (self.lead, hands[self.side]), (self.third, hands[1 - self.side])
        return Play(self.side, *(lowest(hand) if card is None else card for card, hand in cards))


Plan: TypeAlias = tuple[Told, ...]


class Reader:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._outcomes: dict[tuple[Hands, Unseen, Entries, Plan], Outcome] = {}

    def loses(self, turn: SuitStrategy, plan: Plan) -> Outcome:
        """The tricks of the strategy's goal that the reader would miss."""
        return turn.goal and turn.goal & ~self._outcome(turn.hands, turn.unseen, turn.entries, plan)

    def _outcome(self, hands: Hands, unseen: Unseen, entries: Entries, plan: Plan) -> Outcome:
        if (key := (hands, unseen, entries, plan)) not in self._outcomes:
            self._outcomes[key] = self._played(*key)
        return self._outcomes[key]

    def _played(self, hands: Hands, unseen: Unseen, entries: Entries, plan: Plan) -> Outcome:
        if self._search.stop:
            raise StoppedError
        lies, plays = self._search.lies, natural_plays(hands, unseen.missing, entries)
        if not plays or (entries is FREE and not unseen.missing):
            return self._search.on_lead(hands, unseen, entries)[0]
        while plan and plan[0].play(hands) not in plays:
            plan = plan[1:]
        side, lead, _ = play = plan[0].play(hands) if plan else plays[0]
        outcome, seconds = unseen.possible, lies.follows(unseen, SECOND_HAND[side])
        for second in seconds:
            third = expected_third(hands, play, second, seconds[0])
            rest = after_trick(hands, side, lead, third)
            for fourth in lies.follows(second.unseen, FOURTH_HAND[side]):
                won = min(lead, third) < min(second.card, fourth.card)
                left = entries.after(side, side ^ (third < lead) if won else None, rest)
                later = self._outcome(rest, fourth.unseen, left, plan[1:]) << won * lies.count | won * lies.one_trick
                outcome &= later << second.shift + fourth.shift | ~(fourth.legal << second.shift)
        return outcome
