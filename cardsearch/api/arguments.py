"""Checks on the arguments that several functions take."""

import math
import os
from numbers import Real
from pathlib import Path

from cardsearch.core.errors import CardsearchError, suggest
from cardsearch.formats.writing import check_writable
from cardsearch.tricks.view import Objective

MOST_DEALS = 1_000_000


def out_folder(out: object) -> Path | None:
    """It raises now, and not after the run, where no file can be written in it."""
    if out is None:
        return None
    if not isinstance(out, str | os.PathLike) or "\0" in os.fspath(out):
        raise CardsearchError(f"out is {out!r}. Give the name of a folder.")
    try:
        check_writable(Path(out, "trial"))
    except CardsearchError:
        raise CardsearchError(
            f"--out {os.fspath(out)}: files cannot be written there. Check that it is a folder, "
            "its permissions and its free space."
        ) from None
    return Path(out)


def seconds_limit(time: object) -> float | None:
    if time is None:
        return None
    if isinstance(time, Real) and not isinstance(time, bool) and 0 < float(time) < math.inf:
        return float(time)
    raise CardsearchError(f"time is {time!r}. Use a number of seconds above 0, or leave it out for no limit.")


def objective_named(name: object) -> Objective:
    try:
        return Objective(str(name).strip().lower())
    except ValueError:
        raise CardsearchError(f"the objective {name!r} is unknown. {suggest(str(name), Objective)}") from None
