"""Utility functions: what a payoff is worth to someone who already has some wealth."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, pairwise
from typing import ClassVar, Self, TypeAlias

from cardsearch.core.errors import CardsearchError
from cardsearch.core.lottery import Number, Series, numeral

Gamble: TypeAlias = Sequence[tuple[Fraction, Fraction]]
"""Pairs of a chance above 0 and a payoff."""

LARGEST_EXPONENT = 700
"""A little beyond this, e^x overflows a float, and e^-x loses its digits."""
NEGLIGIBLE = 1e-18
"""A share of a sum that is too small to change it, in floating point."""
MOST_TOLERANCE = 10**12
LEAST_SPREAD, LARGEST_AVERAGED = 1e-4, 1e150
"""Utilities that differ by a smaller share of their size lose digits in an average. Larger squares overflow."""


@dataclass(frozen=True, kw_only=True)
class Utility(ABC):
    """Strictly increasing. Every method takes and gives payoffs: gains or losses, on top of `wealth`."""

    wealth: Fraction = Fraction(0)
    origin: Fraction | None = None
    """A payoff whose utility a call counts as 0. That changes no choice, and keeps the digits that differ."""

    exact: ClassVar[bool] = False
    """Whether `of` and `worth` are exact, or only as good as floating point."""

    def __call__(self, payoff: Number) -> float:
        """Raises `CardsearchError` where the payoff has no utility."""
        if self.origin is None:
            return float(self.of(payoff))
        self.of(payoff)
        return self._gain(self._total(payoff) - self.wealth, self.origin)

    def discerning(self, least: float, most: float) -> Self:
        """The same preferences, in a form whose averages tell apart the payoffs from `least` to `most`."""
        low, high = self(least), self(most)
        if (size := max(abs(low), abs(high))) > LARGEST_AVERAGED:
            raise CardsearchError(
                f"under {self.name}, payoffs from {numeral(least)} to {numeral(most)} have utilities too large to "
                "average. Use a utility that is nearer to linear."
            )
        blurred = least < most and high - low <= LEAST_SPREAD * size
        return replace(self, origin=self._total(least) - self.wealth) if blurred and self.origin is None else self

    def for_certain(self, mean: float) -> float:
        """The sure payoff for which a call gives this."""
        return self.certainty_equivalent(mean) if self.origin is None else self._gaining(mean, self.origin)

    def _gain(self, payoff: Fraction, origin: Fraction) -> float:
        """The utility of one payoff less that of another. This will do where the utility is `exact`."""
        return float(self.of(payoff) - self.of(origin))

    @abstractmethod
    def _gaining(self, gain: float, origin: Fraction) -> float:
        """The payoff that has such a `_gain`."""

    @abstractmethod
    def of(self, payoff: Number) -> Number:
        """The same, as a fraction if the utility is `exact`."""

    @abstractmethod
    def certainty_equivalent(self, expected_utility: float) -> float:
        """The sure payoff that has this utility."""

    @abstractmethod
    def worth(self, gamble: Gamble) -> Fraction:
        """The gamble's certainty equivalent. It keeps the digits that would be lost on the way through utilities."""

    @abstractmethod
    def series_worth(self, series: Series) -> Number:
        """The same for a series: a fraction, or infinity."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    def totals(self) -> tuple[Fraction, Fraction | None] | None:
        """The least and the most that wealth plus payoff may be. It is None where wealth changes no choice."""
        return None

    def __str__(self) -> str:
        means = f"a {'debt' if self.wealth < 0 else 'wealth'} of {numeral(abs(self.wealth))}"
        words = f"{self.name}, starting from {means}" if self.wealth else self.name
        return words if self.origin is None else f"{words}, less that of a payoff of {numeral(self.origin)}"

    def _total(self, payoff: Number) -> Fraction:
        if isinstance(payoff, Fraction):
            return self.wealth + payoff
        if not math.isfinite(payoff):
            raise CardsearchError(f"a payoff of {payoff} has no utility. Payoffs must be finite numbers.")
        return self.wealth + Fraction(str(float(payoff)))  # by way of its digits, so that 0.1 is a tenth


@dataclass(frozen=True)
class Linear(Utility):
    """Neutral to risk: a gamble is worth its mean."""

    exact = True

    def of(self, payoff: Number) -> Fraction:
        return self._total(payoff)

    def certainty_equivalent(self, expected_utility: float) -> float:
        return expected_utility - float(self.wealth)

    def _gaining(self, gain: float, origin: Fraction) -> float:
        return float(origin) + gain

    def worth(self, gamble: Gamble) -> Fraction:
        return sum((chance * payoff for chance, payoff in gamble), Fraction(0))

    def series_worth(self, series: Series) -> Number:
        return series.mean

    @property
    def name(self) -> str:
        return "linear utility"


@dataclass(frozen=True)
class Logarithmic(Utility):
    """The logarithm of wealth plus payoff: averse to risk, and less so with more wealth."""

    base: float = math.e

    def __post_init__(self) -> None:
        if not self.base > 1:
            raise CardsearchError(f"the logarithm's base is {numeral(self.base)}. Use a base above 1, as in log2.")

    def of(self, payoff: Number) -> float:
        return math.log2(self._left(payoff)) / math.log2(self.base)

    def certainty_equivalent(self, expected_utility: float) -> float:
        if expected_utility * math.log(self.base) > LARGEST_EXPONENT:
            raise _too_large()
        return math.pow(self.base, expected_utility) - float(self.wealth)

    def _gain(self, payoff: Fraction, origin: Fraction) -> float:
        return math.log1p((payoff - origin) / self._left(origin)) / math.log(self.base)

    def _gaining(self, gain: float, origin: Fraction) -> float:
        return float(self._grown(origin, gain * math.log(self.base)))

    def worth(self, gamble: Gamble) -> Fraction:
        least = min(payoff for _, payoff in gamble)
        left = self._left(least)
        gains = ((chance, (payoff - least) / left) for chance, payoff in gamble)
        return self._grown(least, math.fsum(chance * math.log1p(gain) for chance, gain in gains))

    def series_worth(self, series: Series) -> Number:
        stop, log_growth = float(series.stop), math.log1p(series.growth - 1)
        share = float(series.first / self._left(series.first))

        def gain(rounds: int) -> float:
            """The natural logarithm's rise over the first prize's. Late prizes are too large for a float."""
            exponent = rounds * log_growth
            return math.log1p(share * math.expm1(exponent)) if exponent < 400 else exponent + math.log(share)

        # No round raises the gain by more than this, which bounds all that the later rounds can add.
        steepest = max(log_growth, gain(1))
        total, terms = 0.0, []
        for rounds in count():
            reach = (1 - stop) ** rounds
            if reach * (gain(rounds) + steepest / stop) <= NEGLIGIBLE * total:
                break
            terms.append(reach * stop * gain(rounds))
            total += terms[-1]
        return self._grown(series.first, math.fsum(terms))

    @property
    def name(self) -> str:
        return "log utility" if self.base == math.e else f"log utility (base {numeral(self.base)})"

    @property
    def totals(self) -> tuple[Fraction, None]:
        return Fraction(0), None

    def _left(self, payoff: Number) -> Fraction:
        if (total := self._total(payoff)) <= 0:
            raise CardsearchError(
                f"log utility needs wealth plus payoff above 0, but a payoff of {numeral(payoff)} on a wealth of "
                f"{numeral(self.wealth)} leaves {numeral(total)}. Use a --wealth above {numeral(self.wealth - total)}, "
                "or an exponential utility, which allows any debt."
            )
        return total

    def _grown(self, payoff: Fraction, log_factor: float) -> Fraction:
        """The payoff that leaves e^log_factor times as much as this one."""
        if log_factor > 400:
            raise _too_large()
        return payoff + self._left(payoff) * Fraction(math.expm1(log_factor))


@dataclass(frozen=True)
class Exponential(Utility):
    """-e^(-payoff / tolerance): the same aversion to risk at any wealth. A tolerance below 0 seeks risk.

    Wealth would only multiply every utility by one positive constant, which changes no choice and soon overflows.
    So it is left out.
    """

    tolerance: float

    def __post_init__(self) -> None:
        if not 0 < abs(self.tolerance) <= MOST_TOLERANCE:
            raise CardsearchError(
                f"the risk tolerance is {numeral(self.tolerance)}. Use an amount about the size of the payoffs, "
                "not 0 and at most 1e12; or use linear."
            )

    def of(self, payoff: Number) -> float:
        exponent = -float(payoff) / self.tolerance
        if not abs(exponent) <= LARGEST_EXPONENT:
            raise CardsearchError(
                f"a payoff of {numeral(payoff)} is over {LARGEST_EXPONENT} times the risk tolerance of "
                f"{numeral(self.tolerance)}, so its utility cannot be computed. Use a tolerance nearer to the payoffs."
            )
        return -math.copysign(math.exp(exponent), self.tolerance)

    def certainty_equivalent(self, expected_utility: float) -> float:
        size = -expected_utility if self.tolerance > 0 else expected_utility
        return -self.tolerance * (math.log(size) if size > 0 else -math.inf)

    def _gain(self, payoff: Fraction, origin: Fraction) -> float:
        return self.of(origin) * math.expm1(float(origin - payoff) / self.tolerance)

    def _gaining(self, gain: float, origin: Fraction) -> float:
        return float(origin) - self.tolerance * math.log1p(gain / self.of(origin))

    def worth(self, gamble: Gamble) -> Fraction:
        # Measured from the payoff that weighs most, no exponent is above 0, so none overflows.
        anchor = (min if self.tolerance > 0 else max)(payoff for _, payoff in gamble)
        return self._from(anchor, [(chance, float(anchor - payoff) / self.tolerance) for chance, payoff in gamble])

    def series_worth(self, series: Series) -> Number:
        if self.tolerance < 0:
            return math.inf  # the utilities grow faster than any geometric chances shrink
        stop, log_growth = float(series.stop), math.log1p(series.growth - 1)
        terms: list[tuple[Number, float]] = []
        for rounds in count():
            reach = (1 - stop) ** rounds
            exponent = -series.first / self.tolerance * math.expm1(rounds * log_growth)
            if reach < NEGLIGIBLE**4 or exponent < -LARGEST_EXPONENT:
                terms.append((reach, exponent))  # the later rounds are too rare, or too near utility 0, to differ
                break
            terms.append((reach * stop, exponent))
        return self._from(series.first, terms)

    @property
    def name(self) -> str:
        return f"exponential utility (risk tolerance {numeral(self.tolerance)})"

    def _from(self, anchor: Fraction, terms: Sequence[tuple[Number, float]]) -> Fraction:
        """The certainty equivalent, given each chance with the exponent of its utility over the anchor's."""
        shortfall = math.fsum(chance * math.expm1(exponent) for chance, exponent in terms)
        if shortfall > -0.5:
            return anchor - Fraction(self.tolerance * math.log1p(shortfall))
        mean = sum(Fraction(chance) * Fraction(math.exp(exponent)) for chance, exponent in terms)
        return anchor - Fraction(self.tolerance * (math.log(mean.numerator) - math.log(mean.denominator)))


