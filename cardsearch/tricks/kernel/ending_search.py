"""The belief search of an ending: can one strategy win every item of a set?

On the player's turn, some card must win the whole set. On another's turn, each card must be answered for the
items in which it can be played. "Yes" comes with a strategy and all that it may lose, and "no" with a
conflict, so each answer also settles many other sets.
"""

import numpy as np
from numba import boolean, int64
from numpy.typing import NDArray

from cardsearch.core.jit import inlined, typed
from cardsearch.tricks.kernel.bits import lane, playable, run_ends
from cardsearch.tricks.kernel.ending_memory import (
    ANY,
    FOR_ANSWERS,
    NOT_FOUND,
    SETS,
    after,
    find_conflict,
    find_win,
    keep_conflict,
    keep_strategy,
    keep_win,
    latest_win,
    node_of,
)
from cardsearch.tricks.kernel.ending_sight import hopeless_item, partner_plays
from cardsearch.tricks.kernel.ending_state import (
    CHOOSER,
    ENDING_TYPE,
    PARTNER,
    SPOT_TYPE,
    VISIBLE,
    Ending,
    Spot,
    next_trick,
    played,
)
from cardsearch.tricks.kernel.intrinsics import count, first
from cardsearch.tricks.kernel.layout_sets import (
    NO_ITEM,
    add,
    common_item,
    fill,
    fix,
    flip,
    has,
    intersect,
    plane_size,
    unfix,
    where,
)
from cardsearch.tricks.kernel.state import STATE_TYPE, State, must_stop

LOST = -1

DRAFT = 53
"""The words of the longest strategy: one for its cards, and one for each card."""


@inlined
def _write_void(ending: Ending, spot: Spot, code: int, target: int, size: int) -> None:
    """The items in which a hidden hand has none of the unseen cards of the suit led."""
    width = ending.width
    suit = spot.unseen & lane(spot.led)
    start = count(spot.unseen & ((suit & -suit) - 1)) * width
    for i in range(size):
        void = -1
        for variable in range(start, start + count(suit) * width, width):
            void &= ~(where(variable, code & 1, i) & where(variable + width - 1, code >> (width - 1), i))
        ending.words[target + i] = void


