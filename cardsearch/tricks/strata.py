"""Drawing deals in proportion to their weights, however uneven those are.

Keeping each deal with the chance weight / heaviest weight is exact, but crawls where the heavy deals are rare.
So the deals are cut into strata, by the parts of the weights' conditions that can be counted. A stratum has an
exact count and a ceiling on its weights. It is drawn on in proportion to their product, and a deal from it is
kept with the chance weight / ceiling. That is exact wherever the cutting stops.
"""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cardsearch.core.position import Floats
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.counting import Census
from cardsearch.tricks.demands import Demand, Ints
from cardsearch.tricks.evidence import Weight
from cardsearch.tricks.pooling import Pooled, ways_to_deal
from cardsearch.tricks.tally import Tally
from cardsearch.tricks.view import Layout
from cardsearch.tricks.weighing import log_factor, log_weights

MOST_CUTS = (0, 0, 96, 32, 16)
"""By the number of hidden hands, which sets the cost of counting a stratum."""

GOOD_YIELD = 0.1
"""Cutting stops once the weights keep this share of the deals drawn."""


class _Question(NamedTuple):
    seat: Seat
    yes: Demand
    no: Demand


class _Term(NamedTuple):
    """A weight that applies only where every question's answer is yes."""

    log: float
    questions: list[_Question]
    counted: bool
    """Whether it always applies there."""


@dataclass(frozen=True, eq=False)
class _Stratum:
    demands: tuple[Demand, ...]
    ways: Census | Pooled
    ceiling: float
    """The logarithm of a weight that none of its deals exceeds."""
    doubts: list[_Term]
    """The weights that may apply to only some of its deals, with the questions still open."""

    @property
    def mass(self) -> float:
        return math.log(self.ways.count) + self.ceiling

    @property
    def cut(self) -> _Term | None:
        """The largest doubt that a cut can lessen."""
        return max((term for term in self.doubts if term.questions), key=lambda term: abs(term.log), default=None)


class Strata:
    """The deals that meet four demands, in parts that do not overlap. Parts of weight 0 are left out."""

    def __init__(self, layout: Layout, demands: tuple[Demand, ...], weights: Sequence[Weight]) -> None:
        self._layout, self._weights = layout, weights
        self._cuts_left = MOST_CUTS[len(layout.hidden)]
        self._strata = list(self._stratum(demands, 0.0, [_term(weight, layout.size) for weight in weights]))

    @property
    def count(self) -> int:
        """Before any rejection."""
        return sum(stratum.ways.count for stratum in self._strata)

    @property
    def all_fit(self) -> bool:
        """Whether every deal counted meets the demands and has a weight above 0."""
        pooled = any(isinstance(stratum.ways, Pooled) and stratum.ways.rejects for stratum in self._strata)
        return not pooled and all(term.log > -math.inf for stratum in self._strata for term in stratum.doubts)

    def copy(self) -> "Strata":
        twin = copy(self)
        twin._strata = list(self._strata)
        return twin

    def refine(self) -> None:
        """Cut away the deals of weight 0, and then cut until drawing is quick."""
        while self._cut([each for each in self._strata if each.cut and each.cut.log == -math.inf]):
            pass
        while any(each.cut for each in self._strata) and self._yield() < GOOD_YIELD:
            if not all(self._cut(self._strata) for _ in range(4)):
                break

    def tally(self) -> Tally | None:
        """By counting alone. None where cuts cannot part the deals into strata of one weight each."""
        if len(self._layout.hidden) == 4 or not all(term.counted for each in self._strata for term in each.doubts):
            return None
        while self._cut(self._strata):
            pass
        tally = Tally()
        for stratum, share in zip(self._strata, self._shares(), strict=True):
            if stratum.doubts or isinstance(stratum.ways, Pooled):
                return None
            stratum.ways.add_to(tally, share)
        return tally

    def every(self, block: int) -> Iterator[Ints]:
        for stratum in self._strata:
            yield from stratum.ways.every(block)

    def draw(self, rng: np.random.Generator, tries: int) -> Ints:
        """The deals kept from so many tries."""
        if not self._weights:
            return self._strata[0].ways.draw(rng, tries)
        deals, chances = self._propose(rng, tries)
        return rng.permutation(deals[rng.random(len(deals)) < chances])

    def _propose(self, rng: np.random.Generator, tries: int) -> tuple[Ints, Floats]:
        """Deals, stratum by stratum, and the chance with which to keep each."""
        sizes = zip(self._strata, rng.multinomial(tries, self._shares()).tolist(), strict=True)
        drawn = [(stratum.ways.draw(rng, size), stratum.ceiling) for stratum, size in sizes if size]
        deals = np.concatenate([deals for deals, _ in drawn])
        ceilings = np.concatenate([np.full(len(deals), ceiling) for deals, ceiling in drawn])
        return deals, np.exp(log_weights(self._weights, deals) - ceilings)

    def _yield(self) -> float:
        chances = self._propose(np.random.default_rng(0), 256)[1]
        return float(chances.sum()) / max(1, len(chances))

    def _shares(self) -> Floats:
        masses = np.array([stratum.mass for stratum in self._strata])
        shares: Floats = np.exp(masses - masses.max())
        return shares / float(shares.sum())

    def _cut(self, candidates: Sequence[_Stratum]) -> bool:
        """Cut the heaviest that can be cut, if the budget allows."""
        for stratum in sorted(candidates, key=lambda each: -each.mass):
            if self._cuts_left and (term := stratum.cut):
                self._cuts_left -= 1
                self._strata.remove(stratum)
                seat, *answers = term.questions[0]
                settled = stratum.ceiling - sum(max(0.0, doubt.log) for doubt in stratum.doubts)
                for answer in answers:
                    demands = tuple(old & answer if at == seat else old for at, old in enumerate(stratum.demands))
                    self._strata += self._stratum(demands, settled, stratum.doubts)
                return True
        return False

    def _stratum(self, demands: tuple[Demand, ...], settled: float, terms: list[_Term]) -> Iterator[_Stratum]:
        """Nothing, where no deal fits. `settled` is the logarithm of the weights known to apply, beside `terms`."""
        doubts = []
        for term in terms:
            if not any((demands[seat] & yes).contradictory for seat, yes, _ in term.questions):
                questions = [each for each in term.questions if not (demands[each.seat] & each.no).contradictory]
                if questions or not term.counted:
                    doubts.append(term._replace(questions=questions))
                else:
                    settled += term.log
        if settled > -math.inf and (ways := ways_to_deal(self._layout, demands)).count:
            yield _Stratum(demands, ways, settled + sum(max(0.0, term.log) for term in doubts), doubts)


def _term(weight: Weight, size: int) -> _Term:
    constraints, rest = weight.when.split()
    questions = [
        _Question(seat, *answers)
        for seat, constraint in zip(Seat, constraints, strict=True)
        for answers in Demand.of(constraint, size).questions(size)
    ]
    return _Term(log_factor(weight), questions, rest is None)
