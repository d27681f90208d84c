"""What a run is doing, on standard error. Only a terminal gets the bar, which is erased at the end."""

import sys
from types import TracebackType
from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from cardsearch.cli.output import warn
from cardsearch.cli.terminal import first_table
from cardsearch.core.running.runner import Update
from cardsearch.results.stages import stage_text


def _compiling() -> str:
    from cardsearch.core.code_cache import can_keep_code

    if can_keep_code():
        return "cardsearch is compiling its search. That takes a while, but only the first time."
    return "cardsearch is compiling its search, and has nowhere to keep it. Set NUMBA_CACHE_DIR to a writable folder."


class Status:
    """A progress callback, for use in a `with` block."""

    def __init__(self) -> None:
        # FORCE_COLOR would otherwise put the bar in log files.
        console = Console(stderr=True, force_terminal=sys.stderr.isatty())
        columns = TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[tally]}")
        self._bar = Progress(*columns, TimeElapsedColumn(), console=console)
        self._live = Live(self._bar, console=console, transient=True, redirect_stdout=False)
        self._stage: tuple[str, TaskID] | None = None
        self._warned = False

    def __enter__(self) -> Self:
        if self._live.console.is_interactive:
            self._live.start()
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._live.stop()

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if self._stage is None or self._stage[0] != stage:
            if stage == "compiling" and not self._warned:
                warn(_compiling())
                self._warned = True
            if self._stage is not None:
                self._bar.remove_task(self._stage[1])
            self._stage = stage, self._bar.add_task(stage_text(stage), total=None, tally="")
        tally = f"{done:,}/{total:,}" if total else ""
        self._bar.update(self._stage[1], completed=done, total=total, tally=tally)

    def preview(self, update: Update) -> None:
        """Show an analysis's table above the bar, from the end of the averages on."""
        if self._live.is_started and update.stage == "belief" and update.result:
            self._live.update(Group(first_table(update.result.preview()), "", self._bar))
