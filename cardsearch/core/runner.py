"""All parallel work goes through here: joblib threads, a time limit, and a flag that stops compiled code."""

import math
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field
from itertools import takewhile, tee
from pickle import PicklingError
from typing import TypeAlias, TypeVar

import numpy as np

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

SECONDS_BEFORE_PROCESSES = 1.0

Progress: TypeAlias = Callable[[str, int, int | None], None]
"""Called with a stage's name, the work done in it, and its total where that is known."""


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
        """Where the word lies. It is valid only while this flag is alive."""
        return int(self._word.ctypes.data)


class Deadline(StopFlag):
    """A flag that sets itself at a time on the monotonic clock. Only Python code can see that, in any process."""

    def __init__(self, deadline: float) -> None:
        super().__init__()
        self._deadline = deadline

    @classmethod
    def after(cls, seconds: float) -> "Deadline":
        return cls(time.monotonic() + seconds)

    def __bool__(self) -> bool:
        return time.monotonic() >= self._deadline


def _silent(stage: str, done: int, total: int | None) -> None:
    """The progress callback of a caller who wants none."""


def _abandon(outcomes: Generator[object, None, None]) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # joblib warns of the tasks that we chose not to wait for
        outcomes.close()


@dataclass(frozen=True)
class Runner:
    """Runs tasks on `jobs` workers (None: every core) until `deadline`, a time on the monotonic clock."""

    jobs: int | None = None
    deadline: float = math.inf
    progress: Progress = field(default=_silent)

    @property
    def workers(self) -> int:
        from joblib import cpu_count

        return self.jobs or int(cpu_count())

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def within(self, seconds: float) -> "Runner":
        """The same workers, with at most `seconds` from now."""
        return Runner(self.jobs, min(self.deadline, time.monotonic() + seconds), self.progress)

    def prepare(self, load: Callable[[], None]) -> None:
        """Load compiled code in a worker, where compiling it cannot delay Ctrl-C."""
        from cardsearch.core.jit import announcing

        with announcing(lambda: self.progress("compiling", 0, None)):
            list(self.map(lambda task, stop: load(), [None]))

    def map_python(
        self, work: Callable[[Task, StopFlag], Outcome], tasks: Iterable[Task]
    ) -> Generator[Outcome, None, None]:
        """`map`, for work that holds the GIL and so needs processes. A short job ends before they would start."""
        from joblib import Parallel, delayed

        stop, start = Deadline(self.deadline), time.monotonic()
        tasks = takewhile(lambda _: not stop, tasks)
        for task in tasks:
            yield work(task, stop)
            if self.workers > 1 and time.monotonic() - start > SECONDS_BEFORE_PROCESSES:
                break
        else:
            return
        sent, tasks = tee(tasks)
        outcomes = None
        try:
            pool = Parallel(n_jobs=self.workers, batch_size=1, return_as="generator")
            outcomes = pool(delayed(work)(task, stop) for task in sent)
            for outcome in outcomes:
                next(tasks)
                yield outcome
        except (PicklingError, BrokenExecutor):  # Not every user's game can be sent to another process.
            yield from (work(task, stop) for task in tasks)
        finally:
            if outcomes is not None:
                _abandon(outcomes)

    def map(self, work: Callable[[Task, StopFlag], Outcome], tasks: Iterable[Task]) -> Generator[Outcome, None, None]:
        """Yield `work(task, stop)` for each task, in order. `tasks` may be endless.

        At the deadline no more tasks start, and `stop` tells those under way to return what they have. It is
        also set on Ctrl-C and when the caller closes this generator. Workers draw on `tasks` from their own
        threads and do not wait for the caller, so close the generator as soon as you have enough.
        """
        from joblib import Parallel, delayed

        if not self.seconds_left:
            return
        workers = self.workers
        stop = StopFlag()
        alarm = threading.Timer(min(self.seconds_left, threading.TIMEOUT_MAX), stop.set)
        alarm.daemon = True
        # With n_jobs=1 joblib would work in this thread, which then could not hear Ctrl-C. So the pool has
        # at least two threads, and a task runs only while it holds one of `workers` permits.
        permits = threading.Semaphore(workers)
        pool = Parallel(
            n_jobs=max(workers, 2),
            pre_dispatch=2 * workers - 1,
            batch_size=1,
            require="sharedmem",
            return_as="generator",
        )

        def attempt(task: Task) -> list[Outcome]:
            with permits:
                return [] if stop else [work(task, stop)]

        attempts = None
        interrupted = False
        try:
            alarm.start()
            attempts = pool(delayed(attempt)(task) for task in takewhile(lambda _: not stop, tasks))
            for outcome in takewhile(bool, attempts):
                yield from outcome
        except KeyboardInterrupt:
            interrupted = True
            raise
        finally:
            stop.set()
            alarm.cancel()
            if attempts is not None:
                _abandon(attempts)
            # joblib leaves abandoned threads running, so wait for them. Ctrl-C does not wait: a task that
            # is compiling cannot look at `stop`.
            if not interrupted:
                for _ in range(workers):
                    permits.acquire()
                permits.release(workers)
