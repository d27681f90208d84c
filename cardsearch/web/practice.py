"""Practice. The games are kept here, since an address would give away the hidden cards."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from secrets import token_urlsafe
from threading import Event, Lock

import numpy as np
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from cardsearch.analysis.practice import Practice, Promise
from cardsearch.api.sitting import Sitting
from cardsearch.core.errors import cautions_kept
from cardsearch.core.running.runner import Runner, Watch
from cardsearch.formats.bridge.notation import parse_card
from cardsearch.results.bridge import practice as words
from cardsearch.web.address import sitting_in
from cardsearch.web.pages import address, page
from cardsearch.web.searches import News, searches_of

MOST_GAMES, MOST_PROMISES = 16, 4


@dataclass
class _Game:
    now: Practice
    _lock: Lock = field(default_factory=Lock)

    def move(self, before: Practice, after: Practice) -> None:
        """A step counts only if no other tab has moved the game meanwhile."""
        with self._lock:
            self.now = after if self.now is before else self.now


def show(request: Request) -> Response:
    """A post plays a `card` after so many others, or gives up. An address with no `game` begins one."""
    query = request.query_params
    sitting = sitting_in(query)
    if "game" not in query:
        return RedirectResponse(f"{address('/practice', sitting)}&game={token_urlsafe(6)}")
    game, behind = _game(sitting, query["game"]), False
    if request.method == "POST":
        now = game.now
        if "card" not in query:
            game.move(now, replace(now, conceded=not now.over or now.conceded))
        elif now.awaits_declarer and query.get("after") == str(len(now.play.cards)):
            game.move(now, now.then(parse_card(query["card"])))
        else:
            behind = True
    now, names = game.now, {"sitting": sitting, "key": query["game"], "behind": behind}
    return page("practice.html", game=now, scene=words.scene_of(now), words=words, **names)


def step(request: Request) -> Response:
    sitting = sitting_in(request.query_params)
    game, promises = _game(sitting, request.query_params.get("game", "")), _promises(sitting)

    def job(watch: Watch, cancel: Event) -> News:
        if not ((now := game.now).awaits_declarer or now.closed):
            game.move(now, after := now.advanced(Runner(cancel=cancel), np.random.default_rng(), *promises))
            if after.promise:
                promises[:] = [after.promise]
        return {"moved": True}

    return searches_of(request).stream(job)


def hands(request: Request) -> Response:
    sitting = sitting_in(request.query_params)
    game = _game(sitting, request.query_params.get("game", ""))
    return RedirectResponse(address("/table", sitting.replay_of(game.now)))


@lru_cache(maxsize=MOST_GAMES)
def _game(sitting: Sitting, key: str) -> _Game:
    with cautions_kept():
        return _Game(sitting.practice())


@lru_cache(maxsize=MOST_PROMISES)
def _promises(sitting: Sitting) -> list[Promise]:
    """The place of a position's best line, so that another game of it needs no search."""
    return []
