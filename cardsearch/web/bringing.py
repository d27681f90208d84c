"""Bringing a hand, and the records that were brought. A whole record is too long for an address, so it is kept."""

from contextlib import suppress
from functools import cache, lru_cache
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
from cardsearch.tricks.cards import PACK, card_name, card_symbol, cards_in
from cardsearch.web.fields import at_its_field, in_page_words
from cardsearch.web.pages import address, page, typing

MOST_RECORDS = 16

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
    for found in _shelf(key):
        return found
    raise CardsearchError("the server no longer has this record. Bring it again, and this address will work.")


@lru_cache(maxsize=MOST_RECORDS)
def _shelf(key: str) -> list[Brought]:
    """The place of one record, which is empty until that is brought."""
    return []


def _typed(request: Request) -> dict[str, str]:
    return {name: text.strip() for name, text in request.query_params.items() if name in TYPED and text.strip()}


def _of_fields(typed: dict[str, str]) -> dict[str, str]:
    if not typed:
        return {"error": "Give at least one hand, and the auction or the contract.", "field": "north"}
    try:
        return {"address": _opening(brought(PositionRequest(**typed)))}  # type: ignore[arg-type]
    except CardsearchError as error:
        return at_its_field(str(error))


def _of_text(name: str, raw: bytes) -> dict[str, str]:
    try:
        return {"address": _opening(brought(PositionRequest(handed(name, raw))))}
    except CardsearchError as error:
        return {"error": in_page_words(str(error))}


def _opening(found: Brought) -> str:
    """The address to begin at. A list has room for cautions."""
    first, *others = found.offers
    if first.sitting and not (others or found.cautions):
        return address("/table", first.sitting)
    if first.typed and not (others or found.cautions):
        return typing(dict(first.typed))
    key = sha256(ascii(found.source or found.offers).encode()).hexdigest()[:16]
    _shelf(key)[:] = [found]
    return f"/boards?record={key}"


@cache
def _examples() -> list[Offer]:
    """Those of bridge and whist."""
    found = []
    for name, text in examples().texts.items():
        with suppress(CardsearchError):
            found += [each._replace(label=name) for each in brought(PositionRequest(Handed(name, text))).offers]
    return found
