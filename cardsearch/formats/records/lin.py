"""Bridge Base Online's LIN: the fields of each table to a board."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import TypeVar

from cardsearch.core.errors import CardsearchError, located
from cardsearch.formats.bridge import notation
from cardsearch.formats.bridge.auction_text import contract_text
from cardsearch.formats.records import board_parts
from cardsearch.formats.records.auctions import SPELLINGS, read_auction
from cardsearch.formats.records.boards import Board, Explanation
from cardsearch.formats.records.lin_fields import Field
from cardsearch.formats.text import quoted
from cardsearch.tricks.cards import PACK, Card, Hand, Seat, suit_of
from cardsearch.tricks.rules import FULL_HAND, Play

Value = TypeVar("Value")

SEAT_ORDER = (Seat.S, Seat.W, Seat.N, Seat.E)
"""Of the hands in `md`, and of its dealer digits from 1."""

_VULNERABLE = {"o": "none", "0": "none", "n": "ns", "e": "ew", "b": "all"}
_CALL = re.compile(rf"([1-7](?:NT|[SHDCN])|{'|'.join(SPELLINGS)}|AP|P|XX?)|[^\s!?-]")
_SUMMARY = re.compile(r"-?([1-7](?:NT|[SHDCN]))(X{0,2}|[DR])([NESW])(X{0,2})(=|[+-]\d\d?)?")
"""A contract with its declarer, and perhaps its result: `4SWx-4` in `rs`, and `-4SW` in place of an auction."""
_TRUMPS = re.compile(r"-(NT|[SHDCN])([NESW])")
"""In place of an ending's auction: the trumps, and who leads."""
_BARE_SUIT = re.compile(r"([SHDC])(?![\dTJQKAX])")


def read_lin(tables: Iterable[Sequence[Field]], source: str) -> Iterator[Board]:
    """Every board, in order. One that is wrong has a `problem`, and hides no other."""
    summaries: dict[tuple[str, str], str] = {}
    teams: list[str] = []
    for place, table in enumerate(tables, 1):
        if _first(table, "rs") or _first(table, "vg"):
            summaries, teams = _summaries(table), []
        named = [field.value.split(",") for field in table if field.key == "pn"]
        teams = next((names for names in named if len(names) >= 2 * len(Seat)), teams)
        room, number = _name(table)
        board = Board(source, number or str(place), room=room, players=_players(named[-1] if named else teams, room))
        yield board_parts.as_far_as_right(board, _readings(board, table, summaries.get((room, number), "")))


def _readings(board: Board, table: Sequence[Field], summary: str) -> Iterator[Board]:
    dealer, hands = _read(table, "md", _deal) or (None, board.hands)
    yield (board := replace(board, dealer=dealer, hands=hands))
    yield (board := replace(board, vulnerable=_read(table, "sv", _vulnerable)))
    yield (board := _with_auction(board, table))
    listed, tricks = _with_summary(board, summary)
    if not (board.contract or board.passed_out or board.play):
        yield (board := listed)
    elif (listed.contract, listed.declarer) != (board.contract, board.declarer):
        both = (contract_text(each.contract, each.declarer) for each in (listed, board))
        doubt = f"rs: the list of results and the auction differ: {' against '.join(both)}. The auction is followed."
        yield (board := board.doubting(doubt))
        tricks = None
    if (start := board.play or _start(board, table)) is None:
        return
    for played in board_parts.legal_play(board, start, _cards(board, start, table)):
        yield (board := played)
    since_undo = takewhile(lambda field: field.key != "up", reversed(table))
    claim = _read(list(since_undo), "mc", partial(_claim, board))  # an earlier claim was turned down
    possible = board_parts.possible_results(board) if claim is None else [claim]
    if tricks is None or tricks in possible:
        yield replace(board, result=tricks if claim is None else claim)
    else:  # The list may hold a director's ruling, or a slip of the operator's.
        other = "the play" if claim is None else f"the claim of {claim}"
        doubt = f"rs: the list of results gives declarer {tricks} tricks, which differs from {other}. It is left out."
        yield replace(board, result=claim).doubting(doubt)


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


def _players(names: Sequence[str], room: str) -> tuple[str, ...]:
    """North's first. A match names the open room's four players and then the closed room's, once for all boards."""
    by_seat = dict(zip(SEAT_ORDER, names[len(Seat) * (room == "c" and len(names) > len(Seat)) :], strict=False))
    return tuple(by_seat.get(seat, "").strip() for seat in Seat)


