"""A record's auction: the contract that it reaches, and where it breaks the rules or the rest of the record."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from cardsearch.core.errors import located
from cardsearch.formats.bridge.notation import parse_contract
from cardsearch.formats.records.boards import Board
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.scoring import Contract

CALLS = {"PASS": "P", "DBL": "X", "D": "X", "RDBL": "XX", "R": "XX"}
"""Other ways to write a pass, a double and a redouble."""


class Auction(NamedTuple):
    """Where an auction stands after its last recorded call."""

    finished: bool
    contract: Contract | None
    """The last bid so far, with its doubles. None in a finished auction means that it was passed out."""
    declarer: Seat | None
    illegal: str | None = None
    """Where and why the first call breaks the rules, if one does."""


def read_auction(calls: Iterable[tuple[str, str]], first: Seat) -> Auction:
    """Each call comes after its place in the file: a bid, `P`, `X`, `XX`, `AP`, or `-` for a turn with no call."""
    auction, passes = Auction(False, None, None), 0
    first_to_name: dict[tuple[int, Suit | None], Seat] = {}
    for turn, (place, call) in enumerate(calls):
        seat, (finished, contract, declarer, illegal) = first.after(turn), auction
        if call == "AP":
            passes = 4
        elif call == "P":
            passes += 1
        elif call in ("X", "XX") and contract and declarer is not None:
            legal = contract.doubles == len(call) - 1 and (seat.side == declarer.side) == (call == "XX")
            contract, passes = replace(contract, doubles=len(call)), 0
        elif call != "-":
            with located(place):
                bid = parse_contract(call)
            legal, contract, passes = contract is None or _height(bid) > _height(contract), bid, 0
            declarer = first_to_name.setdefault((seat.side, bid.trump), seat)
        if call not in ("P", "AP", "-") and not illegal and (finished or not legal):
            before = "the end of the auction" if finished else auction.contract
            illegal = f"{place}: {seat.word} cannot call {call} after {before}. Check the auction."
        auction = Auction(passes >= (3 if contract else 4), contract, declarer, illegal)
    return auction


def differences(board: Board, auction: Auction) -> Iterator[str]:
    """What is wrong with the auction of a board whose contract is stated apart from it."""
    if auction.illegal:
        yield auction.illegal
    stated = board.passed_out or board.contract
    agrees = board.contract == auction.contract and (board.passed_out or board.declarer in (None, auction.declarer))
    if stated and auction.finished and not agrees:
        yield (
            f"the contract's tags and the auction differ: {contract_text(board.contract, board.declarer)} against "
            f"{contract_text(auction.contract, auction.declarer)}. The tags are followed: correct whichever is wrong."
        )


def contract_text(contract: Contract | None, declarer: Seat | None) -> str:
    return (
        "a passed-out board" if contract is None else f"{contract}{'' if declarer is None else f' by {declarer.word}'}"
    )


def _height(bid: Contract) -> tuple[int, int]:
    return bid.level, 1 if bid.trump is None else -bid.trump
