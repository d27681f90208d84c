"""What each address answers."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from functools import cache, partial
from threading import Event

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from cardsearch.api.analyze import analyze
from cardsearch.api.bridge import examples, position
from cardsearch.api.reports import report_of
from cardsearch.api.table import Offer, offers
from cardsearch.core.errors import CardsearchError, cautions_kept
from cardsearch.core.running.runner import Runner
from cardsearch.formats.request import Handed, InlinePosition, PositionRequest
from cardsearch.formats.sources import handed
from cardsearch.formats.text import LARGEST_FILE
from cardsearch.report.files import html_of
from cardsearch.results.bridge.table import AUCTION_SEATS, EVERYONE
from cardsearch.tricks.scenario import Scenario
from cardsearch.web.address import packed, sitting_in
from cardsearch.web.pages import address, rendered
from cardsearch.web.values import POLL, streamed

BAD_INPUT = 400

_FIELDS = {each.name: each.metadata["help"] for each in fields(InlinePosition)}


def app_for(given: Sequence[Offer], stopping: Event) -> Starlette:
    """`given` are the hands that the command line named. Every search ends once `stopping` is set."""

    def home(request: Request) -> Response:
        if len(given) == 1 and given[0].sitting and "new" not in request.query_params:
            return RedirectResponse(address("/table", given[0].sitting))
        return HTMLResponse(rendered("home.html", offers=given, cautions=(), examples=_examples(), fields=_FIELDS))

    routes = [
        Route("/", home),
        Route("/bring", _bring, methods=["POST"]),
        Route("/table", _table),
        Route("/values", partial(_values, stopping)),
        Route("/scenario", _scenario),
        Route("/report", partial(_report, stopping)),
        Route("/page.css", lambda _: Response(rendered("page.css"), media_type="text/css")),
        Mount("/static", StaticFiles(packages=[("cardsearch.web", "static")])),
    ]
    return Starlette(routes=routes, exception_handlers={CardsearchError: _refused})


@cache
def _examples() -> list[Offer]:
    """Those of bridge and whist."""
    found = []
    for name, text in examples().texts.items():
        with suppress(CardsearchError), cautions_kept():
            found += [each._replace(label=name) for each in offers(PositionRequest(Handed(name, text)))]
    return found


def _refused(request: Request, error: Exception) -> Response:
    if request.url.path in ("/bring", "/report"):
        return JSONResponse({"error": str(error)}, BAD_INPUT)
    return HTMLResponse(rendered("refused.html", error=str(error)), BAD_INPUT)


async def _bring(request: Request) -> Response:
    """The body is a file or pasted text, which has a `name`; and the query may have the fields of a position."""
    raw = bytearray()
    async for chunk in request.stream():
        raw += chunk[: LARGEST_FILE + 1 - len(raw)]
    typed = {name: text.strip() for name, text in request.query_params.items() if name in _FIELDS and text.strip()}
    return JSONResponse(await run_in_threadpool(_brought, request.query_params.get("name"), bytes(raw), typed))


def _brought(name: str | None, raw: bytes, typed: dict[str, str]) -> dict[str, str]:
    source = None if name is None else handed(name, raw)
    with cautions_kept() as cautions:
        found = offers(PositionRequest(source, **typed))  # type: ignore[arg-type]
    if len(found) == 1 and found[0].sitting and not cautions:
        return {"address": address("/table", found[0].sitting)}
    return {"html": rendered("offers.html", offers=found, cautions=cautions)}


def _table(request: Request) -> Response:
    sitting = sitting_in(request.query_params)
    with cautions_kept():  # They were shown as the hand was brought.
        scene = sitting.scene()
    names = {"deal": packed(sitting.deal), "EVERYONE": EVERYONE, "AUCTION_SEATS": AUCTION_SEATS}
    return HTMLResponse(rendered("table.html", sitting=sitting, scene=scene, **names))


def _values(stopping: Event, request: Request) -> Response:
    return StreamingResponse(streamed(sitting_in(request.query_params), stopping), media_type="application/x-ndjson")


def _scenario(request: Request) -> Response:
    return _download("position.toml", position(_position(request), all_hands=True))


async def _report(stopping: Event, request: Request) -> Response:
    """Its search ends if the browser moves on."""
    cancel = Event()

    def report() -> str:
        return html_of(report_of(analyze(_position(request), cancel=cancel), Runner(cancel=cancel)))

    work = asyncio.ensure_future(run_in_threadpool(report))
    while not (await asyncio.wait([work], timeout=POLL))[0]:
        if stopping.is_set() or await request.is_disconnected():
            cancel.set()
    return _download("report.html", work.result())


def _position(request: Request) -> Scenario:
    return sitting_in(request.query_params).scenario()


def _download(name: str, text: str) -> Response:
    return Response(text, headers={"Content-Disposition": f'attachment; filename="{name}"'}, media_type="text/plain")
