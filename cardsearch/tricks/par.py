"""Par: the result of an auction in which all four players see every card."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from cardsearch.tricks.auction import BIDS
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.scoring import Contract


class ParContract(NamedTuple):
    contract: Contract
    declarers: tuple[Seat, ...]
    tricks: int


class Par(NamedTuple):
    score: int
    """North-South's."""
    contracts: tuple[ParContract, ...]
    """The lowest in each strain that gives the score and that the other side cannot profitably outbid."""


def par_of(tricks: Mapping[Suit | None, Sequence[int]], dealer: Seat, vulnerable: frozenset[int]) -> Par:
    """`tricks` has, for each strain, what each declarer takes. A contract is doubled exactly when it fails."""
    higher: dict[Seat, int] = {}  # North-South's score if a seat makes its best bid above the one in hand
    outbid: dict[int, int] = {}  # the same for a side, if that bid is then passed out
    resting: dict[tuple[int, Suit | None, Seat], Contract] = {}

    def best(seat: Seat, *scores: int) -> int:
        return min(scores) if seat.side else max(scores)

    def after_turns(first: Seat, turns: int, passed: int) -> int:
        """The score once so many seats have each had the chance to bid. It is `passed` if none does."""
        for seat in reversed([first.after(turn) for turn in range(turns)]):
            passed = best(seat, passed, higher.get(seat, passed))
        return passed

    for bid in reversed(BIDS.values()):
        scores = {}
        for seat in Seat:
            taken, opponent = tricks[bid.trump][seat], seat.after()
            contract = replace(bid, doubles=1) if taken < bid.tricks else bid
            scores[seat] = score = contract.score(taken, seat.side in vulnerable) * (-1 if seat.side else 1)
            if best(opponent, score, outbid.get(opponent.side, score)) == score:
                resting[score, bid.trump, seat] = contract
        outcomes = {seat: after_turns(seat.after(), len(Seat) - 1, score) for seat, score in scores.items()}
        for seat, score in scores.items():
            higher[seat] = best(seat, outcomes[seat], higher.get(seat, outcomes[seat]))
            outbid[seat.side] = best(seat, score, outbid.get(seat.side, score))

    par = after_turns(dealer, len(Seat), 0)
    declarers: dict[tuple[Contract, int, int], list[Seat]] = {}
    for trump, seat in product((None, *Suit), Seat):
        if found := resting.get((par, trump, seat)):
            declarers.setdefault((found, tricks[trump][seat], seat.side), []).append(seat)
    return Par(par, tuple(ParContract(each, tuple(seats), taken) for (each, taken, _), seats in declarers.items()))