def _summaries(table: Sequence[Field]) -> dict[tuple[str, str], str]:
    """A match's results, by room and number. `rs` lists both rooms of each board, by `bn` or else `vg`."""
    span = re.search(r",\s*(\d{1,6})\s*,\s*\d+\s*(?:,[^,]*){0,4}$", _read(table, "vg", str) or "")
    first = int(span[1] if span else _name(table)[1][:6] or 1)
    listed = (_read(table, "rs", str) or "").split(",")
    numbers = [number.strip() for number in (_read(table, "bn", str) or "").split(",")]
    if 2 * len(numbers) != len(listed) or not all(map(str.isdecimal, numbers)):
        numbers = [str(first + index) for index in range(len(listed))]
    return {("oc"[index % 2], numbers[index // 2]): summary for index, summary in enumerate(listed)}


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
    if contract := _read(table, "contract", notation.parse_contract):
        return replace(board, contract=contract, declarer=_read(table, "declarer", notation.parse_seat))
    calls: list[tuple[str, str]] = []
    explained: list[str] = []
    for key, value, place in table:
        if key == "mb" and _SUMMARY.fullmatch(value.upper()):
            return _with_summary(board, value)[0]
        if key == "mb" and (ending := _TRUMPS.fullmatch(value.upper())):
            play = Play(notation.parse_strain(ending[1]), Seat[ending[2]])
            return replace(board, play=play, declarer=Seat.S if board.size < FULL_HAND else play.leader.after(-1))
        if key == "mb":
            found = _CALL.findall(value.upper())
            if not all(found):
                raise CardsearchError(f"{place}: {quoted(value)} is not a call. Write a bid such as 1N, or p, d or r.")
            calls += [(place, SPELLINGS.get(call, call)) for call in found]
            explained += [""] * len(found)
        elif key == "an" and value and calls:
            explained[-1] = value
        elif key == "ub":
            kept = _kept(len(calls), value, place)
            del calls[kept:], explained[kept:]
    if not calls:
        return board
    if (dealer := board.dealer) is None:
        raise CardsearchError(f"{calls[0][0]}: there is an auction but no dealer. Begin md with 1 to 4.")
    auction, illegal = read_auction(calls, dealer)
    turns = zip(auction.turns(), explained, strict=False)
    said = tuple(Explanation(seat, call, text) for (seat, call, _), text in turns if text)
    board = replace(board, auction=auction, explanations=said, doubts=(illegal,) if illegal else ())
    if auction.finished or _first(table, "pc"):  # the closing passes are often left out
        contract = auction.contract
        return replace(
            board, contract=contract, declarer=auction.declarer, passed_out=auction.finished and not contract
        )
    return board


def _kept(made: int, undone: str, place: str) -> int:
    """How many of the calls or cards stand after an undo."""
    if not re.fullmatch(r"\d{0,3}", undone) or int(undone or 1) > made:
        raise CardsearchError(f"{place}: {quoted(undone)} cannot be taken back. Give a number from 0 to {made}.")
    return made - int(undone or 1)


def _with_summary(board: Board, summary: str) -> tuple[Board, int | None]:
    """The board with the summary's contract, if it has one, and declarer's tricks."""
    written = "".join(summary.upper().split())
    if written in ("P", "PASS"):
        return replace(board, passed_out=True, contract=None, declarer=None), None
    if not (match := _SUMMARY.fullmatch(written)):
        return board, None
    bid, doubles, declarer, doubles_after, margin = match.groups()
    contract = notation.parse_contract(bid + (doubles or doubles_after))
    tricks = contract.tricks + int(margin.replace("=", "0")) if margin else None
    return replace(board, contract=contract, declarer=Seat[declarer]), tricks


def _start(board: Board, table: Sequence[Field]) -> Play | None:
    """Anyone may lead in an ending, and only the first card says who does."""
    if board.contract is None or board.declarer is None:
        return None
    first = [card for _, card in _sketches(table)[0][:1]] if board.size < FULL_HAND else []
    holders = (seat for seat in Seat for card in first if (board.hands[seat] or 0) >> card & 1)
    return Play(board.contract.trump, next(holders, board.declarer.after()))


def _sketches(table: Sequence[Field]) -> tuple[list[tuple[str, Card]], CardsearchError | None]:
    """The cards that were not taken back, with an x for a bare suit; and the fault that ends them early, if any."""
    cards: list[tuple[str, Card]] = []
    try:
        for key, value, place in table:
            if key == "up":
                del cards[_kept(len(cards), value, place) :]
            elif key == "pc":
                written = _BARE_SUIT.sub(r"\1X", value.upper()) if value[:1] in "SHDCshdc" else value
                with located(place):
                    cards += [(place, card) for card in notation.sketch_cards(written)]
    except CardsearchError as error:
        return cards, error
    return cards, None


def _cards(board: Board, start: Play, table: Sequence[Field]) -> Iterator[tuple[str, Card]]:
    """A bare suit is its player's lowest card in it."""
    (sketches, fault), cards = _sketches(table), list[Card]()
    for place, card in sketches[: PACK.bit_count() + 1]:
        if notation.is_small(card):
            play = start.then(*cards)
            if not (held := (board.hands[play.mover] or 0) & ~play.played & suit_of(card).cards):
                raise CardsearchError(
                    f"{place}: {play.mover.word} is not known to have any {suit_of(card).word} left. Name the card."
                )
            card = notation.lowest(suit_of(card), held)
        cards.append(card)
        yield place, card
    if fault:
        raise fault


def _claim(board: Board, text: str) -> int:
    if not re.fullmatch(r"\d\d?", text) or int(text) > FULL_HAND:
        raise CardsearchError(f"{quoted(text)} is not a claim. Give declarer's total tricks, from 0 to 13.")
    return board_parts.checked_result(board, int(text))
