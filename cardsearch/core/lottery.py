"""Lotteries: prizes with their chances, in exact fractions."""

import math
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from cardsearch.core.errors import CardsearchError

Number: TypeAlias = Fraction | float

LEAST_STOP = Fraction(1, 1000)
"""A series is summed round by round, and one that stops more rarely has too many rounds that count."""


@dataclass(frozen=True)
class Series:
    """A lottery with no last prize. Each round ends it with chance `stop`, and pays the prize as it then stands.

    The prize is `first` in the first round, and `growth` times as much in each round after that.
    """

    first: Fraction
    growth: Fraction
    stop: Fraction

    def __post_init__(self) -> None:
        if self.first <= 0:
            raise CardsearchError(f"first is {numeral(self.first)}. Make the first prize more than 0.")
        if self.growth <= 1:
            raise CardsearchError(f"growth is {numeral(self.growth)}. Use a factor above 1: 2 doubles the prize.")
        if not LEAST_STOP <= self.stop < 1:
            raise CardsearchError(f"stop is {numeral(self.stop)}. Use a chance below 1, and at least {LEAST_STOP}.")

    @property
    def mean(self) -> Number:
        """Each round adds `ratio` times as much to the mean as the round before."""
        ratio = self.growth * (1 - self.stop)
        return self.first * self.stop / (1 - ratio) if ratio < 1 else math.inf


Prize: TypeAlias = Fraction | str | Series
"""An amount of money, a thing with a name, or the right to play a series."""


@dataclass(frozen=True, eq=False)
class Lottery:
    branches: tuple[tuple[Fraction, "Outcome"], ...]
    """Each is a chance, and a prize or another lottery."""

    def __post_init__(self) -> None:
        for chance, _ in self.branches:
            if not 0 <= chance <= 1:
                raise CardsearchError(f"{numeral(chance)} is not a chance. Write [chance, prize], the chance 0 to 1.")
        if (total := sum(chance for chance, _ in self.branches)) != 1:
            raise CardsearchError(
                f'the chances sum to {numeral(total)}, not 1. Correct them; a third can be written exactly, as "1/3".'
            )

    @cached_property
    def reduced(self) -> dict[Prize, Fraction]:
        """The chance of each prize that can be won, through all the lotteries inside."""
        overall: dict[Prize, Fraction] = defaultdict(Fraction)
        for chance, outcome in self.branches:
            for prize, share in chances(outcome).items():
                overall[prize] += chance * share
        return {prize: chance for prize, chance in overall.items() if chance}


Outcome: TypeAlias = Prize | Lottery


def chances(outcome: Outcome) -> dict[Prize, Fraction]:
    return outcome.reduced if isinstance(outcome, Lottery) else {outcome: Fraction(1)}


def numeral(number: Number) -> str:
    """A number for a message: as a fraction where that is short and its decimals never end."""
    if isinstance(number, Fraction) and number.denominator < 10_000 and 10**20 % number.denominator:
        return str(number)
    return f"{float(number):,.15g}"


def money(amount: Number, unit: str) -> str:
    """An amount with its unit: a sign such as $ goes in front, and a word behind."""
    if not unit or unit[0].isalpha():
        return f"{numeral(amount)} {unit}".rstrip()
    return f"{'-' * (amount < 0)}{unit}{numeral(-amount if amount < 0 else amount)}"
