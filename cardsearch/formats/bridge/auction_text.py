"""An auction as players type it: `1NT P 3NT P P P`, `1NT-3NT`, or `1H-(1S)-2H`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from cardsearch.core.errors import CardsearchError, caution
from cardsearch.formats.bridge.notation import capitals
from cardsearch.formats.text import quoted
from cardsearch.tricks.auction import BIDS, CALLS, DOUBLE, PASS, REDOUBLE, Auction, Call
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.scoring import Contract

ALL_PASS, GOES_ON = "AP", "?"

LONGEST = 5000
"""In characters. The longest legal auction has 319 calls."""

_SPELLINGS = {
    ALL_PASS: r"ALL\s*PASS(?:ED)?|AP|END|PASSED\s*OUT",
    PASS: r"PASS|NO\s*BID|NB|P",
    REDOUBLE: r"REDOUBLED?|REDBL|RDBL|RDB|XX|R",
    DOUBLE: r"DOUBLED?|DBLE?|X|D",
    GOES_ON: r"\?",
}
_STRAINS = r"NO\s*TRUMPS?|NT|N|SPADES?|HEARTS?|DIAMONDS?|CLUBS?|[SHDC]"
_WORD = re.compile(
    rf"(?P<level>[1-7])\s*!?(?P<strain>{_STRAINS})(?:\?(?=\s*[^\s?]))?"
    + "".join(f"|(?P<call{number}>{spellings})" for number, spellings in enumerate(_SPELLINGS.values()))
    + r"|(?P<mark>[()])|[-\s,;:./|>!*]"
)
_DOUBLED_CONTRACT = re.compile(r"(?:(?<=\d[SHDCN])|(?<=\dNT))(XX?)(?=(?: \?)?$)")
"""The end of `1S-4SX`."""
_CURE = "Write calls such as 1S, 3NT, P, X and XX, or just one side's: 1NT-3NT."


def parse_auction(text: str, dealer: Seat) -> Auction:
    """The closing passes may be left out. A `?` after the last call says that the auction is not over."""
    if len(text) > LONGEST:
        raise CardsearchError(f"this is longer than any auction. {_CURE}")
    plain = _DOUBLED_CONTRACT.sub(lambda end: f" (X){' XX' * (len(end[1]) - 1)}", capitals(text))
    if re.search(r"-\s*-", plain):
        raise CardsearchError(f"two dashes have no call between them. Write P for a pass. {_CURE}")
    written = list(_words(plain))
    goes_on = bool(written) and written[-1][0] == GOES_ON
    if not (written := written[: len(written) - goes_on]):
        raise CardsearchError(f"there is no call. {_CURE}")
    calls = [call for call, _ in written]
    if "(" in capitals(text) or ("-" in plain and _is_one_sided(written)):
        cure = "Calls outside brackets are all one side's, with the other side's passes left out."
        auction = _checked(_with_passes(written), dealer, cure)
    else:
        auction = _checked(enumerate(calls, 1), dealer, "Correct the auction.")
        _doubt_sides(calls, hyphens="-" in plain)
    return auction if goes_on else auction.closed()


def write_auction(auction: Auction) -> str:
    return " ".join(auction.calls + (GOES_ON,) * (not auction.finished))


def contract_text(contract: Contract | None, declarer: Seat | None) -> str:
    if contract is None:
        return "a passed-out board"
    return f"{contract}{'' if declarer is None else f' by {declarer.word}'}"


def agreed(auction: Auction, contract: Contract | None, declarer: Seat | None) -> tuple[Contract | None, Seat | None]:
    """The contract and declarer of a finished auction, which must be those stated beside it, if any are.

    One that is not over leaves them as they are.
    """
    if not auction.finished:
        if contract and (bid := auction.standing.bid) and CALLS[str(replace(contract, doubles=0))] < CALLS[bid]:
            raise CardsearchError(f"the auction has reached {bid}, but the contract is {contract}. Correct one.")
        return contract, declarer
    reached = contract_text(auction.contract, auction.declarer)
    if contract not in (None, auction.contract):
        raise CardsearchError(f"the auction ends in {reached}, but the contract is {contract}. Correct or remove one.")
    if declarer is not None and auction.declarer is not None and declarer is not auction.declarer:
        raise CardsearchError(
            f"with {auction.dealer.word} as dealer the auction ends in {reached}, but the declarer is {declarer.word}. "
            f"Correct one, or give {auction.dealer.after(declarer - auction.declarer).word} as the dealer."
        )
    return auction.contract, auction.declarer


def _words(text: str) -> Iterator[tuple[Call, bool]]:
    """Each call, and whether it is in brackets."""
    at, number, bracketed = 0, 0, False
    while at < len(text):
        if not (word := _WORD.match(text, at)):
            start, rest = re.split(r"[-\s,;()]", text[:at])[-1], re.split(r"[-\s,;()]", text[at:])[0]
            raise CardsearchError(f"call {number + (not start)}: {quoted(start + rest)} is not a call. {_CURE}")
        at = word.end()
        if word["mark"]:
            bracketed = word["mark"] == "("
        elif word.lastgroup:
            number += 1
            if word["level"]:
                yield word["level"] + word["strain"][0].replace("N", "NT"), bracketed
            else:
                yield list(_SPELLINGS)[int(word.lastgroup.removeprefix("call"))], bracketed


def _checked(numbered: Iterable[tuple[int, Call]], dealer: Seat, cure: str) -> Auction:
    """Passes after the end do no harm."""
    auction = Auction(dealer)
    for number, call in numbered:
        if call == GOES_ON:
            raise CardsearchError(f"call {number} is a ?, which may only end an auction. {_CURE}")
        seat, standing = dealer.after(len(auction.calls)), auction.standing
        if call == ALL_PASS or (call == PASS and auction.finished):
            auction = auction.closed()
        elif objection := standing.objection(seat, call):
            raise CardsearchError(f"call {number}: {seat.word} cannot call {call} {objection}. {cure}")
        else:
            auction = Auction(dealer, (*auction.calls, call))
    return auction


def _is_one_sided(written: list[tuple[Call, bool]]) -> bool:
    """While the other side is silent nobody doubles, and a pass is either the first call or the last."""
    calls = [call for call, _ in takewhile(lambda each: not each[1], written)]
    inner = calls[calls[:1] == [PASS] : len(calls) - (calls[-1:] in ([PASS], [ALL_PASS]))]
    return all(call in BIDS for call in inner)


def _doubt_sides(calls: list[Call], hyphens: bool) -> None:
    """Warn where calls that are read as each player's in turn may well be one side's."""
    bids = list(takewhile(BIDS.__contains__, calls))
    rest = calls[len(bids) :]
    if len(bids) > 1 and BIDS.keys().isdisjoint(rest) and (hyphens or rest[-3:] != [PASS] * 3):
        caution(
            f"{' '.join(bids)} is read as each player's call in turn, so both sides have bid. For one side's calls, "
            f"write {'-'.join(bids)}{DOUBLE * (DOUBLE in rest)}."
        )


def _with_passes(written: list[tuple[Call, bool]]) -> Iterator[tuple[int, Call]]:
    """The other side passes between two calls of one side. Each call comes after its place among those written."""
    for number, (call, theirs) in enumerate(written, 1):
        if number > 1 and theirs == written[number - 2][1] and call != ALL_PASS:
            yield number, PASS
        yield number, call
