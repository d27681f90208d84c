"""The syntax of LIN: text to boards, each a run of `key|value|` fields. What the fields mean is read in `lin`."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from cardsearch.formats.text import plain

_KEYS = ("an", "mb", "mc", "md", "nt", "pc", "pg", "pn", "qx", "rs", "sv", "ub", "up", "vg")
"""Those that are taken for a key wherever they stand, which mends a bar too many or too few. None is a card's name."""

_UNCLOSED_LINE = re.compile(rf"(?<=[^|\s])(?=[^\S\n]*\n\s*(?:{'|'.join(_KEYS)})\|)", re.IGNORECASE)
_AT_THE_TABLE = ("md", "mb", "an", "pc", "mc", "ub", "up")
_FREE_TEXT = re.compile(r"(?<=\bnt\|)([^|]*+)(?=\|)", re.IGNORECASE)
"""Chat, which may quote a link."""
_ENCODED = re.compile("%(?:7C|2C|20)", re.IGNORECASE)


class Field(NamedTuple):
    key: str
    """In lower case. A link may also give `contract` and `declarer`."""
    value: str
    place: str
    """For messages."""


def is_lin(text: str) -> bool:
    text = plain(text)
    return all(
        re.search(sign, text, re.MULTILINE | re.IGNORECASE) for sign in (r"^[ \t|]*[a-z]{2} *\|", r"(?:md|qx) *\|")
    )


def decoded(text: str) -> str:
    """A saved file may be percent-encoded, as it was in a link, wholly or in part."""
    if not _ENCODED.search(text):
        return text
    parts = _FREE_TEXT.split(text)
    return "".join(unquote(part).replace("|", " ") if odd % 2 else unquote(part) for odd, part in enumerate(parts))


def read_tables(text: str) -> Iterator[list[Field]]:
    """The fields of each board. A match's heading stays with its first board."""
    table: list[Field] = []
    begun = dealt = False
    for field in _fields(text):
        if (field.key in ("qx", "vg") and begun) or (field.key == "md" and dealt):
            end = _next_heading(table) if field.key == "md" else len(table)
            yield table[:end]
            table, begun, dealt = table[end:], False, False
        table.append(field)
        begun |= field.key in ("qx", "md")
        dealt |= field.key == "md"
    if begun:
        yield table


def _next_heading(table: list[Field]) -> int:
    """With no `qx` to begin a board, its players' names do, or a label that the last board already has."""
    last = max(index for index, field in enumerate(table) if field.key in _AT_THE_TABLE)
    seen = {"pn"}
    for index, field in enumerate(table):
        if index > last and field.key in seen:
            return index
        seen |= {field.key} & {"ah", "sv"}
    return len(table)


def _fields(text: str) -> Iterator[Field]:
    key, place, line = None, "", 1
    for piece in _UNCLOSED_LINE.sub("|", plain(text)).split("|"):
        line += piece.count("\n")
        word = piece.replace("\n", "").strip()
        if key and word.lower() not in _KEYS:
            yield Field(key, word, place)
            key = None
        elif re.fullmatch("[A-Za-z]{2}", word):
            key, place = word.lower(), f"line {line}, {word.lower()}"
