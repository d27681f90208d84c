"""What commands do around a run: show its progress, and check before it and write after it the page of `--report`."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from cardsearch.cli.output import warn
from cardsearch.core.errors import CardsearchError
from cardsearch.results.result import Result

Answer = TypeVar("Answer")

REPORT_SHARE = 0.1
"""How long a report may spend on solving deals again, as a part of `--time`."""


def watched(function: Callable[..., Answer], *arguments: Any, **options: Any) -> Answer:
    from cardsearch.cli.status import Status  # `--help` does not wait for Rich.

    with Status() as status:
        return function(*arguments, progress=status, **options)


def check_report(path: str | None, options: Mapping[str, Any], quiz: bool = False) -> None:
    if quiz and path is None:
        raise CardsearchError("--quiz is a kind of report. Add one, such as --report quiz.html.")
    if path is not None:
        from cardsearch.api.reports import report_path

        report_path(path, [options.get("source"), options.get("checkpoint"), *(options.get("evidence") or ())])


def save_report(
    result: Result, path: str | None, jobs: int | None = None, time: float | None = None, quiz: bool = False
) -> None:
    if path is not None:
        from cardsearch.api.reports import write_report

        page, *tables = watched(write_report, result, path, quiz=quiz, jobs=jobs, time=time and time * REPORT_SHARE)
        warn(f"wrote {page}, and beside it {', '.join(table.name for table in tables)}")
