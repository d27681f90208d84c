"""TOML and JSON text to values, within limits, so that no later step meets a value that it cannot even quote."""

import json
import re
import tomllib
from collections.abc import Callable
from functools import partial
from typing import Any

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.text import brief, plain, quoted, unfenced

DEEPEST = 250
_LONGEST_NUMBER = 300
"""In digits. A float holds any such number."""
_TOO_LARGE = 10**_LONGEST_NUMBER


def within_limits(parse: Callable[[str], Any], text: str) -> Any:
    """What `parse` makes of the text. Its errors of syntax are left to the caller."""
    try:
        root = parse(text)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        # Errors of syntax are subclasses. A plain one is Python's refusal to read a number of thousands of digits.
        raise (too_long() if type(error) is ValueError else error) from None
    level = [("the value", root)]
    for _ in range(DEEPEST + 1):
        below: list[tuple[str, object]] = []
        for key, value in level:
            if isinstance(value, dict):
                below += value.items()
            elif isinstance(value, list):
                below += ((key, item) for item in value)
            elif isinstance(value, int) and abs(value) >= _TOO_LARGE:
                raise CardsearchError(f"{brief(key, 80)}: {too_long()}")
        if not (level := below):
            return root
    raise too_deep()


def too_deep() -> CardsearchError:
    return CardsearchError(
        f"it is nested too deeply: over {DEEPEST} levels. Flatten it, or write a deep tree as an EFG file."
    )


def too_long() -> CardsearchError:
    return CardsearchError(f"a number is far too long: over {_LONGEST_NUMBER} digits. Shorten it.")


LONGEST_TEXT = 5_000_000

_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
# tomllib takes time and memory that grow with the square of a dotted key's length.
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:[ \t]*+{_KEY}[ \t]*+\.){{{DEEPEST}}}", re.MULTILINE)


def read_toml(text: str) -> dict[str, Any]:
    if len(text) > LONGEST_TEXT:
        raise CardsearchError(
            f"it is no hand record, and is too long for a scenario: over {LONGEST_TEXT // 10**6} MB. "
            "Check that it is the right file; write a large tree as an EFG file."
        )
    text = unfenced(text)
    try:
        try:
            mapping = _table(text)
        except tomllib.TOMLDecodeError:
            mapping = _table(plain(text))  # only now, so that a title keeps its own curly quotes
    except tomllib.TOMLDecodeError as error:
        raise CardsearchError(
            f'this is not valid TOML: {brief(error)}. Write each key once, as key = "value".'
        ) from None
    if not mapping:
        raise CardsearchError("the scenario is empty. `cardsearch examples` lists some to start from.")
    return mapping


def is_toml(text: str) -> bool:
    try:
        return len(text) <= LONGEST_TEXT and bool(_table(text))
    except ValueError:
        return False


def _table(text: str) -> dict[str, Any]:
    if _DEEP_KEY.search(text):
        raise too_deep()
    return dict(within_limits(tomllib.loads, text))


_CURE = "`--policy uniform --format json` prints a strategy to start from."


def read_strategy(text: str) -> object:
    """The strategy's table, which only the game can check."""
    try:
        found = within_limits(partial(json.loads, object_pairs_hook=_once_each), unfenced(text))
    except json.JSONDecodeError as error:
        raise CardsearchError(f"line {error.lineno}: this is not JSON ({error.msg}). {_CURE}") from None
    return found.get("strategy", found) if isinstance(found, dict) else found


def _once_each(pairs: list[tuple[str, object]]) -> dict[str, object]:
    table: dict[str, object] = {}
    for key, value in pairs:
        if key in table:
            raise CardsearchError(f"{quoted(key)} is given twice in one table. Keep one.")
        table[key] = value
    return table
