"""Conflicts between neighbouring deals, and the share of a deal that they prove lost.

Of two deals in conflict, any strategy loses one. Give each conflict a part of the weight of both its deals, so
that no deal gives more than it has: the parts then add up to weight that every strategy loses. A deal with d
conflicts offers each 1/d of its weight, and a conflict takes the smaller of its two offers.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.position import Deals, Floats
from cardsearch.tricks.cards import Hand, Suit, cards_in, hand_of
from cardsearch.tricks.kernel.pair_search import CONFLICT, NO_CONFLICT, find_conflicts
from cardsearch.tricks.kernel.state import State
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import Play
from cardsearch.tricks.solver import from_leader
from cardsearch.tricks.view import View

Swaps = NDArray[np.int64]
"""Each is two cards, as a hand."""

EFFORT = 1_000_000
"""The nodes after which one pair is left undecided."""


def swaps_of(unseen: Hand) -> Swaps:
    """Each suit's top two cards, against every lower card of that suit and the lowest of each other suit."""
    suits = [list(cards_in(unseen & suit.cards)) for suit in Suit]
    pairs = {
        hand_of((top, other))
        for suit in suits
        for place, top in enumerate(suit[:2])
        for others in suits
        for other in (suit[place + 1 :] if others is suit else others[-1:])
    }
    return np.array(sorted(pairs), np.int64)


def swapped(view: View, deal: Deals, swaps: Hand | Swaps) -> Deals:
    """The deal after one swap, or after each of several."""
    return np.asarray(deal ^ np.multiply.outer(swaps, [hand is None for hand in view.layout.hands]))


def leaders_target(view: View, play: Play) -> int:
    """The tricks that the side on lead wants of those left, or 0 if the contract is already made or lost."""
    side = view.mover.side
    need, left = target(view) - play.won_by(side), view.layout.at(play).tricks_left
    return 0 if not 0 < need <= left else need if play.leader.side == side else left - need + 1


def conflicts(state: State, view: View, play: Play, deal: Deals, swaps: Swaps) -> NDArray[np.int64]:
    """The kernel's outcome for each swap of a deal that declarer can still make after `play`."""
    if not (wanted := leaders_target(view, play)):
        return np.full(len(swaps), NO_CONFLICT)
    hands = from_leader(deal[None], play)[0]
    return find_conflicts(state, hands, np.array(play.trick, np.int64), wanted, swaps, EFFORT)


@dataclass(frozen=True)
class Loss:
    """One deal's part in the bound."""

    share: float = 0.0
    """Its mean over the deals is at most the gap between the clairvoyant value and the belief value."""
    swap: Hand = 0
    """What turns the deal into one that it conflicts with."""


class Neighbourhood:
    """The deals one swap apart, among those that fit declarer's view."""

    def __init__(self, view: View, weigh: Callable[[Deals], Floats]) -> None:
        self._view, self._weigh = view, weigh
        self._swaps = swaps_of(view.layout.missing)

    def loss(self, state: State, deal: Deals, luck: float) -> Loss:
        """The loss of a deal that makes double dummy. `luck`, from 0 to 1, picks the conflict that stands for all."""
        swaps, outcomes = self._possible_conflicts(state, deal)
        picked = int(luck * len(swaps))
        if not len(swaps) or outcomes[picked] != CONFLICT:
            return Loss()
        rival = swapped(self._view, deal, swaps[picked])
        own_weight, rival_weight = self._weigh(np.array([deal, rival]))
        rivals_conflicts = max(1, len(self._possible_conflicts(state, rival)[0]))
        share = min(1.0, rival_weight / own_weight * len(swaps) / rivals_conflicts) / 2
        return Loss(float(share), int(swaps[picked]))

    def _possible_conflicts(self, state: State, deal: Deals) -> tuple[Swaps, NDArray[np.int64]]:
        """An undecided pair counts among them. That makes the offers smaller, which keeps the bound true."""
        swaps = self._swaps[np.bitwise_count(self._swaps & deal[self._view.layout.hidden[0]]) == 1]
        swaps = swaps[self._weigh(swapped(self._view, deal, swaps)) > 0]
        outcomes = conflicts(state, self._view, self._view.layout.play, deal, swaps)
        return swaps[outcomes != NO_CONFLICT], outcomes[outcomes != NO_CONFLICT]
