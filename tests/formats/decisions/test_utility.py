from fractions import Fraction

import pytest

from cardsearch import CardsearchError
from cardsearch.formats.decisions.amounts import parse_amount
from cardsearch.formats.decisions.utility_text import parse_utility


@pytest.mark.parametrize(
    "spellings",
    [
        ["log", "LN", " log:e "],
        ["log2", "log:2", "Log 2", "log\N{SUBSCRIPT TWO}", {"log": 2}],
        ["exponential:1000", "exp(1,000)", {"exponential": 1e3}],
        [
            "table:-1=0,5=0.5",
            "table: 5 = 1/2; -1 = 0",
            {-1: 0, 5: 0.5},
            [[-1, 0], [5, 0.5]],
            {"table": {-1: 0, 5: 0.5}},
        ],
    ],
)
def test_one_utility_has_many_spellings(spellings):
    assert len({parse_utility(spec) for spec in spellings}) == 1


def test_a_utility_keeps_its_wealth_unless_given_another():
    utility = parse_utility("log2", -5)
    assert str(parse_utility(utility)) == "log utility (base 2), starting from a debt of 5"
    assert parse_utility(utility, 7).wealth == 7


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("liner", "Did you mean 'linear'"),
        ("", "not a utility"),
        (3, "not a utility"),
        ("log1", "base above 1"),
        ("exponential", "needs a risk tolerance"),
        ("exponential:0", "not 0"),
        ("exponential:nan", "not a number"),
        ("table:1=1", "two points"),
        ("table:0=0,1,000=1", "no comma inside"),
        ("table:0=0,0=1", "twice"),
        ("table:0=1,5=1", "Make the utilities rise"),
    ],
)
def test_a_bad_utility_is_refused(spec, message):
    with pytest.raises(CardsearchError, match=f"^utility: .*{message}"):
        parse_utility(spec)


@pytest.mark.parametrize(
    ("written", "meant"),
    [(0.85, "17/20"), ("85 %", "17/20"), (1 / 3, "1/3"), (1 - 0.9, "1/10"), ("½", "1/2"), ("-$1,000.50", "-2001/2")],
)
def test_an_amount_is_the_fraction_that_was_meant(written, meant):
    assert parse_amount(written) == Fraction(meant)


@pytest.mark.parametrize("written", ["0,5", "0,125", "1/0", "1½", "1e999", "1e999999999", "--1", True, float("inf")])
def test_a_doubtful_amount_is_refused(written):
    with pytest.raises(CardsearchError, match="number"):
        parse_amount(written)
