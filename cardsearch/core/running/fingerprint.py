"""A name for any value, the same in every process: what a checkpoint knows its run and its tasks by.

Pickles will not do, as they differ with the order of a set and with which equal objects happen to be one.
"""

import sys
import sysconfig
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache, cached_property
from hashlib import sha256
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np

_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_DECORATORS: dict[type, str] = {
    property: "fget",
    cached_property: "func",
    staticmethod: "__func__",
    classmethod: "__func__",
    type(cache(len)): "__wrapped__",
}
"""Where each decorator keeps the function that it stands for."""


class Form(NamedTuple):
    """How a class or a function is spelt, whatever it is now called and whatever it has gained.

    A field that is not listed is left out while it has its default, and counts by its name otherwise.
    """

    name: str
    fields: str = ""
    """An instance's attributes, or the variables that a function encloses, in order and with spaces between."""
    fixed: Mapping[str, object] = {}
    """What to spell for the listed fields that do not count, or that no longer exist."""


Forms: TypeAlias = Mapping[type | CodeType, Form]
"""By the class, or by the function's code."""


def fingerprint(value: object, forms: Forms) -> str:
    """32 hex digits. Without a form, an installed function or class counts by its name, and a user's by its code."""
    return _digest(_Speller(forms).spell(value).encode(errors="backslashreplace"))


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:32]


class _Speller:
    def __init__(self, forms: Forms) -> None:
        self._forms = forms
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
            if type(value) in self._forms:
                value = self._row(type(value), cast(Any, value)._asdict())
            return f"({','.join(map(self.spell, value))})"
        if isinstance(value, set | frozenset):
            return f"{{{','.join(sorted(map(self.spell, value)))}}}"
        if id(value) not in self._met:
            self._met[id(value)] = value, "itself"
            self._met[id(value)] = value, _digest(self.spell(self._parts(value)).encode(errors="backslashreplace"))
        return self._met[id(value)][1]

    def _parts(self, value: Any) -> tuple[object, ...]:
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
            return self._function_parts(value)
        if isinstance(value, type):
            return (self._forms[value].name,) if value in self._forms else _class_parts(value)
        if is_dataclass(value):
            held = {field.name: getattr(value, field.name, None) for field in fields(value) if field.compare}
            return type(value), *self._row(type(value), held)
        for decorator, name in _DECORATORS.items():
            if isinstance(value, decorator):
                return (getattr(value, name),)
        return self._object_parts(value)

    def _function_parts(self, function: FunctionType) -> tuple[object, ...]:
        code, cells = function.__code__, {}
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # a variable that was never set
                cells[name] = cell.cell_contents
        enclosed = list(self._row(code, cells))
        if code in self._forms:
            return self._forms[code].name, enclosed
        if _is_installed(function):
            return function.__qualname__, enclosed
        used = tuple(function.__globals__.get(name) for name in _names(code) if not name.startswith("__"))
        return code, function.__defaults__, function.__kwdefaults__, enclosed, used

    def _object_parts(self, value: object) -> tuple[object, ...]:
        """What pickle would keep, less what `cached_property` has added."""
        kind = type(value)
        try:
            recipe = value.__reduce_ex__(4)
        except Exception:  # a lock or an open file, say
            return (kind,)
        if isinstance(recipe, str):
            return (recipe,)
        maker, arguments, state, items, pairs = (*recipe, None, None, None)[:5]
        if isinstance(value, MethodType) and (form := self._forms.get(getattr(value, "__code__", kind))):
            arguments = value.__self__, form.name
        if isinstance(state, dict):
            held = {key: each for key, each in state.items() if not isinstance(getattr(kind, key, 0), cached_property)}
            listed, later = self._split(kind, held)
            state = listed | later
        return kind, maker, arguments, state or None, tuple(items or ()), tuple(pairs or ())

    def _row(self, owner: type | CodeType, held: dict[str, object]) -> tuple[object, ...]:
        listed, later = self._split(owner, held)
        return *listed.values(), *later.items()

    def _split(self, owner: type | CodeType, held: dict[str, object]) -> tuple[dict[str, object], dict[str, object]]:
        """The fields that the owner's form lists, and the later ones that do not have their defaults."""
        if owner not in self._forms:
            return held, {}
        rest = {**held, **self._forms[owner].fixed}
        listed = {name: rest.pop(name) for name in self._forms[owner].fields.split()}
        changed = (name for name in sorted(rest) if self.spell(rest[name]) != self.spell(_default(owner, name)))
        return listed, {name: rest[name] for name in changed}


def _default(owner: type | CodeType, name: str) -> object:
    """A field's default, or `MISSING`. In a plain class it is the class attribute of that name."""
    if is_dataclass(owner) and (make := owner.__dataclass_fields__[name].default_factory) is not MISSING:
        return make()
    return getattr(owner, "_field_defaults", {}).get(name, getattr(owner, name, MISSING))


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


def _is_installed(defined: FunctionType | type) -> bool:
    name = defined.__module__ or ""
    if name.partition(".")[0] in ("cardsearch", *sys.stdlib_module_names):
        return True
    return name != "__main__" and (getattr(sys.modules.get(name), "__file__", None) or "").startswith(_INSTALLED)
