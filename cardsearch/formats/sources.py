"""Where positions come from: a file, a bundled example or standard input. The content tells the format."""

import os
import re
import sys
from pathlib import Path
from typing import TypeAlias

from cardsearch.core.errors import CardsearchError, located, suggest
from cardsearch.formats.boards import Board, select_board
from cardsearch.formats.pbn import read_boards
from cardsearch.formats.pbn_tags import is_pbn
from cardsearch.formats.text import decode, quoted
from cardsearch.tricks.scenario import Scenario

Source: TypeAlias = str | os.PathLike[str]

LARGEST_FILE = 100_000_000
"""In bytes. That is some 700,000 deals as `write_deals` writes them."""


def load_scenario(source: Source, board: str | int | None = None, after: int | None = None) -> Scenario:
    """One position. `after` counts cards played: by default all of a scenario's, and none of a board's."""
    name, text = _read(source)
    if is_pbn(text):
        return select_board(read_boards(text, name), board).scenario(after or 0)
    if board is not None:
        raise CardsearchError(f"{name}: this is a scenario, which has no boards. Leave out --board.")
    return _scenario(text, name, after)


def load_boards(source: Source, after: int | None = None) -> list[Board] | Scenario:
    """Every board of a hand record; or a scenario's one position, with its play cut at `after` cards."""
    name, text = _read(source)
    return read_boards(text, name) if is_pbn(text) else _scenario(text, name, after)


def example_names() -> list[str]:
    return sorted(path.stem for path in _examples().glob("*.toml"))


def example_text(name: str) -> str:
    if name not in example_names():
        raise CardsearchError(f"there is no example named {quoted(name)}. {suggest(name, example_names())}")
    return (_examples() / f"{name}.toml").read_text(encoding="utf-8")


def _examples() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "scenarios" if (package / "scenarios").is_dir() else package.parent / "scenarios"


def _scenario(text: str, name: str, after: int | None) -> Scenario:
    from cardsearch.formats.scenario import parse_scenario  # pydantic is slow to import

    if re.search(r"(?:^|\|)md\|[1-4]", text, re.MULTILINE | re.IGNORECASE):
        raise CardsearchError(f"{name}: LIN files are not supported yet. Export the deal as PBN.")
    return parse_scenario(text, name, after)


def _read(source: Source) -> tuple[str, str]:
    """The source's name for messages, and its text. A file wins over an example of the same name."""
    path = os.fspath(source)
    if path in example_names() and not Path(path).is_file():
        return path, example_text(path)
    name = "standard input" if path == "-" else path
    with located(name):
        raw = _bytes(path)
        if len(raw) > LARGEST_FILE:
            raise CardsearchError(f"the file is larger than {LARGEST_FILE // 10**6} MB. Split it.")
        text = decode(raw)
        if not text.strip():
            raise CardsearchError("it is empty. `cardsearch examples` lists scenarios to start from.")
    return name, text


def _bytes(path: str) -> bytes:
    if re.match("https?://", path):
        raise CardsearchError("links are not supported yet. Export the deal as PBN.")
    try:
        if path == "-":
            return sys.stdin.buffer.read(LARGEST_FILE + 1) if sys.stdin else b""
        with Path(path).open("rb") as file:
            return file.read(LARGEST_FILE + 1)
    except FileNotFoundError:
        if Path(path).suffix not in ("", ".toml") or Path(path).name != path:
            raise CardsearchError("no such file. Check the name and the folder.") from None
        raise CardsearchError(f"no such file or example. {suggest(Path(path).stem, example_names())}") from None
    except IsADirectoryError:
        raise CardsearchError("this is a folder. Name a scenario or PBN file in it.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CardsearchError(f"cannot be read ({cause}). Check the name and its permissions.") from None
