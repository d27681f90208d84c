import math
import random
from fractions import Fraction
from itertools import pairwise

import pytest

from cardsearch import CardsearchError
from cardsearch.core.lottery import Series
from cardsearch.formats.decisions.utility_text import parse_utility

SPECS = ["linear", "log", "log2", "log:1.5", "exponential:300", "exponential:-300", "table:0=0,900=0.7,3000=1"]
HALF = Fraction(1, 2)


@pytest.mark.parametrize("spec", SPECS)
def test_utility_rises_and_the_certainty_equivalent_undoes_it(spec):
    utility, payoffs = parse_utility(spec, 1000), [-999, -100, -0.1, 0, 420, 2000]
    assert all(lower < higher for lower, higher in pairwise(map(utility, payoffs)))
    assert [utility.certainty_equivalent(utility(payoff)) for payoff in payoffs] == pytest.approx(payoffs, abs=1e-9)


@pytest.mark.parametrize("spec", SPECS)
def test_a_gamble_is_worth_the_payoff_that_has_its_mean_utility(spec):
    utility, rng = parse_utility(spec, 1000), random.Random(0)
    for _ in range(50):
        weights = [rng.randint(1, 9) for _ in range(rng.randint(1, 5))]
        gamble = [(Fraction(weight, sum(weights)), Fraction(rng.randint(-999, 2000))) for weight in weights]
        plain = utility.certainty_equivalent(sum(chance * utility(payoff) for chance, payoff in gamble))
        assert float(utility.worth(gamble)) == pytest.approx(plain, abs=1e-8)


@pytest.mark.parametrize("spec", ["linear", "log", "exponential:40", "exponential:1e6"])
@pytest.mark.parametrize("wealth", [-2.5, 0, 1000])
@pytest.mark.parametrize(("growth", "stop"), [("1.5", "1/2"), ("1.1", "1/5"), ("3", "0.9")])
def test_a_series_is_worth_what_its_first_rounds_converge_to(spec, wealth, growth, stop):
    utility, growth, stop = parse_utility(spec, wealth), Fraction(growth), Fraction(stop)
    rounds = [(stop * (1 - stop) ** n, 3 * growth**n) for n in range(250)]
    assert float(utility.series_worth(Series(Fraction(3), growth, stop))) == pytest.approx(float(utility.worth(rounds)))


@pytest.mark.parametrize("wealth", [-1e12, 0, 1e12])
def test_an_exponential_utility_tells_bridge_scores_apart_at_any_wealth(wealth):
    utilities = map(parse_utility("exponential:20", wealth), range(-7600, 7601, 10))
    assert all(lower < higher for lower, higher in pairwise(utilities))


def test_extreme_gambles_keep_their_certainty_equivalents():
    toss = [(HALF, Fraction(-(10**6))), (HALF, Fraction(10**6))]
    assert float(parse_utility("exponential:1").worth(toss)) == pytest.approx(math.log(2) - 10**6, abs=1e-6)
    assert float(parse_utility("log", 1e15).worth(toss)) == pytest.approx(-0.0005, abs=1e-8)


def test_a_table_is_read_at_wealth_plus_payoff_and_is_straight_between_its_points():
    assert parse_utility("table:-100=0,0=0.6,420=1", wealth=-50).of(Fraction(0)) == Fraction(3, 10)
    assert parse_utility("table:0=0,0.3=1", wealth=0.1)(0.2) == 1


@pytest.mark.parametrize(
    ("spec", "wealth", "payoff", "message"),
    [
        ("log", 0, -50, "Use a --wealth above 50"),
        ("log", -100, 100, "leaves 0"),
        ("exponential:1", 0, -7600, "over 700 times the risk tolerance"),
        ("table:0=0,420=1", 0, 450, "runs from 0 to 420. Add a point at 450"),
        ("linear", 0, math.nan, "must be finite"),
    ],
)
def test_a_payoff_outside_the_domain_is_refused(spec, wealth, payoff, message):
    with pytest.raises(CardsearchError, match=message):
        parse_utility(spec, wealth)(payoff)
