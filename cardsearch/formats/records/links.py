"""Links to Bridge Base Online's hand viewer and to Bridge Solver, as LIN's fields. A link is parsed, never fetched."""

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
_ELEMENT = re.compile(r"<(?:iframe|a)\s[^<]*", re.IGNORECASE)
_POPUP = re.compile(r"hv_popuplin\((?:'|&#0?39;)(.*?)(?:(?:'|&#0?39;)\)|$)", re.IGNORECASE | re.DOTALL)
_ADDRESS = re.compile(r"""\b(?:src|href)\s*=\s*("[^"]*|'[^']*|[^\s>]*)""", re.IGNORECASE)
_FRAGMENT = re.compile(r"#(?:(?!%7c)[^#|&(){}])*+$", re.IGNORECASE)
_FORM_ENCODED = re.compile("%(?:2B|21|3B|28)", re.IGNORECASE)
_OR_MORE = re.compile(r"(?<![-\d])(\d\d?)\+")
_SOLVER_NAMES = {
    "north": "n",
    "east": "e",
    "south": "s",
    "west": "w",
    "board": "b",
    "dealer": "d",
    "vul": "v",
    "lead": "p",
}
_WRAPPED_WIDTH = 40
_LINK_LIKE = re.compile(r"""%[0-9a-f]|&\w+=|^[shdctjqka\d]+[>"']?$""", re.IGNORECASE)
_BARE_AMPERSAND = re.compile(r"&(?!\w+=|$)")
"""One that belongs to a name or an explanation, and which the program that wrote the link did not escape."""
_REMARK = re.compile(r"\{[^{}]*\}")


def has_links(text: str) -> bool:
    return bool(_links(text))


def has_linked_deals(text: str) -> bool:
    return any(map(_parameters, _links(text)))


def read_links(text: str) -> Iterator[list[Field]]:
    """The fields of each board, from text with one link a line."""
    links = filter(None, map(_parameters, _links(text)))
    tables = (table for link in links for table in (read_tables(link["lin"]) if "lin" in link else [_fields(link)]))
    if (first := next(tables, None)) is None:
        raise CardsearchError(
            "there is no deal in the link itself, and links are never fetched. Open it in a browser, and use the "
            "long hand-viewer link that has lin= or n= in it, in quotes."
        )
    yield first
    yield from tables


def _links(text: str) -> list[str]:
    """The links in the text, also those of a web page."""
    links: list[list[str]] = []
    follows_link = False
    for line in map(str.strip, _ELEMENT.sub(_target, plain(text)).splitlines()):
        if link := _LINK.match(line):
            links.append([link[1]])
        elif follows_link and _is_remainder(line):
            links[-1].append(line)
            continue
        follows_link = link is not None
    return [_trimmed("".join(lines)) for lines in links]


def _target(element: re.Match[str]) -> str:
    """Where an element of a page leads, as a paragraph of its own. Bridge Base's own pages open a record by script."""
    if popup := _POPUP.search(element[0]):
        target = f"?lin={popup[1]}"
    elif address := _ADDRESS.search(element[0]):
        target = address[1].lstrip("\"'")
    else:
        return element[0]
    return "\nhttps://" + target.replace("\n", "") + "\n\n"


def _trimmed(link: str) -> str:
    """Without the punctuation of the sentence around it, or the name of a place in the page."""
    link = link.rstrip(" \t>\"'")
    if re.search(r"[|)]\.$|&[bcdv]=\w+\.$", link[-20:], re.IGNORECASE):  # Elsewhere a dot may be part of a hand.
        link = link[:-1]
    return _FRAGMENT.sub("", link.removesuffix(")") if link.count(")") > link.count("(") else link)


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
    elif "%2B" not in query.upper() and (
        "!" in query or not _FORM_ENCODED.search(query)
    ):  # So do people, who also leave out the space.
        query = _OR_MORE.sub(r"\1%2B", query)
    pairs = ((key.lower(), value) for key, value in parse_qsl(query, keep_blank_values=True))
    found = {_SOLVER_NAMES.get(key, key): value for key, value in pairs}
    if "%7c" in found.get("lin", "").lower():  # encoded once more by a mail program
        found["lin"] = unquote(found["lin"])
    return found if found.keys() & {"lin", "n", "e", "s", "w"} else {}


def _fields(link: Mapping[str, str]) -> list[Field]:
    # The viewer takes North to begin an auction, if it is told no dealer.
    named = link.get("d") or "N" * (not link.get("a", "-").startswith("-"))
    with located("d="):
        dealer = SEAT_ORDER.index(parse_seat(named)) + 1 if named else 0
    hands = ",".join(link.get(seat.name.lower(), "") for seat in SEAT_ORDER)
    fields = [Field("md", f"{dealer} {hands}", "the hands")]
    names = (link.get(f"{seat.name.lower()}n", "").replace(",", " ") for seat in SEAT_ORDER)
    fields.append(Field("pn", ",".join(names), "the names"))
    for calls, explanation in re.findall(r"([^(]+)(?:\(([^)]*)\)?)?", _REMARK.sub("", link.get("a", ""))):
        fields += [Field("mb", calls, "a="), Field("an", explanation, "a=")]
    for name, key in {
        "b": "ah",
        "v": "sv",
        "p": "pc",
        "c": "mc",
        "contract": "contract",
        "declarer": "declarer",
    }.items():
        fields.append(Field(key, _REMARK.sub("", link.get(name, "")).strip(), f"{name}="))
    return fields
