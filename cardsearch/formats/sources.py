"""Where positions come from: a file, a link, a bundled example, a game's name or standard input.

The content tells a file's format.
"""

import os
from pathlib import Path
from typing import Any, TypeAlias

from cardsearch.core.errors import CardsearchError, located, suggest
from cardsearch.formats.games.efg import is_efg, read_efg
from cardsearch.formats.games.game_scenario import build_game_scenario, game_named, is_game_scenario
from cardsearch.formats.games.named_games import BUILT_IN, is_game_name
from cardsearch.formats.records.boards import Board, check_count, select_board
from cardsearch.formats.records.lin import read_lin
from cardsearch.formats.records.lin_fields import is_lin, read_tables
from cardsearch.formats.records.links import has_links, read_links
from cardsearch.formats.records.pbn import read_boards
from cardsearch.formats.records.pbn_tags import is_pbn
from cardsearch.formats.text import brief, examples_folder, quoted, read_text
from cardsearch.formats.toml import is_toml, read_toml
from cardsearch.games.scenario import GameScenario
from cardsearch.tricks.scenario import Scenario

Source: TypeAlias = str | os.PathLike[str]


def load_scenario(
    source: Source, board: str | int | None = None, after: int | None = None, allow_code: bool = False
) -> Scenario | GameScenario | Board:
    """A scenario with its play or history cut at `after`; or one board of a hand record, which is left whole."""
    name, content = _open(source)
    if isinstance(content, str) and not is_efg(content):
        return select_board(_boards(name, content), board)
    if board is not None:
        raise CardsearchError(f"{name}: this is a scenario, which has no boards. Leave out --board.")
    if _is_game(content):
        return _game(source, name, content, allow_code, after)
    return _bridge(name, content, after)


def load_game(source: Source, allow_code: bool = False) -> GameScenario:
    """A position in any game but bridge and whist."""
    name, content = _open(source)
    if not _is_game(content):
        raise CardsearchError(
            f"{name}: this is a bridge or whist position, which `cardsearch analyze` reads. "
            'Name another game, such as kuhn, an EFG file, or a scenario with a line like game = "tree".'
        )
    return _game(source, name, content, allow_code)


def load_boards(source: Source, after: int | None = None) -> list[Board] | Scenario:
    """Every board of a hand record; or a scenario's one position, with its play cut at `after` cards."""
    name, content = _open(source)
    if _is_game(content):
        raise CardsearchError(f"{name}: this is not bridge or whist. Use `cardsearch search` or `cardsearch analyze`.")
    return _boards(name, content) if isinstance(content, str) else _bridge(name, content, after)


def is_hand_record(text: str) -> bool:
    """A scenario's title may quote a link, or a line of a record."""
    return (is_pbn(text) or is_lin(text) or has_links(text)) and not is_toml(text)


def read_source(source: Source) -> tuple[str, str]:
    """The source's name for messages, and its text."""
    path = os.fspath(source)
    if _is_example(path):
        return path, example_text(path)
    if is_hand_record(path) and not os.path.exists(path):  # noqa: PTH110 (never raises)
        return "the link" if has_links(path) else "the record", path
    name = "standard input" if path == "-" else brief(path)
    with located(name):
        if Path(path).suffix not in ("", ".toml") or Path(path).name != path:
            return name, read_text(Path(path))
        cure = f"no such file or example. {suggest(Path(path).stem[:80], [*example_names(), *BUILT_IN])}"
        return name, read_text(None if path == "-" else Path(path), cure)


def example_names() -> list[str]:
    return sorted(path.stem for path in examples_folder().glob("*.toml"))


def example_text(name: str) -> str:
    if name not in example_names():
        raise CardsearchError(f"there is no example named {quoted(name)}. {suggest(name, example_names())}")
    return (examples_folder() / f"{name}.toml").read_text(encoding="utf-8")


def _is_example(path: str) -> bool:
    """A file wins over an example of the same name, and so is never taken for one."""
    return path in example_names() and not Path(path).is_file()


def _open(source: Source) -> tuple[str, str | dict[str, Any]]:
    """The source's name, and the text of a hand record or an EFG file, or else a scenario's keys."""
    path = os.fspath(source)
    if is_game_name(path) and not _is_example(path) and not os.path.isfile(path):  # noqa: PTH113 (never raises)
        return brief(path), {"game": path}
    name, text = read_source(source)
    if is_efg(text) or is_hand_record(text):
        return name, text
    with located(name):
        if path.lower().endswith(".py"):
            raise CardsearchError(f"name the game's class too, as in {name}:MyGame.")
        mapping = read_toml(text)
        if game_named(mapping) == "decision":
            raise CardsearchError("this is a decision among lotteries, not a game. Use `cardsearch decide`.")
    return name, mapping


def _boards(name: str, text: str) -> list[Board]:
    if is_pbn(text):
        return read_boards(text, name)
    if is_lin(text):
        check_count(text.count("md|"), name)  # ahead of the reading, which takes far longer
        return read_lin(read_tables(text), name)
    with located(name):
        tables = list(read_links(text))
    return read_lin(tables, name)


def _is_game(content: str | dict[str, Any]) -> bool:
    return is_efg(content) if isinstance(content, str) else is_game_scenario(content)


def _game(
    source: Source, name: str, content: str | dict[str, Any], allow_code: bool, after: int | None = None
) -> GameScenario:
    if isinstance(content, str):
        with located(name):
            title, tree = read_efg(content)
        return build_game_scenario({"title": title, "game": tree}, name, after=after)
    path = os.fspath(source)
    if _is_example(path):
        return build_game_scenario(content, name, examples_folder(), allow_code=True, after=after)
    folder = Path() if content == {"game": path} else Path(path).parent
    return build_game_scenario(content, name, folder, allow_code, after)


def _bridge(name: str, content: str | dict[str, Any], after: int | None) -> Scenario:
    from cardsearch.formats.bridge.scenario_file import build_scenario  # pydantic is slow to import

    assert not isinstance(content, str)
    return build_scenario(content, name, after)
