"""Text to standard output and standard error, safe for whatever terminal or program reads it."""

import codecs
import errno
import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from typing import TYPE_CHECKING, TextIO

from cardsearch.core.words import printable
from cardsearch.results.page import BEST, Sheet
from cardsearch.results.result import Result, csv_text

if TYPE_CHECKING:  # Rich is imported where it is used, so that `--help` does not wait for it.
    from rich.console import RenderableType
    from rich.text import Text

PAGE_WIDTH = 100
"""Sentences are hard to read across a wider window."""

_STAND_INS = {"♠": "S", "♥": "H", "♦": "D", "♣": "C", "±": "+/-", "\N{EN DASH}": "-"}
_LEGIBLE = "cardsearch.legible"
"""The name of the encoding error handler that writes those."""


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def open_streams() -> None:
    """Make both streams take any text. Python leaves None for one that was closed before it started."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_LEGIBLE)


def emit(result: Result, form: Format) -> None:
    if form is Format.JSON:
        write(json.dumps(result.to_dict(), indent=2, allow_nan=False) + "\n")
    elif form is Format.CSV:
        write(csv_text(result.columns()))
    else:
        sheet: Sheet | None = result.sheet()
        page: list[RenderableType] = []
        while sheet:
            page += [text(sheet.title, "bold"), table(sheet), *map(text, sheet.sentences)]
            sheet = sheet.sequel
        show(*page)


def write(output: str) -> None:
    """Text that a program may read back. In a file or a pipe it is UTF-8, unless the user has chosen otherwise."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not (sys.stdout.isatty() or os.environ.get("PYTHONIOENCODING")):
        sys.stdout.reconfigure(encoding="utf-8", errors=_LEGIBLE)
    _send(output)


def _send(output: str) -> None:
    with writing():
        sys.stdout.write(output)
        sys.stdout.flush()


def show(*paragraphs: "RenderableType") -> None:
    """Print those that are not empty, with a blank line between them."""
    from rich.console import Console

    console = Console()
    console.width = min(console.width, PAGE_WIDTH)
    with writing(), console.capture() as page:
        for paragraph in filter(None, paragraphs):
            console.print(paragraph)
            console.line()
    _send("\n".join(line.rstrip() for line in page.get().rstrip().splitlines()) + "\n")


def warn(message: str) -> None:
    """A message that nobody can read must not end the run, or change its exit code."""
    try:
        for line in message.splitlines():
            sys.stderr.write(_legible(line, sys.stderr.encoding) + "\n")
        sys.stderr.flush()
    except OSError:
        _discard(sys.stderr)


def text(words: str, style: str = "") -> "Text":
    """Text that Rich will not read as markup."""
    from rich.text import Text

    line = Text(_legible(words, sys.stdout.encoding), style)
    line.highlight_regex("[♥♦]", "red")
    return line


def table(sheet: Sheet) -> "RenderableType":
    from cardsearch.cli.fitted_table import FittedTable

    rows = [[text(cell, "bold" if cell.endswith(BEST) else "") for cell in row] for row in sheet.rows]
    return FittedTable([text(name) for name in sheet.header], rows)


@contextmanager
def writing() -> Iterator[None]:
    """A reader that has left ends the program quietly, and a full disk with one line."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # The second is how Windows reports a closed pipe.
            warn(f"error: the output could not be written: {error.strerror}.")
        _discard(sys.stdout)
        sys.exit(1)


def _discard(stream: TextIO) -> None:
    """Python flushes once more as it exits, and would report the same failure with a traceback."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _legible(words: str, encoding: str | None) -> str:
    """As the stream will write it, so that columns can be measured."""
    return printable(words).encode(encoding or "utf-8", _LEGIBLE).decode(encoding or "utf-8")


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_STAND_INS.get(letter, "?") for letter in error.object[error.start : error.end]), error.end


codecs.register_error(_LEGIBLE, _stand_in)
