"""What the search for a line learns by looking at one deal of a layout, face up.

In that deal each block is promoted to the rank of its top card, and dealt to the defenders by turns.
"""

from typing import NamedTuple

from numba import boolean, int64, uint64

from cardsearch.core.jit import compiled, inlined
from cardsearch.tricks.kernel.bits import WON, Hands, better, lengths_of, repacked, rotated
from cardsearch.tricks.kernel.card_values import takes
from cardsearch.tricks.kernel.double_dummy import verdict_and_limits
from cardsearch.tricks.kernel.intrinsics import count, first, gather, scatter
from cardsearch.tricks.kernel.layout_sets import NO_ITEM, common_item, intersect
from cardsearch.tricks.kernel.leeway import exchangeable
from cardsearch.tricks.kernel.line_pools import (
    HELD,
    SIZE,
    SLOTS,
    every_layout,
    field,
    first_layout,
    hand_at,
    keep_lengths,
    nibble,
    suit_length,
    with_length,
)
from cardsearch.tricks.kernel.line_state import LINE_TYPE, SPOT_TYPE, Memory, Spot, card_at, mover
from cardsearch.tricks.kernel.ordering import best_card, ranking, survey
from cardsearch.tricks.kernel.state import STATE_TYPE, State
from cardsearch.tricks.kernel.sure_tricks import ruffing_verdict, sure_verdict, tallies_of
from cardsearch.tricks.kernel.table import UNKNOWN, clear

MOST_ENTRIES = 400_000
"""A fuller double-dummy table is slower than an empty one."""

LOSES, MAKES, MAKES_BLIND = range(3)
"""The last means that a proof holds whatever ranks the defenders choose within their blocks: they take no more
tricks, or none of those ranks mattered. It is then one strategy for all the layouts that it wins."""


class _Deal(NamedTuple):
    hands: Hands
    """Packed, from the leader on, as the trick began."""
    trick: int
    """A byte for each packed card that has been played to it."""
    live: int
    """All those cards, promoted but not packed."""


@inlined
def _promoted(memory: Memory, cards: int) -> int:
    """For cards that are in no block."""
    return scatter(gather(cards, memory.fixed), memory.fixed_slots)


@inlined
def _deal(memory: Memory, spot: Spot, index: int) -> _Deal:
    theirs, d = field(memory, spot.pool, SLOTS), hand_at(memory, spot.pool, index)
    a, b, c = _promoted(memory, spot.first_hand), theirs ^ d, _promoted(memory, spot.third_hand)
    a, b, c, d = rotated((a, b, c, d), spot.leader)
    live, promoted_trick = a | b | c | d, 0
    for turn in range(spot.turn):
        card = card_at(spot, turn)
        free = _promoted(memory, 1 << card) or memory.slots[uint64(memory.block_of[uint64(card)])] & ~live
        bit = free & -free
        a, b, c, d = a | bit * (turn == 0), b | bit * (turn == 1), c | bit * (turn == 2), d | bit * (turn == 3)
        live, promoted_trick = live | bit, promoted_trick | first(bit) << 8 * turn
    trick = 0
    for turn in range(spot.turn):
        trick |= first(repacked(1 << (promoted_trick >> 8 * turn & 63), live)) << 8 * turn
    return _Deal((repacked(a, live), repacked(b, live), repacked(c, live), repacked(d, live)), trick, live)


@compiled(boolean(LINE_TYPE, STATE_TYPE, SPOT_TYPE, int64))
def makes(memory: Memory, state: State, spot: Spot, index: int) -> bool:
    """Whether declarer wins one layout double dummy. The answer means nothing once the state is abandoned."""
    deal, forced = _deal(memory, spot, index), 0
    for turn in range(spot.turn):
        forced |= 1 << (deal.trick >> 8 * turn & 63)
    if state.entries_used > MOST_ENTRIES:
        clear(state)
    return takes(state, deal.hands, forced, spot.leader & 1, spot.need)


@compiled(int64(LINE_TYPE, STATE_TYPE, SPOT_TYPE, int64, int64))
def likeliest_card(memory: Memory, state: State, spot: Spot, index: int, cards: int) -> int:
    """Which of `cards` the double-dummy search would try first. The mover must hold them all in that layout."""
    deal = _deal(memory, spot, index)
    led = best = deal.trick & 63
    for turn in range(1, spot.turn):
        best = better(best, deal.trick >> 8 * turn & 63, state.trumps)
    left = count(deal.hands[0])
    target = min(max(left - spot.need + 1 if spot.leader & 1 else spot.need, 1), left)
    options, tops = _promoted(memory, cards), cards & ~memory.fixed
    hand = hand_at(memory, spot.pool, index) ^ (field(memory, spot.pool, SLOTS) if mover(spot) == 1 else 0)
    while tops:
        own = hand & memory.slots[uint64(memory.block_of[uint64(first(tops))])]
        options, tops = options | own & -own, tops & (tops - 1)
    options = repacked(options, deal.live)
    survey(state, 0, deal.hands, lengths_of(deal.hands), target, False)
    card = best_card(state, 0, spot.turn, ranking(state, 0, deal.hands, spot.turn, led, best, options), options)
    return first(scatter(gather(1 << card, options), cards))


@inlined
def _keep_holders(memory: Memory, pool: int, layouts: int, hand: int, ranks: int) -> None:
    """Take out of a set the layouts in which seat 3 has other cards among those ranks than `hand` has."""
    for i in range(field(memory, pool, SIZE) if ranks else 0):
        word = memory.words[uint64(layouts + i)]
        while word:
            if (hand_at(memory, pool, 64 * i + first(word)) ^ hand) & ranks:
                memory.words[uint64(layouts + i)] ^= word & -word
            word &= word - 1


