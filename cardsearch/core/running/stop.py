"""How a task is told to stop."""

import time
from collections.abc import Callable
from enum import Enum
from threading import Event
from typing import TypeAlias, TypeVar

import numpy as np

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

Work: TypeAlias = Callable[[Task, "StopFlag"], Outcome]
"""Does one task. Once the flag is set, it should soon return what it has."""


class StopFlag:
    """One word of memory that compiled searches poll, since they cannot see Python's signals."""

    def __init__(self) -> None:
        self._word = np.zeros(1, np.int64)

    def set(self) -> None:
        self._word[0] = 1

    def __bool__(self) -> bool:
        return bool(self._word[0])

    @property
    def address(self) -> int:
        """Where the word lies. It is valid only in this process, and while this flag is alive."""
        return int(self._word.ctypes.data)


class Cause(Enum):
    """Why a run ended before it was done."""

    TIME, CANCEL = range(2)


class Deadline(StopFlag):
    """A flag that sets itself at a time on the monotonic clock, or once `cancel` is set. Only Python code sees that."""

    def __init__(self, deadline: float, cancel: Event | None = None) -> None:
        super().__init__()
        self._deadline, self._cancel = deadline, cancel

    def __reduce__(self) -> tuple[object, ...]:
        """Another process shares the clock, but not the event."""
        return Deadline, (self._deadline,)

    @classmethod
    def after(cls, seconds: float) -> "Deadline":
        return cls(time.monotonic() + seconds)

    @property
    def cause(self) -> Cause | None:
        if self._cancel is not None and self._cancel.is_set():
            return Cause.CANCEL
        return Cause.TIME if time.monotonic() >= self._deadline else None

    @property
    def seconds_left(self) -> float:
        return 0.0 if self else max(0.0, self._deadline - time.monotonic())

    def __bool__(self) -> bool:
        return self.cause is not None
