"""The memory of one belief search of an ending, and the positions that it passes through.

Seats are counted from the player here: 0 and 2 are the player's side.
"""

from typing import Any, NamedTuple, TypeAlias

import numba
import numpy as np

from cardsearch.core.jit import inlined
from cardsearch.tricks.kernel.bits import Hands, after_trick, better, holder, lane, rotated, without
from cardsearch.tricks.kernel.intrinsics import count, first

NODE_BITS = 20
WORDS = 48 << 20

CHOOSER, OPPONENT, PARTNER = range(3)
"""Who picks a seat's cards: the player; an opponent who sees all; or the rule for a hidden partner."""

VISIBLE = -1

ENDING = np.dtype(
    [
        ("roles", np.int64, 4),  # for each seat
        ("codes", np.int64, 4),  # for each seat, the value of a card's variables that says it is there, or VISIBLE
        ("width", np.int64),  # variables for each unseen card: 1 for two hidden hands, 2 for three
        ("used", np.int64),  # words, counting the stack at their start
        ("full", np.int64),  # nonzero once the words ran out
        ("nodes", np.int32, 1 << NODE_BITS),  # see ending_memory.py
        ("words", np.int64, WORDS),
    ],
    align=True,
)
ENDING_TYPE = numba.from_dtype(ENDING)

Ending: TypeAlias = Any
"""One record of dtype `ENDING`."""


class Spot(NamedTuple):
    """What the player knows at one moment. All cards are packed as at the start of the trick."""

    hands: Hands
    """For each turn, the cards known to be there, those played to this trick included."""
    unseen: int
    ranks: int
    """The unpacked cards, which a partner's rule needs; 0 where there is no such partner."""
    leader: int
    trick: int
    led: int
    best: int
    need: int
    """The tricks still needed in the first plane of a set; each further plane needs one more."""
    planes: int


SPOT_TYPE = numba.typeof(Spot((0, 0, 0, 0), 0, 0, 0, 0, 0, 0, 0, 0))


@inlined
def played(spot: Spot, card: int, trumps: int) -> Spot:
    turn, bit = count(spot.trick), 1 << card
    a, b, c, d = spot.hands
    hands = (a | bit * (turn == 0), b | bit * (turn == 1), c | bit * (turn == 2), d | bit * (turn == 3))
    led, best = (spot.led, better(spot.best, card, trumps)) if turn else (card, card)
    return Spot(hands, spot.unseen & ~bit, spot.ranks, spot.leader, spot.trick | bit, led, best, spot.need, spot.planes)


@inlined
def unpacked(card: int, ranks: int) -> int:
    """The real card that a packed one stands for."""
    suit = ranks & lane(card)
    for _ in range(card & 15):
        suit &= suit - 1
    return first(suit)


@inlined
def next_trick(spot: Spot) -> Spot:
    """Turn over a complete trick. Planes that are now won, or out of reach, drop out."""
    winner = holder(spot.hands, spot.best)
    hands, unseen = rotated(after_trick(spot.hands, spot.trick), winner), without(spot.unseen, spot.trick)
    ranks, trick = spot.ranks, spot.trick
    while ranks and trick:
        ranks ^= 1 << unpacked(first(trick), spot.ranks)
        trick &= trick - 1
    leader = (spot.leader + winner) & 3
    lowest = spot.need - (1 - (leader & 1))
    highest = min(lowest + spot.planes - 1, count(hands[0] | hands[1] | hands[2] | hands[3] | unseen) >> 2)
    lowest = max(lowest, 1)
    return Spot(hands, unseen, ranks, leader, 0, 0, 0, lowest, highest - lowest + 1)


@inlined
def hands_in(ending: Ending, spot: Spot, layout: int) -> Hands:
    """All four hands, where the unseen cards lie as the variables in `layout` say."""
    ones = twos = 0
    unseen = spot.unseen
    while unseen:
        bit = unseen & -unseen
        unseen ^= bit
        ones |= bit * (layout & 1)
        twos |= bit * (layout >> 1 & ending.width >> 1)
        layout >>= ending.width
    shares = (spot.unseen ^ ones ^ twos, ones, twos, 0)  # by code; VISIBLE takes the last
    codes, leader = ending.codes, spot.leader
    a, b, c, d = spot.hands
    return (
        a | shares[codes[leader] & 3],
        b | shares[codes[(leader + 1) & 3] & 3],
        c | shares[codes[(leader + 2) & 3] & 3],
        d | shares[codes[(leader + 3) & 3] & 3],
    )
