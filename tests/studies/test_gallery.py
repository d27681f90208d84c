import tomllib

import pytest

import cardsearch
from cardsearch.core.running.runner import StopFlag
from cardsearch.results.studies.gallery import GALLERY
from cardsearch.studies.endings.values import Valuation

DEALS_WON = {
    "spade-or-diamond": (70, {"DT": (45, 25), "SK": (40, 40)}),
    "finesse-or-exit": (70, {"S3": (70, 35), "H3": (40, 40)}),
    "discovery-play": (70, {"S4": (70, 62), "SA": (66, 66)}),
    "why-that-lead": (20, {"SQ": (2, 2), "HA": (0, 0), "HJ": (0, 0)}),
    "defenders-guess": (70, {"HK": (33, 27), "DA": (31, 31)}),
}


def deals_won(source):
    result = cardsearch.analyze(source, jobs=1).to_dict()
    deals, rows = result["deals"]["used"], result["actions"]
    return deals, {row["action"]: (round(row["clairvoyant"] * deals), round(row["belief_low"] * deals)) for row in rows}


@pytest.mark.parametrize("name", DEALS_WON)
def test_each_comment_states_the_deals_that_are_won(name):
    deals, won = deals_won(name)
    assert deals == DEALS_WON[name][0]
    assert DEALS_WON[name][1].items() <= won.items()


@pytest.mark.parametrize("name", [name for name in GALLERY if name != "why-that-lead"])
def test_the_best_average_is_the_wrong_card(name):
    assert Valuation(cardsearch.load(name).view(), 10_000, StopFlag()).least_cost.low > 0


def test_the_exit_wins_just_when_the_hearts_are_split():
    deals = cardsearch.analyze("finesse-or-exit", jobs=1).per_deal
    assert (deals.W.map(lambda hand: len(hand.split(".")[1]) == 1) == deals.H3.astype(bool)).all()


def test_the_plan_finesses_where_the_average_of_the_moment_plays_for_the_drop():
    play = "SQ SK HQ SA HT"
    keys = tomllib.loads(cardsearch.examples("why-that-lead").texts["why-that-lead"])
    assert deals_won(cardsearch.scenario(**keys, play=play)) == (3, {"HA": (2, 2), "HJ": (1, 1)})
    plan = cardsearch.analyze("why-that-lead", jobs=1).plan
    assert (plan.card("SQ SK"), plan.card(play)) == ("HQ", "HJ")
    assert Valuation(cardsearch.load("why-that-lead").view(), 1000, StopFlag()).local == pytest.approx(1 / 20)
