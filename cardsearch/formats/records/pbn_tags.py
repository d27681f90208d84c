"""The syntax of PBN: text to games, each a set of tags. What the tags mean is read in `pbn`."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace

from cardsearch.formats.text import plain

# Programs leave quotes inside a value unescaped. Allowing only a few keeps the search for its end short.
_TAG = r'\[\s*(?P<name>\w+)\s*"(?P<value>(?:[^"\n]*+"){0,20}?[^"\n]*+)"\s*\]'
_TOKEN = re.compile(
    rf"""{_TAG}
    | \[[ \t]*(?P<broken>[A-Za-z]+)[^\]\n]*\]?
    | (?P<blank>\n[^\S\n]*(?=\n))
    | (?P<brace>\{{)
    | ^[ \t]*%.* | ;.* | "[^"\n]*"
    | (?P<word>[^\s\[{{}};"]+)""",
    re.MULTILINE | re.VERBOSE,
)
_BRACE = re.compile(rf"{_TAG}|^%.*|[{{}}]", re.MULTILINE)
_TAG_LINE = r'^[ \t]*\[\s*\w+\s*"'
_TAG_UNDER_TAG = re.compile(r"\][ \t]*+\n[ \t]*+\[")
_GOES_ON = re.compile(r'\s*(?:\[\s*\w+\s*"|\n;)')
_BARE_DEAL = re.compile(
    r"""^[ \t]*+(?:(?:board *)?(\d{1,9})[.):,;]?[ \t]*+)?["']?([NESW]:[- \t]*+(?:[-\dAKQJTX]*+\.){3}[^"'\n]*)""",
    re.MULTILINE | re.IGNORECASE,
)
_COMMENT_END = re.compile(rf"\}}|(?={_TAG_LINE})|\Z", re.MULTILINE)


@dataclass(frozen=True)
class Tag:
    name: str
    """In lower case."""
    value: str | None
    """None where the tag's quotes or brackets are broken."""
    line: int
    start: int
    """Its index in the text."""
    words: list[tuple[int, str]] = field(default_factory=list)
    """The bare words that follow it, each with its line: calls, cards or a table."""


Game = dict[str, Tag]


def is_pbn(text: str) -> bool:
    return bool(re.search(rf"{_TAG_LINE}|^% *PBN", plain(text), re.MULTILINE))


def board_numbers(text: str) -> set[str]:
    """Found far sooner than the games are read."""
    return set(re.findall(r'\[\s*+board\s*+"\s*+#*+(\d+)\s*+"', plain(text), re.IGNORECASE))


def has_bare_deals(text: str) -> bool:
    return bool(_BARE_DEAL.search(plain(text)))


def with_deal_tags(text: str) -> tuple[str, list[int]]:
    """Text with a bare deal a line, as PBN with the same lines; and the numbers of the other lines."""
    lines, left_out = [], []
    for number, line in enumerate(plain(text).split("\n"), 1):
        if not (deal := _BARE_DEAL.match(line)) and line.strip():
            left_out.append(number)
        lines.append(f'[Board "{deal[1] or ""}"][Deal "{deal[2]}"]' if deal else "")
    return "\n".join(lines), left_out


def read_games(text: str, names: Container[str]) -> Iterator[Game]:
    """Each game's tags of these names, with `#` and `##` replaced by the values that they stand for."""
    previous: dict[str, str | None] = {}
    standing: Game = {}
    text = plain(text)
    games = (game for paragraph in _paragraphs(text) for game in _games(paragraph))
    for game in _rejoined(games, spaced=not _TAG_UNDER_TAG.search(text)):
        game = {name: tag for name, tag in game.items() if name in names}
        for name, tag in game.items():
            if tag.value == "#":
                game[name] = replace(tag, value=previous.get(name, ""))
            elif tag.value and tag.value.startswith("##"):
                game[name] = standing[name] = replace(tag, value=tag.value[2:])
            previous[name] = game[name].value
        yield standing | game


def _rejoined(games: Iterable[Game], spaced: bool) -> Iterator[Game]:
    """A stray blank line ends no board, if the tags after it are all new. A `spaced` file has one after every tag."""
    held: Game = {}
    for game in games:
        stray = spaced or (held.keys() & {"board", "deal"} and not game.keys() & {"event", "board"})
        if not stray or (held.keys() & game.keys()) - {"note"} or ("board" in game and "deal" in held):
            yield from [held] * bool(held)
            held = {}
        held |= game
    yield from [held] * bool(held)


def _games(paragraph: list[Tag]) -> Iterator[Game]:
    """Of two equal tags the first counts, unless the second begins another deal or table without a blank line."""
    last_deal = max((index for index, tag in enumerate(paragraph) if tag.name == "deal"), default=-1)
    game: Game = {}
    for index, tag in enumerate(paragraph):
        repeats = tag.name in game and tag.name != "note" and not (tag.name == "deal" and _numbered(game))
        another_table = tag.name == "board" and len(game) > 2
        if repeats and (another_table or ("deal" in game and index <= last_deal)):
            yield game
            game = {}
        game.setdefault(tag.name, tag)
    yield game


def _numbered(game: Game) -> bool:
    """Whether a Board tag came before the deal, so that another would come before the next deal."""
    return "board" in game and game["board"].start < game["deal"].start


def _paragraphs(text: str) -> Iterator[list[Tag]]:
    """The runs of tags between blank lines, without comments."""
    closers = _closers(text) if "{" in text else {}
    tags: list[Tag] = []
    ended = False
    line, counted, position = 1, 0, 0
    while token := _TOKEN.search(text, position):
        line += text.count("\n", counted, token.start())
        counted, position = token.span()
        if name := token["name"] or token["broken"]:
            if ended and tags:
                yield tags
                tags = []
            tags.append(Tag(name.lower(), token["value"] and token["value"].strip(), line, counted))
            ended = False
        elif token["word"] and tags:
            tags[-1].words.append((line, token["word"]))
        elif token["blank"]:
            ended = True
        elif token["brace"]:
            # A brace with no partner must not swallow the boards that follow it.
            position = closers.get(counted) or next(_COMMENT_END.finditer(text, position)).end()
    if tags:
        yield tags


def _closers(text: str) -> dict[int, int]:
    """Where the comment ends that each brace opens, for the braces that have a partner.

    By the standard, comments do not nest, and the first } ends them all. So a brace that has seen one is taken to
    have no partner as soon as the record seems to go on.
    """
    closers = {}
    nesting: list[int] = []
    opened: list[int] = []  # since the last }
    for token in _BRACE.finditer(text):
        if token[0] == "{":
            opened.append(token.start())
        elif token[0] == "}" and (opened or nesting):
            nesting += opened
            opened.clear()
            closers[nesting.pop()] = token.end()
        if (token["name"] or "").lower() in ("board", "deal") or (
            token[0] == "}" and _GOES_ON.match(text, token.end())
        ):
            nesting.clear()
    return closers
