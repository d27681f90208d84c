"""What a player's calls say of the hand: a factor for each suit's length, for the points and for each honour.

The network sees the auction as the player did at their last call, and no card. The chance of the calls, given the
hand, is taken to be in proportion to the product of the hand's factors.
"""

from collections.abc import Container, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.position import Floats
from cardsearch.tricks.auction import BIDS, CALLS, DOUBLE, PASS, REDOUBLE, STRAINS, Auction, Call, Standing
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.inference.network import Network, Rows

Ints = NDArray[np.int64]

LONGEST, STRONGEST, HONOURS = 8, 29, 5
"""A longer suit, or a stronger hand, has the same factor as these. The honours reach down to the ten."""

FACTORS = len(Suit) * (LONGEST + 1) + STRONGEST + 1 + len(Suit) * HONOURS
"""The first outputs are their logarithms, in that order. The others score each call that might come next."""

_KINDS = (3 * len(BIDS) + 2, 2 * len(CALLS) + 1, 12 * len(STRAINS) + 1, 64)
"""How many values each of a call's tokens has."""
_STARTS = np.cumsum((0, *_KINDS))
_TOKENS = int(_STARTS[-1])
INPUTS = len(Seat) * _TOKENS + 2 * len(BIDS) + 2


class Factors(NamedTuple):
    """Logarithms. Each array has a first axis for the seat."""

    lengths: Floats
    """[seat, suit, length up to `LONGEST`]"""
    points: Floats
    """[seat, points up to `STRONGEST`]"""
    honours: Floats
    """[seat, suit, place]"""

    @classmethod
    def of(cls, outputs: Floats) -> "Factors":
        lengths, points, honours, _ = np.split(outputs, np.cumsum([4 * (LONGEST + 1), STRONGEST + 1, 4 * HONOURS]), 1)
        return cls(lengths.reshape(len(outputs), 4, -1), points, honours.reshape(len(outputs), 4, -1))


def factors_of(model: Network, auction: Auction, vulnerable: frozenset[int], seats: Container[Seat]) -> Factors:
    """Those of some seats, which must have called. The others have factors of 1."""
    last = last_calls(np.array([auction.dealer]), np.array([len(auction.calls)]))[0]
    return Factors.of(_outputs(model, auction, vulnerable, last) * [[seat in seats] for seat in Seat])


def chances_of_calls(model: Network, auction: Auction, vulnerable: frozenset[int]) -> Floats:
    """How often each call follows those before it, whatever the hands."""
    turns = np.arange(len(auction.calls))
    scores = _outputs(model, auction, vulnerable, turns - 1)[:, FACTORS:]
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(chances[turns, [CALLS[call] for call in auction.calls]] / chances.sum(axis=1))


def last_calls(dealers: Ints, calls: Ints) -> Ints:
    """[auction, seat]: the number of the seat's last call among so many, or -1."""
    last = calls[:, None] - 1
    return np.asarray(np.maximum(last - (dealers[:, None] + last - np.arange(len(Seat))) % len(Seat), -1))


def _outputs(model: Network, auction: Auction, vulnerable: frozenset[int], last: Ints) -> Floats:
    tokens = np.array(list(tokens_of(auction)), np.int64).reshape(-1, len(_KINDS) + 1)
    sides = np.array([side in vulnerable for side in (0, 1)])[(auction.dealer + last[:, None] + (0, 1)) % 2]
    return model(inputs_of(np.broadcast_to(tokens, (len(last), *tokens.shape)), last, sides))


def inputs_of(tokens: Ints, last: Ints, vulnerable: NDArray[np.bool_]) -> Rows:
    """A row for each auction, as it stood after call number `last`, from the seat of the player who made that call.

    `tokens` is [auction, call, token], and `vulnerable` has a column for that player's side and one for the other.
    """
    inputs = np.zeros((len(last), INPUTS), np.float32)
    row, call = np.nonzero(np.arange(tokens.shape[1]) <= last[:, None])
    seat = (last[row] - call) % len(Seat)
    inputs[row[:, None], _TOKENS * seat[:, None] + _STARTS[:-1] + tokens[row, call, :-1]] = 1
    row = np.flatnonzero(last >= 0)
    row = row[tokens[row, last[row], -1] >= 0]
    inputs[row, len(Seat) * _TOKENS + tokens[row, last[row], -1]] = 1
    inputs[:, -2:] = vulnerable
    return inputs


def tokens_of(auction: Auction) -> Iterator[tuple[int, ...]]:
    """For each call: what it was, its place among the player's calls, its strain's past, and its part in the auction.

    A last number gives the bid that stands after the call and whose it is, or is -1.
    """
    named: list[set[Suit | None]] = [set() for _ in Seat]
    actions, opener = [0] * len(Seat), None
    for number, (seat, call, before) in enumerate(auction.turns()):
        ordinal = 2 * len(CALLS) if call == PASS or actions[seat] > 1 else actions[seat] * len(CALLS) + CALLS[call]
        # An opening goes by its position, and a later call by how many its side has made.
        stage = number if opener is None else 4 + 6 * (seat.side == opener) + min(5, sum(actions[seat.side :: 2]))
        kind = 0 if call == PASS else 1 if call not in BIDS else 2 + (BIDS[call].trump is None)
        bid, _, bidder, _ = before.then(seat, call)
        standing = -1 if bid is None or bidder is None else 2 * CALLS[bid] + (bidder.side == seat.side)
        yield _call_token(call, before), ordinal, _strain_token(seat, call, before, named), 4 * stage + kind, standing
        actions[seat] += call != PASS
        if call in BIDS:
            named[seat].add(BIDS[call].trump)
            opener = seat.side if opener is None else opener


def _call_token(call: Call, before: Standing) -> int:
    """A pass or a double means little without the bid before it."""
    if call in BIDS:
        return CALLS[call]
    if call == REDOUBLE or before.bid is None:
        return 3 * len(BIDS) + (call == REDOUBLE)
    return (1 + (call == DOUBLE)) * len(BIDS) + CALLS[before.bid]


def _strain_token(seat: Seat, call: Call, before: Standing, named: list[set[Suit | None]]) -> int:
    """A bid's strain; whether it is a rebid, a raise, a cue-bid or new; and how far it jumps."""
    if call not in BIDS:
        return 12 * len(STRAINS)
    strain = BIDS[call].trump
    earlier = (named[seat], named[seat.partner], named[seat.after()] | named[seat.after(3)], {strain})
    jump = (CALLS[call] - 1 - (-1 if before.bid is None else CALLS[before.bid])) // len(STRAINS)
    return 12 * STRAINS.index(strain) + 3 * [strain in each for each in earlier].index(True) + min(jump, 2)
