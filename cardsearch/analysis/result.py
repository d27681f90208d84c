"""What every command returns: one result, as JSON, as columns and as a sheet for people."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from cardsearch.analysis.sheet import Sheet

if TYPE_CHECKING:
    from pandas import DataFrame

SCHEMA = 1
"""Raised when a JSON field is removed or changes its meaning."""

Columns: TypeAlias = dict[str, list[Any]]


class Result(ABC):
    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""

    @abstractmethod
    def columns(self) -> Columns:
        """What `--format csv` prints."""

    @abstractmethod
    def sheet(self) -> Sheet: ...

    def __repr__(self) -> str:
        return self.sheet().text()

    def _repr_html_(self) -> str:
        return self.sheet().html()


def records(columns: Columns) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def frame(columns: Mapping[str, Any]) -> "DataFrame":
    from pandas import DataFrame  # Slow to import, and the command line never needs it.

    return DataFrame(dict(columns))
