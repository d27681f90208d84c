"""A line played out on deals that it wins, against defenders who follow the usual maxims."""

from typing import NamedTuple

import numpy as np

from cardsearch.core.position import Deals, Floats
from cardsearch.tricks.belief.lines.layouts import Ints, counted_seat, deals_of
from cardsearch.tricks.belief.lines.line import Cases, Line
from cardsearch.tricks.cards import Card, Hand, Suit, cards_above, cards_in, hand_of, place_of, suit_of
from cardsearch.tricks.dealing import likelihood
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import Play, legal_cards, winning_turn
from cardsearch.tricks.view import View

FAIR_DEALS = 26
BAD_BREAKS = 3
"""The extra deals for each defender's shortage in each of declarer's long suits."""
TEN = 4
"""The place of the lowest honour."""


class Playout(NamedTuple):
    deal: tuple[Hand, ...]
    """Four hands, North first, as they were before the play."""
    play: Play
    weight: float


def playouts(line: Line, rng: np.random.Generator) -> list[Playout]:
    """A sample of the won deals, the likeliest first, each played until the contract is made."""
    cases = line.proof.cases
    draws, weights = _sampled(line.view, cases, rng)
    chosen = sorted(np.repeat(np.arange(len(draws)), draws).tolist(), key=lambda case: -cases.weights[case])
    deals = _shuffled(line.view, cases.blocks, cases.deals[chosen], rng).tolist()
    return [
        Playout(tuple(deal), played_out(line, tuple(deal)), float(weights[case]))
        for case, deal in zip(chosen, deals, strict=True)
    ]


def played_out(line: Line, deal: tuple[Hand, ...]) -> Play:
    """The play until the contract is made, in a deal that the line wins."""
    view = line.view
    play, side, need, ours = view.layout.play, view.mover.side, target(view), view.controlled
    while play.won_by(side) < need:
        play = play.then(line.choose(play) if play.mover in ours else plain_card(deal, play))
    return play


def plain_card(deal: tuple[Hand, ...], play: Play) -> Card:
    """A defender's card: second hand low, third hand high, cover an honour, and win as cheaply as possible."""
    seat, trick = play.mover, play.trick
    hand, left, right = (deal[seat.after(turns)] & ~play.played for turns in (0, 1, 3))
    if not trick:
        return _lead(hand, left, right, play)
    cards = list(cards_in(legal_cards(hand, trick)))[::-1]
    follows = suit_of(cards[0]) == suit_of(trick[0])
    heading = [card for card in cards if play.would_head(card)]
    replies = [] if play.last_to_play else list(cards_in(left & suit_of(trick[0]).cards))
    partners = winning_turn(trick, play.trump) == len(trick) - 2
    if heading and not (partners and not any(card < trick[-2] for card in replies)):
        if not follows or play.last_to_play:
            return heading[0]
        if len(trick) == 2:
            return next(card for card in heading if not any(heading[-1] < reply < card for reply in replies))
        if place_of(trick[0]) <= TEN:
            return heading[0]
    return cards[0] if follows else _discard(hand, left, right, play)


def _lead(hand: Hand, left: Hand, right: Hand, play: Play) -> Card:
    """Go on with the defenders' suit, unless that gives a ruff and discard or leads away from an honour."""
    trumps, side = 0 if play.trump is None else play.trump.cards, play.mover.side
    first = next(
        (suit_of(trick[0]) for trick, seat in zip(play.tricks, play.leaders, strict=False) if seat.side == side), None
    )

    def option(suit: Suit) -> tuple[int, Card]:
        cards, theirs = list(cards_in(hand & suit.cards)), (left | right) & suit.cards
        master = not theirs & cards_above(cards[0])
        solid = master or (len(cards) > 1 and theirs & cards_above(cards[0]) == theirs & cards_above(cards[1]))
        gift = not theirs and left & trumps and right & trumps
        risky = not solid and place_of(cards[0]) < TEN
        return 8 * bool(gift) + 2 * risky - 3 * (suit == first) - master, cards[0 if solid else -1]

    return min(option(suit) for suit in Suit if hand & suit.cards)[1]


def _discard(hand: Hand, left: Hand, right: Hand, play: Play) -> Card:
    """Keep trumps, guards to honours, and length with declarer's long suits."""

    def cost(suit: Suit) -> tuple[bool, bool, int]:
        own = hand & suit.cards
        longest = max((left & suit.cards).bit_count(), (right & suit.cards).bit_count())
        higher = ((left | right) & cards_above(next(cards_in(own)))).bit_count()
        needed = higher + 1 if higher < longest else 0
        return suit == play.trump, own.bit_count() == needed, needed - own.bit_count()

    return (hand & min((suit for suit in Suit if hand & suit.cards), key=cost).cards).bit_length() - 1


def _sampled(view: View, cases: Cases, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """How often each case is drawn, and a draw's weight. Bad breaks are sought out: a fair sample would miss them."""
    layout, chances = view.layout, cases.weights * cases.won
    if np.count_nonzero(chances) <= FAIR_DEALS and all(block.bit_count() == 1 for block in cases.blocks):
        return (chances > 0).astype(np.int64), chances
    strata = [(chances, FAIR_DEALS)]
    for suit in Suit:
        missing, live = (layout.missing & suit.cards).bit_count(), (layout.live & suit.cards).bit_count()
        for seat in layout.hidden if live > 2 * missing + (suit != layout.play.trump) else ():
            short = np.bitwise_count(cases.deals[:, seat] & layout.missing & suit.cards) <= (missing - 3) // 2
            strata.append((chances * short, BAD_BREAKS))
    drawn, expected = np.zeros(len(chances), np.int64), np.zeros(len(chances))
    for stratum, draws in strata:
        if stratum.any():
            marks = (np.arange(draws) + rng.random()) / draws * stratum.cumsum()[-1]
            np.add.at(drawn, np.searchsorted(stratum.cumsum(), marks), 1)
            expected += draws * stratum / stratum.sum()
    return drawn, chances / np.where(drawn, expected, 1)


def _shuffled(view: View, blocks: tuple[Hand, ...], deals: Deals, rng: np.random.Generator) -> Deals:
    """For each case's sample, a deal of that case that fits the evidence, with each block shuffled."""
    seat, tries = counted_seat(view), 16
    held = np.repeat(deals[:, seat], tries)
    hands = np.zeros_like(held)
    for block in blocks:
        cards = rng.permuted(np.tile([hand_of([card]) for card in cards_in(block)], (len(held), 1)), axis=1)
        hands |= (cards * (np.arange(cards.shape[1]) < np.bitwise_count(held & block)[:, None])).sum(axis=1)
    dealt = deals_of(view, seat, hands)
    fits = likelihood(view.layout, dealt).reshape(len(deals), tries) > 0
    return np.where(fits.any(axis=1, keepdims=True), dealt[tries * np.arange(len(deals)) + fits.argmax(axis=1)], deals)
