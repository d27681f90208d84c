"""All parallel work goes through here: where it runs, until when, and what of it is remembered."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from threading import Event
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias

from cardsearch.core.errors import StoppedError
from cardsearch.core.running.pools import in_processes, in_threads
from cardsearch.core.running.stop import Cause as Cause, Deadline as Deadline, Outcome, StopFlag as StopFlag, Task, Work

if TYPE_CHECKING:
    from cardsearch.core.running.checkpoint import Checkpoint
    from cardsearch.core.running.cluster import Cluster

SECONDS_BEFORE_PROCESSES = 1.0


class Update(NamedTuple):
    """How far a run has come."""

    stage: str
    done: int
    total: int | None
    """The total is None where it is not known."""
    result: Any = None
    """What is known so far, in the form that the run will return. None where there is nothing new to show."""


Watch: TypeAlias = Callable[[Update], None]


class _Entry(NamedTuple, Generic[Task, Outcome]):
    task: Task
    name: str
    recalled: list[Outcome]
    """The task's outcome, if the checkpoint has it."""


@dataclass(frozen=True)
class Runner:
    """Runs tasks on `jobs` workers (None: every core) until `deadline`, a time on the monotonic clock.

    Setting `cancel` brings the deadline forward to now. Only `map_anywhere` uses the cluster and the checkpoint.
    """

    jobs: int | None = None
    deadline: float = math.inf
    watch: Watch | None = None
    cancel: Event | None = None
    cluster: "Cluster | None" = None
    checkpoint: "Checkpoint | None" = None

    @property
    def workers(self) -> int:
        """The number of workers on this computer."""
        from joblib import cpu_count

        return self.jobs or int(cpu_count())

    @property
    def due(self) -> Deadline:
        """The flag for work that polls it in Python, outside `map`."""
        return Deadline(self.deadline, self.cancel)

    @property
    def seconds_left(self) -> float:
        return self.due.seconds_left

    @property
    def stopped(self) -> Cause | None:
        return self.due.cause

    def raise_if_stopped(self) -> None:
        """For work of which a part is of no use."""
        if self.stopped:
            raise StoppedError

    def within(self, seconds: float | None) -> "Runner":
        """The same workers, with at most `seconds` from now. None sets no further limit."""
        return self if seconds is None else replace(self, deadline=min(self.deadline, time.monotonic() + seconds))

    def quietly(self) -> "Runner":
        """The same workers, reporting no progress."""
        return replace(self, watch=None)

    def progress(self, stage: str, done: int, total: int | None, result: object = None) -> None:
        """Tell whoever is watching. They may keep `result`, so it must not change afterwards."""
        if self.watch:
            self.watch(Update(stage, done, total, result))

    def reporting(self, whole: Callable[[Any], object]) -> "Runner":
        """The same workers, for a part of the job. `whole` turns that part's result so far into the job's."""

        def watch(update: Update) -> None:
            self.progress(*update[:3], None if update.result is None else whole(update.result))

        return replace(self, watch=watch) if self.watch else self

    def prepare(self, load: Callable[[], None]) -> None:
        """Make ready the compiled code of the modules that `load` imports."""
        with self.preparing(load, lambda: None):
            pass

    @contextmanager
    def preparing(self, load: Callable[[], None], later: Callable[[], None]) -> Iterator[Callable[[], bool]]:
        """`prepare(load)`, while other cores go on to what `later` imports. What this yields waits for that.

        It returns False if the run was stopped first.
        """
        from cardsearch.core.running.compiling import Compilation

        with closing(Compilation(self, load, later)) as compilation:
            compilation.wait()
            yield compilation.wait

    def map(self, work: Work[Task, Outcome], tasks: Iterable[Task]) -> Generator[Outcome, None, None]:
        """Yield `work(task, stop)` for each task, in order, from threads. `tasks` may be endless.

        At the deadline no more tasks start, and `stop` tells those under way to return what they have. It is
        also set on Ctrl-C and when the caller closes this generator. Workers draw on `tasks` from their own
        threads and do not wait for the caller, so close the generator as soon as you have enough.
        """
        return in_threads(work, tasks, self.workers, self.due)

    def map_python(self, work: Work[Task, Outcome], tasks: Iterable[Task]) -> Generator[Outcome, None, None]:
        """`map`, for work that holds the GIL and so needs processes. A short job ends before they would start."""
        return in_processes(work, tasks, self.workers, self.due, SECONDS_BEFORE_PROCESSES)

    def map_anywhere(
        self, work: Work[Task, Outcome], tasks: Iterable[Task], *, key: object, compiled: bool = False
    ) -> Generator[tuple[Task, Outcome], None, None]:
        """`map` on the cluster if there is one, skipping what the checkpoint has. It yields each task with its outcome.

        An outcome must depend on `key` and its task alone, and be made of numbers, text, None, lists, tuples, dicts
        and numeric arrays. One that was returned after `stop` was set comes last, and is not remembered.
        The first word in `key` names the algorithm, whose version is in `api/keys.py`.
        `compiled` work releases the GIL, so that on this computer threads can share it.
        """
        entries: Iterator[_Entry[Task, Outcome]] = self._entries(key, tasks)
        for first in entries:  # A run that the checkpoint covers starts no worker.
            if not self.seconds_left:
                return
            if not first.recalled:
                break
            yield first.task, first.recalled[0]
        else:
            return

        waiting: deque[_Entry[Task, Outcome]] = deque()

        def unknown() -> Iterator[Task]:
            for entry in chain([first], entries):
                waiting.append(entry)
                if not entry.recalled:
                    yield entry.task

        def known() -> Iterator[tuple[Task, Outcome]]:
            while waiting and waiting[0].recalled:
                entry = waiting.popleft()
                yield entry.task, entry.recalled[0]

        with closing(self._spread(partial(_with_verdict, work), unknown(), compiled)) as outcomes:
            for outcome, finished in outcomes:
                yield from known()
                task, name, _ = waiting.popleft()
                if finished and self.checkpoint:
                    self.checkpoint.remember(name, outcome)
                yield task, outcome
                if not finished:
                    return
        yield from known()

    def _entries(self, key: object, tasks: Iterable[Task]) -> Iterator[_Entry[Task, Outcome]]:
        work = self.checkpoint.names_of(key) if self.checkpoint else ()
        for task in tasks:
            name, recalled = self.checkpoint.look_up(work, task) if self.checkpoint else ("", [])
            yield _Entry(task, name, recalled)

    def _spread(
        self, work: Work[Task, Outcome], tasks: Iterable[Task], compiled: bool
    ) -> Generator[Outcome, None, None]:
        if self.cluster:
            return self.cluster.map(work, tasks, self.due)
        return self.map(work, tasks) if compiled else self.map_python(work, tasks)


def _with_verdict(work: Work[Task, Outcome], task: Task, stop: StopFlag) -> tuple[Outcome, bool]:
    """The outcome, and whether it is surely whole."""
    outcome = work(task, stop)
    return outcome, not stop
