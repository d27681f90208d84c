"""Where positions come from: a file, a link, a bundled example, a game's name or standard input.

The content tells a file's format.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from cardsearch.core.errors import CardsearchError, caution, located, suggest, whole_number
from cardsearch.formats.bridge.added_evidence import with_explained, with_stated
from cardsearch.formats.bridge.inline_position import inline_scenario, position_on, restated, with_typed_auction
from cardsearch.formats.bridge.notation import parse_seat
from cardsearch.formats.bridge.placing import After, Moment, first_cards
from cardsearch.formats.games.efg import is_efg, read_efg
from cardsearch.formats.games.game_scenario import build_game_scenario, game_named, is_game_scenario
from cardsearch.formats.games.named_games import BUILT_IN, is_game_name
from cardsearch.formats.nested import is_toml, read_toml
from cardsearch.formats.records import is_record, mentions_deals, read_boards
from cardsearch.formats.records.boards import Board, select_board, select_boards, with_other_rooms
from cardsearch.formats.records.links import has_links
from cardsearch.formats.request import (
    AddedEvidence,
    Handed,
    InlinePosition,
    Place,
    PositionRequest,
    Source,
    each_of,
    given,
)
from cardsearch.formats.text import brief, examples_folder, plain, quoted, read_text, text_of
from cardsearch.formats.unread import refuse_unread
from cardsearch.games.conformance import check_repeatable
from cardsearch.games.scenario import GameScenario
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.evidence import Evidence
from cardsearch.tricks.rules import FULL_HAND, Play
from cardsearch.tricks.scenario import Printing, Scenario
from cardsearch.tricks.view import Objective

_LINK = r"(?:https?://|www\.)"
_CUT_BY_SHELL = re.compile(rf"{_LINK}\S*handviewer\.html\?(bbo=y|lin=\w{{0,2}})", re.IGNORECASE)
"""What a shell leaves of a link without quotes: the part before its first & or |."""

_BIDDING = ("auction", "dealer")

_OTHER_GAME = "this is not bridge or whist. Use `cardsearch search` or `cardsearch analyze`."
_NO_BOARDS = "this is a scenario, which has no boards."
_NO_DEALS = "this is a Dealer script, which holds no deals. `cardsearch deal` deals some from it."
_UNKNOWN = (
    "this is in no format that cardsearch reads. Give PBN, LIN, RBN, a hand-viewer link, a deal such as "
    "N:AKQ.xxx..., {}or a scenario in TOML."
)

_DEALER = re.compile(
    r"\w\s*+\(\s*+(?:north|east|south|west|[nesw])\s*+[,)]|^[ \t]*+(?:predeal\s|(?:produce|generate)\s++\d)",
    re.IGNORECASE | re.MULTILINE,
)
_SCENARIO = re.compile(
    r"""^[ \t]*+(?:\[[\[\w"]|(?:where|when)[ \t]*+[=:]|[\w.-]++[ \t]*+=[ \t]*+["'\[{])""",
    re.IGNORECASE | re.MULTILINE,
)
"""A line that a scenario may have, though it is not valid TOML, and that no Dealer script has."""


class _Kind(Enum):
    RECORD, SCRIPT, BRIDGE, GAME, DECISION = range(5)


class _Content(NamedTuple):
    path: str
    name: str
    """For messages."""
    kind: _Kind
    text: str = ""
    """Of a hand record, a Dealer script or an EFG file."""
    keys: dict[str, Any] = {}  # noqa: RUF012 (never changed)
    """Of a scenario."""


def load_scenario(
    request: PositionRequest, allow_code: bool = False, to_print: bool = False
) -> Scenario | GameScenario:
    """The position, with all the evidence that the request adds. `to_print` is for the command that prints deals."""
    found = _load_scenario(request, allow_code)
    if isinstance(found, Scenario):
        dealer, _, boards = found.printing
        if not to_print and (boards is not None or (dealer is not None and not found.auction)):
            caution("`produce`, and `dealer` with no auction, count only for `cardsearch deal`, and are ignored here.")
        for each in found.shown:
            if (hand := found.layout().hands[each.seat]) and not each.constraint.allows(hand):
                caution(f"{each.seat.word}'s hand is in view, and is not {quoted(each.words)}. The cards count.")
    return found


def _load_scenario(request: PositionRequest, allow_code: bool) -> Scenario | GameScenario:
    source, after, inline = request.source, checked_after(request), given(request, InlinePosition)
    found: Scenario | GameScenario
    board = None
    if source is None:
        if request.board is not None or not (inline or request.where or request.shown or request.evidence is not None):
            raise CardsearchError(
                "there is no position. Name a file, a link or an example, or give a hand and a contract: "
                "--west K83.QJ72.T94.A65 --contract 3NT."
            )
        where, *more = each_of(request.where) or [""]
        found, inline = inline_scenario(inline, where, after, "the position"), {}
        request = replace(request, where=more)
    elif isinstance(source, Scenario | GameScenario):
        _refuse_board(source.source, request.board)
        found = _cut(source, after) if isinstance(source, Scenario) else source.first(_actions(source.source, after))
    elif (content := _open(source)).kind is _Kind.RECORD:
        board = restated(select_board(read_boards(content.text, content.name), request.board), inline)
        found, inline = position_on(board, inline, after), {}
    else:
        _refuse_board(content.name, request.board)
        if content.kind is _Kind.SCRIPT:
            found, inline = inline_scenario(inline, content.text, after, content.name), {}
        elif content.kind is _Kind.GAME:
            found = _game(content, allow_code, _actions(content.name, after))
        else:
            bidding = {name: inline.pop(name) for name in _BIDDING if name in inline}
            keys = {key: each for key, each in content.keys.items() if key.lower() not in bidding}
            found = _bridge(content._replace(keys=keys | bidding), after)
    if isinstance(found, Scenario) and "auction" in inline:
        found = with_typed_auction(found, {name: inline.pop(name) for name in _BIDDING if name in inline})
    _refuse_options(found.source, inline)
    if isinstance(found, Scenario):
        return with_explained(with_stated(found, request, board, found.play.mover), request, board)
    if given(replace(request, infer=request.infer or None), AddedEvidence):
        *others, last = (f"--{each.name}" for each in fields(AddedEvidence))
        raise CardsearchError(
            f"{found.source}: {', '.join(others)} and {last} are for bridge and whist. Leave them out."
        )
    return repeatable(found)


def load_game(source: Source, allow_code: bool = False) -> GameScenario:
    """A position in any game but bridge and whist."""
    if (content := _open(source)).kind is not _Kind.GAME:
        raise CardsearchError(
            f"{content.name}: this is a bridge or whist position, which `cardsearch analyze` reads. "
            'Name another game, such as kuhn, an EFG file, or a scenario with a line like game = "tree".'
        )
    return _game(content, allow_code)


def load_deals(request: PositionRequest, refusal: str | None = None) -> Iterator[tuple[str, Board | Scenario]]:
    """Each board of a hand record after its label, or those named; or else a scenario, its play cut as asked.

    `refusal` replaces the usual messages for a source that holds no hand of bridge or whist.
    """
    source, inline = request.source, given(request, InlinePosition)
    if source is None or isinstance(source, Scenario):
        found = _load_scenario(request, allow_code=False)
    elif (content := _open(source, decisions=refusal is not None)).kind is _Kind.RECORD:
        boards = select_boards(with_other_rooms(read_boards(content.text, content.name)), request.board)
        return ((each.label, restated(each, inline) if inline else each) for each in boards)
    elif content.kind is _Kind.SCRIPT:
        raise CardsearchError(f"{content.name}: {_NO_DEALS}")
    else:
        bridge = _bridge(content, checked_after(request)) if content.kind is _Kind.BRIDGE else None
        if bridge is None or (refusal and not any(bridge.hands)):
            raise CardsearchError(f"{content.name}: {refusal or _OTHER_GAME}")
        _refuse_board(content.name, request.board)
        _refuse_options(content.name, inline)
        found = bridge
    assert isinstance(found, Scenario)
    return iter([("1", found)])


def load_hands(request: PositionRequest) -> tuple[Scenario, Board | None]:
    """A position before any play, which needs no contract; and its board, if it has one."""
    if request.source is None and not given(request, InlinePosition):
        raise CardsearchError("there are no hands. Give --north and --south, or a hand record and its --board.")
    found = [each for _, each in load_deals(request)]
    if isinstance(first := found[0], Scenario):
        return replace(first, play=first.play.first(0)), None
    board = select_board([each for each in found if isinstance(each, Board)], None)
    if board.play and board.declarer is not None and any(board.hands):
        return board.scenario(), board
    printing, play = Printing(board.dealer, board.vulnerable), Play(None, Seat.N)
    bare = Scenario(f"Board {board.label}", board.deal(), 0, play, None, Objective.CONTRACT, Evidence(), board.place)
    return replace(bare, printing=printing), board


def load_boards(source: Source, board: str | int | None = None) -> list[Board]:
    """Every board of a hand record, in order; or just those named."""
    if (content := _open(source)).kind is not _Kind.RECORD:
        faults = {_Kind.GAME: _OTHER_GAME, _Kind.SCRIPT: _NO_DEALS}
        raise CardsearchError(f"{content.name}: {faults.get(content.kind, f'{_NO_BOARDS} Give PBN, LIN or a link.')}")
    return list(select_boards(read_boards(content.text, content.name), board))


def load_keys(source: Source) -> tuple[str, dict[str, Any]]:
    """The source's name, and its keys as a scenario. A hand record and an EFG file have none."""
    content = _open(source, decisions=True)
    return content.name, content.keys


def repeatable(scenario: GameScenario) -> GameScenario:
    with located(scenario.source):
        check_repeatable(scenario.game)
    return scenario


def checked_after(place: Place) -> After | None:
    if place.trick is None:
        if place.seat is not None:
            raise CardsearchError("--seat picks a turn in one trick. Add --trick, or leave it out.")
        return None if place.after is None else whole_number("after", place.after, 0, 52)
    if place.after is not None:
        raise CardsearchError("--trick and --after both say where the play stops. Leave one out.")
    with located("--seat"):
        seat = None if place.seat is None else parse_seat(str(place.seat))
    return Moment(whole_number("trick", place.trick, 1, FULL_HAND), seat)


def is_folder(source: str) -> bool:
    """A folder does not hide the example or the game whose name it has."""
    return os.path.isdir(source) and source not in (*example_names(), *BUILT_IN)  # noqa: PTH112 (never raises)


def read_source(source: Source) -> tuple[str, str]:
    """The source's name for messages, and its text."""
    path = os.fspath(source)
    if _is_example(path):
        return path, example_text(path)
    if _is_hand_record(path) and not os.path.exists(path):  # noqa: PTH110 (never raises)
        return "the link" if has_links(path) else "the record", path
    name = "standard input" if path == "-" else brief(path)
    with located(name):
        if Path(path).suffix not in ("", ".toml") or Path(path).name != path:
            with _by_format(path if os.path.isfile(path) else ""):  # noqa: PTH113 (never raises)
                return name, read_text(Path(path))
        cure = f"no such file or example. {suggest(Path(path).stem[:80], [*example_names(), *BUILT_IN])}"
        return name, read_text(None if path == "-" else Path(path), cure)


def handed(name: str, raw: bytes) -> Handed:
    """The content of a file that the user has sent."""
    with located(brief(name)), _by_format(name):
        return Handed(name, text_of(raw))


def taken(source: Source) -> Handed:
    """A source's text, for work that comes back to it after the file may have changed."""
    if _names_a_game(path := _path(source)):
        raise CardsearchError(f"{brief(path)}: {_OTHER_GAME}")
    return Handed(*read_source(path))


@contextmanager
def _by_format(path: str) -> Iterator[None]:
    """A file that cannot be read as text is refused by the name of its format, if that is known."""
    try:
        yield
    except CardsearchError:
        refuse_unread(path)
        raise


@cache
def example_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in examples_folder().glob("*.toml")))


def example_text(name: str) -> str:
    if name not in example_names():
        raise CardsearchError(f"there is no example named {quoted(name)}. {suggest(name, example_names())}")
    return (examples_folder() / f"{name}.toml").read_text(encoding="utf-8")


def _is_example(path: str) -> bool:
    """A file wins over an example of the same name, and so is never taken for one."""
    return path in example_names() and not Path(path).is_file()


def _names_a_game(path: str) -> bool:
    return is_game_name(path) and not _is_example(path) and not os.path.isfile(path)  # noqa: PTH113 (never raises)


def _is_hand_record(text: str) -> bool:
    """A scenario's title may quote a link, or a line of a record."""
    return (is_record(text) or (mentions_deals(text) and not _is_script(text))) and not is_toml(text)


def _is_script(text: str) -> bool:
    return bool(_DEALER.search(text)) and not _SCENARIO.search(plain(text)) and not is_toml(text)


def _path(source: object) -> str:
    if not isinstance(source, str | os.PathLike):
        kind = type(source).__name__
        raise CardsearchError(f"the source is a {kind}. Give a path, an example's name, or a scenario().")
    if not (isinstance(source, str) and re.match(rf"\s*{_LINK}", source, re.IGNORECASE)):
        return os.fspath(source)
    if _CUT_BY_SHELL.fullmatch(link := source.strip()):
        raise CardsearchError(
            f"the link stops at {link.partition('?')[2]}, as a shell cuts it at & or |. Put it all in double quotes."
        )
    return link


def _open(source: object, decisions: bool = False) -> _Content:
    """A source's text and kind. It is read once, as a pipe must be. A decision is refused unless it is wanted."""
    if isinstance(source, Handed):
        path, name, text = source.name, brief(source.name), source.text
    elif _names_a_game(path := _path(source)):
        return _Content(path, brief(path), _Kind.GAME, keys={"game": path})
    else:
        name, text = read_source(path)
    if (efg := is_efg(text)) or _is_hand_record(text):
        return _Content(path, name, _Kind.GAME if efg else _Kind.RECORD, text)
    with located(name):
        if path.lower().endswith(".py"):
            raise CardsearchError(f"name the game's class too, as in {name}:MyGame.")
        if _is_script(text) and not path.lower().endswith(".toml"):
            return _Content(path, name, _Kind.SCRIPT, text)
        keys = _keys(path, text, "" if isinstance(source, Handed) else "a Dealer script, an EFG file, ")
        if game_named(keys) != "decision":
            return _Content(path, name, _Kind.GAME if is_game_scenario(keys) else _Kind.BRIDGE, keys=keys)
        if not decisions:
            raise CardsearchError("this is a decision among lotteries, not a game. Use `cardsearch decide`.")
    return _Content(path, name, _Kind.DECISION, keys=keys)


def _keys(path: str, text: str, other_formats: str) -> dict[str, Any]:
    """Only text that was meant as a scenario is told that it is not valid TOML."""
    try:
        return read_toml(text)
    except CardsearchError:
        refuse_unread(path, text)
        if path.lower().endswith(".toml") or "=" in text or _SCENARIO.search(text) or text.lstrip().startswith("#"):
            raise
    raise CardsearchError(_UNKNOWN.format(other_formats))


def _actions(name: str, after: After | None) -> int | None:
    if isinstance(after, Moment):
        raise CardsearchError(f"{name}: --trick is for bridge and whist. Use --after, which counts actions.")
    return after


def _game(content: _Content, allow_code: bool, after: int | None = None) -> GameScenario:
    path, name, _, text, keys = content
    if text:
        with located(name):
            title, tree = read_efg(text)
        return build_game_scenario({"title": title, "game": tree}, name, after=after)
    if _is_example(path):
        return build_game_scenario(keys, name, examples_folder(), allow_code=True, after=after)
    return build_game_scenario(keys, name, Path() if keys == {"game": path} else Path(path).parent, allow_code, after)


def _bridge(content: _Content, after: After | None) -> Scenario:
    from cardsearch.formats.bridge.scenario_file import build_scenario  # slow to import

    return build_scenario(content.keys, content.name, after)


def _cut(loaded: Scenario, after: After | None) -> Scenario:
    with located(loaded.source):
        return loaded if after is None else replace(loaded, play=first_cards(loaded.play, after))


def _refuse_board(name: str, board: str | int | None) -> None:
    if board is not None:
        raise CardsearchError(f"{name}: {_NO_BOARDS} Leave out --board.")


def _refuse_options(name: str, inline: Iterable[str]) -> None:
    for option in inline:
        raise CardsearchError(f"{name}: --{option} cannot change a scenario. Leave it out, or edit the file.")
