"""Sets of layouts as truth tables, so that one instruction treats 64 layouts.

Each unseen card has one or two boolean *variables* that say who holds it, the first card the lowest. A
*layout* is a number whose bits are those variables. A *plane* has a bit for every layout, and takes at least
one word. A *set* is a plane for each number of tricks at stake, and its bits are *items*: a layout and a
target. Sets lie in an array `words`, and are named by where they start. Bits that stand for no possible
layout may hold anything in a set of losses, and are never asked about.
"""

import numpy as np
from numba import uint64
from numpy.typing import NDArray

from cardsearch.core.jit import inlined
from cardsearch.tricks.kernel.intrinsics import first

Words = NDArray[np.int64]

NO_ITEM = -1

# The bits of a word in which variable 0, 1, ... 5 is false.
_FALSE = np.array([sum(1 << bit for bit in range(64) if not bit >> variable & 1) for variable in range(6)])


@inlined
def plane_size(variables: int) -> int:
    return 1 << max(variables - 6, 0)


@inlined
def fill(words: Words, target: int, size: int, word: int) -> None:
    for i in range(size):
        words[uint64(target + i)] = word


@inlined
def intersect(words: Words, target: int, a: int, b: int, size: int) -> bool:
    """Write the items in both sets, and say whether there are any. With `a == b` this copies."""
    seen = 0
    for i in range(size):
        word = words[uint64(a + i)] & words[uint64(b + i)]
        words[uint64(target + i)] = word
        seen |= word
    return seen != 0


@inlined
def add(words: Words, target: int, a: int, b: int, size: int) -> None:
    """Add the items that are in both sets."""
    for i in range(size):
        words[uint64(target + i)] |= words[uint64(a + i)] & words[uint64(b + i)]


@inlined
def add_others(words: Words, target: int, a: int, size: int) -> None:
    """Add the items that are not in a set."""
    for i in range(size):
        words[uint64(target + i)] |= ~words[uint64(a + i)]


@inlined
def common_item(words: Words, a: int, b: int, size: int) -> int:
    for i in range(size):
        word = words[uint64(a + i)] & words[uint64(b + i)]
        if word:
            return 64 * i + first(word)
    return NO_ITEM


@inlined
def within(words: Words, a: int, b: int, size: int) -> bool:
    for i in range(size):
        if words[uint64(a + i)] & ~words[uint64(b + i)]:
            return False
    return True


@inlined
def has(words: Words, items: int, item: int) -> bool:
    return bool(words[uint64(items + (item >> 6))] >> (item & 63) & 1)


@inlined
def flip(words: Words, items: int, item: int) -> None:
    words[uint64(items + (item >> 6))] ^= 1 << (item & 63)


@inlined
def where(variable: int, value: int, index: int) -> int:
    """The word at `index` of the set in which a variable has a value."""
    if variable < 6:
        return int(_FALSE[variable] ^ -value)
    return (index >> (variable - 6) & 1 ^ value) - 1


@inlined
def _squeezed(word: int, variable: int, value: int) -> int:
    word = word >> (value << variable) & int(_FALSE[variable])
    if word:
        for step in range(variable, 5):
            word = (word | word >> (1 << step)) & int(_FALSE[step + 1])
    return word


@inlined
def _spread(half: int, variable: int, value: int) -> int:
    word = half & 0xFFFF_FFFF
    if word:
        for step in range(4, variable - 1, -1):
            word = (word | word << (1 << step)) & _FALSE[step]
    return word << (value << variable)


@inlined
def fix(words: Words, target: int, source: int, planes: int, variables: int, variable: int, value: int) -> bool:
    """Keep the items in which a variable has a value, and drop the variable. Says whether any are left.

    `target` may be `source`.
    """
    seen = 0
    block = 1 << max(variable - 6, 0)
    for i in range(planes * plane_size(variables - 1)):
        if variable >= 6:
            word = words[uint64(source + i + (i & -block) + value * block)]
        elif variables > 6:
            word = _squeezed(words[uint64(source + 2 * i)], variable, value)
            word |= _squeezed(words[uint64(source + 2 * i + 1)], variable, value) << 32
        else:
            word = _squeezed(words[uint64(source + i)], variable, value)
        words[uint64(target + i)] = word
        seen |= word
    return seen != 0


@inlined
def unfix(words: Words, items: int, planes: int, variables: int, variable: int, value: int) -> None:
    """Undo `fix` in place. The items that it dropped stay out."""
    block = 1 << max(variable - 6, 0)
    for i in range(planes * plane_size(variables - 1) - 1, -1, -1):
        word = words[uint64(items + i)]
        if variable >= 6:
            words[uint64(items + i + (i & -block) + (1 - value) * block)] = 0
            words[uint64(items + i + (i & -block) + value * block)] = word
        elif variables > 6:
            words[uint64(items + 2 * i)] = _spread(word, variable, value)
            words[uint64(items + 2 * i + 1)] = _spread(word >> 32, variable, value)
        else:
            words[uint64(items + i)] = _spread(word, variable, value)
