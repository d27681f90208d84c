"""TOML text to a table, for every kind of scenario."""

import re
import tomllib
from typing import Any

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.nesting import DEEPEST, too_deep, within_limits
from cardsearch.formats.text import brief, plain, unfenced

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
