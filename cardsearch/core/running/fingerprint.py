"""A name for any value, the same in every process: what a checkpoint knows its run and its tasks by.

Pickles will not do, as they differ with the order of a set and with which equal objects happen to be one.
"""

import sys
import sysconfig
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache, cached_property
from hashlib import sha256
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_DECORATORS: dict[type, str] = {
    property: "fget",
    cached_property: "func",
    staticmethod: "__func__",
    classmethod: "__func__",
    type(cache(len)): "__wrapped__",
}
"""Where each keeps the function that it stands for."""


def fingerprint(value: object) -> str:
    """32 hex digits. An installed function or class counts by its name, and a user's own by its code."""
    return _digest(_Speller().spell(value).encode(errors="backslashreplace"))


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:32]


class _Speller:
    def __init__(self) -> None:
        self._met: dict[int, tuple[object, str]] = {}
        """Holding each object keeps its id from being used again."""

    def spell(self, value: Any) -> str:
        if isinstance(value, Enum):
            return self.spell(value.value)
        if isinstance(value, np.generic):
            return repr(value.item())
        if value is None or type(value) in (bool, int, float, str, bytes, range, Fraction):
            return repr(value)
        if isinstance(value, np.ndarray) and value.dtype != object:
            little = value.astype(value.dtype.newbyteorder("<"))
            return f"{little.dtype.str}{value.shape}{_digest(little.tobytes())}"
        if isinstance(value, tuple):
            return f"({','.join(map(self.spell, value))})"
        if isinstance(value, set | frozenset):
            return f"{{{','.join(sorted(map(self.spell, value)))}}}"
        if id(value) not in self._met:
            self._met[id(value)] = value, "itself"
            self._met[id(value)] = value, _digest(self.spell(_parts(value)).encode(errors="backslashreplace"))
        return self._met[id(value)][1]


def _parts(value: Any) -> tuple[object, ...]:
    """What makes the value what it is."""
    if isinstance(value, list | np.ndarray):
        return tuple(value)
    if isinstance(value, dict):
        return tuple(value.items())
    if isinstance(value, ModuleType):
        return (value.__name__,)
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names
    if isinstance(value, FunctionType):
        return _function_parts(value)
    if isinstance(value, type):
        return _class_parts(value)
    if is_dataclass(value):
        return type(value), *(getattr(value, field.name, None) for field in fields(value) if field.compare)
    for decorator, name in _DECORATORS.items():
        if isinstance(value, decorator):
            return (getattr(value, name),)
    return _object_parts(value)


def _function_parts(function: FunctionType) -> tuple[object, ...]:
    enclosed = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # a variable that was never set
            enclosed.append(cell.cell_contents)
    if _is_installed(function):
        return function.__qualname__, enclosed
    used = tuple(function.__globals__.get(name) for name in _names(function.__code__) if not name.startswith("__"))
    return function.__code__, function.__defaults__, function.__kwdefaults__, enclosed, used


def _names(code: CodeType) -> list[str]:
    return [
        *code.co_names,
        *(name for inner in code.co_consts if isinstance(inner, CodeType) for name in _names(inner)),
    ]


def _class_parts(kind: type) -> tuple[object, ...]:
    if _is_installed(kind):
        return (kind.__qualname__,)
    members = {name: each for name, each in vars(kind).items() if not name.startswith(("__", "_abc_"))}
    return kind.__qualname__, kind.__bases__, members, vars(kind).get("__call__")


def _object_parts(value: object) -> tuple[object, ...]:
    """What pickle would keep, less what `cached_property` has added."""
    try:
        recipe = value.__reduce_ex__(4)
    except Exception:  # a lock or an open file, say
        return (type(value),)
    if isinstance(recipe, str):
        return (recipe,)
    maker, arguments, state, items, pairs = (*recipe, None, None, None)[:5]
    if isinstance(state, dict):
        kind = type(value)
        state = {key: each for key, each in state.items() if not isinstance(getattr(kind, key, None), cached_property)}
    return type(value), maker, arguments, state or None, tuple(items or ()), tuple(pairs or ())


def _is_installed(defined: FunctionType | type) -> bool:
    name = defined.__module__ or ""
    if name.partition(".")[0] in ("cardsearch", *sys.stdlib_module_names):
        return True
    return name != "__main__" and (getattr(sys.modules.get(name), "__file__", None) or "").startswith(_INSTALLED)
