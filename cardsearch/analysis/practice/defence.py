"""The defenders' cards in practice. They beat the contract if they can, and otherwise give little away."""

from typing import NamedTuple

import numpy as np

from cardsearch.core.position import Deals
from cardsearch.tricks.cards import Card, cards_in, place_of, points_of, suit_of
from cardsearch.tricks.dealing.weighing import LOWEST_HONOUR
from cardsearch.tricks.rules import TRICK, CardTable, legal_cards, winning_turn
from cardsearch.tricks.solver import card_tricks
from cardsearch.tricks.view import Layout, Stakes


class Reply(NamedTuple):
    deal: Deals
    card: Card


class _Telling(NamedTuple):
    """How much a card may help declarer, without costing a trick double dummy. The worst comes first."""

    ruff_and_discard: bool
    shows_out: bool
    honour: bool
    trump: bool
    points: int
    """Those that are missing in its suit, where declarer may have a guess."""
    height: int


def reply(layout: Layout, stakes: Stakes, deals: Deals, rng: np.random.Generator) -> Reply:
    """The mover's card, and the one of `deals` that it is played from.

    That is the deal in which the defenders take most tricks, and then can hide most. Of equals it is the first.
    """
    choices = [(*_best(layout, stakes, deal), number) for number, deal in enumerate(deals)]
    _, _, card, number = min(choices, key=lambda each: (-each[0], each[1].shows_out, each[1].honour))
    equals = next(run for run in CardTable.face_up(deals[number], layout.play).equals if card in run)
    # Restricted choice takes it that a defender picks at random among touching honours.
    honours = [each for each in equals if place_of(each) <= LOWEST_HONOUR] if place_of(card) <= LOWEST_HONOUR else []
    return Reply(deals[number], int(rng.choice(honours)) if honours and layout.play.trick else card)


def _best(layout: Layout, stakes: Stakes, deal: Deals) -> tuple[int, _Telling, Card]:
    """Defenders who can beat the contract cash their tricks, and play for no more."""
    cards, enough = list(cards_in(CardTable.face_up(deal, layout.play).legal)), layout.size - stakes.need + 1
    tricks = card_tricks(deal[np.newaxis], layout.play)[0].clip(max=enough).tolist()
    best = [card for card, taken in zip(cards, tricks, strict=True) if taken == max(tricks)]
    winners = [card for card in best if max(tricks) == enough and _takes_the_trick(layout, card)]
    return max(tricks), *min((_telling(layout, card), card) for card in winners or best)


def _takes_the_trick(layout: Layout, card: Card) -> bool:
    """Whether it wins, from the other side, whatever declarer and dummy have still to play."""
    play = layout.play
    if not play.would_head(card) or (play.trick and play.winning.seat is play.mover.partner):
        return False
    trick, later = (*play.trick, card), range(1, TRICK - len(play.trick), 2)
    replies = (reply for turns in later for reply in cards_in(legal_cards(layout.held(play.mover.after(turns)), trick)))
    return all(winning_turn((*trick, reply), play.trump) < len(trick) for reply in replies)


def _telling(layout: Layout, card: Card) -> _Telling:
    play, suit = layout.play, suit_of(card)
    seen = [layout.held(seat) for seat in (play.mover.after(1), play.mover.after(3))]
    can_ruff = play.trump is not None and any(hand & play.trump.cards for hand in seen)
    return _Telling(
        not play.trick and can_ruff and not any(hand & suit.cards for hand in seen),
        bool(play.trick) and suit is not suit_of(play.trick[0]),
        place_of(card) <= LOWEST_HONOUR,
        bool(play.trick) and suit is play.trump,
        points_of(layout.missing & suit.cards),
        -place_of(card),
    )
