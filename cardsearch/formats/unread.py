"""The formats that users bring and that are not read, each by its name, with what to do instead."""

import re
from pathlib import PurePath
from typing import NamedTuple

from cardsearch.core.errors import CardsearchError

_AS_PBN = "Save the deals as PBN from the program that made it."
_AS_TEXT = "Copy the hand-viewer links or the PBN text out of it, into a plain text file."


class _Format(NamedTuple):
    name: str
    suffixes: str
    cure: str = _AS_PBN
    sign: str = "(?!)"
    """How its text begins."""


_FORMATS = (
    _Format("a DUP file, for a Duplimate dealing machine", ".dup", sign=r"\d{78}[^\d\s]"),
    _Format("a BRI file, for a dealing machine", ".bri", sign=r"\d{78}"),
    _Format("a DGE file, for a dealing machine", ".dge"),
    _Format("a DLM file, for a Duplimate dealing machine", ".dlm", sign=r"\[Document\]"),
    _Format("a BWS file of Bridgemate scores", ".bws"),
    _Format("RBX, the one-line form of RBN", ".rbx", "Save it as RBN or PBN.", r"% *\{RBX"),
    _Format("an NFG file, a game in strategic form", ".nfg", "Give the game in extensive form, as EFG.", r"NFG\s+1\b"),
    _Format("a Gambit workbook", ".gbt", "Export the game from Gambit as EFG."),
    _Format("a PDF file", ".pdf", _AS_TEXT, "%PDF-"),
    _Format("a word processor's document", ".doc .docx .odt .rtf", _AS_TEXT, r"\{\\rtf"),
    _Format("a spreadsheet", ".xls .xlsx .ods", _AS_TEXT),
    _Format("an archive", ".zip .gz .7z .rar", "Unpack it, and name a file in it."),
)


def refuse_unread(path: str, text: str = "") -> None:
    """Raise if a file that could not be read is in a known format, by its text or else by its name."""
    by_text = (each for each in _FORMATS if re.match(each.sign, text[:200].lstrip(), re.IGNORECASE))
    by_name = (each for each in _FORMATS if PurePath(path).suffix.lower() in each.suffixes.split())
    if found := next(by_text, None) or next(by_name, None):
        raise CardsearchError(f"this is {found.name}, which cardsearch does not read. {found.cure}") from None
