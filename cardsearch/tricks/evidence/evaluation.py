"""A condition's tree compiled into look-ups and arithmetic on whole arrays of deals."""

from collections.abc import Callable
from functools import cache, partial
from itertools import permutations
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardsearch.tricks.cards import RANKS, WHOLE_SUIT, Suit, place_of, suit_of
from cardsearch.tricks.evidence.terms import Count, HasCard, Number, Operation, Pattern, Shape, Term, Tree

SCALES: dict[str, tuple[int, ...]] = {
    "hcp": (4, 3, 2, 1),
    "controls": (2, 1),
    "aces": (1,),
    "kings": (0, 1),
    "queens": (0, 0, 1),
    "jacks": (0, 0, 0, 1),
    "tens": (0, 0, 0, 0, 1),
    **{f"top{honours}": (1,) * honours for honours in (2, 3, 4, 5)},
    "c13": (6, 4, 2, 1),
}
"""What each card is worth, from the ace down."""

LENGTH = "length"
LOSERS = "losers"

Values: TypeAlias = Any
"""A term's value for each deal, as 32-bit integers or booleans; or one number, where it is the same for all."""

_Step: TypeAlias = Callable[[NDArray[np.uint16], list[Values]], Values]
"""Gives a term's values from the holdings, indexed by seat, suit and deal, and the values of the terms before."""

_LENGTHS = len(RANKS) + 1
_BATCH = 8192
"""Deals at a time: few enough that their values stay in the processor's cache."""
_MOST_VALUES = 1 << 23


def _remainder(dividend: Values, divisor: Values) -> Values:
    return np.fmod(dividend, np.where(divisor, divisor, 1), dtype=np.int32)


def _quotient(dividend: Values, divisor: Values) -> Values:
    """The quotient is rounded towards zero, as in C. Both it and the remainder are 0 where the divisor is."""
    return np.where(divisor, (dividend - _remainder(dividend, divisor)) // np.where(divisor, divisor, 1), 0)


OPERATIONS: dict[str, Callable[..., Values]] = {
    "?": np.where,
    "or": np.logical_or,
    "and": np.logical_and,
    "not": np.logical_not,
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "+": partial(np.add, dtype=np.int32),
    "-": partial(np.subtract, dtype=np.int32),
    "*": partial(np.multiply, dtype=np.int32),
    "/": _quotient,
    "%": _remainder,
}


class Program:
    """A compiled condition. The deals that it takes are rows of four hands, North first."""

    def __init__(self, tree: Tree) -> None:
        self._steps = [_compile(term) for term in tree]
        self._batch = min(_BATCH, _MOST_VALUES // len(tree))

    def values(self, deals: NDArray[np.int64]) -> list[Values]:
        """The values of every term."""
        holdings = np.ascontiguousarray(deals, "<i8").view("<u2").T.reshape(4, 4, len(deals))
        values: list[Values] = []
        for step in self._steps:
            values.append(step(holdings, values))
        return values

    def holds(self, deals: NDArray[np.int64]) -> NDArray[np.bool_]:
        verdicts = np.empty(len(deals), np.bool_)
        for start in range(0, len(deals), self._batch):
            batch = slice(start, start + self._batch)
            verdicts[batch] = self.values(deals[batch])[-1]
        return verdicts


def _compile(term: Term) -> _Step:
    match term:
        case Number(value):
            number = np.int32(value)
            return lambda holdings, values: number
        case Count(seat, name, None):
            table = _count_table(name)
            return lambda holdings, values: table.take(holdings[seat]).sum(axis=0, dtype=np.int32)
        case Count(seat, name, Suit() as suit):
            table = _count_table(name)
            return lambda holdings, values: table.take(holdings[seat, suit])
        case HasCard(seat, card):
            row, bit = (seat, suit_of(card)), 1 << place_of(card)
            return lambda holdings, values: holdings[row] & bit != 0
        case Shape(seat, patterns):
            lengths, wanted = _count_table(LENGTH), _shape_table(patterns).ravel()
            strides = _LENGTHS ** np.arange(4, dtype=np.int32)[::-1, None]
            return lambda holdings, values: wanted.take((lengths.take(holdings[seat]) * strides).sum(axis=0))
    assert isinstance(term, Operation)
    operation, operands = OPERATIONS[term.symbol], term.operands
    return lambda holdings, values: operation(*[values[operand] for operand in operands])


@cache
def _count_table(name: str) -> NDArray[np.int32]:
    """What each holding counts for, indexed by its bits."""
    holdings = np.arange(WHOLE_SUIT + 1)
    if name == LOSERS:
        # Each of the first three rounds that the suit lasts is lost, but for the honours guarded that long.
        rounds = np.minimum(_count_table(LENGTH), 3)
        return np.asarray(rounds - np.bitwise_count(holdings & (1 << rounds) - 1), np.int32)
    scale = (1,) * len(RANKS) if name == LENGTH else SCALES[name]
    return np.asarray(sum(worth * (holdings >> place & 1) for place, worth in enumerate(scale)), np.int32)


def _shape_table(patterns: tuple[Pattern, ...]) -> NDArray[np.bool_]:
    table = np.zeros((_LENGTHS,) * 4, np.bool_)
    for lengths, any_order, wanted in patterns:
        for order in set(permutations(lengths)) if any_order else {tuple(lengths)}:
            table[tuple(slice(None) if length == "x" else int(length) for length in order)] = wanted
    return table
