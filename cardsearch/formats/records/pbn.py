"""Portable Bridge Notation: the tags of each game to a board."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import TypeVar

from cardsearch.core.errors import CardsearchError, located
from cardsearch.formats.bridge import notation
from cardsearch.formats.records import board_parts
from cardsearch.formats.records.auctions import NO_CALL, SPELLINGS, Recorded, differences, read_auction
from cardsearch.formats.records.boards import Board
from cardsearch.formats.records.pbn_tags import Game, Tag, board_numbers, read_games
from cardsearch.formats.text import quoted
from cardsearch.tricks.auction import PASS
from cardsearch.tricks.cards import Card, Hand, Seat
from cardsearch.tricks.rules import FULL_HAND, TRICK, Play

Value = TypeVar("Value")

_SAME_AT_BOTH_TABLES = ("board", "deal", "dealer", "vulnerable")
_OF_ONE_TABLE = ("contract", "trump", "declarer", "leader", "auction", "play", "result")
_PLAYERS = tuple(seat.word.lower() for seat in Seat)
_TAGS = {*_SAME_AT_BOTH_TABLES, *_OF_ONE_TABLE, *_PLAYERS, "room"}
_ROOMS = {"open": "o", "closed": "c"}
_ANNOTATION = re.compile(r"=\d+=|\$\d+|[!?]|\^[RI]")
_OUT_OF_TURN = "^L"
_NOT_MADE = ("-", "--", "+")
_CALLS = {**SPELLINGS, **dict.fromkeys(_NOT_MADE, NO_CALL), "^S": PASS}  # ^S is a turn that was skipped


def read_pbn(text: str, source: str) -> Iterator[Board]:
    """Every game of a file, in order. A game that is wrong has a `problem`, and hides no other."""
    first_tables: dict[str | None, Game] = {}
    follows_deal = False
    deals, numbers = 0, cache(lambda: board_numbers(text))
    for game in read_games(text, _TAGS):
        number = _text(game, "board")
        room = _ROOMS.get((_text(game, "room") or "").lower(), "")
        if _text(game, "deal"):
            deals += 1
            first_tables[number] = first_tables[None] = {key: game[key] for key in _SAME_AT_BOTH_TABLES if key in game}
        elif number or room == "c" or (follows_deal and any(_text(game, key) for key in _OF_ONE_TABLE)):
            game |= {key: tag for key, tag in first_tables.get(number, {}).items() if _is_blank(game, key)}
        label, follows_deal = _text(game, "board"), bool(_text(game, "deal"))
        # A deal with no number goes by its place in the file, unless another board has that number.
        if not label and _text(game, "deal") and str(deals) not in numbers():
            label = str(deals)
        board = Board(source, label or "?", room=room, players=tuple(_text(game, seat) or "" for seat in _PLAYERS))
        yield board_parts.as_far_as_right(board, _readings(board, game))


def _readings(board: Board, game: Game) -> Iterator[Board]:
    yield (board := replace(board, hands=_read(game, "deal", _deal) or board.hands))
    yield (board := replace(board, vulnerable=_read(game, "vulnerable", notation.parse_vulnerable)))
    yield (board := replace(board, dealer=_read(game, "dealer", _seat)))
    yield (board := _with_contract(board, game))
    yield (board := _with_calls(board, game))
    if board.play is not None and (column := _read(game, "play", _seat)) is not None:
        for played in board_parts.legal_play(board, board.play, _cards(game["play"], column, board.play)):
            yield (board := played)
    if not (_goes_on(game, "play") or _goes_on(game, "auction")):  # The result is then only the tricks so far.
        yield replace(board, result=_read(game, "result", partial(_result, board)))


def _goes_on(game: Game, name: str) -> bool:
    return name in game and any(entry == "+" for _, entry in _entries(game[name]))


def _with_calls(board: Board, game: Game) -> Board:
    try:
        opener = _read(game, "auction", _seat)
        recorded = Recorded() if opener is None else read_auction(_calls(game["auction"]), opener)
    except CardsearchError as error:
        return board.doubting(f"{error} The auction is left out.")
    board = replace(board, auction=recorded.auction if recorded.auction.calls else None)
    return board.doubting(*_doubts(board, game, recorded))


def _doubts(board: Board, game: Game, recorded: Recorded) -> Iterator[str]:
    """Hold the tags against the auction, and against the seat that the play begins with."""
    auction, opener = recorded.auction, recorded.auction.dealer
    if _text(game, "auction"):
        place, words = f"line {game['auction'].line}, Auction", [word.upper() for _, word in game["auction"].words]
        if board.dealer not in (None, opener) and auction.contract:
            yield f"{place}: {opener.word} calls first, but the Dealer tag names another seat. Correct one of the two."
        if board.contract and not auction.finished and _goes_on(game, "auction"):
            yield f"{place}: the auction is not over, so {board.contract} is only the contract so far."
        if any("^I" in word or "^S" in word for word in words):  # The record itself marks the irregular calls.
            recorded = Recorded(auction)
        swapped = (_text(game, "declarer") or "").startswith("^")
        yield from differences(replace(board, declarer=None) if swapped else board, recorded)
    if board.passed_out and "play" in game and any(entry not in _NOT_MADE for _, entry in _entries(game["play"])):
        yield f"line {game['play'].line}, Play: there is a play, but the board was passed out. Correct one of the two."
    confirmed = auction.finished and auction.declarer == board.declarer
    if (
        board.contract
        and board.play
        and not confirmed
        and _read(game, "play", _seat) == board.play.first_leader.partner
    ):
        yield (
            f"line {game['play'].line}, Play: the play begins with declarer's right-hand opponent, but "
            f"{board.play.first_leader.word} is taken to lead. Check the Declarer tag."
        )


def _is_blank(game: Game, name: str) -> bool:
    """A broken tag is not blank: it must be reported."""
    return name not in game or game[name].value in ("", "?")


def _text(game: Game, name: str) -> str | None:
    """A tag's value, unless it is missing, unknown or not applicable."""
    return game[name].value if name in game and game[name].value not in ("", "?") else None


