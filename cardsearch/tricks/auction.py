"""The auction: its calls, their rules, and the contract and declarer that follow."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.scoring import Contract, strain_name

Call: TypeAlias = str
"""`P`, `X`, `XX`, or a bid such as `1S` or `3NT`."""

PASS, DOUBLE, REDOUBLE = "P", "X", "XX"
STRAINS = (Suit.C, Suit.D, Suit.H, Suit.S, None)
BIDS = {f"{level}{strain_name(strain)}": Contract(level, strain) for level in range(1, 8) for strain in STRAINS}
"""From the lowest up."""
CALLS = {call: number for number, call in enumerate((*BIDS, PASS, DOUBLE, REDOUBLE))}
"""Each call's number. A higher bid has a higher one."""

_WORDS = {PASS: "pass", DOUBLE: "double", REDOUBLE: "redouble"}


class Standing(NamedTuple):
    """Where an auction stands between two calls."""

    bid: Call | None = None
    doubles: int = 0
    bidder: Seat | None = None
    passes: int = 0
    """Since the last other call."""

    @property
    def finished(self) -> bool:
        return self.passes >= (3 if self.bid else 4)

    def then(self, seat: Seat, call: Call) -> "Standing":
        if call == PASS:
            return Standing(self.bid, self.doubles, self.bidder, self.passes + 1)
        return Standing(call, 0, seat) if call in BIDS else Standing(self.bid, len(call), self.bidder)

    def objection(self, seat: Seat, call: Call) -> str | None:
        """Why the call cannot be made now, if it cannot."""
        if self.finished:
            return "after the end of the auction"
        if call == PASS:
            return None
        if self.bid is None or self.bidder is None:
            return None if call in BIDS else "before anyone has bid"
        after = f"after {self.bid}{DOUBLE * self.doubles}"
        if call in BIDS:
            return None if CALLS[call] > CALLS[self.bid] else f"{after}, since a bid must be higher than the last"
        if (seat.side == self.bidder.side) != (call == REDOUBLE):
            return f"{after}, which is {'the other' if call == REDOUBLE else 'their own'} side's bid"
        if self.doubles != len(call) - 1:
            return f"{after}, which is {('not doubled', 'already doubled', 'already redoubled')[self.doubles]}"
        return None


@dataclass(frozen=True)
class Auction:
    """The calls so far. A reader checks them once, with `faults`."""

    dealer: Seat
    calls: tuple[Call, ...] = ()

    def turns(self) -> Iterator[tuple[Seat, Call, Standing]]:
        """Each call, with who made it and where the auction stood before it."""
        standing = Standing()
        for number, call in enumerate(self.calls):
            yield (seat := self.dealer.after(number)), call, standing
            standing = standing.then(seat, call)

    def faults(self) -> Iterator[tuple[int, str]]:
        """Each call that breaks the rules: how many calls came before it, and what is wrong."""
        for number, (seat, call, standing) in enumerate(self.turns()):
            if objection := standing.objection(seat, call):
                yield number, f"{seat.word} cannot call {call} {objection}"

    @cached_property
    def standing(self) -> Standing:
        standing = Standing()
        for number, call in enumerate(self.calls):
            standing = standing.then(self.dealer.after(number), call)
        return standing

    @property
    def finished(self) -> bool:
        return self.standing.finished

    @property
    def contract(self) -> Contract | None:
        """The last bid so far, with its doubles. A finished auction without one was passed out."""
        bid, doubles, *_ = self.standing
        return None if bid is None else replace(BIDS[bid], doubles=doubles)

    @property
    def declarer(self) -> Seat | None:
        """Of the side that bid last, the player who first named that strain."""
        bid, _, bidder, _ = self.standing
        if bid is None or bidder is None:
            return None
        named = (number for number, call in enumerate(self.calls) if call[1:] == bid[1:] and call in BIDS)
        return next(seat for seat in map(self.dealer.after, named) if seat.side == bidder.side)

    def closed(self) -> "Auction":
        """The auction with the passes that would end it."""
        return Auction(self.dealer, self.calls + (PASS,) * ((3 if self.standing.bid else 4) - self.standing.passes))


def call_symbol(call: Call) -> str:
    """A call as people read it: `1♠`, `3NT` or `pass`."""
    if call not in BIDS:
        return _WORDS[call]
    return call if (suit := BIDS[call].trump) is None else f"{call[0]}{suit.symbol}"
