"""The stream of a search's news."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from cardsearch.core.running.runner import Runner, Update
from cardsearch.web.searches import Searches


def listen(response, until):
    """The news up to the first that has a key. Then the listener leaves."""

    async def heard():
        news = []
        async for line in response.body_iterator:
            news += [json.loads(line)] if line.strip() else []
            if news and until in news[-1]:
                await response.body_iterator.aclose()
        return news

    with ThreadPoolExecutor(1) as thread:  # A browser test may have left a loop running in this one.
        return thread.submit(asyncio.run, heard()).result(60)


def test_moving_on_cancels_a_search():
    def job(watch, cancel):
        watch(Update("belief", 0, None, "a line"))
        cancel.wait(60)
        ended.set()
        return {}

    searches, ended = Searches(), Event()
    with searches.made_ready():
        news = listen(searches.stream(job, lambda result: {"html": result}), "html")
        assert (news[-1]["status"], news[-1]["html"]) == ("Searching for the best plan", "a line")
        assert ended.wait(30)


def test_compiling_shows_its_progress_and_goes_on_when_the_browser_leaves(monkeypatch):
    def prepare(runner, load):
        runner.progress("compiling", 3, 8)
        finish.wait(60)
        assert not runner.stopped

    searches, finish = Searches(), Event()
    monkeypatch.setattr(Runner, "prepare", prepare)
    with searches.made_ready():
        [news] = listen(searches.stream(lambda *_: {}), "status")
        assert (news["status"].split()[0], news["count"]) == ("Compiling", [3, 8])
        finish.set()
        assert listen(searches.stream(lambda *_: {"moved": True}), "done")[-1] == {"moved": True, "done": True}
