"""A Dask cluster's workers, through joblib. It needs the `cluster` extra."""

import logging
import pkgutil
import platform
import re
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from itertools import takewhile
from typing import Any
from uuid import uuid4

import cloudpickle
from distributed import Client, KilledWorker
from joblib import Parallel, delayed

from cardsearch.core.errors import CardsearchError, StoppedError
from cardsearch.core.running import remote
from cardsearch.core.running.dask_backend import Backend, ClusterError
from cardsearch.core.running.pools import abandon
from cardsearch.core.running.stop import Deadline, Outcome, Task, Work
from cardsearch.core.version import VERSION

ANSWER_SECONDS = 4.0
"""How long a scheduler may take to answer, and to show its first worker."""

GRACE_SECONDS = 1.0
"""How long after the deadline to wait for what the tasks under way have found."""

ABSENCE_SECONDS = 60.0
"""How long a run waits once every worker has gone."""

LARGE_WORK = 50_000
"""Work that takes so many bytes, such as a big game tree, goes to each worker once and not with each task."""

_TICK = 0.1
_CAUSES = {
    KilledWorker: "one task killed every worker that tried it",
    CancelledError: "the scheduler is gone, or it cancelled the work",
}
_ADDRESS = re.compile(r"([a-z]+://)?([\w.-]+|\[[\da-fA-F:.]+\]):(?P<port>\d{1,5})", re.ASCII)


@contextmanager
def connected(cluster: object) -> Iterator["Cluster"]:
    """Given an address, or a `Client`, which is left open."""
    if isinstance(cluster, Client) and not cluster.asynchronous:
        yield Cluster(cluster)
        return
    match = _ADDRESS.fullmatch(cluster) if isinstance(cluster, str) else None
    if match is None or not 0 < int(match["port"]) < 2**16:
        raise CardsearchError(
            f"cluster is {cluster!r}. Give a Dask scheduler's address, such as tcp://10.0.0.5:8786, "
            "or in Python a Client that is not asynchronous."
        )
    try:
        client = _dial(match[0])
    except Exception as error:
        cause = f" ({_brief(error)})" * (not isinstance(error, OSError))
        raise CardsearchError(
            f"{cluster}: no Dask scheduler answers{cause}. Check the address, or start one with `dask scheduler`."
        ) from None
    log = logging.getLogger("distributed.client")  # It would print a traceback on losing the scheduler.
    was_disabled, log.disabled = log.disabled, True
    try:
        yield Cluster(client)
    finally:
        with suppress(Exception):
            client.close(timeout=GRACE_SECONDS)
        log.disabled = was_disabled


def _dial(address: str) -> Client:
    """Dask's own timeout ends once a port accepts, so a server of another kind would keep it waiting for ever."""
    answer: Future[Client] = Future()

    def call() -> None:
        try:
            answer.set_result(Client(address, timeout=ANSWER_SECONDS, set_as_default=False))
        except Exception as error:
            answer.set_exception(error)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a table of versions: `Cluster` checks those that matter
        threading.Thread(target=call, daemon=True).start()
        return answer.result(ANSWER_SECONDS + GRACE_SECONDS)


