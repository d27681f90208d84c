"""What someone says they prefer, and the comparisons that this comes to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import pairwise

from cardsearch.core.lottery import Lottery, Outcome, Prize, chances, money, numeral

HALF = Fraction(1, 2)


class Relation(StrEnum):
    BETTER = ">"
    AT_LEAST = ">="
    SAME = "~"
    INCOMPARABLE = "?"


@dataclass(frozen=True)
class Item:
    """A prize or a lottery, and what its owner calls it."""

    name: str
    outcome: Outcome


@dataclass(frozen=True)
class AnyMix:
    """Every lottery that gives either of two items, at any chance above 0 and below 1."""

    first: Item
    second: Item

    @property
    def name(self) -> str:
        return f"any mix of {self.first.name} and {self.second.name}"

    @property
    def outcome(self) -> frozenset[Outcome]:
        """What makes two of these the same."""
        return frozenset((self.first.outcome, self.second.outcome))

    def at(self, chance: Fraction) -> Item:
        """The one that gives the first item with this chance."""
        likelier = self.first if chance > HALF else self.second
        if chance in (0, 1):
            return likelier
        name = f"[{numeral(chance)} {self.first.name}, {numeral(1 - chance)} {self.second.name}]"
        return Item(
            name if chance.denominator <= 10**9 else f"a mix that is nearly all {likelier.name}",
            Lottery(((chance, self.first.outcome), (1 - chance, self.second.outcome))),
        )


@dataclass(frozen=True, eq=False)
class Preference:
    left: Item | AnyMix
    relation: Relation
    right: Item | AnyMix
    stated: bool = True
    """False where it only says that more money is better."""

    def __str__(self) -> str:
        return f"{self.left.name} {self.relation} {self.right.name}"

    @property
    def sweeping(self) -> bool:
        """Whether it speaks of every chance at once."""
        return isinstance(self.left, AnyMix) or isinstance(self.right, AnyMix)


@dataclass(frozen=True)
class Comparison:
    """One thing is at least as good as another, or if `strict`, better."""

    better: Item
    worse: Item
    strict: bool
    source: Preference

    def difference(self) -> dict[Prize, Fraction]:
        """How much more likely each prize is on the better side."""
        more, less = chances(self.better.outcome), chances(self.worse.outcome)
        return {prize: more.get(prize, Fraction(0)) - less.get(prize, 0) for prize in more | less}


def comparisons(preferences: Iterable[Preference], edge: Fraction = Fraction(0)) -> Iterator[Comparison]:
    """A statement about any mix is taken at even chances, and at `edge` from each end.

    Expected utility is linear in the chance. So with an edge of 0, where a strict preference weakens to a weak one,
    these three say just what the statement says of every chance.
    """
    for preference in preferences:
        for chance in dict.fromkeys((HALF, edge, 1 - edge)) if preference.sweeping else (HALF,):
            sides = preference.left, preference.right
            left, right = (side.at(chance) if isinstance(side, AnyMix) else side for side in sides)
            yield Comparison(left, right, preference.relation is Relation.BETTER and 0 < chance < 1, preference)
            if preference.relation is Relation.SAME:
                yield Comparison(right, left, False, preference)


def prizes_in(preferences: Iterable[Preference]) -> list[Prize]:
    return list(dict.fromkeys(prize for each in comparisons(preferences) for prize in each.difference()))


def more_money(preferences: Iterable[Preference], unit: str) -> list[Preference]:
    """The statements that each amount of money in these preferences is better than the next below it."""
    amounts = sorted(prize for prize in prizes_in(preferences) if isinstance(prize, Fraction))
    items = [Item(money(amount, unit), amount) for amount in amounts]
    return [Preference(more, Relation.BETTER, less, stated=False) for less, more in pairwise(items)]
