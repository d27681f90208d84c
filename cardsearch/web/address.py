"""A sitting as the query of an address. The server keeps no position, so tabs cannot disturb each other's."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from dataclasses import fields
from functools import lru_cache
from urllib.parse import urlencode

from cardsearch.api.sitting import Sitting
from cardsearch.core.errors import CardsearchError

LONGEST_DEAL = 30_000
"""In bytes of a scenario. With more, an address could pass what a browser and the server accept."""


@lru_cache(maxsize=1)
def packed(deal: str) -> str:
    """Every link of a page has the same deal."""
    if len(raw := deal.encode()) > LONGEST_DEAL:
        raise CardsearchError(
            f"this position takes more than {LONGEST_DEAL:,} bytes to write down, too many for an address. "
            "Shorten its title or its evidence, or use `cardsearch analyze`."
        )
    return urlsafe_b64encode(zlib.compress(raw)).decode().rstrip("=")


def query_of(sitting: Sitting) -> str:
    stated = vars(sitting) | {"deal": packed(sitting.deal)}
    return urlencode({name: text for name, text in stated.items() if text})


def sitting_in(query: Mapping[str, str]) -> Sitting:
    stated, reader = {each.name: query.get(each.name, "") for each in fields(Sitting)}, zlib.decompressobj()
    try:
        deal = reader.decompress(urlsafe_b64decode(stated["deal"] + "=="), LONGEST_DEAL + 1).decode()
    except (ValueError, zlib.error):
        deal = ""
    if not (deal and reader.eof):
        raise CardsearchError("this address is cut short or damaged. Copy all of it, or bring the hand again.")
    return Sitting(**stated | {"deal": deal})
