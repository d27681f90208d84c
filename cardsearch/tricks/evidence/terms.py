"""A condition's tree, kept flat: a list of terms, in which an operation names earlier terms by their index.

Equal terms are stored once, so a definition costs the same however often it is used, and nothing that walks,
compares or pickles a tree has to recurse.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from cardsearch.tricks.cards import Card, Seat, Suit


@dataclass(frozen=True)
class Number:
    value: int


@dataclass(frozen=True)
class Count:
    """A length, losers or one of `evaluation.SCALES`, in a suit or summed over the hand."""

    seat: Seat
    name: str
    suit: Suit | None


@dataclass(frozen=True)
class HasCard:
    seat: Seat
    card: Card


class Pattern(NamedTuple):
    lengths: str
    """Four digits, spades first, with `x` for any length."""
    any_order: bool
    wanted: bool


@dataclass(frozen=True)
class Shape:
    """The last pattern that a hand matches says whether it is wanted."""

    seat: Seat
    patterns: tuple[Pattern, ...]


@dataclass(frozen=True)
class Operation:
    symbol: str
    """One of C's, with `and`, `or` and `not` in words, and `?` for its choice."""
    operands: tuple[int, ...]


Term: TypeAlias = Number | Count | HasCard | Shape | Operation
Tree: TypeAlias = tuple[Term, ...]
"""The last term is the root."""


class Builder:
    """Gathers terms, each after its operands."""

    def __init__(self) -> None:
        self.terms: list[Term] = []
        self._indices: dict[Term, int] = {}

    def add(self, term: Term) -> int:
        index = self._indices.setdefault(term, len(self.terms))
        if index == len(self.terms):
            self.terms.append(term)
        return index

    def graft(self, terms: Sequence[Term], roots: Sequence[int]) -> list[int]:
        """Copy some of another tree's terms, with all that they rest on, and give their indices here."""
        needed = set(roots)
        for index in reversed(range(len(terms))):
            if index in needed and isinstance(term := terms[index], Operation):
                needed.update(term.operands)
        moved: dict[int, int] = {}
        for index in sorted(needed):
            if isinstance(term := terms[index], Operation):
                term = Operation(term.symbol, tuple(moved[operand] for operand in term.operands))
            moved[index] = self.add(term)
        return [moved[root] for root in roots]


def all_of(*parts: tuple[Sequence[Term], Sequence[int]]) -> Tree:
    """The tree that joins with `and` the chosen terms of each of these trees."""
    builder = Builder()
    root, *others = dict.fromkeys(index for terms, chosen in parts for index in builder.graft(terms, chosen))
    for other in others:
        root = builder.add(Operation("and", (root, other)))
    pruned = Builder()
    pruned.graft(builder.terms, [root])
    return tuple(pruned.terms)
