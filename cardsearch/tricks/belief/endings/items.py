"""An ending as a set of things to win.

An *item* is a deal and a number of tricks to take in it. It weighs as much as the deal, times what the last
of those tricks adds to the payoff. A strategy's value is then the weight of the items that it wins.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.position import Deals, Floats
from cardsearch.tricks.cards import Hand, Seat, cards_in
from cardsearch.tricks.objectives import payoffs
from cardsearch.tricks.view import View

MOST_SET_BITS = 1 << 24
"""The search keeps a bit for every way to place the uncertain cards, for each number of tricks at stake."""


@dataclass(frozen=True, eq=False)
class Ending:
    """A decision, with every deal that fits it."""

    view: View
    deals: Deals
    weights: Floats

    @cached_property
    def live(self) -> Hand:
        return self.view.layout.live

    @cached_property
    def known(self) -> list[Hand]:
        """For each seat, the live cards that it has in every deal."""
        return [int(hand) & self.live for hand in np.bitwise_and.reduce(self.deals, axis=0)]

    @property
    def uncertain(self) -> Hand:
        return self.live - sum(self.known)

    @cached_property
    def holders(self) -> list[Seat]:
        """The seats that may hold an uncertain card."""
        return [seat for seat in Seat if (self.deals[:, seat] & self.uncertain).any()]

    @property
    def width(self) -> int:
        """The bits needed to say who holds a card."""
        return 1 if len(self.holders) <= 2 else 2

    @property
    def plane_bits(self) -> int:
        return max(64, 1 << self.width * self.uncertain.bit_count())

    @cached_property
    def layouts(self) -> NDArray[np.int64]:
        """Each deal as the kernel numbers it: for each uncertain card, its holder's place in `holders`."""
        layouts = np.zeros(len(self.deals), np.int64)
        for place, card in enumerate(cards_in(self.uncertain)):
            for code, seat in enumerate(self.holders):
                layouts |= (self.deals[:, seat] >> card & 1) * code << self.width * place
        return layouts

    @cached_property
    def payoffs(self) -> Floats:
        """The payoffs for taking 0, 1, ... of the tricks left."""
        layout = self.view.layout
        return payoffs(self.view)[layout.play.won_by(self.view.mover.side) :][: layout.tricks_left + 1]

    def value(self, items: "Items", won: NDArray[np.bool_] | None = None) -> float:
        """The mean payoff of a strategy that wins those items, or all.

        It is taken deal by deal, since under a utility the items' weights may dwarf the payoffs that occur.
        """
        tricks, chosen = np.zeros(len(self.deals), np.int64), slice(None) if won is None else won
        np.maximum.at(tricks, items.deal[chosen], items.tricks[chosen])
        return float(np.average(self.payoffs[tricks], weights=self.weights))

    @property
    def searchable(self) -> bool:
        at_stake = np.flatnonzero(np.diff(self.payoffs))
        return self.plane_bits * (int(np.ptp(at_stake)) + 1 if len(at_stake) else 1) <= MOST_SET_BITS


@dataclass(frozen=True, eq=False)
class Items:
    """The items that can be won double dummy after one card. Each array has an entry an item."""

    deal: NDArray[np.int64]
    tricks: NDArray[np.int64]
    """Of those left. A deal's items are next to each other, the fewest tricks first."""
    weights: Floats

    @classmethod
    def of(cls, ending: Ending, values: Floats) -> "Items":
        """The items, from each deal's double-dummy payoff after the card."""
        gains = np.diff(ending.payoffs)
        at_stake = (values[:, None] >= ending.payoffs[1:]) & (gains > 0) & (ending.weights[:, None] > 0)
        deal, earlier = np.nonzero(at_stake)
        return cls(deal, earlier + 1, ending.weights[deal] * gains[earlier])
