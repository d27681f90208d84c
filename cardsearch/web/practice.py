"""Practice. The games are kept here, since an address would give away the hidden cards."""

from secrets import token_urlsafe
from threading import Event

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from cardsearch.api.practice import Game
from cardsearch.core.errors import cautions_kept
from cardsearch.core.running.runner import Watch
from cardsearch.results.bridge import practice as words
from cardsearch.web.address import sitting_in
from cardsearch.web.pages import address, page
from cardsearch.web.searches import News, searches_of
from cardsearch.web.shelf import Shelf

_games = Shelf[Game]()


def show(request: Request) -> Response:
    """A post plays a `card` after so many others, or gives up. An address with no `game` begins one."""
    query = request.query_params
    if "game" not in query:
        return RedirectResponse(f"{address('/practice', sitting_in(query))}&game={token_urlsafe(6)}")
    game, behind = _game(request), False
    if request.method == "POST" and "card" in query:
        behind = not game.play(query["card"], query.get("after", ""))
    elif request.method == "POST":
        game.give_up()
    now, names = game.now, {"sitting": game.sitting, "key": query["game"], "behind": behind}
    return page("practice.html", game=now, scene=words.scene_of(now), words=words, **names)


def step(request: Request) -> Response:
    game = _game(request)

    def job(watch: Watch, cancel: Event) -> News:
        game.step(watch, cancel)
        return {"moved": True}

    return searches_of(request).stream(job)


def hands(request: Request) -> Response:
    return RedirectResponse(address("/table", _game(request).face_up()))


def _game(request: Request) -> Game:
    sitting = sitting_in(request.query_params)
    key = sitting, request.query_params.get("game")
    with cautions_kept():
        return _games.get(key) or _games.keep(key, Game(sitting, _games.values()))
