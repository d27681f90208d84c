import pytest

from cardsearch.formats.bridge.conditions import parse_condition
from cardsearch.results.bridge.condition_words import condition_text

WORDS = {
    "15 <= hcp(south) <= 17 and balanced(south)": "South has 15\u201317 points and a balanced hand",
    "hcp(north) + hcp(south) > 24": "North and South together have 25+ points",
    "hcp(west) > 9 and (spades(west) > 4 or hearts(west) > 4)": "West has 10+ points and either 5+ spades or 5+ hearts",
    "not (hascard(west, KH) or hascard(west, QH))": "West does not have the ♥K and West does not have the ♥Q",
    "not (aces(east) or 3 < clubs(east))": "East has no aces and at most 3 clubs",
    "spades(north) > hearts(north) or hcp(west) <= hcp(east)": (
        "North has more spades than hearts or West has no more points than East"
    ),
    "top3(north, clubs) >= 2": "North has 2+ of the top three honours in clubs",
    "shape(south, any 4333 - 4xxx)": "South has a shape of any 4-3-3-3 but not 4=x=x=x",
    "hcp(west) * 2 > 9": "`hcp(west) * 2 > 9`",
}


@pytest.mark.parametrize("condition", WORDS)
def test_a_condition_is_said_as_a_player_would(condition):
    assert condition_text(parse_condition(condition)) == WORDS[condition]


def test_a_condition_that_doubles_at_each_step_is_quoted():
    steps = [f"a{n + 1} = (a{n} and hcp(west) > {n}) or (not a{n} and hcp(east) > {n})" for n in range(30)]
    assert condition_text(parse_condition("\n".join(["a0 = aces(west) > 0", *steps, "a30"]))).startswith("`a0")
