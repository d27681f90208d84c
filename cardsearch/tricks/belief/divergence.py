"""One line of play through deals that conflict, as far as the card at which they need different play."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_, or_

import numpy as np

from cardsearch.core.position import Deals
from cardsearch.tricks import solver
from cardsearch.tricks.belief.choices import best_card, low_first, playable
from cardsearch.tricks.cards import Card, Hand, Suit, cards_in, hand_of, suit_of
from cardsearch.tricks.rules import Play, winning_turn
from cardsearch.tricks.view import View


@dataclass(frozen=True)
class Parting:
    play: Play
    needs: dict[int, Hand]
    """For each deal in which `play` can happen, by its number, the cards that win it. No card wins them all."""


def options(view: View, deal: Deals, play: Play) -> Hand:
    """What may be played in a deal, on a turn that is not the player's."""
    return 1 << best_card(deal, play) if play.mover.side == view.mover.side else playable(deal, play)


def winning_cards(deal: Deals, target: int, play: Play) -> Hand:
    """The mover's cards that reach the target double dummy."""
    makes = solver.card_makes(deal[np.newaxis], play, target)[0]
    return hand_of(card for card, good in zip(cards_in(playable(deal, play)), makes, strict=True) if good)


def find_parting(
    view: View, play: Play, deals: Deals, targets: Sequence[int], guessed: Suit, clash: Callable[[Play], bool]
) -> Parting | None:
    """The player puts off the guess, and the others play low. None if `clash` loses the thread."""
    alive = list(range(len(deals)))
    while len(play.cards) < 4 * view.layout.size:
        if play.mover in view.controlled:
            needs = {number: winning_cards(deals[number], targets[number], play) for number in alive}
            if not all(needs.values()):
                break
            if not (safe := reduce(and_, needs.values())):
                return Parting(play, needs)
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
    live = layout.pack & ~hand_of(play.cards)
    ours = live & sum(layout.hands[hand] or 0 for hand in view.controlled)

    def master(card: Card) -> bool:
        return not live & ~ours & suit_of(card).cards & ((1 << card) - 1)

    def appeal(card: Card) -> tuple[bool, ...]:
        suit, turn = suit_of(card), len(play.trick)
        if not turn:
            top = next(cards_in(ours & suit.cards))
            return suit != guessed, master(top), suit == play.trump, master(card)
        best = winning_turn(play.trick, play.trump)
        safely_won = play.leader.after(best) == seat.partner and (turn == 3 or master(play.trick[best]))
        wins = winning_turn((*play.trick, card), play.trump) == turn and (turn == 3 or master(card))
        return suit != guessed, wins and not safely_won

    return max(low_first(safe), key=appeal)
