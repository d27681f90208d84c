"""Conditions in the Dealer language: text in, a `Formula` out. The text is parsed, and never run."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from lark import Token, Transformer_NonRecursive, v_args
from lark.exceptions import VisitError

from cardsearch.core.errors import CardsearchError, caution, located, suggest
from cardsearch.formats.bridge import conditions_functions as functions
from cardsearch.formats.bridge.conditions_syntax import fault, parse_syntax, place
from cardsearch.formats.bridge.notation import parse_card
from cardsearch.formats.text import quoted
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.evidence import MOST_POINTS, Constraint
from cardsearch.tricks.evidence.evaluation import LENGTH, OPERATIONS, SCALES
from cardsearch.tricks.evidence.formula import Formula, write
from cardsearch.tricks.evidence.terms import Builder, Count, HasCard, Number, Operation, Pattern, Shape, Term, all_of
from cardsearch.tricks.rules import FULL_HAND

Value = TypeVar("Value")

_MOST_TERMS = 5_000
_LARGEST = 2**31 - 1
"""No value may be able to pass this, so that 32-bit arithmetic is exact."""
_WORDS = {"&&": "and", "||": "or", "!": "not", "=": "=="}
_SPAN = re.compile(r"(\d+)-(\d+)")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_RANGE = "Write a range as 15 <= hcp(south) <= 17, and a choice as hearts(east) == 5 or hearts(east) == 6."


def parse_condition(text: str, size: int | None = None, roles: functions.Roles = functions.NO_ROLES) -> Formula:
    """Definitions, and one condition. Given the `size` of a hand, it refuses a shape of another size.

    It warns of what Dealer reads otherwise than a player would mean it.
    """
    syntax, statements = parse_syntax(text)
    reader = _Reader(size, roles)
    try:
        reader.transform(syntax)
    except VisitError as error:
        raise error.orig_exc from None
    if reader.root is None:
        after = " Add one after the definitions; to compare, write ==." if statements else ""
        raise CardsearchError(f"there is no condition, such as hcp(west) >= 12.{after}")
    tree = all_of((reader.builder.terms, [reader.root]))
    # A role means another seat in another position, so the text that is kept names the seat.
    formula = Formula(write(tree) if reader.by_role else ";\n".join(statements), tree)
    doubt = reader.doubt
    if not doubt and reader.alternatives and formula.seats and formula.split() == ((Constraint(),) * len(Seat), None):
        doubt = "this is true of every deal."
    if doubt:
        caution(f"{quoted(' '.join(formula.text.split()))}: {doubt} {_RANGE}")
    return formula


class _Phrase(NamedTuple):
    term: int
    start: Token
    largest: int
    """A bound on its size, either side of 0."""
    bare: str = ""
    """Its outermost operator or, for a number, its digits; where no brackets or name stand around that."""
    signed: bool = False
    """Whether it may be below 0."""
    last: "_Phrase | None" = None
    """The right side of a comparison, with which a chain of them goes on."""


@v_args(inline=True)
class _Reader(Transformer_NonRecursive[Token, Any]):
    """A method for each rule of the grammar, called from left to right and from the leaves up."""

    def __init__(self, size: int | None, roles: functions.Roles) -> None:
        super().__init__(visit_tokens=False)
        self.builder = Builder()
        self.root: int | None = None
        self.doubt = ""
        """On the first part that cannot be what was meant."""
        self.alternatives = False
        """Whether there is an `or`, which may have been meant for `and`."""
        self.by_role = False
        self._size, self._roles = size, roles
        self._defined: dict[str, _Phrase] = {}

    def definition(self, name: Token, _: Token, meaning: _Phrase) -> None:
        if name in self._defined:
            raise fault(name, f"{quoted(str(name))} is already defined. Use another name; to compare, write ==.")
        self._defined[str(name)] = meaning

    def condition(self, phrase: _Phrase) -> None:
        if self.root is not None:
            raise fault(phrase.start, "a second condition begins here. Join it to the first with `and` or `or`.")
        self.root = phrase.term

    def name(self, name: Token) -> _Phrase:
        # Dealer tells `nH` from `nh`, so case is ignored only where that leaves no doubt.
        alike = [name] if name in self._defined else [each for each in self._defined if each.lower() == name.lower()]
        if len(alike) == 1:
            return self._defined[alike[0]]._replace(start=name, bare="")
        if name.lower() in (*functions.FUNCTIONS, *functions.NAMED_SHAPES):
            raise fault(name, f"`{name}` needs a seat. Write {functions.usage(name.lower())}.")
        cure = suggest(name[:80], [*self._defined, *functions.USUAL_FUNCTIONS])
        if not cure.startswith("Did"):
            cure = "Define it first, as in fit = spades(north) + spades(south), or use a function such as hcp(west)."
        raise fault(name, f"{quoted(str(name))} is not defined. {cure}")

    def number(self, digits: Token) -> _Phrase:
        value = int(digits.lstrip("0")[:20] or 0)
        return self._add(Number(value), digits, value)._replace(bare=str(value))

    def call(self, function: Token, hand: Token, *others: Token) -> _Phrase:
        name, seat = function.lower(), self._seat(hand)
        if name in functions.COUNTS and len(others) <= 1:
            suit = _read(others[0], functions.suit_named) if others else None
            return self._add(Count(seat, functions.COUNTS[name], suit), function, _largest(name, suit))
        if name in functions.SUITS and not others:
            return self._add(Count(seat, LENGTH, functions.SUITS[name]), function, FULL_HAND)
        if name in functions.NAMED_SHAPES and not others:
            with located(place(function)):
                functions.check_lengths(functions.NAMED_SHAPES[name][0], self._size)
            patterns = tuple(Pattern(lengths, True, True) for lengths in functions.NAMED_SHAPES[name])
            return self._add(Shape(seat, patterns), function, 1)
        if name == "hascard" and len(others) == 1:
            return self._add(HasCard(seat, _read(others[0], parse_card)), function, 1)
        raise fault(function, f"`{name}` has the wrong number of arguments. Write {functions.usage(name)}.")

    def pattern(self, any_order: Token | None, lengths: Token) -> Pattern:
        with located(place(lengths)):
            functions.check_lengths(lengths.lower(), self._size)
        return Pattern(lengths.lower(), any_order is not None, wanted=True)

    def shape(self, function: Token, hand: Token, *parts: Token | Pattern) -> _Phrase:
        signed = zip(("+", *parts), parts, strict=False)
        patterns = tuple(part._replace(wanted=sign != "-") for sign, part in signed if isinstance(part, Pattern))
        return self._add(Shape(self._seat(hand), patterns), function, 1)

    def bracket(self, opening: Token, inside: _Phrase) -> _Phrase:
        return inside._replace(start=opening, bare=inside.bare if _SPAN.fullmatch(inside.bare) else "")

    def unary(self, sign: Token, operand: _Phrase) -> _Phrase:
        if sign in ("+", "-"):
            return self.binary(self._add(Number(0), sign, 0), sign, operand)
        return self._add(Operation("not", (operand.term,)), sign, 1)._replace(bare="not")

    def binary(self, left: _Phrase, sign: Token, right: _Phrase) -> _Phrase:
        symbol = _WORDS.get(sign, sign.lower())
        number = self.builder.terms[right.term]
        idle = isinstance(number, Number) and _is_idle(symbol, number.value)
        if left.last and left.bare in _COMPARISONS and (idle or left.bare[0] == symbol[0] in "<>"):
            both = Operation("and", (left.term, self.binary(left.last, sign, right).term))
            return self._add(both, sign, 1)._replace(start=left.start, bare=symbol, last=right)
        if symbol in ("/", "%") and number == Number(0):
            raise fault(sign, "this divides by zero. Divide by something else.")
        if idle and left.bare == "not":
            raise fault(left.start, "`not` applies before the comparison, as in C. Add brackets: not (hcp(west) > 9).")
        self.doubt = self.doubt or _doubt(left, symbol, right)
        self.alternatives |= symbol == "or"
        total, product = left.largest + right.largest, left.largest * right.largest
        quotient = left.largest // (number.value if isinstance(number, Number) and number.value else 1)
        remainder = min(left.largest, max(right.largest - 1, 0))
        largest = {"+": total, "-": total, "*": product, "/": quotient, "%": remainder}.get(symbol, 1)
        phrase = self._add(Operation(symbol, (left.term, right.term)), sign, largest)
        ranged = symbol == "-" and left.bare.isdecimal() and right.bare.isdecimal()
        signed = symbol == "-" or (symbol in "+*/%" and (left.signed or right.signed))
        bare, last = f"{left.bare}-{right.bare}" if ranged else symbol, right._replace(last=None)
        return phrase._replace(start=left.start, bare=bare, signed=signed, last=last)

    def choice(self, test: _Phrase, sign: Token, this: _Phrase, that: _Phrase) -> _Phrase:
        term = Operation("?", (test.term, this.term, that.term))
        return self._add(term, sign, max(this.largest, that.largest))._replace(
            start=test.start, signed=this.signed or that.signed
        )

    def _seat(self, hand: Token) -> Seat:
        self.by_role |= hand.lower() in functions.ROLES
        return _read(hand, partial(functions.seat_named, roles=self._roles))

    def _add(self, term: Term, token: Token, largest: int) -> _Phrase:
        if largest > _LARGEST:
            raise fault(token, f"the value here can pass {_LARGEST:,}. Use smaller numbers.")
        if len(self.builder.terms) >= _MOST_TERMS:
            raise fault(token, f"the condition has more than {_MOST_TERMS:,} parts. Simplify it.")
        return _Phrase(self.builder.add(term), token, largest)


def _read(word: Token, parse: Callable[[str], Value]) -> Value:
    with located(place(word)):
        return parse(str(word))


def _largest(function: str, suit: Suit | None) -> int:
    most = sum(SCALES.get(functions.COUNTS[function], (3,)))  # A suit has at most three losers.
    return most if suit is not None else MOST_POINTS if most == sum(SCALES["hcp"]) else most * len(Suit)


def _doubt(left: _Phrase, symbol: str, right: _Phrase) -> str:
    """What a player's way to write a range or a choice comes to, if this is one."""
    for span, other in ((right, left), (left, right)) if symbol in _COMPARISONS else ():
        if (ends := _SPAN.fullmatch(span.bare)) and int(ends[1]) < int(ends[2]) and not other.signed:
            holds = OPERATIONS[symbol](*((0, -1) if span is right else (-1, 0)))
            always = f"true of {'every' if holds else 'no'} deal"
            return f"{span.bare} is a subtraction, as in Dealer, so the comparison with it is {always}."
    if symbol in ("or", "and") and right.bare.isdecimal() and right.largest:
        if left.bare in (*_COMPARISONS, "or", "and"):
            always = "that `or` is" if symbol == "or" else "it is"
            return f"a bare {right.bare} counts as true, as in Dealer, so {always} true of every deal."
        if left.bare.isdecimal():
            return f"{left.bare} {symbol} {right.bare} is just true, or 1, as in Dealer."
    return ""


def _is_idle(symbol: str, number: int) -> bool:
    """Whether comparing a truth value with the number, as C would, comes out the same for every deal."""
    return symbol in _COMPARISONS and OPERATIONS[symbol](0, number) == OPERATIONS[symbol](1, number)
