import pytest

import cardsearch

ADVICE = {
    "defenders-switch": ["HJ"],
    "spade-or-diamond": ["DT"],
    "trick-two": ["DA"],
}


def test_every_example_has_a_comment_and_a_title():
    for name, text in cardsearch.examples().texts.items():
        assert text.startswith("# ")
        assert cardsearch.load(name).title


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
