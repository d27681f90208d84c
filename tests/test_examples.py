import tomllib

import pytest

import cardsearch

ADVICE = {
    "defenders-switch": ["HJ"],
    "spade-or-diamond": ["DT"],
    "trick-two": ["DA"],
}


def test_every_example_has_a_comment_and_a_title():
    for text in cardsearch.examples().texts.values():
        assert text.startswith("# ")
        assert tomllib.loads(text)["title"]


@pytest.mark.parametrize(("name", "best"), ADVICE.items())
def test_the_best_average_is_the_one_that_the_comment_names(name, best):
    result = cardsearch.analyze(name, deals=70, belief=False)
    assert result.to_dict()["best"]["clairvoyant"] == best


def test_a_major_is_a_better_lead_than_the_long_diamonds():
    chances = cardsearch.analyze("opening-lead", deals=70, belief=False).actions.set_index("action").clairvoyant
    assert chances[["SQ", "H8"]].max() > chances["D3"]


def test_the_duck_is_best_for_the_contract_and_a_top_spade_for_tricks():
    assert cardsearch.analyze("safety-play").to_dict()["best"]["belief"] == ["S4", "S3"]
    assert cardsearch.analyze("safety-play", objective="tricks").to_dict()["best"]["belief"] == ["SA", "SK", "SQ"]


def test_the_average_cashes_hearts_where_the_spade_finesse_is_better():
    result = cardsearch.analyze("finesse-first")
    assert result.to_dict()["best"] == {"clairvoyant": ["HT"], "belief": ["S7", "S6", "S5"]}
    assert result.plan.card("S7 S9") == "SQ"
    assert result.reason.summary.startswith("After ♥10")


def values(name):
    rows = cardsearch.analyze(name).to_dict()["actions"]
    return {row["action"]: (row["clairvoyant"], row["belief_low"]) for row in rows}


def test_in_the_four_card_hand_a_club_only_looks_as_good_as_a_six():
    assert values("four-card-hand") == {"H6": (0, 0), "D6": (0, 0), "C8": (0, -0.5), "C7": (0, -0.5)}


def test_despite_non_locality_the_best_strategy_wins_one_world_of_three():
    assert values("non-locality")["play"] == pytest.approx((1 / 3, 1 / 3))


def test_the_queen_folds_to_a_player_who_seldom_bluffs():
    assert values("kuhn-call") == {"fold": pytest.approx((-1, -1)), "call": pytest.approx((-4 / 3, -4 / 3))}


def test_the_ace_of_spades_invites_the_queen():
    costs = values("hearts-ending")
    assert (costs["SA"], costs["H5"]) == ((pytest.approx(-14.0333333), None), (pytest.approx(-4.8), None))
