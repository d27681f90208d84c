"""The `--report` option: refused before the run if it cannot be written, and written after it."""

from typing import Any

from cardsearch.cli.output import warn
from cardsearch.results.result import Result

REPORT_SHARE = 0.1
"""How long a report may spend on solving deals again, as a part of `--time`."""


def check_report(path: str | None, source: str | None = None, **shared: Any) -> None:
    if path is not None:
        from cardsearch.api.reports import report_path

        report_path(path, [source, shared.get("evidence"), shared.get("checkpoint")])


def save_report(result: Result, path: str | None, jobs: int | None = None, time: float | None = None) -> None:
    if path is not None:
        from cardsearch.api.reports import write_report
        from cardsearch.cli.status import Status

        with Status() as status:
            page, *tables = write_report(result, path, jobs=jobs, time=time and time * REPORT_SHARE, progress=status)
        warn(f"wrote {page}, and beside it {', '.join(table.name for table in tables)}")
