"""The templates, and what every one of them may use."""

from dataclasses import replace
from urllib.parse import urlencode

from starlette.responses import HTMLResponse

from cardsearch.api.sitting import Sitting
from cardsearch.report.files import templates
from cardsearch.results.bridge.table import AUCTION_SEATS, EVERYONE
from cardsearch.tricks.view import Objective
from cardsearch.web.address import packed, query_of
from cardsearch.web.fields import in_page_words


def address(path: str, sitting: Sitting, **changes: str) -> str:
    return f"{path}?{query_of(replace(sitting, **changes))}"


def typing(typed: dict[str, str]) -> str:
    """The address of the form, filled in."""
    return f"/?{urlencode(typed)}"


_TOOLS = {"address": address, "typing": typing, "packed": packed, "in_page_words": in_page_words}
_CONSTANTS = {"AUCTION_SEATS": AUCTION_SEATS, "EVERYONE": EVERYONE, "OBJECTIVES": [(each, each) for each in Objective]}


def rendered(template: str, **names: object) -> str:
    return templates("cardsearch.web").get_template(template).render(**_TOOLS, **_CONSTANTS, **names)


def page(template: str, **names: object) -> HTMLResponse:
    return HTMLResponse(rendered(template, **names))
