"""Richard's Bridge Notation: a line for each part of a board, under a label of one letter."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from cardsearch.core.errors import CardsearchError, located
from cardsearch.formats.bridge import notation
from cardsearch.formats.records import board_parts
from cardsearch.formats.records.auctions import SPELLINGS, Recorded, differences, read_auction
from cardsearch.formats.records.boards import Board
from cardsearch.formats.text import plain, quoted
from cardsearch.tricks.auction import Auction
from cardsearch.tricks.cards import Card, Hand, Seat
from cardsearch.tricks.rules import FULL_HAND, TRICK, Play

Value = TypeVar("Value")
_Record = dict[str, tuple[str, str]]
"""By label: the line's place in the file, and its value. That is in capitals, but for the players' names."""

_SIGN = re.compile(r"^[ \t]*(?:% *RBN\b|H[ \t]+[NESW][:;])", re.MULTILINE | re.IGNORECASE)
_ORDER = "NBHACPR"
_LINE = re.compile(rf"([{_ORDER}])\s+(.*)", re.IGNORECASE)
_ANNOTATION = re.compile(r"\^\d|[!?*\s]")
_CALL = re.compile(r"([1-7](?:NT|[SHDCN])|XX|[PXRA])|[^:]")
_CONTRACT = re.compile(r"(?:([1-7](?:NT|[SHDCN])(?:XX|[XR])?)|(NT|[SHDCN]))(?:\d\d?|M)?(?::([NESW]?)(?::([NESW]))?)?")
_CARD = re.compile(r"([SHDC]?)(10|.)")
_UNNAMED = "-+~.XY"
"""These stand for a card without naming it."""


def is_rbn(text: str) -> bool:
    return bool(_SIGN.search(plain(text)))


def read_rbn(text: str, source: str) -> Iterator[Board]:
    """Every record, in order. One without hands or a number of its own is another table of the last deal."""
    table: _Record = {}
    deals, last = 0, Board(source, "")
    for record in _records(text):
        if new := any(label in record and record[label][1] != table.get(label, ("", ""))[1] for label in "BH"):
            table, deals = {}, deals + 1
        table |= {label: record[label] for label in "BH" if label in record}
        record |= table
        north_south, west_east, room, *_ = f"{_read(record, 'N', str) or ''}::".split(":")
        (north, _, south), (west, _, east) = north_south.partition("+"), west_east.partition("+")
        room, players = room.strip().lower(), tuple(map(str.strip, (north, east, south, west)))
        number = (_read(record, "B", str) or "").partition(":")[0].strip()
        board = Board(source, number or str(deals), room=room * (room in ("o", "c")), players=players)
        board = board if new else replace(board, dealer=last.dealer, vulnerable=last.vulnerable)
        yield (last := board_parts.as_far_as_right(board, _readings(board, record)))


def _records(text: str) -> Iterator[_Record]:
    """A record ends at a blank line, unless the next part follows on, as in a file with a blank line after each."""
    record: _Record = {}
    remark = ended = False
    for number, line in enumerate(map(str.strip, plain(text).split("\n")), 1):
        if line and (remark or line.startswith("{")):
            remark = "}" not in line
        elif match := _LINE.fullmatch(line):
            label = match[1].upper()
            if label in record or (ended and _goes_back(record, label)):
                yield from [record] * bool(record.keys() - set("NB"))
                record = {}
            record[label], ended = (f"line {number}, {label}", match[2] if label == "N" else match[2].upper()), False
        elif not line:
            remark, ended = False, True
    yield from [record] * bool(record.keys() - set("NB"))


def _goes_back(record: _Record, label: str) -> bool:
    return bool(record.keys() - set("NB")) and _ORDER.index(label) < max(map(_ORDER.index, record))


def _readings(board: Board, record: _Record) -> Iterator[Board]:
    yield (board := replace(board, hands=_read(record, "H", _hands) or board.hands))
    recorded = Recorded()
    if "A" in record:
        dealer, vulnerable, calls = _read(record, "A", _auction) or (None, None, [])
        yield (board := replace(board, dealer=dealer, vulnerable=vulnerable))
        recorded = read_auction(((record["A"][0], call) for call in calls), Seat.W if dealer is None else dealer)
        yield (board := replace(board, auction=recorded.auction if calls and dealer is not None else None))
    auction = recorded.auction
    if stated := _read(record, "C", partial(_with_contract, board, auction)):
        board = stated
    elif auction.finished:
        board = replace(board, contract=auction.contract, declarer=auction.declarer, passed_out=not auction.contract)
    if board.play is None and board.contract and board.declarer is not None:
        board = replace(board, play=Play(board.contract.trump, board.declarer.after()))
    yield (board := board.doubting(*differences(board, recorded)))
    if board.play and "P" in record:
        for played in board_parts.legal_play(board, board.play, _cards(*record["P"])):
            yield (board := played)
    yield replace(board, result=_read(record, "R", partial(_result, board)))


def _read(record: _Record, label: str, parse: Callable[[str], Value]) -> Value | None:
    if label not in record:
        return None
    with located(record[label][0]):
        return parse(record[label][1])


def _hands(text: str) -> tuple[Hand | None, ...]:
    """Clockwise from a seat. A semicolon marks a hand that a diagram would hide."""
    seat, *written = re.split("[:;]", text)
    if not 0 < len(written) <= len(Seat):
        raise CardsearchError(f"{quoted(text)} is not a deal. Write a seat, and then a colon before each hand.")
    first = notation.parse_seat(seat)
    # The dots of voids at the end of a hand may be left out.
    whole = (hand + "." * (3 - hand.count(".")) for hand in written)
    return board_parts.dealt_hands({first.after(turn): hand for turn, hand in enumerate(whole)})


def _auction(text: str) -> tuple[Seat | None, frozenset[int] | None, list[str]]:
    """The dealer, the vulnerable sides and the calls. `Y` asks the reader for the next call."""
    start = re.match(r"(?:([NESW?])([ZNEBX?]?)(?::|$))?", "".join(text.split()))
    assert start
    calls = _CALL.findall(_ANNOTATION.sub("", start.string[start.end() :]).partition("Y")[0])
    if not all(calls):
        raise CardsearchError(
            f"{quoted(text)} is not an auction. Write the dealer, Z, N, E or B, and the calls: SZ:1NP3NA."
        )
    sides = {"Z": "none", "N": "ns", "E": "ew", "B": "all"}.get(start[2])
    return (
        Seat.__members__.get(start[1]),
        None if sides is None else notation.parse_vulnerable(sides),
        [{**SPELLINGS, "A": "AP"}.get(call, call) for call in calls],
    )


def _with_contract(board: Board, auction: Auction, text: str) -> Board:
    """A contract or just the trumps, perhaps a goal, then declarer and perhaps the leader."""
    if text == "P":
        return replace(board, passed_out=True)
    if not (match := _CONTRACT.fullmatch("".join(text.split()))):
        raise CardsearchError(f"{quoted(text)} is not a contract. Write it with its declarer: 3N:S, 4HX:E.")
    contract = notation.parse_contract(match[1]) if match[1] else None
    bidder = auction.declarer if auction.finished and auction.contract == contract else None
    board = replace(board, contract=contract, declarer=Seat[match[3]] if match[3] else bidder)
    if board.declarer is None:
        return board
    leader = Seat[match[4]] if match[4] else board.declarer.after()
    if contract and board.size == FULL_HAND and leader != board.declarer.after():
        raise CardsearchError(f"{leader.word} leads out of turn. Correct the declarer or the leader.")
    return replace(board, play=Play(contract.trump if contract else notation.parse_strain(match[2]), leader))


def _cards(place: str, text: str) -> Iterator[tuple[str, Card]]:
    """Trick by trick, as far as the cards are named. A bare rank is of the suit led."""
    *whole, last = re.split("[:;]", _ANNOTATION.sub("", text).rstrip(":;"))
    for number, trick in enumerate((*whole, last)):
        cards = _CARD.findall(trick)
        for suit, rank in cards:
            if rank in _UNNAMED:
                return
            with located(place):
                card = notation.parse_card((suit or cards[0][0]) + rank)
            yield place, card
        if len(cards) > TRICK or (len(cards) < TRICK and number < len(whole)):
            raise CardsearchError(f"{place}: the trick {quoted(trick)} has {len(cards)} cards. Give it four.")


def _result(board: Board, text: str) -> int | None:
    """Declarer's tricks come before the score."""
    if not (match := re.match(r"(\d\d?)?\s*(?:[-+:=P]|$)", text)) or int(match[1] or 0) > FULL_HAND:
        raise CardsearchError(f"{quoted(text)} is not a result. Give declarer's tricks, from 0 to 13.")
    return board_parts.checked_result(board, int(match[1])) if match[1] and not board.passed_out else None