class Cluster:
    """Workers that were found to run this very version."""

    def __init__(self, client: Client) -> None:
        if client.status != "running":
            raise CardsearchError("the cluster's Client is closed. Make a new one.")
        self._client, self._address = client, client.scheduler.address
        with self._explaining():
            try:
                client.wait_for_workers(1, timeout=ANSWER_SECONDS)
            except TimeoutError:
                raise CardsearchError(f"{self._address}: it has no workers. Start some with `dask worker`.") from None
            # These functions are Python's own, so a process that lacks cardsearch can run them.
            self._require("Python", platform.python_version(), platform.python_version)
            self._require("cardsearch", VERSION, pkgutil.resolve_name, "cardsearch:__version__")

    def prepare(self, load: Callable[[], None]) -> None:
        """Call `load` in every worker. One that fails will say so when it is given a task."""
        with self._explaining():
            self._client.run(remote.prepare, _pickled(load), on_error="ignore")

    def map(self, work: Work[Task, Outcome], tasks: Iterable[Task], due: Deadline) -> Generator[Outcome, None, None]:
        """As `Runner.map`. Dask gives the tasks of a worker that dies to another."""
        if due:
            return
        job, ended, attempts, finished = uuid4().hex, threading.Event(), None, False
        with self._explaining():
            backend, threads = Backend(self._client), max(1, sum(self._client.nthreads().values()))
            # All goes as bytes. joblib would scatter an array, and what is scattered is lost with its worker.
            parcel = _pickled(work)
            sent = self._client.submit(bytes, parcel, pure=False) if len(parcel) > LARGE_WORK else parcel
        calls = (
            delayed(remote.attempt)(VERSION, job, sent, _pickled(task)) for task in takewhile(lambda _: not due, tasks)
        )
        pool = Parallel(threads, backend=backend, pre_dispatch=4 * threads, return_as="generator")
        threading.Thread(target=self._watch, args=(job, backend, due, ended), daemon=True).start()
        try:
            attempts = pool(calls)
            for outcome in takewhile(bool, attempts):
                yield from outcome
            finished = not due
        except ClusterError as error:
            if not isinstance(cause := error.args[0], StoppedError):
                raise self._failure(cause) from None
        finally:
            ended.set()
            abandon(attempts)
            if not finished:
                self._stop(job)

    def _watch(self, job: str, backend: Backend, due: Deadline, ended: threading.Event) -> None:
        """Tell the workers of the deadline, and end any wait that nothing else would."""
        staffed, overdue = time.monotonic(), None
        while not ended.wait(_TICK):
            if due and overdue is None:
                overdue = Deadline.after(GRACE_SECONDS)
                self._stop(job)
            if overdue:
                backend.give_up(StoppedError())
            elif self._client.status != "running":
                backend.give_up(ConnectionError("the scheduler is gone"))
            elif time.monotonic() - staffed > ABSENCE_SECONDS / 10:
                with suppress(Exception):
                    if self._client.nthreads(callback_timeout=GRACE_SECONDS):
                        staffed = time.monotonic()
                if time.monotonic() - staffed > ABSENCE_SECONDS:
                    backend.give_up(ConnectionError(f"no worker has answered for {ABSENCE_SECONDS:.0f} seconds"))

    def _stop(self, job: str) -> None:
        with suppress(Exception):  # Workers that cannot be told will finish the little that they have.
            self._client.run(remote.stop, job, on_error="ignore", callback_timeout=GRACE_SECONDS)

    def _require(self, name: str, own: str, ask: Callable[..., Any], *arguments: str) -> None:
        """The scheduler needs it too, since it unpacks the tasks."""
        found = self._client.run(ask, *arguments, on_error="return", callback_timeout=5 * ANSWER_SECONDS)
        versions = {f"the worker {address}": version for address, version in found.items()}
        try:
            versions["the scheduler"] = self._client.run_on_scheduler(ask, *arguments)
        except ImportError as error:
            versions["the scheduler"] = error
        parts = 2 if name == "Python" else None
        for who, version in versions.items():
            if isinstance(version, OSError):  # It has just died.
                continue
            if not isinstance(version, str) or version.split(".")[:parts] != own.split(".")[:parts]:
                has = f"has {name} {version}" if isinstance(version, str) else f"lacks {name}"
                raise CardsearchError(
                    f"{self._address}: {who} {has}. Install {name} {own} on the scheduler and on every worker."
                )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except CardsearchError:
            raise
        except Exception as error:
            raise self._failure(error) from None

    def _failure(self, error: BaseException) -> CardsearchError:
        cause = next((words for kind, words in _CAUSES.items() if isinstance(error, kind)), _brief(error))
        return CardsearchError(
            f"{self._address}: the cluster failed ({cause}). See its logs, then run again; --checkpoint keeps the work."
        )


def _pickled(value: object) -> bytes:
    try:
        return bytes(cloudpickle.dumps(value))
    except Exception as error:
        raise CardsearchError(
            f"this game cannot be sent to a cluster ({_brief(error)}). Make it picklable, or leave out --cluster."
        ) from None


def _brief(error: BaseException) -> str:
    return " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__