@compiled(int64(LINE_TYPE, STATE_TYPE, SPOT_TYPE, int64, int64))
def face_up(memory: Memory, state: State, spot: Spot, index: int, alike: int) -> int:
    """How one layout fares double dummy, as a trick begins. If it is won, `alike` has all that the same proof wins.

    Those agree with it on the ranks that mattered, and their lengths are within its leeway.
    """
    pool, deal, left = spot.pool, _deal(memory, spot, index), count(spot.first_hand)
    if state.entries_used > MOST_ENTRIES:
        clear(state)
    lengths, target = lengths_of(deal.hands), left - spot.need + 1 if spot.leader & 1 else spot.need
    verdict, limits = verdict_and_limits(state, deal.hands, lengths, target, 0)
    if (verdict >= WON) == bool(spot.leader & 1) or state.abandoned:
        return LOSES

    intersect(memory.words, alike, every_layout(memory, pool), every_layout(memory, pool), field(memory, pool, SIZE))
    fourth = 3 - spot.leader
    for suit in range(4):
        length, side_suit = nibble(lengths, 4 * suit + fourth), not state.trumps >> 16 * suit & 1
        fewer, more = exchangeable(limits, suit, fourth), exchangeable(limits, suit, fourth ^ 2)
        keep_lengths(memory, pool, alike, suit, length - fewer * side_suit, length + more * side_suit)
    ranks = scatter(gather(verdict, repacked(deal.live, deal.live)), deal.live) & field(memory, pool, SLOTS)
    # A defender may choose any rank of a block, so if one of them mattered, the count of the whole block did.
    for block in range(memory.blocks if ranks & memory.vague else 0):
        ranks |= memory.slots[block] if ranks & memory.slots[block] else 0
    _keep_holders(memory, pool, alike, hand_at(memory, pool, index), ranks)
    return MAKES_BLIND if spot.need == left or not ranks & memory.vague else MAKES


@inlined
def _sure(memory: Memory, state: State, spot: Spot, hands: Hands, least: int, most: int) -> bool:
    """`least` and `most` are limits on seat 3's suit lengths, four bits each."""
    longest = shortest = lengths_of((hands[0], 0, hands[2], 0))
    fourth = 3 - spot.leader
    for suit in range(4):
        low, high, both = nibble(least, suit), nibble(most, suit), suit_length(memory, spot.pool, suit)
        longest |= (high << 4 * fourth | (both - low) << 4 * (fourth ^ 2)) << 16 * suit
        shortest |= (low << 4 * fourth | (both - high) << 4 * (fourth ^ 2)) << 16 * suit
    return sure_verdict(hands, tallies_of(longest), tallies_of(shortest), state.trumps, spot.need)[0] >= WON


@inlined
def _sure_to_get_in(memory: Memory, state: State, spot: Spot, hands: Hands) -> bool:
    """With a defender on lead: whether declarer's trumps, and the winners behind them, are enough in any layout."""
    if not state.trumps:
        return False
    lengths, target = lengths_of(hands), count(hands[0]) - spot.need + 1
    own = tallies_of(lengths)
    if UNKNOWN < sure_verdict(hands, own, own, state.trumps, target)[0] < WON:
        return True
    for suit in range(4):  # At worst, one defender has all of a suit.
        lengths = lengths & ~(0xF0F << 16 * suit) | suit_length(memory, spot.pool, suit) << 16 * suit
    return ruffing_verdict(hands, tallies_of(lengths), state.trumps, target)[0] != UNKNOWN


@compiled(boolean(LINE_TYPE, STATE_TYPE, SPOT_TYPE, int64, int64))
def sure_of(memory: Memory, state: State, spot: Spot, asked: int, answer: int) -> bool:
    """Whether top tricks and trumps win the set, as a trick begins. If so, `answer` has all that they win."""
    words, pool = memory.words, spot.pool
    hands, size = _deal(memory, spot, first_layout(words, asked)).hands, field(memory, pool, SIZE)
    intersect(words, answer, every_layout(memory, pool), every_layout(memory, pool), size)
    if spot.leader & 1:
        return _sure_to_get_in(memory, state, spot, hands)
    own = tallies_of(lengths_of(hands))
    if sure_verdict(hands, own, own, state.trumps, spot.need)[0] < WON:  # Most sets fail on their first layout.
        return False
    least = most = 0
    for suit in range(4):
        low, high = 0, suit_length(memory, pool, suit)
        while common_item(words, asked, with_length(memory, pool, suit, low), size) == NO_ITEM:
            low += 1
        while common_item(words, asked, with_length(memory, pool, suit, high), size) == NO_ITEM:
            high -= 1
        least, most = least | low << 4 * suit, most | high << 4 * suit
    if not _sure(memory, state, spot, hands, least, most):
        return False
    for suit in range(4):
        step, both = 1 << 4 * suit, suit_length(memory, pool, suit)
        while nibble(least, suit) > max(both - field(memory, pool, HELD), 0) and _sure(
            memory, state, spot, hands, least - step, most
        ):
            least -= step
        while nibble(most, suit) < min(both, field(memory, pool, HELD)) and _sure(
            memory, state, spot, hands, least, most + step
        ):
            most += step
        keep_lengths(memory, pool, answer, suit, nibble(least, suit), nibble(most, suit))
    return True
