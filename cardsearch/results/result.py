"""What every command returns: one result, as JSON, as CSV and as a page for people."""

import csv
import io
import math
import os
from abc import ABC, abstractmethod
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, cast, dataclass_transform

from cardsearch.core.words import printable
from cardsearch.results.page import Frame, Page
from cardsearch.results.prompt import as_html, as_text

SCHEMA = 1
"""Raised when a JSON field is removed or changes its meaning."""

Columns: TypeAlias = dict[str, list[Any]]


@dataclass_transform(frozen_default=True)
class Result(ABC):
    """Each subclass becomes a frozen dataclass. One that holds arrays passes `eq=False`."""

    def __init_subclass__(cls, eq: bool = True) -> None:
        super().__init_subclass__()
        dataclass(frozen=True, repr=False, eq=eq)(cls)

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""

    @abstractmethod
    def columns(self) -> Columns:
        """What `--format csv` prints."""

    @abstractmethod
    def page(self) -> Page:
        """What people read."""

    def __repr__(self) -> str:
        return as_text(self.page())

    def _repr_html_(self) -> str:
        return as_html(self.page())


class MainFrame:
    """A result's attribute that gives its `columns` as a DataFrame."""

    def __get__(self, result: Result | None, owner: type) -> Frame:
        return cast(Frame, self) if result is None else frame(result.columns())


def records(columns: Columns) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def frame(columns: Mapping[str, Any], floats: Container[str] = ()) -> Frame:
    """In the columns `floats`, None becomes NaN. pandas' own conversion would swap the host's warning filters."""
    from numpy import array
    from pandas import DataFrame  # Slow to import, and the command line never needs it.

    return DataFrame({name: array(column, float) if name in floats else column for name, column in columns.items()})


def columns_of(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Columns:
    return {name: [row[place] for row in rows] for place, name in enumerate(names)}


def frame_of_rows(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Frame:
    return frame(columns_of(names, rows))


def cancelled_mark(cut_short: bool) -> dict[str, bool]:
    """The JSON field of a result that is seldom cut short. A whole result has none."""
    return {"cut_short": True} if cut_short else {}


Command: TypeAlias = tuple[str, ...]
"""Its words. There are none where an argument cannot be typed, such as a scenario that was built in Python."""


def command_of(name: str, *sources: object, **options: object) -> Command:
    """An option that is None or False is left out, one that is True is a flag, and a list is repeated."""
    if options.get("infer") is False:  # Its default is None.
        options = {**options, "no_infer": True}
    words = ["cardsearch", name, *(source for source in sources if source is not None)]
    for option, given in options.items():
        for value in given if isinstance(given, list) else [given] * (given is not None and given is not False):
            values = () if value is True else value if isinstance(value, tuple) else (value,)
            words += [f"--{option.replace('_', '-')}", *values]
    if not all(isinstance(word, str | int | float | os.PathLike) for word in words):
        return ()
    return tuple(map(_typed, words))


def _typed(word: object) -> str:
    """A path must not look like an option."""
    if isinstance(word, os.PathLike):
        return f"./{path}" if (path := os.fsdecode(word)).startswith("-") else path
    return str(word)


_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_text(columns: Mapping[str, Sequence[Any]]) -> str:
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows(map(_inert, row) for row in zip(*columns.values(), strict=True))
    return buffer.getvalue()


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(cell, str):
        return None if isinstance(cell, float) and math.isnan(cell) else cell
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
