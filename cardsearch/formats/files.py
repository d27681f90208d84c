"""Reading a file or standard input, and finding the bundled examples."""

import sys
from pathlib import Path

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.text import decode

LARGEST_FILE = 100_000_000
"""In bytes. That is some 700,000 deals as `write_deals` writes them."""


def examples_folder() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "scenarios" if (package / "scenarios").is_dir() else package.parent / "scenarios"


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
    if len(raw) > LARGEST_FILE:
        raise CardsearchError(f"the file is larger than {LARGEST_FILE // 10**6} MB. Split it.")
    text = decode(raw)
    if not text.strip():
        raise CardsearchError("it is empty. `cardsearch examples` lists scenarios to start from.")
    return text
