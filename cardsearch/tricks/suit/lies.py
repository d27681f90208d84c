"""A suit combination, and the ways that its missing cards can lie.

Declarer leads to every trick, so touching missing cards are interchangeable, and a *lie* says only how many
of each run West holds. Runs stay apart when the card between them is played: the defenders have steered by
then, and which run a card comes from may still tell declarer something.

A lie's number has one digit a run: how many of that run West has left. An *outcome* is an integer whose bit
`count * (t - 1) + lie` says that declarer takes at least t tricks in that lie. So `&` takes the worse of two
outcomes in each lie, `>> count` takes off a trick, and `>> stride` takes a card from West.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from math import comb, gcd, prod
from typing import NamedTuple

from cardsearch.core.errors import CardsearchError
from cardsearch.search.prospects import Outcome as Outcome
from cardsearch.tricks.cards import RANKS, WHOLE_SUIT, Card, Hand, Seat

NO_CARD: Card = len(RANKS)
"""What a void hand plays. It ranks below the two."""


@dataclass(frozen=True)
class Combination:
    """North's and South's cards, as spades, and how many unknown cards West and East each hold."""

    north: Hand
    south: Hand
    vacant: tuple[int, int] = (13, 13)
    entries: tuple[int, int] = (13, 13)
    """How often North and South can each be given the lead in another suit, the first time included."""

    def __post_init__(self) -> None:
        if not self.north | self.south:
            raise CardsearchError("both hands are void. Give North or South a card.")
        if not any(hand and count for hand, count in zip((self.north, self.south), self.entries, strict=True)):
            raise CardsearchError("no hand can lead the suit. Count the first lead as an entry.")
        if sum(self.vacant) < self.missing.bit_count():
            raise CardsearchError(
                f"{self.missing.bit_count()} cards are missing, but West and East have only {self.vacant[0]} and "
                f"{self.vacant[1]} vacant places. Count every card of theirs that you have not seen."
            )

    @property
    def missing(self) -> Hand:
        return WHOLE_SUIT & ~(self.north | self.south)

    @property
    def rounds(self) -> int:
        return max(self.north.bit_count(), self.south.bit_count())

    @property
    def deals(self) -> int:
        """The ways to fill the vacant places."""
        return comb(sum(self.vacant), self.vacant[0])


class Unseen(NamedTuple):
    """What declarer knows of the defenders' cards."""

    missing: Hand
    """A run gives up its lowest card first, so that its top card always names it."""
    possible: Outcome
    """Every trick, in each lie that fits the play so far."""


class Follow(NamedTuple):
    """A defender's play: any card of the run that `card` heads, or `NO_CARD`."""

    card: Card
    legal: Outcome
    shift: int
    """How far the lies' numbers fall."""
    unseen: Unseen


class Lies:
    """Numbers the lies of a combination, weighs them, and says what a defender can play in which."""

    def __init__(self, combination: Combination) -> None:
        missing, (west, east) = combination.missing, combination.vacant
        runs = [list(cards) for out, cards in groupby(range(NO_CARD), lambda card: missing >> card & 1) if out]
        self.runs = {run[0]: run for run in runs}
        self.count = prod(len(run) + 1 for run in runs)
        self._strides = {run[0]: prod(len(above) + 1 for above in runs[:i]) for i, run in enumerate(runs)}
        held = [{run[0]: lie // self._strides[run[0]] % (len(run) + 1) for run in runs} for lie in range(self.count)]
        self.held = held
        """For each lie, how many West has of each run."""

        others = west + east - missing.bit_count()
        lies_by_deals: dict[int, Outcome] = defaultdict(int)
        for number, lie in enumerate(held):
            if 0 <= (room := west - sum(lie.values())) <= others:
                spots = prod(comb(len(run), lie[top]) for top, run in self.runs.items())
                lies_by_deals[spots * comb(others, room)] |= 1 << number
        self.grain = gcd(*lies_by_deals)
        """Every count of deals is a multiple of this."""
        self.one_trick: Outcome = (1 << self.count) - 1
        every_trick = sum(1 << self.count * trick for trick in range(combination.rounds))
        self._west_holds = {
            (top, cards): every_trick * sum(1 << number for number, lie in enumerate(held) if lie[top] == cards)
            for top, run in self.runs.items()
            for cards in range(len(run) + 1)
        }
        self._tricks_by_deals = [(deals, lies * every_trick) for deals, lies in lies_by_deals.items()]
        self.start = Unseen(missing, every_trick * sum(lies_by_deals.values()))
        self._follows: dict[tuple[Unseen, Seat], list[Follow]] = {}

    def tricks(self, outcome: Outcome) -> int:
        """Summed over every deal."""
        return sum(deals * (outcome & bits).bit_count() for deals, bits in self._tricks_by_deals)

    def deals(self, outcome: Outcome, target: int) -> int:
        """In how many the outcome has at least `target` tricks."""
        return self.tricks(outcome >> self.count * (target - 1) & self.one_trick)

    def follows(self, unseen: Unseen, seat: Seat) -> list[Follow]:
        """What the defender can play in some lie: the lowest card first, and showing out last."""
        if (unseen, seat) not in self._follows:
            self._follows[unseen, seat] = [follow for follow in self._plays(unseen, seat) if follow.legal]
        return self._follows[unseen, seat]

    def _plays(self, unseen: Unseen, seat: Seat) -> Iterator[Follow]:
        missing, possible = unseen
        void = possible
        for top, run in reversed(self.runs.items()):
            if left := [card for card in run if missing >> card & 1]:
                lacks = self._west_holds[top, 0 if seat is Seat.W else len(left)]
                legal, shift = possible & ~lacks, self._strides[top] if seat is Seat.W else 0
                yield Follow(top, legal, shift, Unseen(missing ^ 1 << left[-1], legal >> shift))
                void &= lacks
        yield Follow(NO_CARD, void, 0, Unseen(missing, void))
