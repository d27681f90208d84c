"""The layouts of the cards that the defenders still hold, and sets of them.

A *layout* gives, in four bits a block, how many of its cards seat 3 holds; seat 1 has the rest. A *pool* lists all
the layouts of some cards in rising order, and a *set* has a bit for each. A defender's card keeps that order, so a
set is narrowed by gathering bits, and widened again by scattering them.

A pool lies in `memory.words`: the fields below, a link to the pool after each defender's card, its sets, and for
each layout one hand of seat 3's, promoted as `line_sight` describes. The sets are: every layout; for each block
and defender, those in which that defender has a card of it; and for each suit and length, those in which
seat 3 has that length.
"""

import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from cardsearch.core.jit import compiled, inlined
from cardsearch.tricks.kernel.intrinsics import count, first, gather, hashed, scatter
from cardsearch.tricks.kernel.layout_sets import Words, fill, flip
from cardsearch.tricks.kernel.line_state import LINE_TYPE, MOST_BLOCKS, POOL_BITS, Memory, allocate, mixed

COUNTS, HELD, LAYOUTS, SIZE, TOPS_LEFT, MARKS, SLOTS, LENGTHS, _ROWS, _SETS, _LIST, _CHILDREN = range(1, 13)
"""The cards in each block; seat 3's share; the number of layouts; the words in a set; the tops of the blocks that have
cards; those and their lowest cards; the cards, promoted; and a byte for each suit's cards, and for its first set."""


@inlined
def nibble(word: int, place: int) -> int:
    return word >> 4 * place & 15


@inlined
def field(memory: Memory, pool: int, name: int) -> int:
    return int(memory.words[uint64(pool + name)])


@inlined
def suit_length(memory: Memory, pool: int, suit: int) -> int:
    """How many cards of a suit the two defenders hold."""
    return field(memory, pool, LENGTHS) >> 8 * suit & 255


@inlined
def every_layout(memory: Memory, pool: int) -> int:
    return field(memory, pool, _SETS)


@inlined
def holding(memory: Memory, pool: int, seat: int, block: int) -> int:
    return every_layout(memory, pool) + (1 + 2 * block + (seat >> 1)) * field(memory, pool, SIZE)


@inlined
def with_length(memory: Memory, pool: int, suit: int, length: int) -> int:
    row = (field(memory, pool, _ROWS) >> 8 * suit & 255) + length
    return every_layout(memory, pool) + row * field(memory, pool, SIZE)


@inlined
def void_in(memory: Memory, pool: int, seat: int, suit: int) -> int:
    return with_length(memory, pool, suit, 0 if seat == 3 else suit_length(memory, pool, suit))


@inlined
def keep_lengths(memory: Memory, pool: int, layouts: int, suit: int, low: int, high: int) -> None:
    """Take out of a set the layouts in which seat 3 has fewer than `low` or more than `high` cards of a suit."""
    words = memory.words
    for length in range(suit_length(memory, pool, suit) + 1):
        barred = with_length(memory, pool, suit, length)
        for i in range(0 if low <= length <= high else field(memory, pool, SIZE)):
            words[uint64(layouts + i)] &= ~words[uint64(barred + i)]


@inlined
def hand_at(memory: Memory, pool: int, index: int) -> int:
    return int(memory.words[uint64(field(memory, pool, _LIST) + index)])


@inlined
def _lowest_layout(counts: int, held: int) -> int:
    layout = shift = 0
    while held:
        share = min(held, counts >> shift & 15)
        layout, held, shift = layout | share << shift, held - share, shift + 4
    return layout


@inlined
def _next_layout(memory: Memory, counts: int, layout: int) -> int:
    """It moves one card to a later block. After the last layout comes 0."""
    earlier = 0
    for block in range(memory.blocks):
        if earlier and nibble(layout, block) < nibble(counts, block):
            return ((layout >> 4 * block) + 1) << 4 * block | _lowest_layout(counts, earlier - 1)
        earlier += nibble(layout, block)
    return 0


