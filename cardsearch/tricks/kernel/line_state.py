"""The memory of one search for a line of play, and the positions that it passes through.

Declarer's side has seats 0 and 2 here. Cards are real ones, not packed. The defenders' cards are cut into *blocks*
of neighbours, and a card from a block goes by the block's top card.
"""

from typing import Any, NamedTuple, TypeAlias

import numba
import numpy as np
from numba import uint64

from cardsearch.core.jit import inlined
from cardsearch.tricks.kernel.bits import better, lane
from cardsearch.tricks.kernel.intrinsics import SCRAMBLE

MOST_BLOCKS = 15
MOST_LAYOUTS = 1 << 15
POOL_BITS, TABLE_BITS, HINT_BITS = 17, 19, 20
STACK, WORDS = 1 << 18, 48 << 20
SCRIPT = 1024
WINNER = 14
"""The turn that wins a trick is named by this place in the lane of that number, where there is no card."""

LINE = np.dtype(
    [
        ("blocks", np.int64),
        ("tops", np.int64, MOST_BLOCKS),  # for each block
        ("slots", np.int64, MOST_BLOCKS),  # its cards' ranks once every block is promoted to its top card
        ("vague", np.int64),  # the slots of the blocks that have more than one card
        ("fixed", np.int64),  # the live cards that are in no block
        ("fixed_slots", np.int64),  # and their ranks then
        ("block_of", np.int64, 64),  # for each top card
        ("lowest", np.int64, 64),  # for each top card, its block's lowest; any other card stands for itself
        ("script", np.int64, SCRIPT),  # lists of cards that declarer must play in turn, each ended by -1
        ("thrifty", np.int64),  # nonzero to try few of declarer's small cards, and to store no last tricks
        ("probes_left", np.int64),  # positions that probes may still visit; below 0, failures prove nothing
        ("used", np.int64),  # words, counting the stack at their start
        ("room", np.int64),  # the search stops once it has used so many
        ("pools", np.int32, 1 << POOL_BITS),  # see line_pools.py
        ("nodes", np.int32, 1 << TABLE_BITS),  # see line_memory.py
        ("steps", np.int32, 1 << TABLE_BITS),
        ("hints", np.int8, 1 << HINT_BITS),
        ("words", np.int64, WORDS),
    ],
    align=True,
)
LINE_TYPE = numba.from_dtype(LINE)

Memory: TypeAlias = Any
"""One record of dtype `LINE`."""


class Spot(NamedTuple):
    """What declarer knows at one moment."""

    first_hand: int
    third_hand: int
    pool: int
    """The layouts of the cards that the defenders still hold."""
    leader: int
    turn: int
    trick: int
    """A byte for each card played to it."""
    need: int
    cue: int
    """The place in the script of declarer's next card, or 0 for a free choice."""


SPOT_TYPE = numba.typeof(Spot(0, 0, 0, 0, 0, 0, 0, 0))


@inlined
def allocate(memory: Memory, size: int) -> int:
    """`room` leaves slack for what the search still stores on its way out."""
    start: int = memory.used
    memory.used += size
    return start


@inlined
def mixed(one: int, other: int) -> int:
    word = (one ^ one >> 31) * SCRAMBLE + other
    return word ^ word >> 29


@inlined
def mover(spot: Spot) -> int:
    return (spot.leader + spot.turn) & 3


@inlined
def own_hand(spot: Spot) -> int:
    """The hand to play, on declarer's turn."""
    return spot.third_hand if mover(spot) else spot.first_hand


@inlined
def card_at(spot: Spot, turn: int) -> int:
    return spot.trick >> 8 * turn & 63


@inlined
def trick_cards(spot: Spot) -> int:
    cards = 0
    for turn in range(spot.turn):
        cards |= 1 << card_at(spot, turn)
    return cards


@inlined
def played(memory: Memory, spot: Spot, card: int, pool: int) -> Spot:
    cue = spot.cue
    if cue and not mover(spot) & 1:
        cue = cue + 1 if memory.script[uint64(cue)] == card and memory.script[uint64(cue + 1)] >= 0 else 0
    left, trick = ~(1 << card), spot.trick | card << 8 * spot.turn
    return Spot(spot.first_hand & left, spot.third_hand & left, pool, spot.leader, spot.turn + 1, trick, spot.need, cue)


@inlined
def possible_winners(memory: Memory, spot: Spot, trumps: int) -> int:
    """Each turn that may win the complete trick, since the defenders choose their ranks within a block."""
    best = card_at(spot, 0)
    for turn in range(1, 4):
        best = better(best, card_at(spot, turn), trumps)
    bar, winners = 63, 0
    for turn in range(4):
        if lane(best) >> card_at(spot, turn) & 1:
            bar = min(bar, memory.lowest[uint64(card_at(spot, turn))])
    for turn in range(4):
        winners |= (lane(best) >> card_at(spot, turn) & (card_at(spot, turn) <= bar)) << (16 * turn + WINNER)
    return winners


@inlined
def won_by(spot: Spot, turn: int) -> Spot:
    leader = (spot.leader + turn) & 3
    return Spot(spot.first_hand, spot.third_hand, spot.pool, leader, 0, 0, spot.need - 1 + (leader & 1), spot.cue)
