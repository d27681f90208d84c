"""The search for a line of play: can one strategy make the contract in every layout of a set?

"Yes" comes with a strategy and all that it wins, and "no" with a conflict. Once one of declarer's cards has failed,
each other card is first *probed* on the conflict alone. A probe takes a single layout to be won if it is won double
dummy, so it can only refute. When the probes have used up their share of positions, the whole question fails.

Most questions add a few layouts to those that an earlier strategy wins, and most of those fail. Trying to change its
early cards each time would cost the most, so a guide binds at a position until the failures there have doubled.
"""

import numpy as np
from numba import boolean, int64, uint64
from numpy.typing import NDArray

from cardsearch.core.jit import compiled, inlined
from cardsearch.tricks.kernel.bits import LANE_START, down_to, lane, playable
from cardsearch.tricks.kernel.intrinsics import count, first, gather, last, scatter
from cardsearch.tricks.kernel.layout_sets import NO_ITEM, add, common_item, fill, flip, has, intersect, within
from cardsearch.tricks.kernel.line_memory import (
    BETWEEN_SUITS,
    HOPES,
    MISSES,
    NOT_FOUND,
    SETS,
    SURE,
    WINS,
    find_conflict,
    find_set,
    guide_after,
    guides_card,
    hint_slots,
    hinted,
    keep_conflict,
    keep_hint,
    keep_set,
    keep_strategy,
    node_of,
)
from cardsearch.tricks.kernel.line_pools import (
    SIZE,
    TOPS_LEFT,
    every_layout,
    field,
    first_layout,
    holding,
    narrow,
    number_in,
    pool_after,
    suit_length,
    void_in,
    widened,
)
from cardsearch.tricks.kernel.line_sight import LOSES, MAKES_BLIND, face_up, likeliest_card, makes, sure_of
from cardsearch.tricks.kernel.line_state import (
    LINE_TYPE,
    MOST_BLOCKS,
    SPOT_TYPE,
    Memory,
    Spot,
    card_at,
    mover,
    own_hand,
    played,
    possible_winners,
    trick_cards,
    won_by,
)
from cardsearch.tricks.kernel.state import STATE_TYPE, State, must_stop

LOST = -1

_DRAFT = 1 + MOST_BLOCKS
_LAST_TRICKS = 5
"""Most of a strategy's steps would lie in so many."""


@inlined
def _stored(memory: Memory, spot: Spot) -> bool:
    return bool(spot.cue or not memory.thrifty or count(spot.first_hand | spot.third_hand) > 2 * _LAST_TRICKS)


@inlined
def _candidates(memory: Memory, state: State, spot: Spot) -> int:
    """Declarer's cards that are worth trying: the lowest of each run, and of those fewer if the search is thrifty."""
    hand, theirs = own_hand(spot), field(memory, spot.pool, TOPS_LEFT)
    legal = playable(hand, card_at(spot, 0)) if spot.turn else hand
    if spot.cue and legal >> memory.script[uint64(spot.cue)] & 1:
        return int(1 << memory.script[uint64(spot.cue)])
    live = spot.first_hand | spot.third_hand | theirs | trick_cards(spot) | BETWEEN_SUITS
    packed = gather(legal, live)
    cards = runs = scatter(packed & ~(packed >> 1), live)
    for start in range(0, 64 if memory.thrifty else 0, 16):
        suit = lane(start)
        small = runs & suit & ~down_to(last(theirs & suit)) if theirs & suit else 0
        if count(small) > 1:
            longer = max(count(spot.first_hand & suit), count(spot.third_hand & suit))
            may_win = suit == state.trumps or 2 * longer > suit_length(memory, spot.pool, start >> 4)
            cards ^= small & ~(1 << last(small) | (small & -small) * may_win)
    return cards


@inlined
def _only(memory: Memory, answer: int, index: int, size: int) -> int:
    """Fail, for the sake of one layout."""
    fill(memory.words, answer, size, 0)
    flip(memory.words, answer, index)
    return LOST


@inlined
def _all_make(memory: Memory, state: State, spot: Spot, asked: int, answer: int, size: int) -> bool:
    for i in range(size):
        word = memory.words[uint64(asked + i)]
        while word:
            if not makes(memory, state, spot, 64 * i + first(word)):
                return _only(memory, answer, 64 * i + first(word), size) != LOST
            word &= word - 1
    return True


