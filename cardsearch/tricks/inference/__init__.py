"""What the auction and the opening lead say of the hidden hands, as a weight for each deal. docs/auction.md has why."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardsearch.core.position import Deals, Floats
from cardsearch.tricks.auction import Call
from cardsearch.tricks.cards import RANKS, Card, Hand, Seat, Suit
from cardsearch.tricks.evidence import Inference
from cardsearch.tricks.holdings import LENGTH, PACK_POINTS, POINTS, RANKS_HELD, holdings_of
from cardsearch.tricks.inference.calls import (
    FACTORS,
    HONOURS,
    LONGEST,
    STRONGEST,
    Factors,
    chances_of_calls,
    factors_of,
)
from cardsearch.tricks.inference.leads import context_of, lead_factors, likeliest_card
from cardsearch.tricks.inference.network import fitted
from cardsearch.tricks.view import Layout

SOFTEST = 14.0
"""No length or total of points has a logarithm further than this below the likeliest's, whatever the auction."""

RARE_CALL = 0.0003
"""A call that experts make less often than this, after the calls before it, is unlike those that the model knows."""


@dataclass(frozen=True, eq=False)
class Leaning:
    """A deal's weight is the product of a factor for each holding and one for each hand's points.

    These are their logarithms. A hand in view has factors of 1.
    """

    holdings: Floats
    """[seat, suit, holding]"""
    points: Floats
    """[seat, points]"""
    cards: Floats
    """[seat, suit, place]. Without a lead, a holding's factor is those of its cards times one for its length."""
    seats: tuple[Seat, ...]
    """The hands that have factors."""
    lead: Card | None
    """The opening lead, where it counts."""

    def logs(self, deals: Deals) -> Floats:
        logs = np.zeros(len(deals))
        for seat in self.seats:
            held = holdings_of(deals[:, seat])
            logs += sum(self.holdings[seat, suit, held[suit]] for suit in Suit)
            logs += self.points[seat, POINTS[held].sum(axis=0)]
        return logs


class RareCall(NamedTuple):
    seat: Seat
    call: Call


def leaning_of(layout: Layout) -> Leaning | None:
    """None where nothing is inferred of any hidden hand."""
    if (inference := layout.evidence.inference) is None:
        return None
    leader, played = layout.play.first_leader, layout.play.cards
    lead = played[0] if played and inference.contract and leader in layout.hidden else None
    return _leaning(inference, layout.hidden, leader, lead)


@lru_cache(maxsize=8)
def _leaning(inference: Inference, hidden: tuple[Seat, ...], leader: Seat, lead: Card | None) -> Leaning | None:
    auction, callers = inference.auction, _callers(inference)
    if not (seats := tuple(seat for seat in hidden if seat in callers or (seat is leader and lead is not None))):
        return None
    factors, read = _factors(inference), np.array([seat in hidden for seat in Seat])
    lengths, points = _softened(factors.lengths) * read[:, None, None], _softened(factors.points) * read[:, None]
    cards = np.zeros((len(Seat), len(Suit), len(RANKS)))
    cards[read, :, :HONOURS] = factors.honours[read]
    holdings = cards @ RANKS_HELD.T + lengths[:, :, np.minimum(LENGTH, LONGEST)]
    if lead is not None and inference.contract:
        context = context_of(auction, factors, inference.contract, leader)
        holdings[leader] += lead_factors(fitted("suits"), fitted("cards"), context, lengths[leader], lead)
    return Leaning(holdings, points[:, np.minimum(np.arange(PACK_POINTS + 1), STRONGEST)], cards, seats, lead)


def expert_lead(inference: Inference, leader: Seat, hand: Hand) -> Card:
    """The opening lead that the model expects from a hand."""
    assert inference.contract
    context = context_of(inference.auction, _factors(inference), inference.contract, leader)
    return likeliest_card(fitted("suits"), fitted("cards"), context, hand)


def _callers(inference: Inference) -> set[Seat]:
    """The seats whose calls are read."""
    return {seat for seat, _, _ in inference.auction.turns()} - inference.overruled if inference.auction else set()


def _factors(inference: Inference) -> Factors:
    if inference.auction is None:
        return Factors.of(np.zeros((len(Seat), FACTORS)))
    return factors_of(fitted("calls"), inference.auction, inference.vulnerable, _callers(inference))


def _softened(logs: Floats) -> Floats:
    return np.asarray(np.maximum(logs - logs.max(axis=-1, keepdims=True), -SOFTEST))


def rare_calls(inference: Inference) -> list[RareCall]:
    """The calls that the model has seldom met in their place, of the seats that it reads."""
    if (auction := inference.auction) is None:
        return []
    chances = chances_of_calls(fitted("calls"), auction, inference.vulnerable)
    turns = zip(auction.turns(), chances, strict=True)
    return [RareCall(seat, call) for (seat, call, _), p in turns if p < RARE_CALL and seat not in inference.overruled]