@dataclass(frozen=True)
class Tabulated(Utility):
    """Straight lines between points, each a total of wealth and payoff with its utility. It ends where they do."""

    points: tuple[tuple[Fraction, Fraction], ...]

    exact = True

    def __post_init__(self) -> None:
        if len(self.points) < 2:
            raise CardsearchError("a table needs two points or more, as in table:-100=0,0=0.6,420=1.")
        for (less, lower), (more, higher) in pairwise(self.points):
            if less >= more:
                raise CardsearchError(f"the table gives {numeral(more)} twice or out of order. Give each amount once.")
            if lower >= higher:
                raise CardsearchError(
                    f"the table gives {numeral(more)} no more utility than {numeral(less)}. Make the utilities rise."
                )

    def of(self, payoff: Number) -> Fraction:
        total, least, most = self._total(payoff), self.points[0][0], self.points[-1][0]
        if not least <= total <= most:
            with_wealth = f", which with the wealth makes {numeral(total)}," if self.wealth else ""
            raise CardsearchError(
                f"a payoff of {numeral(payoff)}{with_wealth} is outside the utility table, which runs from "
                f"{numeral(least)} to {numeral(most)}. Add a point at {numeral(total)} or beyond."
            )
        return _interpolate(self.points, total)

    def certainty_equivalent(self, expected_utility: float) -> float:
        # A mean of utilities from the table can leave it only by rounding.
        within = min(max(Fraction(expected_utility), self.points[0][1]), self.points[-1][1])
        return float(self._payoff(within))

    def _gaining(self, gain: float, origin: Fraction) -> float:
        return float(self._payoff(self.of(origin) + Fraction(gain)))

    def worth(self, gamble: Gamble) -> Fraction:
        return self._payoff(sum((chance * self.of(payoff) for chance, payoff in gamble), Fraction(0)))

    def series_worth(self, series: Series) -> Number:
        raise CardsearchError(
            f"its prizes grow without end, but the utility table ends at {numeral(self.points[-1][0])}. "
            "Use a linear, log or exponential utility."
        )

    @property
    def name(self) -> str:
        return f"a utility table of {len(self.points)} points"

    @property
    def totals(self) -> tuple[Fraction, Fraction]:
        return self.points[0][0], self.points[-1][0]

    def _payoff(self, utility: Fraction) -> Fraction:
        return _interpolate([(y, x) for x, y in self.points], utility) - self.wealth


def _interpolate(points: Sequence[tuple[Fraction, Fraction]], x: Fraction) -> Fraction:
    after = bisect_right(points, x, 1, len(points) - 1, key=lambda point: point[0])
    (x0, y0), (x1, y1) = points[after - 1], points[after]
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)


def _too_large() -> CardsearchError:
    return CardsearchError("the certainty equivalent is finite, but too large to compute. Use smaller prizes.")
