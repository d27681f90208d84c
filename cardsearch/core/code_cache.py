"""Machine code on disk, in place of Numba's own cache.

Numba's sees a change only in the function's own file, trusts a damaged file, fails on a full disk, and cannot read a
folder that it cannot write. It also numbers its files through an index, so that two kinds of processor that share a
folder can be handed each other's code. Here a function is one checksummed file, named for all that it depends on.

Numba has no public way to do this. Only this module imports its private parts, and pyproject.toml caps its version.
"""

import os
import pickle
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any
from uuid import uuid4

import llvmlite
import numba
import safer
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from numba.core.typeinfer import register_dispatcher

_PACKAGE = Path(__file__).parent.parent
_OWN_FOLDER = _PACKAGE / "__pycache__" / "numba"
_IMPORT = re.compile(rb"^from cardsearch\.([\w.]+) import", re.MULTILINE)
_CHECKSUM_BYTES = sha256().digest_size


def load_or_compile(dispatcher: Any, signature: object) -> Any:
    """Give a Numba dispatcher the code for its one signature, and return it."""
    dispatcher._cache = _CodeCache(dispatcher.py_func)  # as `enable_caching` does
    # As `numba.njit(signature)` does: the function's name is not yet bound, so its calls find it here.
    # That register is by bare name and shared by all threads, hence the lock.
    with global_compiler_lock, register_dispatcher(dispatcher):
        dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher


class _CodeCache(NullCache):  # type: ignore[misc]
    """The cache of a function with one signature. Numba calls it with its compiler's lock held."""

    def __init__(self, function: Callable[..., Any]) -> None:
        module = Path(function.__code__.co_filename)
        self._function = f"{module.stem}.{function.__name__}"
        self._edition = f"{self._function}-{_sources_digest(module)}"

    def load_overload(self, signature: object, context: Any) -> Any:
        name = self._file_name(context.codegen())
        for folder in _folders():
            try:
                content = (folder / name).read_bytes()
            except OSError:
                continue
            checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == sha256(code).digest():
                # Loading needs only the memory manager. Numba would import all of its compiler, and SciPy.
                rtsys.initialize(context)
                return CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, signature: object, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # It holds addresses that are valid only in this process.
            return
        name, code = self._file_name(compiled.codegen), serialize.dumps(compiled._reduce())
        for folder in _folders():
            with suppress(OSError):
                _write(folder / name, sha256(code).digest() + code)
                if folder == _OWN_FOLDER:  # Other folders may serve other installs.
                    for stale in set(folder.glob(f"{self._function}-*")) - set(folder.glob(f"{self._edition}-*")):
                        stale.unlink()
                return

    def _file_name(self, codegen: Any) -> str:
        python, processor = EXTENSION_SUFFIXES[0], codegen.magic_tuple()
        settings = numba.config.BOUNDSCHECK, numba.config.OPT, numba.config.DEBUGINFO_DEFAULT
        compiler = python, processor, settings, numba.__version__, llvmlite.__version__
        return f"{self._edition}-{_digest(repr(compiler).encode())}"


def can_keep_code() -> bool:
    """Whether any of the cache's folders can be written."""
    for folder in _folders():
        with suppress(OSError):
            _write(trial := folder / uuid4().hex, b"x")
            trial.unlink()
            return True
    return False


def _folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, "cardsearch")
        return
    yield _OWN_FOLDER
    from platformdirs import user_cache_path

    # For a user with no home, platformdirs either raises or leaves the `~` as it is.
    with suppress(RuntimeError):
        if (folder := user_cache_path("cardsearch", appauthor=False)).is_absolute():
            yield folder


def _write(path: Path, content: bytes) -> None:
    """The file is written whole or not at all, whoever else is writing it."""
    with safer.open(path, "wb", make_parents=True, temp_file=path.with_name(f".{uuid4().hex}.part")) as file:
        file.write(content)


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


@cache
def _sources_digest(module: Path) -> str:
    """The digest is of content alone, so that an install can be moved or copied with its cache."""
    return _digest(b"".join(sorted(source.read_bytes() for source in _sources(module, set()))))


def _sources(module: Path, found: set[Path]) -> set[Path]:
    """Add a module to `found`, with the project's modules that it imports from, directly or not."""
    if module not in found and module.is_file():
        found.add(module)
        for name in _IMPORT.findall(module.read_bytes()):
            if name not in (b"core.code_cache", b"core.errors"):  # These put nothing into machine code.
                _sources(_PACKAGE.joinpath(*name.decode().split(".")).with_suffix(".py"), found)
    return found
