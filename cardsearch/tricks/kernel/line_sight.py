"""What the search for a line learns by looking at one deal of a layout, face up.

In that deal each block is promoted to the rank of its top card, and dealt to the defenders by turns.
"""

from typing import NamedTuple

from numba import boolean, int64, uint64

from cardsearch.core.jit import compiled, inlined
from cardsearch.tricks.kernel.bits import LANE_START, WON, Hands, better, lengths_of, rotated
from cardsearch.tricks.kernel.card_values import takes
from cardsearch.tricks.kernel.intrinsics import count, first, gather, scatter
from cardsearch.tricks.kernel.layout_sets import NO_ITEM, common_item, intersect
from cardsearch.tricks.kernel.line_pools import (
    COUNTS,
    HELD,
    SIZE,
    TOPS_LEFT,
    every_layout,
    field,
    first_layout,
    layout_at,
    nibble,
    suit_length,
    with_length,
)
from cardsearch.tricks.kernel.line_state import LINE_TYPE, SPOT_TYPE, Memory, Spot, card_at, mover, trick_cards
from cardsearch.tricks.kernel.ordering import best_card, ranking, survey
from cardsearch.tricks.kernel.state import STATE_TYPE, State
from cardsearch.tricks.kernel.sure_tricks import sure_verdict, tallies_of
from cardsearch.tricks.kernel.table import UNKNOWN, clear

MOST_ENTRIES = 400_000
"""A fuller double-dummy table is slower than an empty one."""


class _Deal(NamedTuple):
    hands: Hands
    """Packed, from the leader on, as the trick began."""
    trick: int
    """A byte for each packed card that has been played to it."""
    options: int
    """The mover's cards, or tops of blocks."""
    packed_options: int


@inlined
def _deal(memory: Memory, spot: Spot, index: int) -> _Deal:
    layout, counts = layout_at(memory, spot.pool, index), field(memory, spot.pool, COUNTS)
    tops, on_table, seat = field(memory, spot.pool, TOPS_LEFT), trick_cards(spot), mover(spot)
    cards = spot.first_hand | spot.third_hand | tops | on_table
    a = b = c = d = trick = options = packed_options = at = 0
    while cards:
        card = first(cards)
        cards &= cards - 1
        at = max(at, card & LANE_START)
        for turn in range(spot.turn if on_table >> card & 1 else 0):
            if card_at(spot, turn) == card:
                who, bit = (spot.leader + turn) & 3, 1 << at
                a, b, c, d = a | bit * (who == 0), b | bit * (who == 1), c | bit * (who == 2), d | bit * (who == 3)
                trick, at = trick | at << 8 * turn, at + 1
        if tops >> card & 1:
            block = memory.block_of[uint64(card)]
            fourth = nibble(layout, block)
            second = nibble(counts, block) - fourth
            both, rest = 2 * min(second, fourth), ((1 << (second + fourth)) - 1) << at
            shorter = (0x2AAA & ((1 << both) - 1)) << at
            seconds = shorter if fourth > second else rest ^ shorter
            own = seconds if seat == 1 else rest ^ seconds if seat == 3 else 0
            b, d, at = b | seconds, d | rest ^ seconds, at + second + fourth
        else:
            one, other = (spot.first_hand >> card & 1) << at, (spot.third_hand >> card & 1) << at
            own = one if seat == 0 else other if seat == 2 else 0
            a, c, at = a | one, c | other, at + ((one | other) != 0)
        options, packed_options = options | (own != 0) << card, packed_options | own & -own
    return _Deal(rotated((a, b, c, d), spot.leader), trick, options, packed_options)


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
    packed = scatter(gather(cards, deal.options), deal.packed_options)
    survey(state, 0, deal.hands, lengths_of(deal.hands), target, False)
    card = best_card(state, 0, spot.turn, ranking(state, 0, deal.hands, spot.turn, led, best, packed), packed)
    return first(scatter(gather(1 << card, deal.packed_options), deal.options))


@inlined
def _sure(memory: Memory, state: State, spot: Spot, hands: Hands, least: int, most: int) -> bool:
    """`least` and `most` are limits on seat 3's suit lengths, four bits each."""
    longest = shortest = lengths_of((hands[0], 0, hands[2], 0))
    fourth = 3 - spot.leader
    for suit in range(4):
        low, high, both = nibble(least, suit), nibble(most, suit), suit_length(memory, spot.pool, suit)
        longest |= (high << 4 * fourth | (both - low) << 4 * (fourth ^ 2)) << 16 * suit
        shortest |= (low << 4 * fourth | (both - high) << 4 * (fourth ^ 2)) << 16 * suit
    return sure_verdict(hands, tallies_of(longest), tallies_of(shortest), state.trumps, spot.need) >= WON


@compiled(boolean(LINE_TYPE, STATE_TYPE, SPOT_TYPE, int64, int64))
def sure_of(memory: Memory, state: State, spot: Spot, asked: int, answer: int) -> bool:
    """Whether top tricks and trumps win the set, as a trick begins. If so, `answer` has all that they win."""
    words, pool = memory.words, spot.pool
    hands, size = _deal(memory, spot, first_layout(words, asked)).hands, field(memory, pool, SIZE)
    intersect(words, answer, every_layout(memory, pool), every_layout(memory, pool), size)
    if spot.leader & 1:  # Only declarer's sure trumps can refute the leader, and they depend on no layout.
        lengths = tallies_of(lengths_of(hands))
        return UNKNOWN < sure_verdict(hands, lengths, lengths, state.trumps, count(hands[0]) - spot.need + 1) < WON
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
        for length in range(both + 1):
            if not nibble(least, suit) <= length <= nibble(most, suit):
                barred = with_length(memory, pool, suit, length)
                for i in range(size):
                    words[uint64(answer + i)] &= ~words[uint64(barred + i)]
    return True
