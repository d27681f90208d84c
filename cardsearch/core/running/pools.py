"""This computer's workers, through joblib: threads for compiled code, and processes for Python."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain, count, takewhile, tee
from pickle import PicklingError
from queue import Empty, SimpleQueue
from typing import Generic

from cardsearch.core.running.stop import Cause, Deadline, Outcome, StopFlag, Task, Work

_TICK = 0.05
"""The seconds between looks at whether a run was cancelled."""

_LAG = 64
"""joblib's own list of results is emptied so far behind that it has long had each."""

_processes = threading.Lock()
"""Held by the run that uses joblib's processes. All threads share those, and a run that ends early kills them."""


class _Inbox(Generic[Outcome]):
    """Outcomes in order, each the moment that it is ready.

    joblib looks for its results only every 10 ms, and in a race the workers would lose that at each change of cards.
    """

    def __init__(self) -> None:
        self._arrivals: SimpleQueue[tuple[int, list[Outcome]] | BaseException] = SimpleQueue()

    def put(self, number: int, outcome: list[Outcome]) -> None:
        """An empty list ends the outcomes at that number."""
        self._arrivals.put((number, outcome))

    def fail(self, error: BaseException) -> None:
        self._arrivals.put(error)

    def __iter__(self) -> Iterator[Outcome]:
        early: dict[int, list[Outcome]] = {}
        for number in count():
            while number not in early:
                with suppress(Empty):
                    arrival = self._arrivals.get(timeout=0.1)  # On Windows an endless wait is deaf to Ctrl-C.
                    if isinstance(arrival, BaseException):
                        raise arrival
                    early.update([arrival])
            if not early[number]:
                return
            yield from early.pop(number)


class _AbandonedError(Exception):
    """The caller wants no more outcomes."""


def _abandon(outcomes: Generator[object, None, None] | None) -> None:
    """End joblib's generator, if there is one. An error does so quietly, whereas `close` warns of unfinished tasks."""
    if outcomes is not None:
        with suppress(_AbandonedError):
            outcomes.throw(_AbandonedError())


@contextmanager
def _alarm(due: Deadline, ring: Callable[[], None]) -> Iterator[None]:
    """Call `ring` from another thread as soon as the run is due to end, and at every tick from then on."""
    ended = threading.Event()

    def watch() -> None:
        while not ended.is_set():
            if due:
                ring()
            ended.wait(min(due.seconds_left, _TICK) or _TICK)

    try:
        threading.Thread(target=watch, daemon=True).start()
        yield
    finally:
        ended.set()


@cache
def _has_threads() -> bool:
    """joblib gives up even its threads on a system without semaphores, or if JOBLIB_MULTIPROCESSING is 0."""
    from joblib import effective_n_jobs, parallel_config

    with parallel_config("threading"):
        return bool(effective_n_jobs(2) > 1)


@cache
def _threads() -> type:
    from joblib.parallel import ThreadingBackend

    class Threads(ThreadingBackend):  # type: ignore[misc]
        def submit(self, func: object, callback: object = None) -> object:
            """A task may be on its way just as its run is abandoned. The closed pool's refusal is then no fault."""
            with suppress(ValueError):
                return super().submit(func, callback)
            return None

    return Threads


def in_threads(
    work: Work[Task, Outcome], tasks: Iterable[Task], workers: int, due: Deadline
) -> Generator[Outcome, None, None]:
    from joblib import Parallel, delayed

    if due:
        return
    stop = StopFlag()
    # With n_jobs=1 joblib would work in this thread, which then could not hear Ctrl-C. So the pool has
    # at least two threads, and a task runs only while it holds one of `workers` permits.
    permits = threading.Semaphore(workers)
    pool = Parallel(
        n_jobs=max(workers, 2),
        pre_dispatch=2 * workers - 1,
        batch_size=1,
        backend=_threads()(),  # Left to choose, joblib may use no threads: by `parallel_config`, or when nested.
        return_as="generator",
    )

    inbox: _Inbox[Outcome] = _Inbox()

    def attempt(number: int, task: Task) -> None:
        try:
            with permits:
                inbox.put(number, [] if stop else [work(task, stop)])
        except BaseException as error:
            inbox.fail(error)

    def calls() -> Iterator[object]:
        numbers = count()
        try:
            for task in takewhile(lambda _: not stop, tasks):
                yield delayed(attempt)(next(numbers), task)
        except Exception as error:
            inbox.fail(error)
        inbox.put(next(numbers), [])

    attempts = None
    interrupted = False
    try:
        with _alarm(due, stop.set):
            attempts = pool(calls())
            if not _has_threads():  # joblib then does each task in whichever thread asks for its result.
                threading.Thread(target=deque, args=(attempts, 0), daemon=True).start()
                attempts = None
            for number, outcome in enumerate(inbox):
                yield outcome
                if attempts and number >= _LAG:
                    next(attempts)
    except KeyboardInterrupt:
        interrupted = True
        raise
    finally:
        stop.set()
        _abandon(attempts)
        # joblib leaves abandoned threads running, so wait for them. Ctrl-C does not wait: a task that
        # is compiling cannot look at `stop`.
        if not interrupted:
            for _ in range(workers):
                permits.acquire()
            permits.release(workers)


def _serve(parent: int) -> None:
    """Set up a worker process. It leaves Ctrl-C to its parent, and does not outlive it, however that ends."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(4 * _TICK)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # Elsewhere a process keeps its parent's number.
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _shielding() -> Iterator[None]:
    """Processes that begin in here inherit a mask for Ctrl-C, which would end them with a traceback as they load."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    from joblib.externals.loky.backend import resource_tracker as lokys

    for tracker in (resource_tracker, lokys):  # Starting one lifts the mask.
        tracker.ensure_running()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def in_processes(
    work: Work[Task, Outcome], tasks: Iterable[Task], workers: int, stop: Deadline, patience: float
) -> Generator[Outcome, None, None]:
    """Work stays in this process for `patience` seconds, so that a short job starts no other.

    It also stays for as long as another thread's run has the processes. They see the deadline for themselves, but
    not a cancel, which therefore kills them.
    """
    import multiprocessing

    from joblib import Parallel, delayed

    # Without `max_nbytes`, a large array in a user's game would arrive read-only.
    pool = Parallel(
        n_jobs=workers,
        backend="loky",  # `parallel_config` may name one that cannot hand back results as they come.
        batch_size=1,
        return_as="generator",
        max_nbytes=None,
        initializer=_serve,
        initargs=(os.getpid(),),
    )

    def ring() -> None:
        stop.set()  # for compiled code, which polls only the word
        if stop.cause is Cause.CANCEL:
            pool.timeout = 0  # joblib gives up the task that it is waiting for, and kills its processes.

    start = time.monotonic()
    tasks = takewhile(lambda _: not stop, tasks)
    with _alarm(stop, ring):
        for task in tasks:
            if workers > 1 and time.monotonic() - start >= patience and _processes.acquire(blocking=False):
                tasks = chain([task], tasks)
                break
            yield work(task, stop)
        else:
            return
        outcomes = None
        try:
            sent, tasks = tee(tasks)
            with _shielding():
                outcomes = pool(delayed(work)(task, stop) for task in sent)
            for outcome in outcomes:
                next(tasks)
                yield outcome
        except (PicklingError, BrokenExecutor):  # Not every user's game can be sent to another process.
            yield from (work(task, stop) for task in tasks if not stop)
        except multiprocessing.TimeoutError:
            if not stop:
                raise
        finally:
            _abandon(outcomes)
            _processes.release()
