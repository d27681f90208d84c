"""The user's text: read from a file or standard input however an editor saved it, and quoted in messages."""

import re
import sys
import unicodedata
from pathlib import Path

from cardsearch.core.errors import CardsearchError

LARGEST_FILE = 100_000_000
"""In bytes. That is some 700,000 deals as `write_pbn` writes them."""

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "latin-1")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
# In short runs, since the time to normalise a run of accents grows with the square of its length.
_NOT_ASCII = re.compile(r"[A-Za-z]?[^\x00-\x7f]{1,100}")
_PLAIN = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u200b\ufe0e\ufe0f", "")  # unseen: a break, and the marks that make a suit an emoji
)


def read_text(path: Path | None, cure: str = "no such file. Check the name and the folder.") -> str:
    """The text of a file, or of standard input for None. `cure` is the message where there is no such file."""
    try:
        if path is None:
            raw = sys.stdin.buffer.read(LARGEST_FILE + 1) if sys.stdin else b""
        else:
            with path.open("rb") as file:
                raw = file.read(LARGEST_FILE + 1)
    except FileNotFoundError:
        raise CardsearchError(cure) from None
    except IsADirectoryError:
        raise CardsearchError("this is a folder. Name a file in it.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CardsearchError(f"cannot be read ({cause}). Check the name and its permissions.") from None
    return text_of(raw)


def text_of(raw: bytes) -> str:
    """`decode`, for what must be neither too large nor empty."""
    if len(raw) > LARGEST_FILE:
        raise CardsearchError(f"the file is larger than {LARGEST_FILE // 10**6} MB. Split it.")
    text = decode(raw)
    if not text.strip():
        raise CardsearchError("it is empty. `cardsearch examples` lists scenarios to start from.")
    return text


def decode(raw: bytes) -> str:
    """The text of a file, with Unix line ends, no byte-order mark, and not the ^Z with which DOS ends a file."""
    import chardet  # only a command that reads a file waits for it

    shown = raw.replace(b"\x1a", b"\n")  # chardet would take a short file with ^Z for binary
    found = chardet.detect(shown, max_bytes=LARGEST_FILE, include_encodings=_ENCODINGS, prefer_superset=True)
    text = raw.decode(found["encoding"] or "ascii", "replace").replace("\ufeff", "").rstrip("\x1a")
    if not found["encoding"] or _CONTROL.search(text):
        raise CardsearchError("this is not a text file. Save it as plain text, in UTF-8.")
    return re.sub(r"\r\r?\n|\r", "\n", text)


def plain(text: str) -> str:
    """Undo a word processor's typography: curly quotes, long dashes, ellipses, fixed spaces, wide letters."""
    if text.isascii():
        return text
    return _NOT_ASCII.sub(lambda run: unicodedata.normalize("NFKC", run[0]).translate(_PLAIN), text)


def unfenced(text: str) -> str:
    """The text without the Markdown fence that comes along when an example is pasted."""
    return re.sub(r"(?m)^```\w*$", "", text)


def quoted(text: str) -> str:
    """The user's words for a message, cut short where they are long."""
    return repr(text if len(text) <= 80 else text[:77] + "...")


def brief(name: object, most: int = 200) -> str:
    """A file's name or a key's path for a message, without its middle where it is long."""
    text = str(name)
    return text if len(text) <= most else f"{text[: most // 2]}...{text[-most // 2 :]}"


def examples_folder() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "scenarios" if (package / "scenarios").is_dir() else package.parent / "scenarios"