@inlined
def _declarers_turn(
    memory: Memory, state: State, spot: Spot, asked: int, answer: int, stack: int, proving: bool, guide: int, size: int
) -> int:
    """Some card must win the whole set. `answer` gathers a conflict for each card that does not."""
    words, reply, stack = memory.words, stack, stack + size + 1
    cards, slots = _candidates(memory, state, spot), hint_slots(memory, spot, proving)
    witness, clashing = first_layout(words, asked), 0
    fill(words, answer, size, 0)
    while cards and not (clashing and (guide < 0 or memory.probes_left < 0 or state.abandoned)):
        card = guides_card(memory, guide, own_hand(spot), cards)
        following = words[uint64(abs(guide) + 1)] * (1 if guide > 0 else -1)
        if card == NOT_FOUND:
            card, following = hinted(memory, slots, cards) if cards & (cards - 1) else first(cards), SURE
        if card == NOT_FOUND:
            card = likeliest_card(memory, state, spot, witness, cards)
        cards ^= 1 << card
        child = played(memory, spot, card, spot.pool)
        if clashing:
            if not _all_make(memory, state, child, answer, reply, size):
                continue
            worth_probing = clashing > 1 and (proving or clashing < number_in(words, asked, asked, asked, size))
            if worth_probing and search(memory, state, child, answer, reply, stack, False, SURE) == LOST:
                continue
        strategy = LOST
        if proving or _all_make(memory, state, child, asked, reply, size):
            strategy = search(memory, state, child, asked, reply, stack, proving, following)
        if strategy != LOST:
            keep_hint(memory, slots, card)
            intersect(words, answer, reply, reply, size)
            if not (proving and _stored(memory, spot)):
                return SURE
            words[stack] = 1 << ((card & LANE_START) + count(own_hand(spot) & down_to(card)) - 1)
            words[stack + 1] = strategy
            return keep_strategy(memory, stack)
        add(words, answer, reply, reply, size)
        witness, clashing = first_layout(words, reply), number_in(words, answer, answer, answer, size)
    return LOST


@inlined
def _allowing(memory: Memory, spot: Spot, card: int) -> tuple[int, int]:
    """The layouts in which the defender has a card of that block, and those in which following suit allows it."""
    held = holding(memory, spot.pool, mover(spot), memory.block_of[uint64(card)])
    discard = spot.turn and (card ^ card_at(spot, 0)) & LANE_START
    return held, void_in(memory, spot.pool, mover(spot), card_at(spot, 0) >> 4) if discard else held


@inlined
def _defenders_turn(
    memory: Memory, state: State, spot: Spot, asked: int, answer: int, stack: int, proving: bool, guide: int, size: int
) -> int:
    """Each block must be answered, for the layouts in which a card of it can be played."""
    words, draft, narrowed = memory.words, stack, stack + _DRAFT
    reply, stack = narrowed + size + 1, narrowed + 2 * size + 2
    everything, total = every_layout(memory, spot.pool), number_in(words, asked, asked, asked, size)
    intersect(words, answer, everything, everything, size)
    tops, cards, always = field(memory, spot.pool, TOPS_LEFT), 0, 0
    while tops:
        card = first(tops)
        tops &= tops - 1
        held, allowed = _allowing(memory, spot, card)
        number = number_in(words, asked, held, allowed, size)
        always |= (number == total) << card
        if number == total or number > (not proving):
            cards |= 1 << card
        elif proving:
            for i in range(size):
                words[uint64(answer + i)] &= ~(words[uint64(held + i)] & words[uint64(allowed + i)])
    words[draft], slots, looked = cards, hint_slots(memory, spot, proving), False
    while cards:
        card = hinted(memory, slots, cards) if cards & (cards - 1) else first(cards)
        if card == NOT_FOUND and not (proving and looked) and count(cards & always) > 1:
            card, looked = likeliest_card(memory, state, spot, first_layout(words, asked), cards & always), True
        elif card == NOT_FOUND:
            card = last(cards & always if cards & always else playable(cards, card_at(spot, 0)))
        cards ^= 1 << card
        held, allowed = _allowing(memory, spot, card)
        pool = pool_after(memory, spot.pool, mover(spot), memory.block_of[uint64(card)])
        narrow(words, narrowed, asked, allowed, held, size)
        child, following = played(memory, spot, card, pool), guide_after(memory, guide, card)
        strategy = search(memory, state, child, narrowed, reply, stack, proving, following)
        at = 0
        for i in range(size if proving or strategy == LOST else 0):
            mask = words[uint64(held + i)]
            word, at = widened(words, reply, at, mask), at + count(mask)
            kept = words[uint64(answer + i)] & (word | ~(mask & words[uint64(allowed + i)]))
            words[uint64(answer + i)] = word if strategy == LOST else kept
        if strategy == LOST:
            keep_hint(memory, slots, card)
            return LOST
        words[draft + 1 + count(words[draft] & ((1 << card) - 1))] = strategy
    return keep_strategy(memory, draft) if proving and _stored(memory, spot) else SURE


@inlined
def _lost_double_dummy(memory: Memory, state: State, spot: Spot, asked: int, node: int, stack: int, size: int) -> int:
    """A layout of the set that declarer loses even face up, or `NO_ITEM`."""
    words = memory.words
    for i in range(size):
        word = words[uint64(asked + i)] & ~words[uint64(node + SETS + i)]
        while word:
            if face_up(memory, state, spot, 64 * i + first(word), stack) == LOSES:
                words[uint64(node + SETS + size + i)] |= word & -word * (not state.abandoned)
                return 64 * i + first(word)
            add(words, node + SETS, stack, stack, size)
            word &= ~words[uint64(stack + i)]
    return NO_ITEM