@inlined
def _dealt(share: int, cards: int) -> int:
    """Which of a block's cards make up a share. They are dealt by turns, beginning with the longer holding."""
    shorter = 0x2AAA & ((1 << 2 * min(share, cards - share)) - 1)
    return (1 << cards) - 1 ^ shorter if 2 * share > cards else shorter


@inlined
def _known_pool(memory: Memory, counts: int, held: int) -> int:
    """0 if there is none yet."""
    pool: int = memory.pools[hashed(mixed(counts, held), POOL_BITS)]
    while pool and (field(memory, pool, COUNTS) != counts or field(memory, pool, HELD) != held):
        pool = memory.words[pool]
    return pool


@compiled(int64(LINE_TYPE, int64, int64, int64))
def _empty_pool(memory: Memory, counts: int, held: int, layouts: int) -> int:
    """A new pool, with all its sets empty and no hand listed yet."""
    words, pool = memory.words, allocate(memory, _CHILDREN + 2 * memory.blocks)
    fill(words, pool, memory.used - pool, 0)
    slot, size = hashed(mixed(counts, held), POOL_BITS), (layouts + 63) >> 6
    words[pool], memory.pools[slot] = memory.pools[slot], pool
    words[pool + COUNTS], words[pool + HELD], words[pool + LAYOUTS], words[pool + SIZE] = counts, held, layouts, size
    for block in range(memory.blocks):
        if nibble(counts, block):
            top = memory.tops[block]
            words[pool + TOPS_LEFT] |= 1 << top
            words[pool + MARKS] |= 1 << top | 1 << memory.lowest[top]
            words[pool + SLOTS] |= scatter((1 << nibble(counts, block)) - 1, memory.slots[block])
            words[pool + LENGTHS] += nibble(counts, block) << 8 * (top >> 4)
    rows = 1 + 2 * memory.blocks
    for suit in range(4):
        words[pool + _ROWS] |= rows << 8 * suit
        rows += suit_length(memory, pool, suit) + 1
    words[pool + _SETS] = allocate(memory, rows * size)
    fill(words, words[pool + _SETS], rows * size, 0)
    words[pool + _LIST] = allocate(memory, layouts)
    return pool


@compiled(int64(LINE_TYPE, int64, int64))
def pool_of(memory: Memory, counts: int, held: int) -> int:
    """The pool in which the blocks have `counts` cards, and seat 3 has `held` of them."""
    pool = _known_pool(memory, counts, held)
    if pool:
        return pool
    layouts, layout = 1, _next_layout(memory, counts, _lowest_layout(counts, held))
    while layout:
        layouts, layout = layouts + 1, _next_layout(memory, counts, layout)
    words, pool, layout = memory.words, _empty_pool(memory, counts, held, layouts), _lowest_layout(counts, held)
    for index in range(layouts):
        lengths = hand = 0
        flip(words, every_layout(memory, pool), index)
        for block in range(memory.blocks):
            lengths += nibble(layout, block) << 4 * (memory.tops[block] >> 4)
            hand |= scatter(_dealt(nibble(layout, block), nibble(counts, block)), memory.slots[block])
            if nibble(layout, block):
                flip(words, holding(memory, pool, 3, block), index)
            if nibble(layout, block) < nibble(counts, block):
                flip(words, holding(memory, pool, 1, block), index)
        for suit in range(4):
            flip(words, with_length(memory, pool, suit, nibble(lengths, suit)), index)
        words[words[pool + _LIST] + index], layout = hand, _next_layout(memory, counts, layout)
    return pool


