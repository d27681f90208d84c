"""Which axiom of rational preference is broken, and by which statements.

The plainest faults are sought first, since a fault in the order would also defeat every axiom about lotteries.
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeAlias

from cardsearch.core.lottery import Lottery, Outcome, chances
from cardsearch.decisions import statements
from cardsearch.decisions.fitting import Fit, Refutation, solve
from cardsearch.decisions.statements import HALF, AnyMix, Comparison, Item, Preference, Relation

Identity: TypeAlias = Callable[[Item | AnyMix], Hashable]
"""Equal for two things that count as the same."""
MOST_BREACHES = 5


class Link(NamedTuple):
    better: Item | AnyMix
    source: Preference
    worse: Item | AnyMix


def shortest_circle(preferences: Sequence[Preference], identity: Identity) -> list[Link]:
    """The fewest links, the first of them strict, that make something better than itself. Empty if none do."""
    links = [Link(each.left, each, each.right) for each in preferences]
    links += [Link(each.right, each, each.left) for each in preferences if each.relation is Relation.SAME]
    numbers: dict[Hashable, int] = defaultdict(lambda: len(numbers))
    arrows = [(numbers[identity(link.better)], numbers[identity(link.worse)], link) for link in links]
    below = defaultdict(list)
    for better, worse, link in arrows:
        below[better].append((worse, link))

    def circle(home: int, start: int, first: Link) -> list[Link]:
        paths, frontier = {start: [first]}, deque([start])
        while frontier and home not in paths:
            here = frontier.popleft()
            for there, link in below[here]:
                if there not in paths:
                    paths[there] = [*paths[here], link]
                    frontier.append(there)
        return paths.get(home, [])

    circles = (circle(*arrow) for arrow in arrows if arrow[2].source.relation is Relation.BETTER)
    return min(filter(None, circles), key=len, default=[])


class Axiom(StrEnum):
    ORDERABILITY = "orderability"
    TRANSITIVITY = "transitivity"
    CONTINUITY = "continuity"
    SUBSTITUTABILITY = "substitutability"
    MONOTONICITY = "monotonicity"
    DECOMPOSABILITY = "decomposability"


@dataclass(frozen=True)
class Breach:
    """Stated preferences that break an axiom, each of them needed; and as proof, a circle or a draw."""

    axiom: Axiom
    preferences: tuple[Preference, ...]
    circle: tuple[Link, ...] = ()
    draw: tuple[tuple[Fraction, Comparison], ...] = ()
    """As in a `Refutation`. For monotonicity, the first comparison is the one that goes against the others."""


@dataclass(frozen=True)
class Chooser:
    preferences: tuple[Preference, ...]
    more_is_better: bool = True
    """Whether it goes without saying that more money is better than less."""
    unit: str = ""

    def check(self) -> Fit | list[Breach]:
        """A utility function that fits, or breaches of which no two share a statement."""
        breaches: list[Breach] = []
        rest = list(self.preferences)
        while len(breaches) < MOST_BREACHES:
            found = _plain_breach(rest) or self._fit_or_breach(rest)
            if isinstance(found, Fit):
                return breaches or found
            breaches.append(found)
            rest = [each for each in rest if each not in found.preferences]
        return breaches

    def _fit_or_breach(self, preferences: list[Preference]) -> Fit | Breach:
        # Blame a mix at even chances, if that will do, before one at every chance.
        edge = HALF
        if isinstance(answer := self._solve(preferences, edge), Fit) and any(each.sweeping for each in preferences):
            edge = Fraction(0)
            answer = self._solve(preferences, edge)
        if isinstance(answer, Fit):
            return answer
        drawn = {comparison.source for _, comparison in answer.draw}
        needed = [each for each in preferences if each in drawn]
        for each in list(needed):
            others = [other for other in needed if other is not each]
            if isinstance(self._solve(others, edge), Refutation):
                needed = others
        return self._breach(needed)

    def _breach(self, needed: list[Preference]) -> Breach:
        """Name the axiom, for statements that are all needed for a refutation."""
        premises = needed + self._unspoken(needed)
        if circle := shortest_circle(premises, _as_reduced):
            return Breach(Axiom.MONOTONICITY, tuple(needed), circle=tuple(circle))
        trials = product(_edges(premises), (needed, premises))
        answers = ((edge, solve(list(statements.comparisons(tried, edge)))) for edge, tried in trials)
        edge, answer = next((edge, answer) for edge, answer in answers if isinstance(answer, Refutation))
        if edge == 0:
            return Breach(Axiom.CONTINUITY, tuple(needed), draw=answer.draw)
        for step in answer.draw:
            others = [other for other in answer.draw if other is not step]
            if _dominated(step[1], [comparison for _, comparison in others]):
                return Breach(Axiom.MONOTONICITY, tuple(needed), draw=(step, *others))
        return Breach(Axiom.SUBSTITUTABILITY, tuple(needed), draw=answer.draw)

    def _solve(self, preferences: list[Preference], edge: Fraction) -> Fit | Refutation:
        return solve(list(statements.comparisons(preferences + self._unspoken(preferences), edge)))

    def _unspoken(self, preferences: list[Preference]) -> list[Preference]:
        return statements.more_money(preferences, self.unit) if self.more_is_better else []


def _plain_breach(preferences: list[Preference]) -> Breach | None:
    """One that shows in the order alone, with no reckoning of utilities."""
    for each in preferences:
        if each.relation is Relation.INCOMPARABLE:
            return Breach(Axiom.ORDERABILITY, (each,))
    if circle := shortest_circle(preferences, lambda item: item.outcome):
        axiom = Axiom.ORDERABILITY if len(circle) <= 2 else Axiom.TRANSITIVITY
    elif circle := shortest_circle(preferences, _as_reduced):
        axiom = Axiom.DECOMPOSABILITY
    else:
        return None
    return Breach(axiom, tuple(link.source for link in circle), circle=tuple(circle))


def _as_reduced(item: Item | AnyMix) -> Hashable:
    return item.outcome if isinstance(item, AnyMix) else frozenset(chances(item.outcome).items())


def _edges(preferences: list[Preference]) -> list[Fraction]:
    """How near to certainty to take the statements about any mix. A fault that shows only at 0 is one of continuity.

    Whether a utility fits can change only at a root of one of the programme's determinants. Those are polynomials
    in the edge with bounded whole coefficients, so none has a root between 0 and `decisive`.
    """
    denominators = (
        (share.denominator for share in each.difference().values()) for each in statements.comparisons(preferences)
    )
    decisive = Fraction(1, math.prod(16 * math.lcm(*row) for row in denominators))
    return [HALF, *(Fraction(1, 10**digits) for digits in (1, 2, 3, 6, 9)), decisive, Fraction(0)]


def _dominated(comparison: Comparison, others: Sequence[Comparison]) -> bool:
    """Do the others rank all that its two sides can give, so that only the chances of better and worse differ?"""
    if not any(other.source.stated for other in others):
        return True
    ranked = {item.outcome for other in others for item in (other.better, other.worse)}
    # In a minimal conflict, n comparisons among n + 1 things join them all in one ranking.
    if len(ranked) != len(others) + 1 or not any(other.strict for other in others):
        return False

    def covered(outcome: Outcome) -> bool:
        parts = [part for chance, part in outcome.branches if chance] if isinstance(outcome, Lottery) else [outcome]
        return outcome in ranked or ranked.issuperset(parts) or ranked.issuperset(chances(outcome))

    return covered(comparison.better.outcome) and covered(comparison.worse.outcome)
