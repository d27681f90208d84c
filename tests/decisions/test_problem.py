import csv
import json
import math
import re
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from cardsearch import CardsearchError
from cardsearch.api.games import decide
from cardsearch.cli import main

ST_PETERSBURG = {"first": 2, "growth": 2, "stop": 0.5}


@pytest.fixture
def run(monkeypatch, capsys):
    def run(command):
        monkeypatch.setattr(sys, "argv", ["cardsearch", "decide", *command.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def test_lunch_costs_exactly_3_dollars_36(run):
    assert decide("lunch").valuations["lunch"].expected_value == Fraction("-3.36")
    assert "-$3.36" in run("lunch")[1]


def test_st_petersburg_has_no_finite_mean_and_is_worth_4_dollars_in_log2(run):
    play = json.loads(run("st-petersburg --format json")[1])["choices"][0]
    assert (play["expected_utility"], play["certainty_equivalent"]) == pytest.approx((2, 4), abs=1e-14)
    assert (play["expected_value"], play["infinite"]) == (None, {"expected_value": 1, "risk_premium": 1})
    assert next(csv.DictReader(run("st-petersburg --format csv")[1].splitlines()))["expected_value"] == "inf"


@pytest.mark.parametrize("options", [{"utility": "linear"}, {"utility": "exponential:-1e9"}, {"wealth": 1e6}])
def test_the_neutral_the_reckless_and_the_rich_play_st_petersburg(options):
    assert decide("st-petersburg").best == ["cash"]
    assert decide("st-petersburg", **options).best == ["play"]


def test_with_ten_dollars_one_should_pay_4_97_for_st_petersburg(run):
    assert re.search(r"play +\$4.97 +\$5.47", run("st-petersburg --utility log --wealth 10")[1])
    rich = decide("st-petersburg", wealth=1e30).valuations["play"]
    assert rich.buying_price == pytest.approx(rich.certainty_equivalent)


@pytest.mark.parametrize("utility", ["linear", "log", "exponential:50", "table:0=0,90=0.5,150=0.7,900=1"])
@pytest.mark.parametrize("prizes", [(0, 300), (-60, 20), (-30, -5), (7, 7)])
def test_whoever_pays_the_buying_price_is_no_better_off_and_no_worse(utility, prizes):
    def toss(price):
        lotteries = {"toss": [[0.5, prize - price] for prize in prizes], "nothing": 0}
        return decide({"lotteries": lotteries}, utility=utility, wealth=100).valuations

    paid = toss(toss(0)["toss"].buying_price)
    assert paid["toss"].expected_utility == pytest.approx(paid["nothing"].expected_utility, rel=1e-12)


@pytest.mark.parametrize(
    ("utility", "wealth", "chance", "price"),
    [
        ("log", 0, "1/2", None),
        ("log", -5, "1/2", None),
        ("table:0=0,2000=1", 50, "1/2", None),
        ("log", 5, "1/9999", 15),
    ],
)
def test_a_buyer_cannot_go_beyond_the_range_of_the_utility(utility, wealth, chance, price):
    lotteries = {"a": [[chance, 10], [str(1 - Fraction(chance)), 1000]]}
    assert decide({"lotteries": lotteries}, utility=utility, wealth=wealth).valuations[
        "a"
    ].buying_price == pytest.approx(price)


def test_a_fair_bet_is_priced_at_exactly_nothing():
    fair = decide({"lotteries": {"a": [["2/3", -10], ["1/3", 20]]}}, utility="table:0=0,1000=1", wealth=100)
    assert fair.valuations["a"].buying_price == 0


def test_a_price_too_large_to_compute_leaves_the_other_figures():
    vast = decide({"lotteries": {"a": {"first": 1, "growth": 1e30, "stop": 0.145}}}, utility="log", wealth=1e10)
    assert (vast.valuations["a"].buying_price, vast.valuations["a"].certainty_equivalent > 1e178) == (None, True)


def test_named_prizes_are_valued_by_their_stated_utilities(run):
    result = decide("stated-utilities")
    assert [each.expected_utility for each in result.valuations.values()] == [Fraction("80.6"), Fraction("90.1")]
    assert "Choose safe bet." in run("stated-utilities")[1]
    assert json.loads(run("stated-utilities --format json")[1])["choices"][0]["expected_value"] is None


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"wealth": 5}, "utilities of their own"),
        ({"preferences": ["cake ~ a"]}, "utilities of their own"),
        ({"lotteries": {"a": [[0.5, "cake"], [0.5, 3]]}}, "a: it pays money"),
        ({"prizes": {"cake": "lots"}}, "the utility of 'cake'"),
    ],
)
def test_stated_utilities_do_not_mix_with_money(keys, message):
    with pytest.raises(CardsearchError, match=message):
        decide({"prizes": {"cake": 2}, "lotteries": {"a": "cake"}} | keys)


