"""Both values of an ending's cards, and what following the average costs there. No plan or reason is made."""

from functools import cache, cached_property
from importlib import import_module
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

import numpy as np

from cardsearch.core.errors import StoppedError
from cardsearch.core.position import Deals, Floats
from cardsearch.core.running.runner import StopFlag
from cardsearch.tricks import solver
from cardsearch.tricks.belief.endings.items import Ending
from cardsearch.tricks.belief.endings.local import LocalSearch
from cardsearch.tricks.cards import Card, cards_in, hand_of
from cardsearch.tricks.evidence import Evidence
from cardsearch.tricks.objectives import target
from cardsearch.tricks.position import TrickDeals
from cardsearch.tricks.view import Layout, View

ROUNDING = 1e-9
"""Chances closer than this are equal."""


class Span(NamedTuple):
    """True bounds, which meet where the value is exact."""

    low: float
    high: float

    @property
    def exact(self) -> bool:
        return self.high - self.low < ROUNDING


def prepare() -> None:
    solver.prepare()
    import_module("cardsearch.tricks.belief.endings.cards")


def every_deal(layout: Layout) -> tuple[Deals, Floats]:
    """The deals and their weights. With nothing known of two hidden hands, counting them would outlast solving them."""
    if layout.play.cards or layout.evidence != Evidence() or len(layout.hidden) != 2:
        return TrickDeals(layout).every_deal()
    one, other = layout.hidden
    halves = (1 << np.array(list(cards_in(layout.unseen))))[_halves(layout.size)].sum(axis=1)
    deals = np.tile([hand or 0 for hand in layout.hands], (len(halves), 1))
    deals[:, one], deals[:, other] = halves, layout.unseen - halves
    return deals, np.ones(len(deals))


@cache
def _halves(size: int) -> Deals:
    return np.array(list(combinations(range(2 * size), size)))


class Valuation:
    """Every deal of an ending that is played for the contract. A card's belief value is searched when it is needed.

    Equal cards count as one, the lowest. Anything here raises `StoppedError` once `stop` is set.
    """

    def __init__(self, view: View, steps: int, stop: StopFlag) -> None:
        self.ending = ending = Ending(view, *every_deal(view.layout))
        self._steps, self._stop = steps, stop
        cards = [run[-1] for run in view.layout.equals]
        makes = solver.card_makes(ending.deals, view.layout.play, target(view), stop, hand_of(cards))
        if stop:
            raise StoppedError
        self._values = dict(zip(cards, makes.T.astype(np.float64), strict=True))
        means = {card: float(ending.weights @ won / ending.weights.sum()) for card, won in self._values.items()}
        self.averages = dict(sorted(means.items(), key=lambda pair: -pair[1]))
        """Each card's average, the best first."""
        self.clairvoyant = max(means.values())
        self.tempting = [card for card, mean in self.averages.items() if mean > self.clairvoyant - ROUNDING]
        """The cards that tie for the best average."""
        self._beliefs: dict[Card, Span] = {}

    def belief_of(self, card: Card) -> Span:
        from cardsearch.tricks.belief.endings.cards import card_bounds  # It loads the kernel.

        if card not in self._beliefs:
            self._beliefs[card] = Span(0.0, self.averages[card])
            if self.ending.searchable:
                bounds = card_bounds(self.ending, card, self._values[card], self._steps, self._stop)
                self._beliefs[card] = Span(bounds.least, bounds.most)
        return self._beliefs[card]

    @cached_property
    def contenders(self) -> dict[Card, Span]:
        """The belief values of the tempting cards, and of those whose averages leave them a chance to be best."""
        found = {card: self.belief_of(card) for card in self.tempting}
        for card, average in self.averages.items():
            if average > max(span.low for span in found.values()) + ROUNDING:
                found[card] = self.belief_of(card)
        return found

    @property
    def belief(self) -> Span:
        """The belief value of the best card."""
        return Span(*map(max, zip(*self.contenders.values(), strict=True)))

    @property
    def gap(self) -> Span:
        return Span(_excess(self.clairvoyant, self.belief.high), _excess(self.clairvoyant, self.belief.low))

    @property
    def costs(self) -> list[Span]:
        """For each tempting card, how far its belief value falls short of the best card's."""
        costs = []
        for card in self.tempting:
            own = self.contenders[card]
            rival = max((span.high for other, span in self.contenders.items() if other != card), default=0.0)
            costs.append(Span(_excess(self.belief.low, own.high), _excess(rival, own.low)))
        return costs

    @property
    def cost(self) -> Span:
        """The cost to a player who breaks the tie at random."""
        return Span(*map(fmean, zip(*self.costs, strict=True)))

    @property
    def least_cost(self) -> Span:
        """The cost if the tie is broken as well as possible. It is above zero where the average is plainly wrong."""
        return Span(*map(min, zip(*self.costs, strict=True)))

    @property
    def most_cost(self) -> Span:
        return Span(*map(max, zip(*self.costs, strict=True)))

    @cached_property
    def local(self) -> float:
        """What declarer makes by choosing the locally best card at every turn, this one included."""
        search, best = LocalSearch(self.ending, self._stop), 0.0
        for card, average in self.averages.items():
            ceiling = self._beliefs[card].high if card in self._beliefs else average
            if min(ceiling, self.belief.high) > best + ROUNDING:
                best = max(best, search.value(card))
        return best

    @property
    def non_locality(self) -> Span:
        return Span(*(_excess(bound, self.local) for bound in self.belief))


def _excess(more: float, less: float) -> float:
    return more - less if more - less > ROUNDING else 0.0
