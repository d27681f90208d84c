"""Portable Bridge Notation: hand records in, and deals out."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TypeVar

from cardsearch.core.errors import CardsearchError, located
from cardsearch.formats.bridge import notation
from cardsearch.formats.records import board_parts
from cardsearch.formats.records.boards import Board, check_count, tell_apart
from cardsearch.formats.records.pbn_tags import Game, Tag, read_games
from cardsearch.formats.text import quoted
from cardsearch.tricks.cards import RANKS, SUIT_BITS, WHOLE_SUIT, Card, Hand, Seat, Suit
from cardsearch.tricks.rules import FULL_HAND, TRICK, Play
from cardsearch.tricks.scoring import strain_name
from cardsearch.tricks.view import Stakes

Value = TypeVar("Value")

_SAME_AT_BOTH_TABLES = ("board", "deal", "dealer", "vulnerable")
_TAGS = {*_SAME_AT_BOTH_TABLES, "room", "contract", "trump", "declarer", "leader", "auction", "play", "result"}
_ROOMS = {"open": "o", "closed": "c"}
_ANNOTATION = re.compile(r"=\d+=|\$\d+|[!?]|\^[RLI]")
_NOT_MADE = ("-", "--", "+")
_CALLS = {"PASS": "P", **dict.fromkeys((*_NOT_MADE, "^S"), "-")}  # ^S is a turn that was skipped
_FOUR_HANDS = " ".join(["%s.%s.%s.%s"] * 4)


def read_boards(text: str, source: str = "PBN") -> list[Board]:
    """Every game of a file, in order. A game that is wrong has a `problem`, and hides no other."""
    check_count(text.count("[Deal "), source)  # ahead of the reading, which takes far longer
    boards: list[Board] = []
    first_tables: dict[str | None, Game] = {}
    unnumbered: dict[int, str] = {}
    deals = 0
    for game in read_games(text, _TAGS):
        number = _text(game, "board")
        room = _ROOMS.get((_text(game, "room") or "").lower(), "")
        if _text(game, "deal"):
            deals += 1
            first_tables[number] = first_tables[None] = {key: game[key] for key in _SAME_AT_BOTH_TABLES if key in game}
        elif number or room == "c":
            game |= {key: tag for key, tag in first_tables.get(number, {}).items() if not _text(game, key)}
        if _text(game, "deal") and not _text(game, "board"):
            unnumbered[len(boards)] = str(deals)
        board = Board(source, _text(game, "board") or "?", room=room)
        boards.append(board_parts.as_far_as_right(board, _readings(board, game)))
        check_count(len(boards), source)
    if not boards:
        raise CardsearchError(f'{source}: there are no boards. A PBN board needs a tag such as [Deal "N:..."].')
    # A deal with no number goes by its place in the file, unless another board has that number.
    numbers = {board.label for board in boards}
    for index, place in unnumbered.items():
        if place not in numbers:
            boards[index] = replace(boards[index], label=place)
    return tell_apart(boards)


def write_deals(deals: Iterable[Sequence[Hand]], stakes: Stakes | None, play: Play) -> Iterator[str]:
    """PBN text in pieces: a header, then one board a deal, numbered from 1. Hands are North first."""
    vulnerable = ("None", "NS", "EW", "All")[sum(1 << side for side in stakes.vulnerable) if stakes else 0]
    before = f'[Dealer "N"]\n[Vulnerable "{vulnerable}"]\n'
    after = _terms(stakes, play) if stakes else ""
    holdings = _holdings()
    shifts = [SUIT_BITS * suit for suit in Suit]
    yield "% PBN 2.1\n"
    for number, deal in enumerate(deals, 1):
        suits = tuple([holdings[hand >> shift & WHOLE_SUIT] for hand in map(int, deal) for shift in shifts])
        yield f'[Board "{number}"]\n{before}[Deal "N:{_FOUR_HANDS % suits}"]\n{after}\n'


def _terms(stakes: Stakes, play: Play) -> str:
    declarer, leader = f'[Declarer "{stakes.declarer.name}"]\n', play.first_leader.name
    if stakes.contract is None:
        # PBN allows a bare strain as the Contract, but endplay then refuses the file. Unknown tags do no harm.
        return f'{declarer}[Trump "{strain_name(play.trump)}"]\n[Leader "{leader}"]\n'
    lead = "" if play.first_leader == stakes.declarer.after() else f'[Play "{leader}"]\n*\n'
    return f'{declarer}[Contract "{stakes.contract}"]\n{lead}'


@cache
def _holdings() -> list[str]:
    """The name of every holding, by its bits."""
    names = [""]
    for rank in RANKS:
        names += [name + rank for name in names]
    return names


def _readings(board: Board, game: Game) -> Iterator[Board]:
    yield (board := replace(board, hands=_read(game, "deal", _deal) or board.hands))
    yield (board := replace(board, vulnerable=_read(game, "vulnerable", notation.parse_vulnerable)))
    yield (board := replace(board, dealer=_read(game, "dealer", _seat)))
    yield (board := _with_contract(board, game))
    if board.play is not None and (column := _read(game, "play", _seat)) is not None:
        for played in board_parts.legal_play(board, board.play, _cards(game["play"], column, board.play)):
            yield (board := played)
    yield replace(board, result=_read(game, "result", partial(_result, board)))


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
        finished, bid, bidder = board_parts.read_auction(_calls(game["auction"]), opener)
        if finished and not written:
            board, contract = replace(board, passed_out=bid is None), bid
        if finished and declarer is None and bid == contract:
            declarer = bidder
    column = _read(game, "play" if "play" in game else "leader", _seat)
    if declarer is None and column is not None:
        declarer = column.after(-1)
    board = replace(board, contract=contract, declarer=declarer)
    if declarer is None or not (contract or trumps_only):
        return board
    leader = column if column is not None and (trumps_only or board.size < FULL_HAND) else declarer.after()
    return replace(board, play=Play(contract.trump if contract else notation.parse_strain(written), leader))


def _result(board: Board, text: str) -> int | None:
    """Declarer's tricks, from `9`, `NS 9`, `EW 4` or `NS 9 EW 4`."""
    match = re.fullmatch(r"(\^?)(NS|EW)? *(\d\d?)(?: +(?:NS|EW) *\d\d?)?", text.upper())
    if board.passed_out:
        return None
    if not match or int(match[3]) > FULL_HAND:
        raise CardsearchError(f"{quoted(text)} is not a result. Give declarer's tricks, from 0 to 13.")
    ruled, side, tricks = match[1], match[2], int(match[3])
    if board.declarer is None:
        return None if side else tricks
    if side and board.declarer.name not in side:
        tricks = FULL_HAND - tricks
    return (
        tricks if ruled else board_parts.checked_result(board, tricks)
    )  # ^ marks a director's ruling, which may defy the play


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
        trick = []
        for seat in map(leader.after, range(TRICK)):
            if seat not in row or row[seat][1] in _NOT_MADE:
                return
            line, word = row[seat]
            with located(place := f"line {line}, Play"):
                trick.append(notation.parse_card(word))
            yield place, trick[-1]
        leader = Play(start.trump, leader, tuple(trick)).leader


def _entries(tag: Tag) -> Iterator[tuple[int, str]]:
    """The calls or cards up to `*`, in capitals and without annotations, each with its line."""
    for line, word in tag.words:
        entry, end, _ = _ANNOTATION.sub("", word.upper()).partition("*")
        if entry:
            yield line, entry
        if end:
            return