@compiled(int64(LINE_TYPE, int64, int64, int64))
def _narrowed_pool(memory: Memory, parent: int, seat: int, block: int) -> int:
    """`pool_of` the cards left after one from a block. It narrows the parent's sets, which is far quicker."""
    counts, held = field(memory, parent, COUNTS) - (1 << 4 * block), field(memory, parent, HELD) - (seat >> 1)
    pool = _known_pool(memory, counts, held)
    if pool:
        return pool
    words, kept, size = memory.words, holding(memory, parent, seat, block), field(memory, parent, SIZE)
    pool = _empty_pool(memory, counts, held, number_in(words, kept, kept, kept, size))
    for row in range(1 + 2 * memory.blocks):  # In rising order, since `narrow` may clear words of the next.
        target = every_layout(memory, pool) + row * field(memory, pool, SIZE)
        narrow(words, target, every_layout(memory, parent) + row * size, kept, kept, size)
    for suit in range(4):
        gone = seat == 3 and suit == memory.tops[block] >> 4
        for length in range(suit_length(memory, pool, suit) + 1):
            source = with_length(memory, parent, suit, length + gone)
            narrow(words, with_length(memory, pool, suit, length), source, kept, kept, size)

    slots, cards, listed, index = memory.slots[block], nibble(counts, block), field(memory, pool, _LIST), 0
    still_held = holding(memory, pool, seat, block)
    for i in range(size):
        word = words[uint64(kept + i)]
        while word:
            hand = hand_at(memory, parent, 64 * i + first(word))
            share = count(hand & slots) - (seat >> 1)
            words[uint64(listed + index)] = hand & ~slots | scatter(_dealt(share, cards), slots)
            words[uint64(still_held + (index >> 6))] ^= (share == (0 if seat == 3 else cards)) << (index & 63)
            index, word = index + 1, word & (word - 1)
    return pool


def layouts_of(memory: Memory, pool: int) -> NDArray[np.int64]:
    words = memory["words"]
    hands = words[words[pool + _LIST] :][: words[pool + LAYOUTS]]
    return np.asarray(np.bitwise_count(hands[:, None] & memory["slots"]) @ (1 << 4 * np.arange(MOST_BLOCKS)), np.int64)


@inlined
def pool_after(memory: Memory, pool: int, seat: int, block: int) -> int:
    link = uint64(pool + _CHILDREN + 2 * block + (seat >> 1))
    if not memory.words[link]:
        memory.words[link] = _narrowed_pool(memory, pool, seat, block)
    return int(memory.words[link])


@inlined
def narrow(words: Words, target: int, source: int, allowed: int, kept: int, size: int) -> None:
    """Write the `allowed` part of a set with only the bits of the set `kept`. It may clear two words more."""
    at = words[uint64(target)] = 0
    for i in range(size):
        mask = words[uint64(kept + i)]
        bits = gather(words[uint64(source + i)] & words[uint64(allowed + i)], mask)
        words[uint64(target + (at >> 6))] |= bits << (at & 63)
        words[uint64(target + (at >> 6) + 1)] = _shifted_down(bits, 64 - (at & 63))
        at += count(mask)


@inlined
def widened(words: Words, source: int, at: int, mask: int) -> int:
    """One word of the set that `narrow` would turn into `source`, from bit `at` of that."""
    low, high = words[uint64(source + (at >> 6))], words[uint64(source + (at >> 6) + 1)]
    return scatter(_shifted_down(low, at & 63) | high << 1 << (63 - (at & 63)), mask)


@inlined
def _shifted_down(word: int, places: int) -> int:
    """Without the sign, by up to 64 places."""
    return int64(uint64(word) >> uint64(places >> 1) >> uint64(places - (places >> 1)))  # type: ignore[no-any-return]


@inlined
def first_layout(words: Words, layouts: int) -> int:
    """The set must not be empty."""
    i = 0
    while not words[uint64(layouts + i)]:
        i += 1
    return 64 * i + first(words[uint64(layouts + i)])


@inlined
def number_in(words: Words, a: int, b: int, c: int, size: int) -> int:
    """How many layouts are in all three sets."""
    number = 0
    for i in range(size):
        number += count(words[uint64(a + i)] & words[uint64(b + i)] & words[uint64(c + i)])
    return number
