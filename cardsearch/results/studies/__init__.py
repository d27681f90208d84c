"""The results of `study`. Each study has a module here, whose `describe(tables, options)` returns its `Page`."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pandas import DataFrame

from cardsearch.results.page import REPORT, Page, Table, indexed, sheet
from cardsearch.results.result import SCHEMA, Columns, Result


@dataclass(frozen=True, repr=False)
class StudyResult(Result):
    name: str
    seed: int
    options: Mapping[str, Any]
    report: Page

    @property
    def tables(self) -> dict[str, DataFrame]:
        """The first table is the summary."""
        return self.report.frames()

    def to_dict(self) -> dict[str, Any]:
        tables = {
            name: json.loads(table.to_json(orient="records", double_precision=15))
            for name, table in self.tables.items()
        }
        options = dict(self.options)
        return {"schema": SCHEMA, "study": self.name, "seed": self.seed, "options": options, "tables": tables}

    def columns(self) -> Columns:
        summary = next(iter(self.tables.values()))
        return {str(column): summary[column].tolist() for column in summary}

    def page(self) -> Page:
        """Outside a report, it shows the first table and the summary."""
        report = self.report
        first = next(block for section in report.sections for block in section.blocks if isinstance(block, Table))
        sections = [replace(section, media=REPORT) for section in report.sections]
        return replace(report, sections=[sheet(report.title, first.header, first.rows, [report.summary]), *sections])


@dataclass(frozen=True, repr=False)
class Studies(Result):
    studies: Sequence[StudyResult]
    cut_short: bool = False

    def to_dict(self) -> dict[str, Any]:
        marks = {"cut_short": True} if self.cut_short else {}
        return {"schema": SCHEMA, "studies": [each.to_dict() for each in self.studies], **marks}

    def columns(self) -> Columns:
        return {
            "study": [each.name for each in self.studies],
            "finding": [each.report.summary for each in self.studies],
        }

    def page(self) -> Page:
        note = "The run was cancelled, with these studies finished." * self.cut_short
        rows = list(zip(*self.columns().values(), strict=True))
        findings = sheet("", ("Study", "Finding"), rows, [note] * self.cut_short)
        return replace(indexed("Report", [each.report for each in self.studies], note), sections=[findings])
