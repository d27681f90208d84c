"""Real tables, from a file of JSON lines: a deal, its auction and its play."""

import gzip
import json
from pathlib import Path
from typing import NamedTuple

from cardsearch.formats.bridge.notation import parse_card, parse_seat, parse_vulnerable
from cardsearch.tricks.auction import Auction
from cardsearch.tricks.cards import RANKS, SUIT_BITS


class Table(NamedTuple):
    event: str
    hands: tuple[int, ...]
    auction: Auction
    vulnerable: frozenset[int]
    lead: int | None


def read_tables(path: Path) -> list[Table]:
    with gzip.open(path, "rt") as file:
        return [_table(json.loads(line)) for line in file]


def _table(row: dict) -> Table:
    first, written = parse_seat(row["deal"][0]), row["deal"][2:].split()
    hands = tuple(_hand(written[(seat - first) % 4]) for seat in range(4))
    auction = Auction(parse_seat(row["dealer"]), tuple(row["auction"]))
    lead = parse_card(row["play"][0]) if row["play"] else None
    return Table(row["event"], hands, auction, parse_vulnerable(row["vulnerable"]), lead)


def _hand(text: str) -> int:
    return sum(
        1 << SUIT_BITS * suit + RANKS.index(rank) for suit, ranks in enumerate(text.split(".")) for rank in ranks
    )