@typed(int64(ENDING_TYPE, STATE_TYPE, SPOT_TYPE, int64, int64, int64, int64, boolean))
def search(ending: Ending, state: State, spot: Spot, asked: int, answer: int, stack: int, hint: int, deep: bool) -> int:
    """A strategy that wins the set `asked`, with its losses in `answer`; or `LOST`, with a conflict there.

    Words from `stack` on are free. `hint` is a strategy to stay close to, so that known answers fit. A search
    that is not `deep` stops at the end of the trick and only looks for a conflict that is already known.
    """
    words = ending.words
    width, trumps = ending.width, state.trumps
    variables = count(spot.unseen) * width
    plane = plane_size(variables)
    size = spot.planes * plane
    turn = count(spot.trick)
    seat = (spot.leader + turn) & 3
    shallow = size < 0  # False, typed as the signature has it
    fill(words, answer, size, 0)

    if turn == 4:  # The trick is over: see what is known of the next, and search it if need be.
        child = next_trick(spot)
        start = plane if spot.need == 1 and not child.leader & 1 else 0
        end = start + child.planes * plane
        item = common_item(words, asked + end, asked + end, size - end)
        if item != NO_ITEM:
            flip(words, answer + end, item)
            return LOST
        out_of_reach, asked, answer, size = size - end, asked + start, answer + start, end - start
        strategy = ANY
        if common_item(words, asked, asked, size) == NO_ITEM:
            fill(words, answer, size, -1)
        else:
            state.nodes += 1
            if must_stop(state) or ending.full:
                state.abandoned = 1
                return LOST
            node = node_of(ending, child, FOR_ANSWERS, 2 * size)
            strategy = find_win(ending, node, asked, answer, size)
            if strategy == NOT_FOUND:
                item = hopeless_item(ending, state, child, node, asked)
                if item != NO_ITEM:
                    flip(words, answer, item)
                    return LOST
                if find_conflict(ending, node, asked, answer):
                    return LOST
                if not deep:
                    return ANY
                strategy = search(
                    ending,
                    state,
                    child,
                    asked,
                    answer,
                    stack,
                    hint if hint else latest_win(ending, node),
                    deep,
                )
                if state.abandoned:
                    return LOST
                if strategy == LOST:
                    keep_conflict(ending, node, answer, size)
                    return LOST
                keep_win(ending, node, strategy, answer, size)
                for i in range(size):
                    words[node + SETS + i] |= ~words[answer + i]
        fill(words, answer + size, out_of_reach, -1)
        return strategy

    draft, reply, narrowed, allowed = stack, stack + DRAFT, stack + DRAFT + size, stack + DRAFT + 2 * size
    stack = allowed + size

    if ending.roles[seat] == CHOOSER:  # `answer` gathers a conflict for each card.
        cards = run_ends(playable(spot.hands[turn], spot.led) if turn else spot.hands[0])
        only = not cards & (cards - 1)
        gathered = False
        while cards:
            card = first(cards & words[hint] if cards & words[hint] else cards)
            cards ^= 1 << card
            child, hinted = played(spot, card, trumps), after(ending, hint, card)
            if gathered and search(ending, state, child, answer, reply, stack, hinted, shallow) == LOST:
                continue
            strategy = ANY
            if deep and not only:
                strategy = search(ending, state, child, asked, reply, stack, hinted, shallow)
            if strategy != LOST:
                strategy = search(ending, state, child, asked, reply, stack, hinted, deep)
            if strategy != LOST:
                if not deep:
                    return ANY
                intersect(words, answer, reply, reply, size)
                words[draft], words[draft + 1] = 1 << card, strategy
                return keep_strategy(ending, draft, hint)
            add(words, answer, reply, reply, size)
            gathered = True
        return LOST

    # Another's turn. `answer` gathers the losses after each card.
    code, partner = ending.codes[seat], ending.roles[seat] == PARTNER
    suit = lane(spot.led) if turn else -1
    cards = spot.hands[turn] | (0 if code == VISIBLE else spot.unseen)
    if spot.hands[turn] & suit:
        cards &= suit
    words[draft] = 0
    guarded = partner or (code != VISIBLE and cards & ~suit != 0)
    if guarded and not partner:
        _write_void(ending, spot, code, allowed, size)
        if not deep and common_item(words, asked, allowed, size) == NO_ITEM:
            cards &= suit
    while cards:
        card = first(cards)
        cards &= cards - 1
        if partner:
            partner_plays(ending, state, spot, card, asked, allowed)
        guard = partner or (guarded and not suit >> card & 1)
        source, alive = asked, True
        if guard:
            source, alive = narrowed, intersect(words, narrowed, asked, allowed, size)
        dropped = width * (spot.unseen >> card & 1)
        variable = count(spot.unseen & ((1 << card) - 1)) * width
        for k in range(dropped):
            alive = alive and fix(words, narrowed, source, spot.planes, variables - k, variable, code >> k & 1)
            source = narrowed
        strategy = ANY
        if alive:
            strategy = search(
                ending,
                state,
                played(spot, card, trumps),
                source,
                reply,
                stack,
                after(ending, hint, card),
                deep,
            )
        elif deep:
            fill(words, reply, size, -1)
        if strategy == LOST or deep:
            for k in range(dropped - 1, -1, -1):
                unfix(words, reply, spot.planes, variables - k, variable, code >> k & 1)
            if strategy == LOST:
                intersect(words, answer, reply, reply, size)
                return LOST
            add(words, answer, reply, allowed if guard else reply, size)
            if strategy != ANY:
                words[draft] |= 1 << card
                words[draft + count(words[draft])] = strategy
    if not deep:
        return ANY
    if partner:  # Partner's card is known only for the items asked about.
        for i in range(size):
            words[answer + i] |= ~words[asked + i]
    return keep_strategy(ending, draft, hint) if words[draft] else ANY


@typed((ENDING_TYPE, STATE_TYPE, SPOT_TYPE, int64[::1], boolean[::1], int64))
def ask(
    ending: Ending, state: State, spot: Spot, items: NDArray[np.int64], chosen: NDArray[np.bool_], hint: int
) -> tuple[int, NDArray[np.bool_]]:
    """Can one strategy win the `chosen` of the `items`? The strategy and all that it wins; or `LOST` and a conflict."""
    words = ending.words
    size = spot.planes * plane_size(count(spot.unseen) * ending.width)
    asked, answer, stack = 1, 1 + size, 1 + 2 * size
    fill(words, asked, size, 0)
    for index, item in enumerate(items):
        if chosen[index]:
            flip(words, asked, item)
    strategy = search(ending, state, spot, int64(asked), answer, stack, hint, size < 0)
    if strategy != LOST:
        strategy = search(ending, state, spot, int64(asked), answer, stack, hint, size > 0)
    marked = np.empty_like(chosen)
    for index, item in enumerate(items):
        marked[index] = has(words, answer, item) == (strategy == LOST)
    return strategy, marked


@typed((ENDING_TYPE, STATE_TYPE, SPOT_TYPE, int64[::1], int64))
def shrink(ending: Ending, state: State, spot: Spot, conflict: NDArray[np.int64], hint: int) -> NDArray[np.bool_]:
    """Mark a part of a conflict from which no item can be spared. Each item alone must be winnable."""
    needed = np.ones(len(conflict), np.bool_)
    for index in range(len(conflict)):
        if needed[index] and needed.sum() > 2:
            needed[index] = False
            strategy, smaller = ask(ending, state, spot, conflict, needed, hint)
            needed[index] = True
            if strategy == LOST:
                needed = smaller
    return needed


def stack_size(cards: int, set_size: int) -> int:
    """The words to leave free for `search`, with so many cards to play and so many words in a set."""
    return 1 + (cards + 1) * (DRAFT + 3 * set_size)