def _read(game: Game, name: str, parse: Callable[[str], Value]) -> Value | None:
    if name not in game:
        return None
    with located(f"line {game[name].line}, {name.title()}"):
        if game[name].value is None:
            raise CardsearchError(f'the tag is broken. Write it on one line, as [{name.title()} "..."].')
        text = _text(game, name)
        return None if text is None else parse(text)


def _seat(text: str) -> Seat:
    return notation.parse_seat(text.removeprefix("^"))  # ^ marks a declarer who changed places with dummy


def _deal(text: str) -> tuple[Hand | None, ...]:
    seat, colon, rest = text.partition(":")
    written = rest.split()
    if not colon or len(written) not in (3, 4):
        raise CardsearchError(
            f"{quoted(text)} is not a deal. Write a seat, a colon and four hands, with - for an unknown hand."
        )
    first = notation.parse_seat(seat)
    return board_parts.dealt_hands({first.after(turn): hand for turn, hand in enumerate(written)})


def _with_contract(board: Board, game: Game) -> Board:
    """The contract, its declarer and the leader: from their tags, or else from the auction or the play."""
    written = (_read(game, "contract", str) or _text(game, "trump") or "").upper()
    if written in ("PASS", "P", "AP", "ALL PASS", "PASSED OUT"):
        return replace(board, passed_out=True)
    trumps_only = written in ("S", "H", "D", "C", "N", "NT")  # how PBN gives the trumps of an ending
    contract = None if trumps_only else _read(game, "contract", notation.parse_contract)
    declarer = _read(game, "declarer", _seat)
    if (not written or declarer is None) and (opener := _read(game, "auction", _seat)) is not None:
        auction = read_auction(_calls(game["auction"]), opener).auction
        if auction.finished and not written:
            board, contract = replace(board, passed_out=auction.contract is None), auction.contract
        if auction.finished and declarer is None and auction.contract == contract:
            declarer = auction.declarer
    column = _read(game, "play" if "play" in game else "leader", _seat)
    if declarer is None and column is not None:
        declarer = column.after(-1)
    board = replace(board, contract=contract, declarer=declarer)
    if declarer is None or not (contract or trumps_only):
        return board
    leader = column if column is not None and (trumps_only or board.size < FULL_HAND) else declarer.after()
    return replace(board, play=Play(contract.trump if contract else notation.parse_strain(written), leader))


