"""Deals as PBN and as LIN, in pieces of text. Hands are North first."""

from collections.abc import Iterable, Iterator
from functools import cache

from cardsearch.formats.records.lin import SEAT_ORDER
from cardsearch.tricks.auction import DOUBLE, PASS, REDOUBLE, Auction
from cardsearch.tricks.board_set import Dealt
from cardsearch.tricks.cards import RANKS, SUIT_BITS, WHOLE_SUIT, Seat, Suit, holding_name
from cardsearch.tricks.rules import Play
from cardsearch.tricks.scoring import strain_name
from cardsearch.tricks.view import Stakes

_FOUR_HANDS = " ".join([".".join(["%s"] * len(Suit))] * len(Seat))
_LIN_CALLS = {PASS: "p", DOUBLE: "d", REDOUBLE: "r"}


def write_pbn(boards: Iterable[Dealt]) -> Iterator[str]:
    holdings, shifts = _holdings(), [SUIT_BITS * suit for suit in Suit]
    yield "% PBN 2.1\n"
    for first, deals, (dealer, sides, stakes, play, auction) in boards:
        before = f'[Dealer "{dealer.name}"]\n[Vulnerable "{("None", "NS", "EW", "All")[_numbered(sides)]}"]\n'
        after = (_contract_tags(stakes, play) if stakes else "") + (_auction_section(auction) if auction else "")
        for number, deal in enumerate(deals, first):
            suits = tuple([holdings[hand >> shift & WHOLE_SUIT] for hand in map(int, deal) for shift in shifts])
            yield f'[Board "{number}"]\n{before}[Deal "N:{_FOUR_HANDS % suits}"]\n{after}\n'


def write_lin(boards: Iterable[Dealt]) -> Iterator[str]:
    """LIN has a contract only as the end of an auction."""
    for first, deals, (dealer, sides, _, _, auction) in boards:
        calls = "".join(f"mb|{_LIN_CALLS.get(call, call[:2])}|" for call in auction.calls) if auction else ""
        for number, deal in enumerate(deals, first):
            hands = ("".join(suit.name + holding_name(deal[seat], suit) for suit in Suit) for seat in SEAT_ORDER)
            dealt = f"{SEAT_ORDER.index(dealer) + 1}{','.join(hands)}"
            yield f"qx|o{number}|md|{dealt}|rh||ah|Board {number}|sv|{'oneb'[_numbered(sides)]}|{calls}pg||\n"


def _numbered(vulnerable: frozenset[int]) -> int:
    return sum(1 << side for side in vulnerable)


def _contract_tags(stakes: Stakes, play: Play) -> str:
    declarer, leader = f'[Declarer "{stakes.declarer.name}"]\n', play.first_leader.name
    if stakes.contract is None:
        # PBN allows a bare strain as the Contract, but endplay then refuses the file. Unknown tags do no harm.
        return f'{declarer}[Trump "{strain_name(play.trump)}"]\n[Leader "{leader}"]\n'
    lead = "" if play.first_leader == stakes.declarer.after() else f'[Play "{leader}"]\n*\n'
    return f'{declarer}[Contract "{stakes.contract}"]\n{lead}'


def _auction_section(auction: Auction) -> str:
    words = ["Pass" if call == PASS else call for call in auction.calls] + ["+"] * (not auction.finished)
    rows = (" ".join(words[start : start + len(Seat)]) + "\n" for start in range(0, len(words), len(Seat)))
    return f'[Auction "{auction.dealer.name}"]\n{"".join(rows)}'


@cache
def _holdings() -> list[str]:
    """The name of every holding, by its bits."""
    names = [""]
    for rank in RANKS:
        names += [name + rank for name in names]
    return names
