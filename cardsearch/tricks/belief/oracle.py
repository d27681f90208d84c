"""The compiled ending search, set up for one view and one card."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.position import Floats
from cardsearch.tricks.cards import PACK, Card, cards_in, hand_of
from cardsearch.tricks.kernel import bits
from cardsearch.tricks.kernel.ending_search import DRAFT, LOST, ask
from cardsearch.tricks.kernel.ending_state import CHOOSER, ENDING, OPPONENT, PARTNER, VISIBLE, Spot
from cardsearch.tricks.kernel.state import State
from cardsearch.tricks.objectives import payoffs
from cardsearch.tricks.rules import winning_turn
from cardsearch.tricks.solver import card_tricks, from_leader
from cardsearch.tricks.view import View

Mask = NDArray[np.bool_]


class Stopped(Exception):
    pass


def relative(cards: int, pack: int) -> int:
    return hand_of((card & 48) + (pack & ((1 << card) - (1 << (card & 48)))).bit_count() for card in cards_in(cards))


class Oracle:
    def __init__(self, view: View, card: Card, deals, weights, tricks) -> None:
        play = view.layout.play
        hands = from_leader(deals, play)
        known = [int(hand) for hand in np.bitwise_and.reduce(hands, axis=0)]
        pack = int(hands[0].sum())
        unseen = pack - sum(known)
        seats = [play.leader.after(turn) for turn in range(4)]
        hidden = [turn for turn in range(4) if seats[turn] in view.layout.hidden]
        self.ending = ending = np.zeros(1, ENDING)[0]
        ending["width"] = width = 1 if len(hidden) <= 2 else 2
        layouts = np.zeros(len(deals), np.int64)
        for turn, seat in enumerate(seats):
            role = CHOOSER if seat in view.controlled else PARTNER if seat.side == view.mover.side else OPPONENT
            ending["roles"][(seat - view.mover) % 4] = role
            ending["codes"][(seat - view.mover) % 4] = code = hidden.index(turn) if turn in hidden else VISIBLE
            for place, each in enumerate(cards_in(unseen)):
                layouts |= (hands[:, turn] >> each & 1) * code << width * place
        won = play.won_by(view.mover.side)
        payoff = payoffs(view)[won : won + view.layout.tricks_left + 1]
        gains = np.diff(payoff)
        self.base = payoff[0] * weights.sum()
        needs = np.arange(1, len(payoff))
        self.deal, plane = np.nonzero((tricks[:, None] - won >= needs) & (gains > 0))
        self.weights = weights[self.deal] * gains[plane]
        low, planes = (int(plane.min()), int(np.ptp(plane)) + 1) if len(plane) else (0, 1)
        plane_bits = max(64, 1 << width * unseen.bit_count())
        self.items = (plane - low) * plane_bits + layouts[self.deal]
        trick = (*play.trick, card)
        best = trick[winning_turn(trick, play.trump)]
        self.spot = Spot(
            tuple(relative(hand, pack) for hand in known), relative(unseen, pack),
            pack if PARTNER in ending["roles"] else 0, (play.leader - view.mover) % 4,
            relative(hand_of(trick), pack), relative(1 << trick[0], pack).bit_length() - 1,
            relative(1 << best, pack).bit_length() - 1, low + 1, planes)
        ending["used"] = 1 + (pack.bit_count() + 1) * (DRAFT + 3 * planes * plane_bits // 64)
        self.hint = 0
        self.asks = 0

    def ask(self, state: State, chosen: Mask):
        self.asks += 1
        strategy, marked = ask(self.ending, state, self.spot, self.items, chosen, self.hint)
        if state["abandoned"]:
            raise Stopped
        return strategy, marked
