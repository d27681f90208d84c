"""A choice among lotteries, and what each is worth under a utility function."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache

from cardsearch.core.errors import CardsearchError, located
from cardsearch.core.lottery import Number, Outcome, Series, chances
from cardsearch.core.utility import Linear, Utility
from cardsearch.decisions.axioms import Breach, Chooser
from cardsearch.decisions.fitting import Fit

ROUNDING = 1e-12
"""Inexact certainty equivalents tie if they differ by less than this share of the prizes."""
MOST_PRICED = 20
"""A buying price takes a valuation for each halving of the steps, and so is sought for at most so many choices."""
_PRICE_STEPS = 2**60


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
    stated: Mapping[str, Fraction] = field(default_factory=dict)
    """The utilities of named prizes. If there are any, they value the choices, and `utility` does not."""


@dataclass(frozen=True)
class Valuation:
    """Amounts are payoffs, on top of the wealth. Each is a fraction where it is exact, and may be infinite.

    Where the prizes are not money, every amount is None.
    """

    expected_value: Number | None
    expected_utility: Number | None
    """It is None where it is finite, but beyond the range of a float."""
    certainty_equivalent: Number | None
    risk_premium: Number | None
    """The expected value less the certainty equivalent. None where both are infinite."""
    best: bool
    buying_price: Number | None = None
    """The most that one should pay for it. None where the utility does not reach, or there are too many choices."""


def analyze_decision(decision: Decision) -> tuple[dict[str, Valuation], Fit | None, tuple[Breach, ...]]:
    """Value the choices. For any stated preferences, find a utility that fits or else the breaches of the axioms."""
    with located(decision.source):
        if decision.stated:
            valuations = _value_by_stated(decision.choices, decision.stated)
        else:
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
        price = (
            _buying_price(outcome, worth, utility) if len(choices) <= MOST_PRICED or utility.totals is None else None
        )
        if worth == math.inf:
            return Valuation(mean, math.inf, worth, None if mean == math.inf else -math.inf, True, price)
        best = worth == most or (not utility.exact and most - worth <= ROUNDING * _size(outcome, worth))
        inexact = not utility.exact and chances(outcome) != {worth: 1}
        kind = float if inexact else Fraction
        premium = math.inf if mean == math.inf else kind(mean - worth)
        return Valuation(mean, _utility_in_range(worth, utility), kind(worth), premium, best, price)

    return {name: valuation(outcome, worths[name]) for name, outcome in choices.items()}


def _value_by_stated(choices: Mapping[str, Outcome], stated: Mapping[str, Fraction]) -> dict[str, Valuation]:
    means = {}
    for name, outcome in choices.items():
        means[name] = Fraction(0)
        for prize, chance in chances(outcome).items():
            if not isinstance(prize, str):
                raise CardsearchError(
                    f"{name}: it pays money, which has no stated utility. Name that prize, and add it to `prizes`."
                )
            means[name] += chance * stated[prize]
    most = max(means.values(), default=0)
    return {name: Valuation(None, mean, None, None, mean == most) for name, mean in means.items()}


def _buying_price(outcome: Outcome, worth: Number, utility: Utility) -> Number | None:
    """The price at which the lottery, to someone who has paid it, is worth that price. `worth` is before paying."""
    if utility.totals is None:
        return worth if utility.exact else float(worth)
    (poorest, richest), wealth = utility.totals, utility.wealth
    prizes = [Fraction(each.first if isinstance(each, Series) else each) for each in chances(outcome)]
    # The price is no less than the least prize, and must leave every total in range.
    low, high = min(prizes), wealth + min(prizes) - poorest
    if richest is None:  # A logarithm's least total is out of range, and being poorer only lowers a lottery's worth.
        high = min(high - Fraction(ROUNDING) * wealth, max(Fraction(worth), Fraction(0)))
    else:
        low, high = max(low, wealth + max(prizes) - richest), min(high, max(prizes))

    def price(step: int) -> Fraction:
        return low + (high - low) * step / _PRICE_STEPS

    def overpaid(step: int) -> Number:
        return price(step) - certainty_equivalent(outcome, replace(utility, wealth=wealth - price(step)))

    covered = wealth > poorest if richest is None else low <= high and overpaid(0) <= 0 <= overpaid(_PRICE_STEPS)
    if not covered:
        return None
    if not worth:
        return 0.0
    try:
        return float(price(bisect_left(range(_PRICE_STEPS), True, key=lambda step: overpaid(step) >= 0)))
    except CardsearchError:  # To a poorer buyer, a series may multiply the wealth by more than a float can hold.
        return None


def certainty_equivalent(outcome: Outcome, utility: Utility) -> Number:
    """The sure payoff that is as good. By substitutability, a series may first give way to its own."""
    gamble = []
    for prize, chance in chances(outcome).items():
        if isinstance(prize, str):
            raise CardsearchError(
                f"'{prize}' is not an amount of money, so it has no utility to average. "
                "Give it an amount under [lotteries], a utility under `prizes`, or a rank under `preferences`."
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
