"""A strategy file: what `equilibrium --format json` prints, or just its `strategy`."""

import json

from cardsearch.core.errors import CardsearchError

_CURE = "`--policy uniform --format json` prints a strategy to start from."


def read_strategy(text: str) -> object:
    """The table, which only the game can check."""
    try:
        found = json.loads(text, object_pairs_hook=_once_each)
    except CardsearchError:
        raise
    except json.JSONDecodeError as error:
        raise CardsearchError(f"line {error.lineno}: this is not JSON ({error.msg}). {_CURE}") from None
    except (RecursionError, ValueError):
        raise CardsearchError(f"this is nested too deeply, or has a number too long. {_CURE}") from None
    return found.get("strategy", found) if isinstance(found, dict) else found


def _once_each(pairs: list[tuple[str, object]]) -> dict[str, object]:
    table: dict[str, object] = {}
    for key, value in pairs:
        if key in table:
            raise CardsearchError(f"{key!r} is given twice in one table. Keep one.")
        table[key] = value
    return table
