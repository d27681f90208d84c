"""The declarer who always plays the card with the best double-dummy average, and what that really achieves.

The average is the chance of the target over the lies that fit the play so far, each with the weight that it had at
the start. Declarer notes only which run a defender's card comes from, so that allows for restricted choice.
The defenders see every card, and know how declarer chooses.
"""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from cardsearch.core.errors import StoppedError
from cardsearch.search.prospects import Front, Optimiser, Prospect, achieves, combine, outcomes, pareto
from cardsearch.tricks.cards import Card
from cardsearch.tricks.suit import fronts
from cardsearch.tricks.suit.fronts import FOURTH_HAND, SECOND_HAND, Hands, Search
from cardsearch.tricks.suit.lies import NO_CARD, Follow, Outcome, Unseen


class DeclarerTurn(NamedTuple):
    """Declarer is to lead, or to play third."""

    hands: Hands
    unseen: Unseen
    """Like `hands`, as it was when the trick began."""
    need: int
    shift: int = 0
    """How far the lies' numbers have fallen since the start."""
    opening: tuple[int, Card, Follow] | None = None
    """The side that led, its card, and second hand's."""

    @property
    def possible(self) -> Outcome:
        return self.opening[2].legal if self.opening else self.unseen.possible


class Choice(NamedTuple):
    side: int
    card: Card
    average: int
    """In how many deals it makes the target double dummy."""
    tricks: int
    """Its double-dummy tricks, summed over the deals."""
    prospect: Prospect
    """The prospect for a declarer who is free to play as well as possible from here on."""


class Parting(NamedTuple):
    """A turn at which no card with the best average keeps to a line."""

    played: tuple[Card, ...]
    """The cards so far, four to a trick. A defender's card is the top of its run."""
    chosen: Choice
    right: list[Choice]
    """The cards that keep to it, the best average first."""
    deals: int
    """How many fit the play so far."""


class Averager:
    """Of cards with the best average, it plays the one with most tricks double dummy, and then the lowest."""

    def __init__(self, search: Search, hands: Hands, target: int) -> None:
        self._search, self._lies = search, search.lies
        self._start = DeclarerTurn(hands, search.lies.start, target)
        self._choices: dict[DeclarerTurn, list[Choice]] = {}
        self._fronts: dict[tuple[DeclarerTurn, bool], Front] = {}

    @property
    def first_lead(self) -> Choice:
        return self._ranked(self._start)[0]

    def deals_made(self, lucky: bool = False) -> int:
        """Count the deals made against the best defence. If `lucky`, every tie is broken as well as it can be."""
        possible = self._start.possible & self._lies.one_trick
        prospects = (self._prospect(self._start, choice, lucky) for choice in self._tied(self._start, lucky))
        leads = (Optimiser(Prospect(ceiling & possible, guesses), self._search.stop) for ceiling, guesses in prospects)
        return self._lies.tricks(reduce(lambda best, lead: lead.improve(best, self._lies.tricks), leads, 0))

    def parting(self, line: Outcome) -> Parting | None:
        """Where averaging gives up a lie in which `line` makes the target: the place that most deals reach."""
        wins = line >> self._lies.count * (self._start.need - 1) & self._lies.one_trick
        return max(self._partings(self._start, wins, ()), key=lambda parting: parting.deals, default=None)

    def _partings(self, turn: DeclarerTurn, wins: Outcome, played: tuple[Card, ...]) -> Iterator[Parting]:
        wins &= turn.possible << turn.shift
        if not wins or turn.need == 0:
            return
        goal, choices = wins >> turn.shift << self._lies.count * (turn.need - 1), self._ranked(turn)
        right = [choice for choice in choices if achieves(choice.prospect, goal)]
        if right[0].average < choices[0].average:
            yield Parting(played, choices[0], right, self._lies.deals(turn.possible << turn.shift, 1))
            return
        for follow, after in self._replies(turn, right[0]):
            yield from self._partings(after, wins, (*played, right[0].card, follow.card))

    def _ranked(self, turn: DeclarerTurn) -> list[Choice]:
        """The lowest card of each set of equals, in the player's order of preference."""
        if turn not in self._choices:
            self._choices[turn] = sorted(
                self._each_choice(turn), key=lambda choice: (choice.average, choice.tricks, choice.card), reverse=True
            )
        return self._choices[turn]

    def _each_choice(self, turn: DeclarerTurn) -> Iterator[Choice]:
        hands, unseen, need, shift, opening = turn
        for side in [1 - opening[0]] if opening else [side for side in (0, 1) if hands[side]]:
            for card in {fronts.level(card, unseen.missing): card for card in hands[side] or [NO_CARD]}.values():
                if opening:
                    prospect = self._search.after_third(hands, *opening, card)
                else:
                    prospect = self._search.after_lead(hands, unseen, side, card)
                seeing = (prospect.ceiling & turn.possible) << shift
                yield Choice(side, card, self._lies.deals(seeing, need), self._lies.tricks(seeing), prospect)

    def _tied(self, turn: DeclarerTurn, lucky: bool) -> list[Choice]:
        choices = self._ranked(turn)
        return [choice for choice in choices if choice.average == choices[0].average] if lucky else choices[:1]

    def _replies(self, turn: DeclarerTurn, choice: Choice) -> Iterator[tuple[Follow, DeclarerTurn]]:
        """Each play of the next defender, and declarer's turn after it."""
        if turn.opening is None:
            for second in self._lies.follows(turn.unseen, SECOND_HAND[choice.side]):
                yield second, turn._replace(opening=(choice.side, choice.card, second))
            return
        side, lead, second = turn.opening
        hands = fronts.after_trick(turn.hands, side, lead, choice.card)
        for fourth in self._lies.follows(second.unseen, FOURTH_HAND[side]):
            won = min(lead, choice.card) < min(second.card, fourth.card)
            yield fourth, DeclarerTurn(hands, fourth.unseen, turn.need - won, turn.shift + second.shift + fourth.shift)

    def _prospect(self, turn: DeclarerTurn, choice: Choice, lucky: bool) -> Prospect:
        """One bit a lie, as numbered at the start. It is set where the target is made, or the lie cannot get here."""
        guesses = (list(map(Prospect, self._front(after, lucky))) for _, after in self._replies(turn, choice))
        return combine(self._lies.one_trick, guesses)

    def _front(self, turn: DeclarerTurn, lucky: bool) -> Front:
        every_lie = self._lies.one_trick
        if turn.need == 0:
            return [every_lie]
        if turn.need > max(map(len, turn.hands)) or not self._ranked(turn)[0].average:
            return [every_lie & ~(turn.possible << turn.shift)]
        if (turn, lucky) not in self._fronts:
            if self._search.stop:
                raise StoppedError
            front: Front = []
            for choice in self._tied(turn, lucky):
                front = pareto(front + outcomes(*self._prospect(turn, choice, lucky)))
                if front[0] == every_lie:
                    break
            self._fronts[turn, lucky] = front
        return self._fronts[turn, lucky]
