"""Bringing a hand, and the records that were brought. A whole record is too long for an address, so it is kept."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from hashlib import sha256

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from cardsearch.api.bridge import examples
from cardsearch.api.sitting import TYPED
from cardsearch.api.table import Brought, Choices, Offer, brought
from cardsearch.core.errors import CardsearchError
from cardsearch.formats.request import Handed, PositionRequest
from cardsearch.formats.sources import handed
from cardsearch.formats.text import LARGEST_FILE
from cardsearch.tricks.auction import BIDS, CALLS, PASS, call_symbol
from cardsearch.tricks.cards import PACK, Seat, card_name, card_symbol, cards_in
from cardsearch.web.fields import at_its_field, in_page_words
from cardsearch.web.pages import address, page, typing
from cardsearch.web.shelf import Shelf

_records = Shelf[Brought]()

_CARDS = {card_name(card): card_symbol(card) for card in cards_in(PACK)}
_CALLS = {call: call_symbol(call) if call in BIDS else call for call in CALLS} | {PASS: "Pass"}


def home(request: Request) -> Response:
    if (given := request.app.state.given) and not request.query_params:
        return RedirectResponse(_opening(given))
    return page("home.html", typed=_typed(request), examples=_examples(), pack=_CARDS, calls=_CALLS)


async def bring(request: Request) -> Response:
    """The body is a file or pasted text, which has a `name`; or else the query has the fields of a position."""
    raw = bytearray()
    async for chunk in request.stream():
        raw += chunk[: LARGEST_FILE + 1 - len(raw)]
    name = request.query_params.get("name")
    work = (lambda: _of_fields(_typed(request))) if name is None else (lambda: _of_text(name, bytes(raw)))
    return JSONResponse(await run_in_threadpool(work))


def boards(request: Request) -> Response:
    key = request.query_params.get("record", "")
    return page("boards.html", brought=kept(key), subject={"record": key}, choices=Choices())


def kept(key: str) -> Brought:
    if found := _records.get(key):
        return found
    raise CardsearchError("the server no longer has this record. Bring it again, and this address will work.")


def _typed(request: Request) -> dict[str, str]:
    return {name: text.strip() for name, text in request.query_params.items() if name in TYPED and text.strip()}


def _of_fields(typed: dict[str, str]) -> dict[str, str]:
    if typed.keys().isdisjoint(seat.word.lower() for seat in Seat):
        return {"error": "Give at least one hand.", "field": "north"}
    if typed.keys().isdisjoint(("auction", "contract", "trump")):
        return {
            "error": "Give the contract, such as 4S, or the auction. For an ending, give the trump and the need.",
            "field": "contract",
        }
    try:
        found = brought(PositionRequest(**typed))  # type: ignore[arg-type]
        if sitting := found.offers[0].sitting:
            sitting.check_evidence()
        return _answer(found)
    except CardsearchError as error:
        return at_its_field(str(error))


def _of_text(name: str, raw: bytes) -> dict[str, str]:
    try:
        return _answer(brought(PositionRequest(handed(name, raw))))
    except CardsearchError as error:
        return {"error": in_page_words(str(error))}


def _answer(found: Brought) -> dict[str, str]:
    """The cautions on one hand are shown at the form, where it can still be corrected."""
    if len(found.offers) > 1:
        return {"address": _opening(found)}
    caution = "\n".join(at_its_field(each)["error"] for each in found.cautions)
    return {"address": _opening(replace(found, cautions=[])), "caution": caution}


def _opening(found: Brought) -> str:
    """The address to begin at. A list has room for cautions."""
    first, *others = found.offers
    if first.sitting and not (others or found.cautions):
        return address("/table", first.sitting)
    if first.typed and not (others or found.cautions):
        return typing(dict(first.typed))
    _records.keep(key := sha256(ascii(found.source).encode()).hexdigest()[:16], found)
    return f"/boards?record={key}"


@cache
def _examples() -> list[Offer]:
    """Those of bridge and whist."""
    found = []
    for name, text in examples().texts.items():
        with suppress(CardsearchError):
            found += [each._replace(label=name) for each in brought(PositionRequest(Handed(name, text))).offers]
    return found
