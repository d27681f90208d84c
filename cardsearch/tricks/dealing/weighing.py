"""Soft evidence: the stated weights, and those of restricted choice."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product, takewhile

import numpy as np

from cardsearch.core.position import Floats
from cardsearch.tricks.cards import RANKS, Card, Hand, Seat, card_symbol, cards_in, hand_of, place_of, suit_of
from cardsearch.tricks.dealing.demands import Bools, Ints
from cardsearch.tricks.evidence import Constraint, Weight, listed
from cardsearch.tricks.view import Layout

LOWEST_HONOUR = RANKS.index("T")
LARGEST_WHOLE = 10**9
"""Weights are kept as whole numbers up to this size."""


@dataclass(frozen=True)
class Run:
    """The claim that a hand's touching honours were just these: it had them, and not the next on either side."""

    seat: Seat
    has: Hand
    lacks: Hand

    @property
    def text(self) -> str:
        return f"{self.seat.word} chose from {listed(map(card_symbol, cards_in(self.has)))}"

    @property
    def seats(self) -> frozenset[Seat]:
        return frozenset({self.seat})

    @property
    def telling(self) -> Hand:
        return self.has | self.lacks

    def holds(self, deals: Ints) -> Bools:
        held: Bools = deals[:, self.seat] & (self.has | self.lacks) == self.has
        return held

    def split(self) -> tuple[tuple[Constraint, ...], None]:
        run = Constraint(has=self.has, lacks=self.lacks)
        return tuple(run if seat == self.seat else Constraint() for seat in Seat), None


def weights_of(layout: Layout) -> tuple[Weight, ...]:
    """All the weights that make one deal count more than another."""
    return (*(weight for weight in layout.evidence.weights if weight.factor != 1), *restricted_choice(layout))


def restricted_choice(layout: Layout) -> Iterator[Weight]:
    """A hidden player with n touching honours would have played the one seen only once in n times."""
    for turn in layout.play.turns if layout.evidence.restricted_choice else ():
        if turn.place and turn.seat in layout.hidden and place_of(turn.card) <= LOWEST_HONOUR:
            live = layout.at(layout.play.first(turn.number)).live & suit_of(turn.card).cards
            for has, lacks in _runs(turn.card, live, layout.missing | layout.play.played_by(turn.seat)):
                yield Weight(Run(turn.seat, has, lacks), 1 / has.bit_count())


def _runs(card: Card, live: Hand, possible: Hand) -> Iterator[tuple[Hand, Hand]]:
    """Each run of two or more `possible` honours through `card`, and the possible cards that would lengthen it."""
    honours = [each for each in cards_in(live) if place_of(each) <= LOWEST_HONOUR]
    sides = [each for each in reversed(honours) if each < card], [each for each in honours if each > card]
    above, below = (list(takewhile(lambda each: possible >> each & 1, side)) for side in sides)
    for up, down in product(range(len(above) + 1), range(len(below) + 1)):
        if up or down:
            yield hand_of([card, *above[:up], *below[:down]]), hand_of(above[up : up + 1] + below[down : down + 1])


def log_factor(weight: Weight) -> float:
    return math.log(weight.factor) if weight.factor else -math.inf


def log_weights(weights: Sequence[Weight], deals: Ints) -> Floats:
    """Logarithms, since a product of large factors overflows. A deal that does not fit has minus infinity."""
    logs = np.zeros(len(deals))
    for weight in weights:
        logs[weight.when.holds(deals)] += log_factor(weight)
    return logs


def shares_of_heaviest(logs: Floats) -> Floats:
    return np.asarray(np.exp(logs - logs.max()).clip(np.finfo(np.float64).tiny))


def whole_weights(weights: Sequence[Weight], deals: Ints) -> Floats:
    """For deals that fit: the least whole numbers in the right proportions, or else shares of the heaviest."""
    whole = np.ones(len(deals), np.int64)
    for weight in weights:
        ratio = Fraction(weight.factor).limit_denominator(LARGEST_WHOLE // 1000)
        if float(ratio) != weight.factor or int(whole.max()) * max(ratio.as_integer_ratio()) > LARGEST_WHOLE:
            return shares_of_heaviest(log_weights(weights, deals))
        whole *= np.where(weight.when.holds(deals), ratio.numerator, ratio.denominator)
        whole //= np.gcd.reduce(whole)
    return whole.astype(np.float64)
