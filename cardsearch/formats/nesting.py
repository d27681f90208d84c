"""Limits on the lists and tables of TOML and JSON, so that no later step meets a value that it cannot even quote."""

from collections.abc import Callable
from typing import Any

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.text import brief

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
