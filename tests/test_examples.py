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
