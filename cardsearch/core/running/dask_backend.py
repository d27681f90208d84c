"""joblib's Dask back end, mended where it would wait for ever or keep the work here."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any

from joblib._dask import DaskDistributedBackend


class ClusterError(Exception):
    """The cluster gave up on a task. An error that a task itself raises keeps its own type."""


class Backend(DaskDistributedBackend):  # type: ignore[misc]
    def __init__(self, client: Any) -> None:
        super().__init__(client=client)
        self._waiting: dict[Future[Any], Callable[[object], None]] = {}

    def effective_n_jobs(self, n_jobs: int) -> int:
        """Given 1, as for a cluster of one thread, joblib would do the work in this process."""
        return max(n_jobs, 2)

    def submit(self, func: object, callback: Callable[[object], None]) -> Future[Any]:
        """joblib never hears of a task that Dask has failed, such as one that kills each worker it is given to."""

        def done(future: Future[Any]) -> None:
            del self._waiting[future]
            if error := future.exception():
                callback(ClusterError(error))

        future: Future[Any] = super().submit(func, callback)
        self._waiting[future] = callback
        future.add_done_callback(done)
        return future

    def retrieve_result_callback(self, out: object) -> object:
        """joblib raises any exception that it is handed. Dask cancels the tasks of a scheduler that has gone."""
        if isinstance(out, CancelledError):
            raise ClusterError(out)
        return super().retrieve_result_callback(out)

    def give_up(self, reason: Exception) -> None:
        """Fail the tasks under way. Nothing else wakes a caller who is waiting for one."""
        for callback in self._waiting.copy().values():
            callback(ClusterError(reason))

    def abort_everything(self, ensure_ready: bool = True) -> None:
        """joblib stops listening, but leaves its tasks in the cluster's queue."""
        super().abort_everything(ensure_ready)
        self.client.loop.add_callback(self._release)  # after the submissions that are queued on that loop

    def _release(self) -> None:
        for future in list(self._results):
            future.release()
