"""Ranges and shapes, as players write them in `[constraints]`."""

import re
from itertools import permutations, product

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.text import plain, quoted
from cardsearch.tricks.cards import Suit, card_names, cards_in
from cardsearch.tricks.evidence import ANY_LENGTH, ANY_POINTS, Constraint

Shape = tuple[int, ...]

_RANGES = (
    r"(?P<low>(?P<high>\d{1,3}))",
    r"(?P<low>\d{1,3})(?:-|\.\.|to)(?P<high>\d{1,3})",
    r"(?P<low>\d{1,3})\+",
    r">=(?P<low>\d{1,3})",
    r"(?P<high>\d{1,3})-",
    r"<=(?P<high>\d{1,3})",
)
_BALANCED = "any 4333, any 4432, any 5332"
_NAMED_SHAPES = {"balanced": _BALANCED, "semibalanced": f"{_BALANCED}, any 5422, any 6322"}


def parse_range(text: str, most: int) -> range:
    """`7`, `5-11`, `12+` or `9-`, of a number that cannot exceed `most`."""
    written = "".join(plain(text).lower().split())
    match = next(filter(None, (re.fullmatch(form, written) for form in _RANGES)), None)
    if match is None:
        raise CardsearchError(f'{quoted(text)} is not a range. Write 7, "5-11" or "12+".')
    low, high = int(match.groupdict().get("low", 0)), int(match.groupdict().get("high", most))
    if low > most:
        raise CardsearchError(f"no hand fits {quoted(text)}. Use numbers from 0 to {most}.")
    if low > high:
        raise CardsearchError(f'no hand fits {quoted(text)}. Put the smaller number first: "{high}-{low}".')
    return range(low, min(high, most) + 1)


def parse_shapes(text: str, size: int) -> frozenset[Shape]:
    """The suit lengths, spades first, of the hands of `size` cards that fit any of the alternatives."""
    shapes: set[Shape] = set()
    tried: set[tuple[str, ...]] = set()
    for term in dict.fromkeys(map(str.strip, re.split(r"[,+]|\bor\b", plain(text).lower().strip(", ")))):
        if alternatives := _NAMED_SHAPES.get(re.sub("[- ]", "", term)):
            shapes |= parse_shapes(alternatives, size)
            continue
        if (orders := _orders(term)) <= tried:
            continue
        tried |= orders
        fitting = {
            shape
            for order in orders
            for shape in product(*(range(size + 1) if want == "x" else [int(want)] for want in order))
            if sum(shape) == size
        }
        if not fitting:
            raise CardsearchError(f"no hand of {size} cards is {quoted(term)}. Make the lengths add up.")
        shapes |= fitting
    return frozenset(shapes)


def write_constraint(constraint: Constraint) -> dict[str, str]:
    """The keys of its table, but for those that say nothing."""
    keys = {
        "hcp": _write_range(constraint.points, ANY_POINTS),
        **{suit.word: _write_range(constraint.lengths[suit], ANY_LENGTH) for suit in Suit},
        "shape": "" if constraint.shapes is None else _write_shapes(constraint.shapes),
        "has": card_names(cards_in(constraint.has)),
        "lacks": card_names(cards_in(constraint.lacks)),
    }
    return {key: text for key, text in keys.items() if text}


def _write_range(allowed: range, widest: range) -> str:
    low, high = allowed.start, allowed.stop - 1
    if high >= widest[-1]:
        return f"{low}+" if low else ""
    return str(low) if low == high else f"{low}-{high}"


def _write_shapes(shapes: frozenset[Shape]) -> str:
    if not shapes:
        raise CardsearchError("the evidence gives one hand two different shapes. Remove one.")
    terms = (
        "any " + "-".join(map(str, sorted(shape, reverse=True)))
        if shapes.issuperset(permutations(shape))
        else "=".join(map(str, shape))
        for shape in sorted(shapes, reverse=True)
    )
    return ", ".join(dict.fromkeys(terms))


def _orders(term: str) -> set[tuple[str, ...]]:
    """By custom `5=4=3=1` names the suits in order, and `5-4-3-1` does not."""
    pattern = "".join(term.removeprefix("any").split())
    lengths = tuple(re.split("[=-]", pattern) if re.search("[=-]", pattern) else pattern)
    if len(lengths) != 4 or not all(re.fullmatch(r"x|\d\d?", length) for length in lengths):
        raise CardsearchError(f'{quoted(term)} is not a shape. Write "balanced", "any 4432" or "2=5=x=x".')
    if "=" in pattern and "-" in pattern:
        raise CardsearchError(f"{quoted(term)} mixes = and -. List each order: 5=4=3=1, 5=4=1=3.")
    return set(permutations(lengths)) if term.startswith("any") or "-" in pattern else {lengths}