def _result(board: Board, text: str) -> int | None:
    """Declarer's tricks, from `9`, `NS 9`, `EW 4`, `NS 9 EW 4`, or beside a contract `=`, `+1` or `-2`."""
    if board.passed_out:
        return None
    if board.contract and re.fullmatch(r"=|[+-][1-9]\d?", text):
        text = str(board.contract.tricks + int(text.replace("=", "0")))
    match = re.fullmatch(r"(\^?)(NS|EW)? *(\d\d?)(?: +(?:NS|EW) *(\d\d?))?", text.upper())
    if not match or int(match[3]) > FULL_HAND:
        raise CardsearchError(f"{quoted(text)} is not a result. Give declarer's tricks, from 0 to 13.")
    ruled, side, tricks = match[1], match[2], int(match[3])  # ^ marks a director's ruling, which may defy the play
    size = board.size if any(board.hands) and tricks <= board.size else FULL_HAND
    total = tricks + int(match[4]) if match[4] else size
    if total not in (size, FULL_HAND) and not ruled:
        raise CardsearchError(f"the two sides' tricks in {quoted(text)} do not add up to {size}. Correct them.")
    if board.declarer is None:
        return None if side else tricks
    if side and board.declarer.name not in side:
        tricks = total - tricks
    return tricks if ruled else board_parts.checked_result(board, tricks)


def _calls(tag: Tag) -> Iterator[tuple[str, str]]:
    """Each call, after its place in the file."""
    for line, call in _entries(tag):
        yield f"line {line}, Auction", _CALLS.get(call, call)


def _cards(tag: Tag, first: Seat, start: Play) -> Iterator[tuple[str, Card]]:
    """Each card in the order played, after its place in the file. `first` has the first column.

    A row is a trick and a column is a seat, so each row is read from the winner of the row before.
    """
    entries, leader = _entries(tag), start.first_leader
    columns = [first.after(column) for column in range(TRICK)]
    while row := dict(zip(columns, entries, strict=False)):
        trick, played = [], {seat: entry for seat, entry in row.items() if entry[1] not in _NOT_MADE}
        for seat, (line, word) in played.items():
            if seat != leader and (word.startswith(_OUT_OF_TURN) or leader not in played):
                cause = "leads out of turn" if word.startswith(_OUT_OF_TURN) else "plays with no lead recorded"
                raise CardsearchError(
                    f"line {line}, Play: {seat.word} {cause}: {leader.word} is on lead. The play is read up to there."
                )
        for seat in map(leader.after, range(TRICK)):
            if seat not in played:
                return
            line, word = played[seat]
            with located(place := f"line {line}, Play"):
                trick.append(notation.parse_card(word.removeprefix(_OUT_OF_TURN)))
            yield place, trick[-1]
        leader = Play(start.trump, leader, tuple(trick)).leader


def _entries(tag: Tag) -> Iterator[tuple[int, str]]:
    """The calls or cards up to `*`, in capitals and without annotations, each with its line.

    The mark of a lead out of turn stays, in front of its card.
    """
    mark = ""
    for line, word in tag.words:
        entry, end, _ = _ANNOTATION.sub("", word.upper()).partition("*")
        if entry == _OUT_OF_TURN:
            mark = entry
        elif entry:
            yield line, mark + entry
            mark = ""
        if end:
            return