def test_a_series_that_grows_slowly_has_an_exact_mean():
    result = decide({"lotteries": {"slow": ST_PETERSBURG | {"growth": 1.5}}})
    assert result.to_dict()["choices"][0]["exact"]["expected_value"] == "4"


def test_a_series_may_be_a_prize_in_another_lottery():
    valuation = decide({"lotteries": {"a": [[0.5, ST_PETERSBURG], [0.5, 16]]}}, utility="log2").valuations["a"]
    assert (valuation.expected_value, valuation.certainty_equivalent) == (math.inf, pytest.approx(8))


def test_two_infinite_expectations_are_not_ranked():
    result = decide({"lotteries": {"a": ST_PETERSBURG, "b": ST_PETERSBURG | {"first": 3}}})
    assert "cannot rank a and b" in repr(result)


def test_the_allais_choices_break_substitutability(run):
    [breach] = decide("allais").to_dict()["preferences"]["breaches"]
    assert (breach["axiom"], breach["preferences"]) == ("substitutability", ["B > A", "C > D"])
    assert "the same lottery: $3,000 (20%), $4,000 (16%), $0 (64%)" in " ".join(run("allais")[1].split())


def test_two_indifferences_fix_the_utilities_of_a_holiday():
    fit = decide("holiday").to_dict()["preferences"]["fit"]
    assert {row["prize"]: row["exact"] for row in fit} == {
        "mountains": "1",
        "coast": "7/10",
        "city": "7/20",
        "home": "0",
    }


@pytest.mark.parametrize(("wealth", "best"), [(5000, ["gamble"]), (512.5, ["gamble", "cash"]), (0, ["cash"])])
def test_wealth_changes_the_choice_between_the_gamble_and_the_cash(wealth, best):
    assert decide("gamble-or-cash", wealth=wealth).best == best


def test_a_debt_raises_the_risk_premium_until_the_logarithm_cannot_bear_it(run):
    premium = decide("gamble-or-cash", wealth=-90).choices.risk_premium[0]
    assert premium == pytest.approx(550 - 90 - math.sqrt(910 * 10))
    code, page, error = run("gamble-or-cash --wealth -100")
    assert (code, page) == (2, "")
    assert error.startswith("error: gamble-or-cash: gamble: log utility needs wealth plus payoff above 0")


def test_a_table_gives_exact_figures():
    result = decide({"lotteries": {"a": [["1/3", 0], ["2/3", 1000]]}}, utility="table:0=0,400=0.7,1000=1")
    assert list(result.to_dict()["choices"][0]["exact"].values()) == ["2000/3", "2/3", "8000/21", "2000/7"]


def test_a_choice_is_still_made_where_exponential_utilities_are_out_of_range():
    result = decide("gamble-or-cash", utility="exponential:0.01")
    assert (result.best, result.valuations["cash"].expected_utility) == (["cash"], None)


def test_a_prize_that_is_only_a_name_has_no_expected_value():
    with pytest.raises(CardsearchError, match="'mountains' is not an amount of money"):
        decide("holiday", utility="log")


def test_the_examples_in_the_manual_run(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "utility.md").read_text(encoding="utf-8")
    found = []
    for text in re.findall(r"```toml\n(.*?)```", manual, re.DOTALL):
        (tmp_path / "given.toml").write_text(text, encoding="utf-8")
        result = decide(tmp_path / "given.toml")
        found.append(result.best or [breach.axiom for breach in result.breaches])
    assert found == [["insure"], ["continuity"]]
    exec(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[0], names := {})
    assert names["result"].best == ["cash"]
