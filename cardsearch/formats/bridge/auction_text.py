"""An auction as players type it: `1NT P 3NT P P P`, `1NT-3NT`, or `1H-(1S)-2H`."""

import re
from collections.abc import Iterator

from cardsearch.core.errors import CardsearchError, caution
from cardsearch.formats.bridge.notation import capitals
from cardsearch.formats.text import quoted
from cardsearch.tricks.auction import BIDS, DOUBLE, PASS, REDOUBLE, Auction, Call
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
_CURE = "Write calls such as 1S, 3NT, P, X and XX, or just one side's: 1NT-3NT."


def parse_auction(text: str, dealer: Seat) -> Auction:
    """The closing passes may be left out. A `?` after the last call says that the auction is not over."""
    if len(text) > LONGEST:
        raise CardsearchError(f"this is longer than any auction. {_CURE}")
    written = list(_words(capitals(text)))
    goes_on = bool(written) and written[-1][0] == GOES_ON
    written = written[: len(written) - goes_on]
    if not written:
        raise CardsearchError(f"there is no call. {_CURE}")
    calls = [call for call, _ in written]
    if any(theirs for _, theirs in written) or ("-" in capitals(text) and _is_one_sided(calls)):
        numbered = list(_with_passes(written))
    else:
        numbered = list(enumerate(calls, 1))
        if len(calls) > 1 and all(call in BIDS for call in calls):
            caution(
                f"the auction {quoted(text)} is read as each player's call in turn. For one side's calls, write "
                f"{'-'.join(calls)}."
            )
    auction = Auction(dealer)
    for number, call in numbered:
        if call == GOES_ON:
            raise CardsearchError(f"call {number} is a ?, which may only end an auction. {_CURE}")
        seat, standing = dealer.after(len(auction.calls)), auction.standing
        if call == ALL_PASS:
            auction = auction.closed()
        elif objection := standing.objection(seat, call):
            raise CardsearchError(f"call {number}: {seat.word} cannot call {call} {objection}. Correct the auction.")
        else:
            auction = Auction(dealer, (*auction.calls, call))
    return auction if goes_on else auction.closed()


def write_auction(auction: Auction) -> str:
    return " ".join(auction.calls + (GOES_ON,) * (not auction.finished))


def contract_text(contract: Contract | None, declarer: Seat | None) -> str:
    if contract is None:
        return "a passed-out board"
    return f"{contract}{'' if declarer is None else f' by {declarer.word}'}"


def agreed(auction: Auction, contract: Contract | None, declarer: Seat | None) -> tuple[Contract | None, Seat | None]:
    """The contract and declarer of a finished auction, which must be those stated beside it, if any are."""
    if not auction.finished:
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


def _is_one_sided(calls: list[Call]) -> bool:
    """While the other side is silent nobody doubles, and a pass is either the first call or the last."""
    inner = calls[calls[0] == PASS : len(calls) - (calls[-1] in (PASS, ALL_PASS))]
    return all(call in BIDS for call in inner)


def _with_passes(written: list[tuple[Call, bool]]) -> Iterator[tuple[int, Call]]:
    """The other side passes between two calls of one side. Each call comes after its place among those written."""
    for number, (call, theirs) in enumerate(written, 1):
        if number > 1 and theirs == written[number - 2][1] and call != ALL_PASS:
            yield number, PASS
        yield number, call
