"""The chance of an opening lead, given the leader's hand. One network picks the suit, and another the card."""

from math import comb

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.position import Floats
from cardsearch.tricks.auction import BIDS, DOUBLE, Auction
from cardsearch.tricks.cards import RANKS, WHOLE_SUIT, Card, Hand, Seat, Suit, cards_in, place_of, suit_of
from cardsearch.tricks.holdings import LENGTH, RANKS_HELD, holdings_of
from cardsearch.tricks.inference.calls import HONOURS, LONGEST, STRONGEST, Factors
from cardsearch.tricks.inference.network import Network, Rows, one_hot
from cardsearch.tricks.scoring import Contract

Ints = NDArray[np.int64]

WHIM = 0.02
"""The share of leads that are taken to follow no rule, so that any card of any holding can be led."""

_HOLDINGS = np.arange(WHOLE_SUIT + 1)
_HONOUR_BITS = (1 << HONOURS) - 1
_RESTS = np.array([float(comb(3 * len(RANKS), len(RANKS) - length)) for length in range(len(RANKS) + 1)])
"""By a holding's length, the ways to make up the rest of the hand."""
_USUAL_LENGTHS = np.bincount(np.minimum(LENGTH, LONGEST), _RESTS[LENGTH]).astype(np.float64)
_USUAL_POINTS = np.exp(-(((np.arange(STRONGEST + 1) - 10) / 4.1) ** 2) / 2)


def context_of(auction: Auction | None, factors: Factors, contract: Contract, leader: Seat) -> Rows:
    """A row for each suit: what the contract and the auction say of it. Seats are counted from the leader."""
    bid, doubled = np.zeros((2, len(Suit), len(Seat)))
    for seat, call, before in auction.turns() if auction else ():
        named = before.bid if call == DOUBLE else call
        if named in BIDS and (suit := BIDS[named].trump) is not None:
            (doubled if call == DOUBLE else bid)[suit, (seat - leader) % len(Seat)] = 1
    seats = (leader + np.arange(len(Seat))) % len(Seat)
    lengths = _mean(factors.lengths, _USUAL_LENGTHS)[seats].T - len(RANKS) / len(Suit)
    points = _mean(factors.points, _USUAL_POINTS)[seats] / 5 - 2
    level = contract.level
    shared = [auction is None, contract.trump is None, contract.doubles > 0, level < 3, level == 5, level > 5, *points]
    own = [(suit is contract.trump, suit <= Suit.H) for suit in Suit]
    return np.hstack([own, bid, doubled, lengths, np.tile(shared, (len(Suit), 1))], dtype=np.float32)


def _mean(logs: Floats, usual: Floats) -> Floats:
    masses = usual * np.exp(logs - logs.max(axis=-1, keepdims=True))
    return np.asarray(masses @ np.arange(len(usual)) / masses.sum(axis=-1))


def suit_inputs(holdings: Ints, context: Rows) -> Rows:
    """A row for each holding. Cards below the ten count only by their number."""
    honours = holdings[:, None] >> np.arange(HONOURS) & 1
    parts = [honours, one_hot(holdings & _HONOUR_BITS, _HONOUR_BITS + 1), one_hot(LENGTH[holdings], LONGEST + 1)]
    return np.hstack([*parts, context], dtype=np.float32)


def card_inputs(holdings: Ints, places: Ints, context: Rows) -> Rows:
    """A row for each card of a holding: its rank, how many are above and below it, its neighbours and the top cards."""
    above, below = LENGTH[holdings & (1 << places) - 1], LENGTH[holdings >> places + 1]
    neighbours = (holdings << 2 >> places)[:, None] >> np.array([0, 1, 3, 4]) & 1
    tops = holdings[:, None] >> np.arange(HONOURS + 1) & 1
    counts = [one_hot(places, len(RANKS)), one_hot(above, 6), one_hot(below, 5), one_hot(LENGTH[holdings], LONGEST)]
    return np.hstack([*counts, neighbours, tops, context], dtype=np.float32)


def likeliest_card(suits: Network, cards: Network, context: Rows, hand: Hand) -> Card:
    """The likeliest card of the suit that is likeliest to be led."""
    held = holdings_of(np.array([hand]))[:, 0]
    suit = Suit(int(np.where(held, suits(suit_inputs(held, context))[:, 0], -np.inf).argmax()))
    choices = list(cards_in(hand & suit.cards))
    rows = np.full(len(choices), suit)
    return choices[cards(card_inputs(held[rows], np.array(list(map(place_of, choices))), context[rows])).argmax()]


def lead_factors(suits: Network, cards: Network, context: Rows, lengths: Floats, lead: Card) -> Floats:
    """[suit, holding]: the logarithms of factors whose product is about in proportion to the chance of the lead.

    A suit is chosen with the chance appeal / sum of the four appeals. That is no product, which counting needs. So
    each suit's factor varies its own appeal, and holds the others at what is typical, given the leader's `lengths`.
    """
    led = suit_of(lead)
    _, examples, kinds = np.unique(LENGTH << HONOURS | _HOLDINGS & _HONOUR_BITS, True, True)
    scores = [suits(suit_inputs(examples, np.tile(row, (len(examples), 1))))[kinds, 0] for row in context]
    appeals = np.exp(scores)
    usual = _RESTS[LENGTH] * np.exp(lengths[:, np.minimum(LENGTH, LONGEST)])
    chosen = _chances_of_card(cards, context[led], place_of(lead))
    typical = np.exp(np.average(scores, axis=1, weights=usual))
    appeals[:, 0] = 0
    factors = np.empty_like(appeals)
    share = appeals[led] / (appeals[led] + typical.sum() - typical[led])
    factors[led] = (1 - WHIM) * share * chosen + WHIM / len(RANKS)
    typical[led] = np.exp(np.average(scores[led], weights=usual[led] * share * chosen))
    for suit in (suit for suit in Suit if suit is not led):
        factors[suit] = (1 - WHIM) * typical.sum() / (typical.sum() - typical[suit] + appeals[suit]) + WHIM
    return np.log(factors)


def _chances_of_card(cards: Network, context: Rows, place: int) -> Floats:
    """For each holding, the chance that the card in that place is the one led from it."""
    holdings, places = np.nonzero(RANKS_HELD * RANKS_HELD[:, [place]])
    appeals = np.zeros(RANKS_HELD.shape)
    inputs = card_inputs(holdings, places, np.tile(context, (len(holdings), 1)))
    appeals[holdings, places] = np.exp(cards(inputs)[:, 0])
    return np.asarray(appeals[:, place] / np.maximum(appeals.sum(axis=1), np.finfo(float).tiny))
