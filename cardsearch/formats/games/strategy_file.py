"""A strategy file: what `equilibrium --format json` prints, or just its `strategy`."""

import json
from functools import partial

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.nesting import within_limits
from cardsearch.formats.text import quoted, unfenced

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
