"""Bridge Base Online's hand-viewer links, as LIN's fields. A link is parsed, never fetched."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import parse_qsl, unquote

from cardsearch.core.errors import CardsearchError, located
from cardsearch.formats.bridge.notation import parse_seat
from cardsearch.formats.records.lin import SEAT_ORDER
from cardsearch.formats.records.lin_fields import Field, read_tables
from cardsearch.formats.text import plain

# A link may follow a few words, or URL= in a shortcut file; in a comment or a value it is part of a scenario.
_LINK = re.compile(
    r"""^(?:URL=|[^#="'|\n]{0,200}?)["']?((?:https?://|www\.|handviewer\.html\?).*)""", re.MULTILINE | re.IGNORECASE
)
_EMBEDDED = re.compile(r"""^[ \t]*<(?:iframe|a)\b[^<>]*?\b(?:src|href)=(["'])(.*?)\1.*""", re.MULTILINE | re.IGNORECASE)
_WRAPPED_WIDTH = 40
_LINK_LIKE = re.compile(r"""%[0-9a-f]|&\w+=|^[shdctjqka\d]+[>"']?$""", re.IGNORECASE)
_BARE_AMPERSAND = re.compile(r"&(?!\w+=|$)")
"""One that belongs to a name or an explanation, and which the program that wrote the link did not escape."""
_REMARK = re.compile(r"\{[^{}]*\}")


def has_links(text: str) -> bool:
    return bool(_links(text))


def read_links(text: str) -> Iterator[list[Field]]:
    """The fields of each board, from text with one link a line."""
    links = filter(None, map(_parameters, _links(text)))
    tables = [table for link in links for table in (read_tables(link["lin"]) if "lin" in link else [_fields(link)])]
    if not tables:
        raise CardsearchError(
            "there is no deal in the link itself, and links are never fetched. Open it in a browser, and use the "
            "long hand-viewer link that has lin= or n= in it, in quotes."
        )
    yield from tables


def _links(text: str) -> list[str]:
    """The links in the text, also from the HTML that embeds the viewer in a page."""
    links: list[list[str]] = []
    follows_link = False
    for line in map(str.strip, _EMBEDDED.sub(r"\2", plain(text)).splitlines()):
        if link := _LINK.match(line):
            links.append([link[1]])
        elif follows_link and _is_remainder(line):
            links[-1].append(line)
            continue
        follows_link = link is not None
    return ["".join(lines).rstrip(" \t>\"'") for lines in links]


def _is_remainder(line: str) -> bool:
    """Mail programs break a long link into lines, and the first alone would pass for a shorter record."""
    if "|" in line:
        return True
    return " " not in line and (len(line) >= _WRAPPED_WIDTH or bool(_LINK_LIKE.search(line)))


def _parameters(link: str) -> dict[str, str]:
    """The link's parameters, or none unless they include a deal. A # in a name or a remark does not end them."""
    query = link.partition("?")[2].replace("&amp;", "&")
    query = _BARE_AMPERSAND.sub("%26", query)
    if re.search(" |%20", query):  # Some programs write a space as +. The others leave the + of `5+ !H` as it is.
        query = query.replace("+", "%2B")
    found = {key.lower(): value for key, value in parse_qsl(query, keep_blank_values=True)}
    if "%7c" in found.get("lin", "").lower():  # encoded once more by a mail program
        found["lin"] = unquote(found["lin"])
    return found if found.keys() & {"lin", "n", "e", "s", "w"} else {}


def _fields(link: Mapping[str, str]) -> list[Field]:
    with located("d="):
        dealer = SEAT_ORDER.index(parse_seat(link["d"])) + 1 if link.get("d") else 0
    hands = ",".join(link.get(seat.name.lower(), "") for seat in SEAT_ORDER)
    fields = [Field("md", f"{dealer}{hands}", "the hands")]
    for calls, explanation in re.findall(r"([^(]+)(?:\(([^)]*)\)?)?", _REMARK.sub("", link.get("a", ""))):
        fields += [Field("mb", calls, "a="), Field("an", explanation, "a=")]
    for name, key in {"b": "ah", "v": "sv", "p": "pc", "c": "mc"}.items():
        fields.append(Field(key, _REMARK.sub("", link.get(name, "")).strip(), f"{name}="))
    return fields
