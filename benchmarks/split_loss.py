"""The loss by which the factors of calls are fitted: how unlikely they make the true split of two hands' 26 cards.

All 10,400,600 splits are summed exactly, suit by suit, over the first hand's length and points.
"""

from math import comb

import numpy as np
from numba import njit

from cardsearch.tricks.cards import SUIT_BITS, WHOLE_SUIT
from cardsearch.tricks.holdings import LENGTH, POINTS
from cardsearch.tricks.inference.calls import HONOURS, LONGEST, STRONGEST

_POINTS_AT = 4 * (LONGEST + 1)
_HONOURS_AT = _POINTS_AT + STRONGEST + 1
_MASK = (1 << HONOURS) - 1
_CHOOSE = np.array([[comb(n, k) for k in range(9)] for n in range(9)], float)
_UNIFORM = np.log(comb(26, 13))


@njit(fastmath=True)
def split_loss(hands, logs):
    """The loss over two pairs of hands a deal, in nats above uniform dealing, and its slope in each of `logs`.

    `hands` is [deal, seat], and `logs` is [deal, seat, factor]. The deals take turns at the three ways to pair seats.
    """
    loss, slopes = 0.0, np.zeros_like(logs)
    for deal in range(len(hands)):
        factors = np.exp(logs[deal])
        for one in range(4):
            loss -= _own(hands[deal, one], logs[deal, one], slopes[deal, one])
            other = one ^ 1 + deal % 3
            if other < one:
                pool = hands[deal, one] | hands[deal, other]
                loss += _pair(pool, factors[one], factors[other], slopes[deal, one], slopes[deal, other]) - _UNIFORM
    return loss, slopes


@njit(fastmath=True)
def _own(hand, logs, slopes):
    """The logarithm of a true hand's weight. Its factors' slopes fall by 1."""
    total, points = 0.0, 0
    for suit in range(4):
        holding = hand >> SUIT_BITS * suit & WHOLE_SUIT
        points += POINTS[holding & _MASK]
        total += logs[_length_at(suit, LENGTH[holding])]
        slopes[_length_at(suit, LENGTH[holding])] -= 1
        for place in range(HONOURS):
            if holding >> place & 1:
                total += logs[_HONOURS_AT + HONOURS * suit + place]
                slopes[_HONOURS_AT + HONOURS * suit + place] -= 1
    slopes[_points_at(points)] -= 1
    return total + logs[_points_at(points)]


@njit
def _length_at(suit, length):
    return (LONGEST + 1) * suit + min(length, LONGEST)


@njit
def _points_at(points):
    return _POINTS_AT + min(points, STRONGEST)


@njit(fastmath=True)
def _pair(pool, one, other, one_slopes, other_slopes):
    """The logarithm of all the splits' weight. Each factor's share of it is added to the slopes."""
    suits = np.zeros((4, 14, 11))  # [suit, the first hand's length, its points]
    ways = np.empty((4, _MASK + 1, 9))  # [suit, its honours, how many small cards]
    total = 0
    for suit in range(4):
        holding = pool >> SUIT_BITS * suit & WHOLE_SUIT
        small, total = LENGTH[holding >> HONOURS], total + POINTS[holding & _MASK]
        for honours in range(_MASK + 1):
            if not honours & ~holding:
                weight = 1.0
                for place in range(HONOURS):
                    if holding >> place & 1:
                        weight *= (one if honours >> place & 1 else other)[_HONOURS_AT + HONOURS * suit + place]
                for taken in range(small + 1):
                    length = LENGTH[honours] + taken
                    lengths = one[_length_at(suit, length)] * other[_length_at(suit, LENGTH[holding] - length)]
                    ways[suit, honours, taken] = weight * lengths * _CHOOSE[small, taken]
                    suits[suit, length, POINTS[honours]] += ways[suit, honours, taken]

    ends = np.zeros(41)
    for points in range(total + 1):
        ends[points] = one[_points_at(points)] * other[_points_at(total - points)]
    majors, minors = _joined(suits[0], suits[1]), _joined(suits[2], suits[3])
    after, before, by_points = np.zeros((27, 21)), np.zeros((27, 21)), np.zeros(41)
    for length in range(14):
        for first in range(21):
            if majors[length, first]:
                for second in range(21):
                    after[length, first] += minors[13 - length, second] * ends[first + second]
                    before[13 - length, second] += majors[length, first] * ends[first + second]
                    by_points[first + second] += majors[length, first] * minors[13 - length, second]
    by_points *= ends
    mass = by_points.sum()
    for points in range(total + 1):
        one_slopes[_points_at(points)] += by_points[points] / mass
        other_slopes[_points_at(total - points)] += by_points[points] / mass

    for suit in range(4):
        holding = pool >> SUIT_BITS * suit & WHOLE_SUIT
        rest = _rest(suits[suit], suits[suit ^ 1], after if suit < 2 else before)
        for honours in range(_MASK + 1):
            if not honours & ~holding:
                whole = 0.0
                for taken in range(LENGTH[holding >> HONOURS] + 1):
                    length = LENGTH[honours] + taken
                    share = ways[suit, honours, taken] * rest[length, POINTS[honours]] / mass
                    one_slopes[_length_at(suit, length)] += share
                    other_slopes[_length_at(suit, LENGTH[holding] - length)] += share
                    whole += share
                for place in range(HONOURS):
                    if holding >> place & 1:
                        slopes = one_slopes if honours >> place & 1 else other_slopes
                        slopes[_HONOURS_AT + HONOURS * suit + place] += whole
    return np.log(mass)


@njit(fastmath=True)
def _joined(first, second):
    """The weights of two suits together, by length and points."""
    both = np.zeros((27, 21))
    for length in range(14):
        for points in range(11):
            if first[length, points]:
                for more in range(14 - length):
                    for extra in range(11):
                        both[length + more, points + extra] += first[length, points] * second[more, extra]
    return both


@njit(fastmath=True)
def _rest(suit, partner, beyond):
    """For each length and points of a suit, the weight of the other three. `beyond` is that of the two further ones."""
    rest = np.zeros((14, 11))
    for length in range(14):
        for points in range(11):
            if suit[length, points]:
                total = 0.0
                for more in range(14 - length):
                    for extra in range(11):
                        total += partner[more, extra] * beyond[length + more, points + extra]
                rest[length, points] = total
    return rest
