"""A file of finished tasks, from which a run resumes. `docs/long-runs.md` states the format."""

import json
import math
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np

from cardsearch.core.errors import CardsearchError, located
from cardsearch.core.running.fingerprint import Forms, fingerprint

FORMAT = 1
"""Raise it when a release that reads this format would misread the new files; and keep reading the old ones."""

SAVE_SECONDS = 1.0
"""Saving waits for the disk, so outcomes that come sooner than this after the last save are kept for the next."""

_SQLITE, _APPLICATION = b"SQLite format 3\0", b"CRDS"
_TABLES = {
    table: f"CREATE TABLE {table} (name TEXT PRIMARY KEY, value TEXT NOT NULL, checksum INTEGER NOT NULL) WITHOUT ROWID"
    for table in ("outcomes", "run")
}
_AFRESH = "Name a new file for --checkpoint"
_DAMAGED = f"this checkpoint is damaged. {_AFRESH}, or delete it to start again."
_BUSY = "another run is using this checkpoint. Wait for it, or name a new file for --checkpoint."

_opening = threading.Lock()
_in_use: "WeakKeyDictionary[Checkpoint, Path]" = WeakKeyDictionary()


class Checkpoint:
    """Outcomes by name. Any thread may use it, and no other run may while it is open.

    `subject` is all that tells this run from another, each part under the word that a refusal will use for it.
    `forms` spell the subject and the tasks. `names_of` gives the names of a key's work, the present one first.
    """

    def __init__(
        self, path: Path, subject: Mapping[str, object], forms: Forms, names_of: Callable[[object], Sequence[str]]
    ) -> None:
        self._path, self._lock = path, threading.Lock()
        self._forms, self.names_of = forms, names_of
        self._unsaved: dict[str, str] = {}
        self._saved_at = -math.inf
        run = {name: fingerprint(value, forms) for name, value in subject.items()}
        with self._explaining(), _opening:
            # To close any handle on a file drops this process's lock on it, so one that is in use is not even read.
            if path.exists() and any(map(path.samefile, filter(Path.exists, _in_use.values()))):
                raise CardsearchError(_BUSY)
            _check_header(path)
            self._file = sqlite3.connect(path.absolute(), timeout=1, isolation_level=None, check_same_thread=False)
            try:
                self._open(run)
            except BaseException:
                self._file.close()
                raise
            _in_use[self] = path.absolute()

    def close(self) -> None:
        with self._explaining(), _opening, closing(self._file):
            _in_use.pop(self, None)
            self._save()

    def look_up(self, work: Sequence[str], task: object) -> tuple[str, list[Any]]:
        """The name to remember a task by, and what `recall` finds for it under any of its work's names."""
        names = [fingerprint((each, task), self._forms) for each in work]
        return names[0], next(filter(None, map(self.recall, names)), [])

    def recall(self, name: str) -> list[Any]:
        """The saved outcome in a list, or an empty list."""
        with self._explaining():
            rows = self._file.execute("SELECT value FROM outcomes WHERE name = ?", (name,)).fetchall()
            try:
                return [json.loads(value, object_hook=_unpacked) for (value,) in rows]
            except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
                raise CardsearchError(_DAMAGED) from None

    def remember(self, name: str, outcome: object) -> None:
        value = json.dumps(_packed(outcome), separators=(",", ":"))
        with self._explaining():
            self._unsaved[name] = value
            if time.monotonic() - self._saved_at >= SAVE_SECONDS:
                self._save()

    def _save(self) -> None:
        """A save is all or nothing. With a write-ahead log, a kill would leave the work in a second file."""
        unsaved, self._unsaved = self._unsaved, {}
        with self._file:
            self._file.execute("BEGIN")
            for name, value in unsaved.items():
                self._insert("outcomes", name, value)
        self._saved_at = time.monotonic()

    def _open(self, run: Mapping[str, str]) -> None:
        execute = self._file.execute
        self._file.text_factory = lambda text: text.decode("ascii", "replace")
        execute("PRAGMA locking_mode = EXCLUSIVE")
        execute("BEGIN EXCLUSIVE")
        tables = dict(execute("SELECT name, sql FROM sqlite_master"))
        if not tables and execute("PRAGMA application_id").fetchone() == (0,):
            execute(f"PRAGMA application_id = {int.from_bytes(_APPLICATION)}")
            execute(f"PRAGMA user_version = {FORMAT}")
            for statement in _TABLES.values():
                execute(statement)
            for name, value in run.items():
                self._insert("run", name, value)
        elif tables != _TABLES or not self._intact():
            raise CardsearchError(_DAMAGED)
        stored = dict(execute("SELECT name, value FROM run"))
        if changed := [name for name in {**run, **stored} if run.get(name) != stored.get(name)]:
            raise CardsearchError(
                f"this checkpoint is of another run: the {changed[0]} is not the same. {_AFRESH}, or repeat that run."
            )
        execute("COMMIT")

    def _intact(self) -> bool:
        return self._file.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",) and all(
            checksum == _checksum(name, value)
            for table in _TABLES
            for name, value, checksum in self._file.execute(f"SELECT * FROM {table}")
        )

    def _insert(self, table: str, name: str, value: str) -> None:
        self._file.execute(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", (name, value, _checksum(name, value)))

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        with self._lock, located(str(self._path)):
            try:
                yield
            except UnicodeDecodeError:  # SQLite's complaint quotes the damaged bytes
                raise CardsearchError(_DAMAGED) from None
            except (OSError, sqlite3.Error) as error:
                raise CardsearchError(_cause(error)) from None


def _check_header(path: Path) -> None:
    """SQLite never sees a file that is not ours. An empty one is what a kill in the first moment leaves."""
    if not path.exists():
        return
    if not path.is_file():
        raise CardsearchError(f"this is not an ordinary file. {_AFRESH}.")
    with path.open("rb") as file:
        header = file.read(72)
    if header and (not header.startswith(_SQLITE) or header[68:] != _APPLICATION):
        raise CardsearchError(f"this is not a checkpoint, and was left as it is. {_AFRESH}.")
    version = int.from_bytes(header[60:64])
    if version > FORMAT:
        raise CardsearchError(
            f"this checkpoint has format {version}, and this release reads up to {FORMAT}. Upgrade cardsearch."
        )
    if header and not version:
        raise CardsearchError(_DAMAGED)


def _cause(error: OSError | sqlite3.Error) -> str:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return _BUSY
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
        return _DAMAGED
    cause = getattr(error, "strerror", None) or error
    return f"the checkpoint cannot be written ({cause}). Check the folder, its permissions and its free space."


def _checksum(name: object, value: object) -> int:
    return crc32(f"{name}\n{value}".encode())


def _packed(value: object) -> object:
    """The value as JSON, in which an object stands for what JSON lacks."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return {"array": value.ravel().tolist(), "dtype": value.dtype.name, "shape": value.shape}
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, list):
        return [_packed(each) for each in value]
    if type(value) is tuple:
        return {"tuple": _packed(list(value))}
    if isinstance(value, dict):
        return {"dict": [_packed(list(pair)) for pair in value.items()]}
    if value is None or type(value) in (bool, int, float, str):
        return value
    raise TypeError(f"a checkpoint cannot hold a {type(value).__name__}")


def _unpacked(packed: dict[str, Any]) -> object:
    if "array" in packed:
        return np.array(packed["array"], packed["dtype"]).reshape(packed["shape"])
    return tuple(packed["tuple"]) if "tuple" in packed else dict(packed["dict"])
