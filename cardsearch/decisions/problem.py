"""A choice among lotteries, and what each is worth under a utility function."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from cardsearch.core.errors import CardsearchError, located
from cardsearch.core.lottery import Number, Outcome, Series, chances
from cardsearch.core.utility import Linear, Utility
from cardsearch.decisions.axioms import Breach, Chooser
from cardsearch.decisions.fitting import Fit

ROUNDING = 1e-12
"""Inexact certainty equivalents tie if they differ by less than this share of the prizes."""


@dataclass(frozen=True)
class Decision:
    title: str
    lotteries: Mapping[str, Outcome]
    choices: Mapping[str, Outcome]
    """It is empty where there are only preferences to check."""
    utility: Utility
    chooser: Chooser
    source: str
    """The decision's name in messages."""


@dataclass(frozen=True)
class Valuation:
    """Amounts are payoffs, on top of the wealth. Each is a fraction where it is exact, and may be infinite."""

    expected_value: Number
    expected_utility: Number | None
    """It is None where it is finite, but beyond the range of a float."""
    certainty_equivalent: Number
    risk_premium: Number | None
    """The expected value less the certainty equivalent. None where both are infinite."""
    best: bool


def analyze_decision(decision: Decision) -> tuple[dict[str, Valuation], Fit | None, tuple[Breach, ...]]:
    """Value the choices. For any stated preferences, find a utility that fits or else the breaches of the axioms."""
    with located(decision.source):
        valuations = value_choices(decision.choices, decision.utility)
    found = decision.chooser.check() if decision.chooser.preferences else []
    return (valuations, found, ()) if isinstance(found, Fit) else (valuations, None, tuple(found))


def value_choices(choices: Mapping[str, Outcome], utility: Utility) -> dict[str, Valuation]:
    """Utility rises with the payoff, so the choice of most expected utility has the greatest certainty equivalent."""
    worths = {}
    for name, outcome in choices.items():
        with located(name):
            worths[name] = certainty_equivalent(outcome, utility)
    most = max(worths.values(), default=0)

    def valuation(outcome: Outcome, worth: Number) -> Valuation:
        mean = certainty_equivalent(outcome, Linear())
        if worth == math.inf:
            return Valuation(mean, math.inf, worth, None if mean == math.inf else -math.inf, best=True)
        best = worth == most or (not utility.exact and most - worth <= ROUNDING * _size(outcome, worth))
        inexact = not utility.exact and chances(outcome) != {worth: 1}
        kind = float if inexact else Fraction
        premium = math.inf if mean == math.inf else kind(mean - worth)
        return Valuation(mean, _utility_in_range(worth, utility), kind(worth), premium, best)

    return {name: valuation(outcome, worths[name]) for name, outcome in choices.items()}


def certainty_equivalent(outcome: Outcome, utility: Utility) -> Number:
    """The sure payoff that is as good. By substitutability, a series may first give way to its own."""
    gamble = []
    for prize, chance in chances(outcome).items():
        if isinstance(prize, str):
            raise CardsearchError(
                f"'{prize}' is not an amount of money, so it has no utility to average. "
                "Give it an amount under [lotteries], or rank it under `preferences`."
            )
        gamble.append((chance, _series_worth(prize, utility) if isinstance(prize, Series) else prize))
    finite = [(chance, payoff) for chance, payoff in gamble if isinstance(payoff, Fraction)]
    return utility.worth(finite) if len(finite) == len(gamble) else math.inf


@lru_cache(maxsize=256)
def _series_worth(series: Series, utility: Utility) -> Number:
    return utility.series_worth(series)


def _utility_in_range(payoff: Number, utility: Utility) -> Number | None:
    try:
        return utility.of(payoff)
    except CardsearchError:
        return None


def _size(outcome: Outcome, worth: Number) -> float:
    """The scale of the rounding in a certainty equivalent, which is reckoned up from the least prize."""
    amounts = [prize for prize in chances(outcome) if isinstance(prize, Fraction)]
    return max(abs(float(worth)), abs(float(min(amounts, default=Fraction(0)))))
