"""A utility function from its description: `log2`, `exponential:500`, `table:0=0,100=0.7,400=1`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from cardsearch.core.errors import CardsearchError, located, suggest
from cardsearch.core.utility import Exponential, Linear, Logarithmic, Tabulated, Utility
from cardsearch.formats.decisions.amounts import described, parse_amount
from cardsearch.formats.text import plain, quoted

MOST_POINTS = 1000

_KINDS = ("linear", "log", "exponential", "table")
_SHORT = {"ln": "log", "logarithmic": "log", "exp": "exponential"}
_FORMS = "Write linear, log, log2, exponential:RISK_TOLERANCE or table:AMOUNT=UTILITY,AMOUNT=UTILITY."


def parse_utility(spec: object, wealth: object = 0.0) -> Utility:
    """`spec` is text; a kind with its setting, as `{"log": 2}`; or a table, as a mapping or a list of pairs.

    A `Utility` stands for itself, and keeps its own wealth unless another is given.
    """
    with located("wealth"):
        start = parse_amount(wealth)
    if isinstance(spec, Utility):
        return replace(spec, wealth=start) if start else spec
    with located("utility"):
        kind, setting = _kind_and_setting(spec)
        return _build(_SHORT.get(kind, kind), setting, start)


def _kind_and_setting(spec: object) -> tuple[str, object]:
    if isinstance(spec, str):
        words = re.fullmatch(r"([a-z]+)[\s:=_]*(.*)", plain(spec).strip().lower(), re.DOTALL)
        if words is None:
            raise CardsearchError(f"{quoted(spec)} is not a utility. {_FORMS}")
        return words[1], words[2].removeprefix("(").removesuffix(")") or None
    if isinstance(spec, Mapping) and len(spec) == 1:
        [(kind, setting)] = spec.items()
        if isinstance(kind, str) and kind.isalpha():
            return kind.lower(), setting
    if isinstance(spec, Mapping | list | tuple):
        return "table", spec
    raise CardsearchError(f"{described(spec)} is not a utility. {_FORMS}")


def _build(kind: str, setting: object, wealth: Fraction) -> Utility:
    if kind == "linear":
        if setting is not None:
            raise CardsearchError("linear takes no setting. Write just linear.")
        return Linear(wealth=wealth)
    if kind == "log":
        if setting is None or setting == "e":
            return Logarithmic(wealth=wealth)
        return Logarithmic(float(parse_amount(setting)), wealth=wealth)
    if kind == "exponential":
        if setting is None:
            raise CardsearchError(
                "exponential needs a risk tolerance, as in exponential:500. The smaller it is, the more cautious."
            )
        return Exponential(float(parse_amount(setting)), wealth=wealth)
    if kind == "table":
        return Tabulated(_points(setting), wealth=wealth)
    raise CardsearchError(f"{quoted(kind)} is unknown. {suggest(kind[:80], _KINDS)}")


def _points(table: object) -> tuple[tuple[Fraction, Fraction], ...]:
    if isinstance(table, str):
        table = [point.split("=") for point in re.split("[,;]", table) if point.strip()]
    elif isinstance(table, Mapping):
        table = list(table.items())
    if not isinstance(table, list | tuple) or not all(isinstance(p, list | tuple) and len(p) == 2 for p in table):
        raise CardsearchError(
            "a table pairs amounts with utilities, as in table:-100=0,0=0.6,1000=1. Put no comma inside a number."
        )
    if len(table) > MOST_POINTS:
        raise CardsearchError(f"the table has {len(table):,} points. Use at most {MOST_POINTS:,}.")
    return tuple(sorted((parse_amount(amount), parse_amount(utility)) for amount, utility in table))
