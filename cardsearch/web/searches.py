"""Searches as they go: a line of JSON for each thing learnt, until one ends or the browser moves on."""

import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from threading import Event, Thread
from time import monotonic
from typing import Any, TypeAlias

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from cardsearch.core.errors import CardsearchError, StoppedError, cautions_kept
from cardsearch.core.running.runner import Runner, Update, Watch
from cardsearch.results.stages import stage_text
from cardsearch.tricks import solver
from cardsearch.web.fields import as_sentence

News: TypeAlias = dict[str, object]
Job: TypeAlias = Callable[[Watch, Event], News]
"""It tells the watch how it goes, ends once the event is set, and returns its last news."""

POLL, QUIET = 0.02, 0.25
"""In seconds: how often a run is looked at, and the least time between two showings of its result."""

_SEARCHES = ("cardsearch.tricks.belief.endings.cards", "cardsearch.analysis.bracketing")
_ONCE = " the searches, which is done only once"


class Searches:
    """One server's. They all end once `stopping` is set."""

    def __init__(self) -> None:
        self.stopping, self._ready = Event(), Event()
        self._compiling: Update | None = None

    @contextmanager
    def made_ready(self) -> Iterator[None]:
        """The code is compiled meanwhile, and for no one page: moving on must not throw that work away."""
        (thread := Thread(target=self._compile, daemon=True)).start()
        try:
            yield
        finally:
            self.stopping.set()
            thread.join(5)

    def _compile(self) -> None:
        def load() -> None:
            solver.prepare()
            for module in _SEARCHES:
                import_module(module)

        try:
            Runner(watch=lambda update: setattr(self, "_compiling", update), cancel=self.stopping).prepare(load)
        finally:
            self._ready.set()

    def stream(self, job: Job, preview: Callable[[Any], News] | None = None) -> Response:
        """`preview` shows a result so far."""
        return StreamingResponse(self._lines(_Run(job), preview), media_type="application/x-ndjson")

    async def _lines(self, run: "_Run", preview: Callable[[Any], News] | None) -> AsyncIterator[str]:
        """The search is cancelled when this is closed. Only its latest state is shown, so nothing piles up."""
        told, shown, quiet_until = None, None, 0.0
        while not (self._ready.is_set() or self.stopping.is_set()):
            yield _line({} if told is self._compiling else _progress(told := self._compiling))
            await asyncio.sleep(POLL)
        Thread(target=run.work, daemon=True).start()
        try:
            while not (self.stopping.is_set() or run.last):
                latest, result, news = run.latest, run.result, News()
                if latest is not told:
                    told, news = latest, _progress(latest)
                if preview and result is not shown and monotonic() > quiet_until:
                    news |= await run_in_threadpool(preview, shown := result)
                    quiet_until = monotonic() + QUIET
                yield _line(news)  # Writing tells if the browser has left.
                await asyncio.sleep(POLL)
            yield _line(run.last)
        finally:
            run.cancel.set()


def searches_of(request: Request) -> Searches:
    searches: Searches = request.app.state.searches
    return searches


class _Run:
    def __init__(self, job: Job) -> None:
        self._job, self.cancel = job, Event()
        self.latest: Update | None = None
        self.result: object = None
        self.last: News = {}

    def work(self) -> None:
        if sys.platform == "linux":  # There it is of this thread and its workers alone, and pages are drawn first.
            os.nice(10)
        last: News = {"error": "The search failed. The terminal that runs the server says why."}
        try:
            with suppress(StoppedError), cautions_kept():
                last = self._job(self._watch, self.cancel)
        except CardsearchError as error:
            last = {"error": as_sentence(str(error))}
        finally:
            self.last = last | {"done": True}
            solver.free_idle_states(Runner().workers)

    def _watch(self, update: Update) -> None:
        self.latest, self.result = update, self.result if update.result is None else update.result


def _progress(update: Update | None) -> News:
    if update is None:
        return {"status": "Starting", "count": (0, None)}
    return {"status": stage_text(update.stage) + _ONCE * (update.stage == "compiling"), "count": update[1:3]}


def _line(news: News) -> str:
    return f"{json.dumps(news) if news else ''}\n"
