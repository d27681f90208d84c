"""Bridge Base Online's LIN: the fields of each table to a board."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from cardsearch.core.errors import CardsearchError, located
from cardsearch.formats.bridge import notation
from cardsearch.formats.records import board_parts
from cardsearch.formats.records.boards import Board, Explanation, check_count, tell_apart
from cardsearch.formats.records.lin_fields import Field
from cardsearch.formats.text import quoted
from cardsearch.tricks.cards import Card, Hand, Seat
from cardsearch.tricks.rules import FULL_HAND, Play

Value = TypeVar("Value")

SEAT_ORDER = (Seat.S, Seat.W, Seat.N, Seat.E)
"""Of the hands in `md`, and of its dealer digits from 1."""

_VULNERABLE = {"o": "none", "0": "none", "n": "ns", "e": "ew", "b": "all"}
_CALLS = {"PASS": "P", "DBL": "X", "D": "X", "RDBL": "XX", "R": "XX"}
_CALL = re.compile(rf"([1-7](?:NT|[SHDCN])|{'|'.join(_CALLS)}|AP|P|XX?)|[^\s!?-]")
_SUMMARY = re.compile(r"-?([1-7](?:NT|[SHDCN]))(X{0,2})([NESW])(X{0,2})(=|[+-]\d\d?)?")
"""A contract with its declarer, and perhaps its result: `4SWx-4` in `rs`, and `-4SW` in place of an auction."""


def read_lin(tables: Iterable[Sequence[Field]], source: str) -> list[Board]:
    """Every board, in order. One that is wrong has a `problem`, and hides no other."""
    boards: list[Board] = []
    summaries: dict[tuple[str, str], str] = {}
    for table in tables:
        if _first(table, "rs") or _first(table, "vg"):
            summaries = _summaries(table)
        room, number = _name(table)
        board = Board(source, number or str(len(boards) + 1), room=room)
        boards.append(board_parts.as_far_as_right(board, _readings(board, table, summaries.get((room, number), ""))))
        check_count(len(boards), source)
    if not boards:
        raise CardsearchError(f"{source}: there are no boards. A LIN board needs its deal, as in md|1SAK2HQ...|.")
    return tell_apart(boards)


def _readings(board: Board, table: Sequence[Field], summary: str) -> Iterator[Board]:
    dealer, hands = _read(table, "md", _deal) or (None, board.hands)
    yield (board := replace(board, dealer=dealer, hands=hands))
    yield (board := replace(board, vulnerable=_read(table, "sv", _vulnerable)))
    yield (board := _with_auction(board, table))
    summed_up, tricks = _with_summary(board, summary)
    if board.contract is None and not board.passed_out:
        yield (board := summed_up)
    if board.contract is None or board.declarer is None:
        return
    start = Play(board.contract.trump, _leader(board, board.declarer, table))
    for played in board_parts.legal_play(board, start, _cards(table)):
        yield (board := played)
    claim = _read(table[::-1], "mc", partial(_claim, board))  # an earlier claim was turned down
    # The list of results may hold a director's ruling, or a slip of the operator's.
    agrees = (summed_up.contract, summed_up.declarer) == (board.contract, board.declarer)
    yield replace(
        board, result=tricks if claim is None and agrees and tricks in board_parts.possible_results(board) else claim
    )


def _first(table: Sequence[Field], key: str) -> Field | None:
    return next((field for field in table if field.key == key and field.value), None)


def _read(table: Sequence[Field], key: str, parse: Callable[[str], Value]) -> Value | None:
    if (field := _first(table, key)) is None:
        return None
    with located(field.place):
        return parse(field.value)


def _name(table: Sequence[Field]) -> tuple[str, str]:
    """The room and the number, from `qx|o12|` or else `ah|Board 12|`. Either may be empty."""
    if match := re.match(r"([oc]?) *0*(\d+)", _read(table, "qx", str.lower) or ""):
        return match[1], match[2]
    match = re.fullmatch(r"\D*(\d{1,9})", _read(table, "ah", str) or "")
    return "", str(int(match[1])) if match else ""


def _summaries(table: Sequence[Field]) -> dict[tuple[str, str], str]:
    """A match's results, by room and number. `rs` lists both rooms of each board, from the first that `vg` names."""
    span = re.search(r",\s*(\d{1,6})\s*,\s*\d+\s*(?:,[^,]*){0,4}$", _read(table, "vg", str) or "")
    first = int(span[1] if span else _name(table)[1][:6] or 1)
    listed = (_read(table, "rs", str) or "").split(",")
    return {("oc"[index % 2], str(first + index // 2)): summary for index, summary in enumerate(listed)}


def _deal(text: str) -> tuple[Seat | None, tuple[Hand | None, ...]]:
    """The dealer and the hands."""
    digit, written = (text[0], text[1:]) if text[0] in "01234" else ("0", text)
    hands = [hand.strip() for hand in written.rstrip(", ").split(",")]
    if len(hands) > len(Seat) or written[:1].isdigit():
        raise CardsearchError(
            f"{quoted(text)} is not a deal. Write the dealer, 1 to 4, and the hands of South, West, North and "
            "East, with commas between."
        )
    return (None, *SEAT_ORDER)[int(digit)], board_parts.dealt_hands(dict(zip(SEAT_ORDER, hands, strict=False)))


def _vulnerable(text: str) -> frozenset[int]:
    try:
        return notation.parse_vulnerable(_VULNERABLE.get(text.lower(), text))
    except CardsearchError:
        raise CardsearchError(f"{quoted(text)} does not say who is vulnerable. Use o, n, e or b.") from None


def _with_auction(board: Board, table: Sequence[Field]) -> Board:
    calls: list[tuple[str, str]] = []
    explained: dict[int, str] = {}
    for key, value, place in table:
        if key == "mb" and _SUMMARY.fullmatch(value.upper()):
            return _with_summary(board, value)[0]
        if key == "mb":
            found = _CALL.findall(value.upper())
            if not all(found):
                raise CardsearchError(f"{place}: {quoted(value)} is not a call. Write a bid such as 1N, or p, d or r.")
            calls += [(place, _CALLS.get(call, call)) for call in found]
        elif key == "an" and value and calls:
            explained[len(calls) - 1] = value
    if not calls:
        return board
    if board.dealer is None:
        raise CardsearchError(
            f"{calls[0][0]}: there is an auction but no dealer. Begin md with 1 to 4, or give a link d=n, e, s or w."
        )
    dealer = board.dealer
    explanations = tuple(Explanation(dealer.after(turn), calls[turn][1], text) for turn, text in explained.items())
    board = replace(board, explanations=explanations)
    finished, contract, declarer = board_parts.read_auction(calls, dealer)
    if finished or _first(table, "pc"):  # the closing passes are often left out
        return replace(board, contract=contract, declarer=declarer, passed_out=finished and contract is None)
    return board


def _with_summary(board: Board, summary: str) -> tuple[Board, int | None]:
    """The board with the summary's contract, if it has one, and declarer's tricks."""
    written = "".join(summary.upper().split())
    if not (match := _SUMMARY.fullmatch(written)):
        return replace(board, passed_out=written in ("P", "PASS")), None
    bid, doubles, declarer, doubles_after, margin = match.groups()
    contract = notation.parse_contract(bid + (doubles or doubles_after))
    tricks = contract.tricks + int(margin.replace("=", "0")) if margin else None
    return replace(board, contract=contract, declarer=Seat[declarer]), tricks


def _leader(board: Board, declarer: Seat, table: Sequence[Field]) -> Seat:
    """Anyone may lead in an ending, and only the first card says who does."""
    if board.size < FULL_HAND:
        for _, card in _cards(table):
            return next((seat for seat in Seat if (board.hands[seat] or 0) >> card & 1), declarer.after())
    return declarer.after()


def _cards(table: Sequence[Field]) -> Iterator[tuple[str, Card]]:
    for key, value, place in table:
        if key == "pc":
            with located(place):
                cards = notation.parse_cards(value)
            yield from ((place, card) for card in cards)


def _claim(board: Board, text: str) -> int:
    if not re.fullmatch(r"\d\d?", text) or int(text) > FULL_HAND:
        raise CardsearchError(f"{quoted(text)} is not a claim. Give declarer's total tricks, from 0 to 13.")
    return board_parts.checked_result(board, int(text))
