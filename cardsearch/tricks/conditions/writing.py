"""A tree in the Dealer language, for a condition that nobody typed: part of one, or two joined."""

from cardsearch.tricks.cards import card_name
from cardsearch.tricks.conditions.counts import LENGTH
from cardsearch.tricks.conditions.tree import Count, HasCard, Number, Operation, Shape, Term, Tree

_LEVELS = ("?", "or", "and", "== !=", "< <= > >=", "+ -", "* / %", "not")
_BINDING = {symbol: level for level, symbols in enumerate(_LEVELS) for symbol in symbols.split()}
_TIGHTEST = len(_LEVELS)
_COMPARING = (_BINDING["=="], _BINDING["<"])
_LONGEST_PHRASE = 200
"""A longer one is given a name, so that a term which is used many times is not written out each time."""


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
