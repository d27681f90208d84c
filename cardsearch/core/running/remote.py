"""What runs in a cluster's workers. They keep nothing that matters, so any of them may die or join."""

import asyncio
import pickle
import threading
from collections.abc import Callable
from functools import lru_cache

from cardsearch.core.errors import CardsearchError
from cardsearch.core.running.stop import StopFlag
from cardsearch.core.version import VERSION

_lock = threading.Lock()
_loaded = lru_cache(maxsize=4)(pickle.loads)


@lru_cache(maxsize=1024)
def _flag(job: str) -> StopFlag:
    """This process's own flag for a job. The caller sets it by a message, so no clocks need agree."""
    return StopFlag()


def stop(job: str) -> None:
    with _lock:
        _flag(job).set()


def attempt(version: str, job: str, work: bytes, task: bytes) -> list[object]:
    """The outcome in a list, which is empty if the job was stopped before the task began."""
    if version != VERSION:
        raise CardsearchError(f"a worker that joined the cluster has cardsearch {VERSION}. Install {version} there.")
    with _lock:
        flag = _flag(job)
    if flag:
        return []
    try:
        loaded = _loaded(work), pickle.loads(task)
    except Exception as error:
        raise CardsearchError(
            f"the cluster's workers cannot load this game ({error}). Install there all that it imports."
        ) from None
    return [loaded[0](loaded[1], flag)]


async def prepare(load: bytes) -> None:
    """In a thread, so that a worker that is compiling still answers its scheduler."""
    loaded: Callable[[], None] = pickle.loads(load)
    await asyncio.to_thread(loaded)
