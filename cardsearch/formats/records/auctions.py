"""A record's auction, and where it breaks the rules or differs from the rest of the record."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cardsearch.core.errors import located
from cardsearch.formats.bridge.auction_text import ALL_PASS, contract_text
from cardsearch.formats.bridge.notation import parse_contract
from cardsearch.formats.records.boards import Board
from cardsearch.tricks.auction import CALLS, DOUBLE, PASS, REDOUBLE, Auction, Call
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.scoring import strain_name

SPELLINGS = {"PASS": PASS, "DBL": DOUBLE, "D": DOUBLE, "RDBL": REDOUBLE, "R": REDOUBLE}

NO_CALL = "-"


class Recorded(NamedTuple):
    auction: Auction = Auction(Seat.N)
    illegal: str | None = None
    """Where and why the first call breaks the rules, if one does."""


def read_auction(written: Iterable[tuple[str, str]], first: Seat) -> Recorded:
    """Each call comes after its place in the file: a bid, `P`, `X`, `XX`, `AP`, or `NO_CALL` for an empty turn."""
    placed: list[tuple[str, Call]] = []
    skipped = 0
    for place, word in written:
        if word == NO_CALL:
            first, skipped = (first, skipped + 1) if placed else (first.after(), 0)
        else:
            placed += [(place, call) for call in [PASS] * skipped + _calls(place, word)]
            skipped = 0
    calls = [call for _, call in placed]
    auction = Auction(first, tuple(calls))
    if auction.finished:  # Passes after the end do no harm.
        auction = Auction(first, auction.calls[: len(calls) - auction.standing.passes]).closed()
    faults = (f"{placed[n][0]}: {fault}. Check the auction." for n, fault in auction.faults() if calls[n] != PASS)
    return Recorded(auction, next(faults, None))


def _calls(place: str, word: str) -> list[Call]:
    if word == ALL_PASS:  # Enough to end any auction, and to bring the turn to the next seat.
        return [PASS] * (len(Seat) + 1)
    if word in CALLS:
        return [word]
    with located(place):
        bid = parse_contract(word)
    return [f"{bid.level}{strain_name(bid.trump)}", DOUBLE, REDOUBLE][: 1 + bid.doubles]


def differences(board: Board, recorded: Recorded) -> Iterator[str]:
    """What is wrong with the auction of a board whose contract is stated apart from it."""
    auction, illegal = recorded
    if illegal:
        yield illegal
    stated = board.passed_out or board.contract
    agrees = board.contract == auction.contract and (board.passed_out or board.declarer in (None, auction.declarer))
    if stated and auction.finished and not agrees:
        yield (
            f"the contract's tags and the auction differ: {contract_text(board.contract, board.declarer)} against "
            f"{contract_text(auction.contract, auction.declarer)}. The tags are followed: correct whichever is wrong."
        )
