"""The error that bad input raises, the warning that doubtful input gives, and the error that ends a search early."""

import math
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from importlib.util import find_spec
from numbers import Integral

EXTRAS = {"cluster": "dask[distributed]>=2024.8", "openspiel": "open_spiel>=2.0.2"}
"""What each requires, as in pyproject.toml."""


class CardsearchError(ValueError):
    """Input that cannot be used. The message says where, why and what to do."""


class CardsearchWarning(UserWarning):
    """Input that was used, but that may not mean what was intended, or of which a part was left out."""


_cautions = ContextVar[list[str] | None]("cautions", default=None)


def caution(message: str) -> None:
    if (kept := _cautions.get()) is None:
        warnings.warn(message, CardsearchWarning, stacklevel=2)
    elif message not in kept:
        kept.append(message)


@contextmanager
def cautions_kept() -> Iterator[list[str]]:
    """Gather this thread's cautions, in place of warning. Python's own way to catch warnings takes every thread's."""
    kept: list[str] = []
    before = _cautions.set(kept)
    try:
        yield kept
    finally:
        _cautions.reset(before)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` (a file, a line, a key) in front of any `CardsearchError` raised inside."""
    try:
        yield
    except CardsearchError as error:
        raise CardsearchError(f"{place}: {error}") from None


def suggest(word: str, choices: Iterable[str]) -> str:
    """The cure for an unknown word: the nearest choice, or all of them where none is near."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = get_close_matches(word.lower(), by_lower_case, n=1)
    if nearest:
        return f"Did you mean '{by_lower_case[nearest[0]]}'?"
    return f"Use one of: {', '.join(by_lower_case.values())}."


def whole_number(name: str, value: object, least: int, most: float = math.inf) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    span = f"{least} or more" if most == math.inf else f"from {least} to {most:,}"
    raise CardsearchError(f"{name} is {value!r}. Use a whole number, {span}.")


def missing_extra(library: str, extra: str) -> CardsearchError:
    """The command names what the extra requires, so it works wherever cardsearch itself was installed from."""
    python = sys.executable
    if not re.fullmatch(r"[\w./:\\-]+", python):
        python = f'"{python}"'  # Every shell takes these quotes; Windows does not take shlex's.
    # The environments that uv makes have no pip.
    install = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return CardsearchError(f'{library} is not installed. To add the [{extra}] extra, run: {install} "{EXTRAS[extra]}"')


class StoppedError(Exception):
    """A search was told to stop, or ran out of room, before it had an answer. It never reaches the user."""
