"""Writing files whole or not at all."""

import errno
import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import safer

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.text import brief


def write_files(texts: Mapping[Path, str]) -> None:
    """Write all the texts beside their files, and only then put them in place. A full disk so changes no file."""
    with ExitStack() as staged:
        for path, text in reversed(list(texts.items())):  # The stack then puts them in place in order.
            staged.enter_context(_reported(path))
            path.parent.mkdir(parents=True, exist_ok=True)
            part = _target(path).with_name(f".{uuid.uuid4().hex}.part")  # safer's own choice would ignore the umask
            file = staged.enter_context(safer.open(path, "wb", temp_file=part))
            file.write(text.encode(errors="replace"))
            file.flush()
            os.fsync(file.fileno())  # type: ignore[attr-defined]


def check_writable(path: Path, spare_letters: int = 0) -> None:
    """Raise now what `write_files` would raise after a long run, also for a name that is longer by so many letters."""
    with _reported(path):
        target = _target(path)
        if path.exists() and not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")
        folder = next(parent for parent in target.parents if os.path.lexists(parent))
        with TemporaryDirectory(prefix=".", dir=folder) as trial:
            Path(trial, path.name + "x" * spare_letters).write_bytes(b"x")


def _target(path: Path) -> Path:
    """The file to replace. A link stays a link, and a device or a pipe is never swapped for a file."""
    if path.exists() and not path.is_file():
        raise OSError(errno.EINVAL, "it is a folder" if path.is_dir() else "it is not an ordinary file")
    return Path(os.path.realpath(path))


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except CardsearchError:  # about another file
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CardsearchError(
            f"{brief(path)}: cannot be written ({cause}). Check the folder, its permissions and its free space."
        ) from None
