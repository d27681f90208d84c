"""Numba, with the options that all of the project's compiled code shares."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from cardsearch.core.code_cache import load_or_compile
from cardsearch.core.errors import CardsearchError

Function = TypeVar("Function", bound=Callable[..., Any])


def inlined(function: Function) -> Function:
    """Compile a step of a search into each of its callers. Python cannot call it."""
    return cast(Function, _dispatcher(function, forceinline=True, no_cpython_wrapper=True))


def spliced(function: Function) -> Function:
    """Copy a function into its caller before Numba types it. Only so can it call that caller back."""
    return cast(Function, _dispatcher(function, inline="always"))


def compiled(signature: object) -> Callable[[Function], Function]:
    """Compile a function as its module is imported, and keep it on disk.

    With one signature there is one copy, and it may call itself: Numba cannot cache recursion otherwise.
    """
    return lambda function: load_or_compile(_dispatcher(function), signature)


@contextmanager
def announcing(callback: Callable[[], None]) -> Iterator[None]:
    """Call `callback` once if anything has to be compiled inside, since that takes many seconds."""
    pending = [callback]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            while pending:
                pending.pop()()

        def on_end(self, _: object) -> None:
            """Only the start matters."""

    with event.install_listener("numba:compile", Listener()):
        yield


def _dispatcher(function: Callable[..., Any], **options: object) -> Any:
    if numba.config.DISABLE_JIT:
        raise CardsearchError(
            "NUMBA_DISABLE_JIT is set, but this search uses machine instructions that Python lacks. Unset it."
        )
    return numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
