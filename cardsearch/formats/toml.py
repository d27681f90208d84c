"""TOML text to a table, for every kind of scenario."""

import re
import tomllib
from typing import Any

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.text import plain

_DEEPEST_KEY = 200
_DECIMAL_IN_A_LIST = re.compile(r"\d\.\d+ *[,\]]")


def read_toml(text: str) -> dict[str, Any]:
    too_deep = CardsearchError("the TOML is nested too deeply. Flatten it, or write a deep tree as an EFG file.")
    text = re.sub(r"(?m)^```\w*$", "", text)  # the fence that comes along when an example is pasted
    # tomllib takes time and memory that grow with the square of a dotted key's length.
    lines = _DECIMAL_IN_A_LIST.sub("", plain(text)).split("\n")
    if any(line.count(".") > _DEEPEST_KEY for line in lines if not re.match(" *#", line)):
        raise too_deep
    try:
        try:
            mapping = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            mapping = tomllib.loads(plain(text))  # only now, so that a title keeps its own curly quotes
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise CardsearchError(
            f'this is not valid TOML: {str(error)[:200]}. Write each key once, as key = "value".'
        ) from None
    if not mapping:
        raise CardsearchError("the scenario is empty. `cardsearch examples` lists some to start from.")
    return mapping