@inlined
def _new_trick(
    memory: Memory, state: State, spot: Spot, asked: int, answer: int, stack: int, proving: bool, guide: int, size: int
) -> int:
    """Look for a known answer, search if there is none, and remember the result."""
    words, everything = memory.words, every_layout(memory, spot.pool)
    if spot.need <= 0:
        intersect(words, answer, everything, everything, size)
        return SURE
    state.nodes += 1
    state.abandoned |= memory.used > memory.room
    if spot.need > count(spot.first_hand) or must_stop(state):
        return _only(memory, answer, first_layout(words, asked), size)
    if not spot.cue and sure_of(memory, state, spot, asked, answer):
        return SURE
    node = node_of(memory, spot, size)
    strategy = find_set(memory, node + WINS, asked, answer, size)
    if strategy == NOT_FOUND and not proving:
        strategy = find_set(memory, node + HOPES, asked, answer, size)
    if strategy != NOT_FOUND:
        return strategy
    lost, misses = common_item(words, asked, node + SETS + size, size), words[uint64(node + MISSES)]
    if lost != NO_ITEM:
        return _only(memory, answer, lost, size)
    if find_conflict(memory, node, asked, answer, size):
        return LOST
    guide = guide if misses & (misses - 1) else abs(guide)
    lost = _lost_double_dummy(memory, state, spot, asked, node, stack, size) if proving and guide >= 0 else NO_ITEM
    if lost != NO_ITEM:
        words[uint64(node + MISSES)] += 1
        return _only(memory, answer, lost, size)
    memory.probes_left -= not proving
    if memory.probes_left < 0 and not proving:
        intersect(words, answer, asked, asked, size)
        return LOST
    blind = proving and not spot.cue and face_up(memory, state, spot, first_layout(words, asked), answer) == MAKES_BLIND
    if blind and within(words, asked, answer, size):
        strategy = SURE
    else:
        strategy = search(memory, state, spot, asked, answer, stack, proving, guide)
    if strategy == LOST:
        words[uint64(node + MISSES)] += proving
        if guide >= 0 and memory.probes_left >= 0 and not state.abandoned:
            keep_conflict(memory, node, answer, size)
    elif proving:
        keep_set(memory, node + WINS, strategy, answer, size)
        add(words, node + SETS, answer, answer, size)
    else:
        keep_set(memory, node + HOPES, SURE, asked, size)
    return strategy


@compiled(int64(LINE_TYPE, STATE_TYPE, SPOT_TYPE, int64, int64, int64, boolean, int64))
def search(
    memory: Memory, state: State, spot: Spot, asked: int, answer: int, stack: int, proving: bool, guide: int
) -> int:
    """A strategy that wins the set `asked`, with all that it wins in `answer`; or `LOST`, with a conflict there.

    Words from `stack` on are free. A search that is not `proving` is a probe: only its `LOST` means anything.
    """
    words, size = memory.words, field(memory, spot.pool, SIZE)
    state.nodes += 1
    if spot.turn < 4 and mover(spot) & 1:
        return _defenders_turn(memory, state, spot, asked, answer, stack, proving, guide, size)
    if spot.turn < 4:
        return _declarers_turn(memory, state, spot, asked, answer, stack, proving, guide, size)

    draft, reply, winners = stack, stack + _DRAFT, possible_winners(memory, spot, state.trumps)
    words[draft] = winners
    fill(words, answer, size, -1)
    for place in range(count(winners)):
        winner, winners = first(winners), winners & (winners - 1)
        following = guide_after(memory, guide, winner) if words[uint64(abs(guide))] >> winner & 1 else guide
        child, free = won_by(spot, winner >> 4), reply + size + 1
        strategy = _new_trick(memory, state, child, asked, reply, free, proving, following, size)
        intersect(words, answer, reply if strategy == LOST else answer, reply, size)
        if strategy == LOST:
            return LOST
        words[draft + 1 + place] = strategy
    if not (proving and _stored(memory, spot)):
        return SURE
    return keep_strategy(memory, draft) if count(words[draft]) > 1 else int(words[draft + 1])


@compiled((LINE_TYPE, STATE_TYPE, SPOT_TYPE, boolean[::1], int64, int64))
def ask(
    memory: Memory, state: State, spot: Spot, chosen: NDArray[np.bool_], probes: int, guide: int
) -> tuple[int, NDArray[np.bool_]]:
    """Can one strategy win the `chosen` layouts? The strategy and all that it wins; or `LOST` and a conflict.

    Under a guide that binds, the conflict is only of layouts that the guide's cards do not all win.
    """
    words, size = memory.words, field(memory, spot.pool, SIZE)
    asked, answer = 1, 2 + size
    fill(words, asked, size, 0)
    for index in range(len(chosen)):
        words[asked + (index >> 6)] |= chosen[index] << (index & 63)
    memory.probes_left = probes
    strategy = search(memory, state, spot, asked, answer, answer + size + 1, True, guide)
    marked = np.empty_like(chosen)
    for index in range(len(chosen)):
        marked[index] = has(words, answer, index)
    return strategy, marked
