"""A strategy file: what `equilibrium --format json` prints, or just its `strategy`."""

import json

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.nesting import check_values, too_deep, too_long
from cardsearch.formats.text import quoted, unfenced

_CURE = "`--policy uniform --format json` prints a strategy to start from."


def read_strategy(text: str) -> object:
    """The table, which only the game can check."""
    try:
        found = json.loads(unfenced(text), object_pairs_hook=_once_each)
    except CardsearchError:
        raise
    except json.JSONDecodeError as error:
        raise CardsearchError(f"line {error.lineno}: this is not JSON ({error.msg}). {_CURE}") from None
    except RecursionError:
        raise too_deep() from None
    except ValueError:  # Python refuses to read a number of thousands of digits
        raise too_long() from None
    check_values(found)
    return found.get("strategy", found) if isinstance(found, dict) else found


def _once_each(pairs: list[tuple[str, object]]) -> dict[str, object]:
    table: dict[str, object] = {}
    for key, value in pairs:
        if key in table:
            raise CardsearchError(f"{quoted(key)} is given twice in one table. Keep one.")
        table[key] = value
    return table
