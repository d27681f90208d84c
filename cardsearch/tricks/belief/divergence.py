"""A guess: deals that conflict, and one line of play through them to the card at which they need different play."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_

import numpy as np

from cardsearch.core.position import Deals
from cardsearch.tricks import solver
from cardsearch.tricks.cards import Card, Hand, Suit, cards_above, cards_in, hand_of, low_first, suit_of
from cardsearch.tricks.rules import CardTable, Play
from cardsearch.tricks.view import View


@dataclass(frozen=True)
class Divergence:
    play: Play
    needs: dict[int, Hand]
    """For each deal in which `play` can happen, by its number, the cards that win it. No card wins them all."""


@dataclass(frozen=True, eq=False)
class Guess:
    """Deals that can each be won, but not all by one strategy. They are examples, and none is the real one."""

    view: View
    first: Card | None
    deals: Deals
    targets: Sequence[int]
    guess: Card
    divergence: Divergence | None


def explain(
    view: View, card: Card | None, deals: Deals, targets: Sequence[int], guess: Card, clash: Callable[[Play], bool]
) -> Guess:
    """Why no strategy that starts with `card` (None: with any card) wins all of a minimal conflict.

    `deals` are hands before the play, North first, and `targets` the tricks that the player's side wants in each,
    those already won included. `clash(play)` says whether the deals in which `play` can happen still conflict
    after it. It is asked after the others' cards only, whoever is next, and may say no when it does not know.
    """
    deals, targets = np.asarray(deals, np.int64), [int(target) for target in targets]
    play = view.layout.play if card is None else view.layout.play.then(card)
    return Guess(view, card, deals, targets, guess, _divergence(view, play, deals, targets, suit_of(guess), clash))


def options(view: View, deal: Deals, play: Play) -> Hand:
    """What may be played in a deal, on a turn that is not the player's."""
    return (
        1 << solver.best_card(deal, play) if play.mover.side == view.mover.side else CardTable.face_up(deal, play).legal
    )


def winning_cards(deal: Deals, target: int, play: Play) -> Hand:
    """The mover's cards that reach the target double dummy."""
    makes = solver.card_makes(deal[np.newaxis], play, target)[0]
    return hand_of(
        card for card, good in zip(cards_in(CardTable.face_up(deal, play).legal), makes, strict=True) if good
    )


def _divergence(
    view: View, play: Play, deals: Deals, targets: Sequence[int], guessed: Suit, clash: Callable[[Play], bool]
) -> Divergence | None:
    """The player puts off the guess, and the others play low. None if `clash` loses the thread."""
    alive = list(range(len(deals)))
    while view.layout.at(play).tricks_left:
        if play.mover in view.controlled:
            needs = {number: winning_cards(deals[number], targets[number], play) for number in alive}
            if not all(needs.values()):
                break
            if not (safe := reduce(and_, needs.values())):
                return Divergence(play, needs)
            play = play.then(_waiting_card(view, play, cards_in(safe), guessed))
            continue
        allowed = {number: options(view, deals[number], play) for number in alive}
        holders = {
            card: [number for number in alive if allowed[number] >> card & 1]
            for card in low_first(cards_in(reduce(or_, allowed.values())))
        }
        telling = sorted(holders, key=lambda card: (-len(holders[card]), suit_of(card) == guessed))
        card = next((card for card in telling if len(holders[card]) > 1 and clash(play.then(card))), None)
        if card is None:
            break
        play, alive = play.then(card), holders[card]
    return None


def _waiting_card(view: View, play: Play, safe: Iterable[Card], guessed: Suit) -> Card:
    """Lead towards the side's winners, win tricks cheaply, and leave the guessed suit for last."""
    layout, seat = view.layout, play.mover
    live = layout.pack & ~play.played
    ours = live & sum(layout.hands[hand] or 0 for hand in view.controlled)

    def master(card: Card) -> bool:
        return not live & ~ours & cards_above(card)

    def appeal(card: Card) -> tuple[bool, ...]:
        suit = suit_of(card)
        if not play.trick:
            top = next(cards_in(ours & suit.cards))
            return suit != guessed, master(top), suit == play.trump, master(card)
        safely_won = play.winning.seat == seat.partner and (play.last_to_play or master(play.winning.card))
        wins = play.would_head(card) and (play.last_to_play or master(card))
        return suit != guessed, wins and not safely_won

    return max(low_first(safe), key=appeal)
