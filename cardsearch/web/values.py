"""An analysis as it goes: a line of JSON for each thing learnt, until it ends or the browser moves on."""

import asyncio
import json
from collections.abc import AsyncIterator
from dataclasses import replace
from threading import Event, Thread
from time import monotonic

from cardsearch.api.analyze import analyze
from cardsearch.api.table import Sitting
from cardsearch.core.errors import CardsearchError, cautions_kept
from cardsearch.core.running.runner import Update
from cardsearch.results.analyze import Analysis
from cardsearch.results.bridge.table import card_values
from cardsearch.results.page import REPORT, Diagram, Plot, Section
from cardsearch.results.stages import stage_text
from cardsearch.web.pages import rendered

POLL, QUIET = 0.03, 0.25
"""In seconds: how often the run is looked at, and the least time between two reports of one stage."""


class _Run:
    """Only the latest news is kept, so a slow browser holds nothing up."""

    def __init__(self, sitting: Sitting) -> None:
        self.cancel, self.ended = Event(), Event()
        self.news: dict[str, object] = {}
        self._sitting, self._stage, self._told = sitting, "", 0.0

    def work(self) -> None:
        try:
            with cautions_kept() as cautions:
                result = analyze(self._sitting.scenario(), watch=self._watch, cancel=self.cancel)
            if not self.cancel.is_set():
                self.news = _news(result, cautions, final=True) | {"done": True}
        except CardsearchError as error:
            self.news = {"error": str(error), "done": True}
        except Exception:
            self.news = {"error": "The search failed. The terminal that runs the server says why.", "done": True}
            raise
        finally:
            self.ended.set()

    def _watch(self, update: Update) -> None:
        if update.stage != self._stage or update.stage != "solving" or monotonic() > self._told + QUIET:
            self._stage, self._told = update.stage, monotonic()
            known = _news(update.result, [], final=False) if update.result else self.news
            self.news = known | {"status": stage_text(update.stage), "count": [update.done, update.total]}


def _news(result: Analysis, cautions: list[str], final: bool) -> dict[str, object]:
    """The table itself stands in for the position's diagram, and plots are left to the report."""
    page = result.page() if final else result.preview()
    first, *others = page.on(REPORT)
    sections = [_without(first, Plot, Diagram), *(_without(each, Plot) for each in others)]
    known = None if final else result.evidence
    html = rendered("values.html", summary=page.summary, sections=sections, cautions=cautions, evidence=known)
    return {"cards": {name: each._asdict() for name, each in card_values(result.findings).items()}, "html": html}


def _without(section: Section, *kinds: type) -> Section:
    return replace(section, blocks=[block for block in section.blocks if not isinstance(block, kinds)])


async def streamed(sitting: Sitting, stopping: Event) -> AsyncIterator[str]:
    """The search is cancelled when this is closed."""
    run, sent = _Run(sitting), dict[str, object]()
    Thread(target=run.work, daemon=True).start()
    try:
        while not stopping.is_set():
            ended, news = run.ended.is_set(), run.news
            yield "\n" if news == sent else json.dumps(sent := news) + "\n"  # Writing tells if the browser has left.
            if ended:
                return
            await asyncio.sleep(POLL)
    finally:
        run.cancel.set()
