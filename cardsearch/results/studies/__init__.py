"""The page of each study. A module has `describe(tables, options)`, which returns its `Document`."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pandas import DataFrame

from cardsearch.results.page import Document, Sheet
from cardsearch.results.result import SCHEMA, Columns, Result


@dataclass(frozen=True, repr=False)
class StudyResult(Result):
    name: str
    seed: int
    options: Mapping[str, Any]
    document: Document

    @property
    def tables(self) -> dict[str, DataFrame]:
        """The first is the summary."""
        return dict(self.document.tables)

    def to_dict(self) -> dict[str, Any]:
        tables = {
            name: json.loads(table.to_json(orient="records", double_precision=15))
            for name, table in self.tables.items()
        }
        return {
            "schema": SCHEMA,
            "study": self.name,
            "seed": self.seed,
            "options": dict(self.options),
            "tables": tables,
        }

    def columns(self) -> Columns:
        summary = next(iter(self.tables.values()))
        return {str(column): summary[column].tolist() for column in summary}

    def sheet(self) -> Sheet:
        blocks = (block for section in self.document.sections for block in section.blocks)
        first = next(block for block in blocks if isinstance(block, Sheet))
        return Sheet(self.document.title, first.header, first.rows, [self.document.summary])


@dataclass(frozen=True, repr=False)
class Studies(Result):
    studies: Sequence[StudyResult]

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA, "studies": [each.to_dict() for each in self.studies]}

    def columns(self) -> Columns:
        return {
            "study": [each.name for each in self.studies],
            "finding": [each.document.summary for each in self.studies],
        }

    def sheet(self) -> Sheet:
        return Sheet("", ("Study", "Finding"), list(zip(*self.columns().values(), strict=True)))
