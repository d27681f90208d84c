"""Preferences as a textbook writes them: `A > B ~ C`."""

import re
from fractions import Fraction

from cardsearch.core.errors import CardsearchError
from cardsearch.core.lottery import Series, chances, money
from cardsearch.decisions.statements import AnyMix, Item, Preference, Relation
from cardsearch.formats.decisions.amounts import is_amount
from cardsearch.formats.decisions.lotteries import Lotteries, name_key
from cardsearch.formats.text import quoted

_FORWARDS = (
    dict.fromkeys((">", "\N{SUCCEEDS}"), Relation.BETTER)
    | dict.fromkeys((">=", ">~", *"\u2265\u227d\u227f\u2ab0"), Relation.AT_LEAST)
    | dict.fromkeys(("~", "=", "==", *"\u223c\u2248"), Relation.SAME)
    | {"?": Relation.INCOMPARABLE}
)
_BACKWARDS = dict.fromkeys(("<", "\N{PRECEDES}"), Relation.BETTER) | dict.fromkeys(
    ("<=", "<~", *"\u2264\u227c\u227e\u2aaf"), Relation.AT_LEAST
)
SIGN = re.compile(f"({'|'.join(map(re.escape, sorted(_FORWARDS | _BACKWARDS, key=len, reverse=True)))})")
_MIX = "any mix of "


def parse_preferences(text: str, lotteries: Lotteries, unit: str) -> list[Preference]:
    """One preference for each sign in the text."""
    parts = [name_key(part) for part in SIGN.split(text)]
    if len(parts) == 1 or not all(parts):
        raise CardsearchError(
            "a preference has a sign between two things: > (better), >= (at least as good), ~ (just as good) "
            "or ? (cannot be compared)."
        )
    sides = [_side(words, lotteries, unit) for words in parts[::2]]
    preferences = []
    for left, sign, right in zip(sides, parts[1::2], sides[1:], strict=False):
        if isinstance(left, AnyMix) and isinstance(right, AnyMix):
            raise CardsearchError("only one side may be `any mix of`. Name a prize or a lottery on the other.")
        backwards = sign in _BACKWARDS
        preferences.append(
            Preference(right, _BACKWARDS[sign], left) if backwards else Preference(left, _FORWARDS[sign], right)
        )
    return preferences


def _side(words: str, lotteries: Lotteries, unit: str) -> Item | AnyMix:
    if not words.lower().startswith(_MIX):
        return _item(words, lotteries, unit)
    names = re.split(" and ", words[len(_MIX) :], flags=re.IGNORECASE)
    if len(names) != 2:
        raise CardsearchError("a mix is of two things. Write: any mix of A and B.")
    return AnyMix(*(_item(name, lotteries, unit) for name in names))


def _item(name: str, lotteries: Lotteries, unit: str) -> Item:
    outcome = lotteries.outcome(name)
    if any(isinstance(prize, Series) for prize in chances(outcome)):
        raise CardsearchError(
            f"{quoted(name)} has endlessly many prizes, and the axioms are about lotteries with a last one. "
            "List it in `choices` to value it."
        )
    return Item(money(outcome, unit) if isinstance(outcome, Fraction) and is_amount(name) else name, outcome)
