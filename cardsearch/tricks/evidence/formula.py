"""A condition's tree as evidence: the `Condition` that the dealer is given, and its text in the Dealer language."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cardsearch.tricks.cards import Hand, Seat, card_name, hand_of, top_cards
from cardsearch.tricks.evidence import Condition, Constraint, splitting
from cardsearch.tricks.evidence.evaluation import LENGTH, LOSERS, SCALES, Program
from cardsearch.tricks.evidence.terms import Count, HasCard, Number, Operation, Shape, Term, Tree, all_of

_LEVELS = ("?", "or", "and", "== !=", "< <= > >=", "+ -", "* / %", "not")
_BINDING = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols.split()}
_TIGHTEST = len(_LEVELS)
_COMPARING = (_BINDING["=="], _BINDING["<"])
_LONGEST_PHRASE = 200
"""A longer phrase is given a name, so that a term which is used many times is not written out each time."""


@dataclass(frozen=True)
class Formula:
    text: str
    """The source without its comments, and with a semicolon between statements, to be quoted on one line."""
    tree: Tree = field(compare=False, repr=False)
    """What the text says."""

    @property
    def seats(self) -> frozenset[Seat]:
        return frozenset(term.seat for term in self.tree if isinstance(term, Count | HasCard | Shape))

    @property
    def telling(self) -> Hand:
        names = {term.name for term in self.tree if isinstance(term, Count)} - {LENGTH}
        honours = max((len(SCALES["top3" if name == LOSERS else name]) for name in names), default=0)
        return top_cards(honours) | hand_of(term.card for term in self.tree if isinstance(term, HasCard))

    def holds(self, deals: NDArray[np.int64]) -> NDArray[np.bool_]:
        return self._program.holds(deals)

    def split(self) -> tuple[tuple[Constraint, ...], "Formula | None"]:
        return self._split

    def __and__(self, other: Condition) -> "Formula":
        """Both conditions, written afresh, since the two texts may define the same names."""
        assert isinstance(other, Formula)
        both = all_of(*((tree, [len(tree) - 1]) for tree in (self.tree, other.tree)))
        return Formula(write(both), both)

    def __reduce__(self) -> tuple[type["Formula"], tuple[str, Tree]]:
        """The compiled program is made of closures, which cannot be pickled."""
        return Formula, (self.text, self.tree)

    @cached_property
    def _program(self) -> Program:
        return Program(self.tree)

    @cached_property
    def _split(self) -> tuple[tuple[Constraint, ...], "Formula | None"]:
        constraints, rest = splitting.split(self.tree)
        if rest is None:
            return constraints, None
        return constraints, Formula(self.text if rest is splitting.NEVER else write(rest), rest)


def write(tree: Tree) -> str:
    definitions: list[str] = []
    phrases: list[tuple[str, int]] = []
    for term in tree:
        text, binding = _operation(term, phrases) if isinstance(term, Operation) else (_leaf(term), _TIGHTEST)
        if len(text) > _LONGEST_PHRASE and term is not tree[-1]:
            name = f"part{len(definitions) + 1}"
            definitions.append(f"{name} = {text}")
            text, binding = name, _TIGHTEST
        phrases.append((text, binding))
    return ";\n".join([*definitions, text])


def _operation(term: Operation, phrases: list[tuple[str, int]]) -> tuple[str, int]:
    level = _BINDING[term.symbol]
    words = []
    for place, operand in enumerate(term.operands):
        text, binding = phrases[operand]
        unclear = level in _COMPARING and binding in (*_COMPARING, _BINDING["not"])
        bare = binding > level or (binding == level and place == 0 and term.symbol != "?")
        words.append(text if bare and not unclear else f"({text})")
    form = {"not": "not {}", "?": "{} ? {} : {}"}.get(term.symbol, f"{{}} {term.symbol} {{}}")
    return form.format(*words), level


def _leaf(term: Term) -> str:
    match term:
        case Count(seat, name, None):
            return f"{name}({seat.word.lower()})"
        case Count(seat, name, suit) if suit is not None:
            hand = seat.word.lower()
            return f"{suit.word}({hand})" if name == LENGTH else f"{name}({hand}, {suit.word})"
        case HasCard(seat, card):
            return f"hascard({seat.word.lower()}, {card_name(card)[::-1]})"
        case Shape(seat, patterns):
            signed = (f"{'-+'[wanted]} {'any ' * any_order}{lengths}" for lengths, any_order, wanted in patterns)
            return f"shape({seat.word.lower()}, {' '.join(signed).removeprefix('+ ')})"
    assert isinstance(term, Number)
    return str(term.value)
