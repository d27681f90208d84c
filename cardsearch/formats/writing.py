"""Writing files whole or not at all."""

import errno
import os
import shutil
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.text import brief


def write_files(texts: Mapping[Path, str]) -> None:
    """Write all the texts beside their files, and then put them in place. If that fails, put the old ones back."""
    with ExitStack() as scratch, ExitStack() as undo:

        def beside(target: Path) -> Path:
            part = target.with_name(f".{uuid.uuid4().hex}.part")
            scratch.callback(_quietly, part.unlink)
            return part

        staged = []
        for path, text in texts.items():
            with _reported(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                target = _target(path)
                with (new := beside(target)).open("xb") as file:
                    file.write(text.encode(errors="replace"))
                    file.flush()
                    os.fsync(file.fileno())
                old = shutil.copy2(target, beside(target)) if target.exists() else None
                if old:
                    shutil.copymode(target, new)
                staged.append((path, target, new, old))
        for path, target, new, old in staged:
            with _reported(path):
                undo.callback(_quietly, partial(os.replace, old, target) if old else target.unlink)
                new.replace(target)
        undo.pop_all()


def _quietly(step: Callable[[], object]) -> None:
    with suppress(OSError):
        step()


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
            f"{brief(path)}: cannot be written ({cause}). Check the folder, its permissions and its free space, "
            "and that no other program has the file open."
        ) from None
