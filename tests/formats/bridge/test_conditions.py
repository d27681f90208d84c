import re

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.bridge.conditions import parse_condition
from tests.reading import parse_hand

pytestmark = pytest.mark.filterwarnings("ignore::cardsearch.CardsearchWarning")  # Odd conditions are the point.

HANDS = ("K742.A62.952.K63", "93.9753.KJ6.JT84", "AQJ85.K4.A73.Q92", "T6.QJT8.QT84.A75")
DEAL = np.array([[parse_hand(hand) for hand in HANDS]])


def holds(text):
    return parse_condition(text).holds(DEAL).item()


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "hcp(west)": 9,
        "hcp(west, hearts) + hcps(west, club)": 7,
        "spades(west) + heart(west)": 6,
        "hascard(west, TH) + hascard(west, AH)": 1,
        "controls(south) + control(south, spades)": 7,
        "losers(south) + loser(west, spades)": 8,
        "aces(south) + king(north) + pt0(west)": 7,
        "top2(west, hearts) + top3(west, hearts) + top4(west, hearts) + top5(west, hearts)": 6,
        "shape(west, any 4333 + any 4432 + 5xxx - 5440)": 1,
        "shape(west, 2443) + shape(west, 4432) + shape(west, x4xx)": 2,
        "shape(west, any 4432 - 2xxx)": 0,
        "shape(west, any 4432 - 2xxx + xx4x)": 1,
        "shape(south, 4333, 5233 6xxx)": 1,
        "2 + 3 * 4": 14,
        "10 - 4 - 3": 3,
        "-7 / 2": -3,
        "-7 % 4 + 7 % -4 * 10": 27,
        "7 / aces(east) + 7 % aces(east)": 0,
        "1 || 0 && 0": 1,
        "1 or 1 and not 1": 1,
        "5 && 3": 1,
        "!0 + 1": 2,
        "1 < 2 == 2 > 1": 1,
        "1 != 2 + 0": 1,
        "1 ? 2 : 0 ? 3 : 4": 2,
        "0 or 0 ? 1 : 2 + 3": 5,
        "1000 - 0012": 988,
    }.items(),
)
def test_an_expression_has_the_value_that_it_has_in_dealer(text, value):
    assert holds(f"({text}) == {value}")
    assert not holds(f"({text}) != {value}")


@pytest.mark.parametrize(
    "text",
    [
        "condition hcp(west) >= 9 and hascard(west, TH)",
        "HCP(West)>=9 AND HasCard(WEST,th)",
        "hcp (w) >= 9 && hascard\n(w, H10)",
        "# West's lead\r\nhcp(west) >= 9 // produce nine\r\nand /* the\nten */ hascard(west, 10H)",
        "\u201chcp(west)\u00a0\u2265 9 and hascard(west, ♥10)\u201d",
        "\ufeffhcp(west) >= 9 and hascard(west, T♥);",
        "Points = hcp(west)\nten = hascard(west, TH)\npoints >= 9 and TEN",
        "hcpS = hcp(west) action = 9 condition hcpS >= action and hascard(west, TH)",
        "nH = hcp(west) nh = 9 least = nh\n(nH >= least) and hascard(west, TH)",
    ],
)
def test_a_condition_is_the_same_however_it_is_typed(text):
    assert holds(text)
    assert parse_condition(text).split() == parse_condition("hcp(west) >= 9 and hascard(west, TH)").split()
    assert parse_condition(parse_condition(text).text) == parse_condition(text)


def test_a_minus_sign_may_be_a_dash():
    assert holds("shape(west, any 4432 \u2013 4xxx) and hcp(west) \u2212 1 == 8")


def test_a_condition_is_quoted_without_its_comments():
    text = "fit = spades(north) +  # dummy\n  spades(south)\n\ncondition fit >= 8\n"
    assert parse_condition(text).text == "fit = spades(north) + spades(south);\ncondition fit >= 8"


REFUSALS = {
    "hpc(west, spades) > 3": "line 1, column 1: 'hpc' is not a function. Did you mean 'hcp'?",
    "hcp(wets) > 3": "column 5: 'wets' is not a seat. Did you mean 'west'?",
    "hcp(west, spdes) > 3": "column 11: 'spdes' is not a suit. Did you mean 'spades'?",
    "hcp(west, nt) > 3": "not a suit",
    "hascard(west, 1H)": "column 15: '1H' is not a card",
    "hascard(west, xH)": "Name the card",
    "hascard(west)": "Write hascard(west, TH)",
    "spades(west, hearts)": "Write spades(west)",
    "hcp() > 3": "takes a seat",
    "hcp > 3": "`hcp` needs a seat",
    "fit = spades(north)\n\n  fitt > 3": "line 3, column 3: 'fitt' is not defined. Did you mean 'fit'?",
    "a = a + 1 a": "'a' is not defined",
    "fit = spades(north)\nfit = 8": "line 2, column 1: 'fit' is already defined",
    "fit = spades(north)": "there is no condition",
    "# nothing": "there is no condition",
    "hcp(west) > 3\nhcp(east) > 3": "line 2, column 1: a second condition",
    "hcp(west) => 3": "Write `>=`",
    "hcp(west) <> 3": "Write `!=`",
    "hcp(west) > 3 & hcp(east) > 3": "Write `and`",
    "hcp(west) > 7.5": "Numbers are whole",
    "hcp(west) >": "column 12: the condition stops short",
    "hcp(west) > 3 and and": "column 19: 'and' does not belong here",
    "(hcp(west) > 3": "Close each (",
    "hcp(west": "Close each (",
    "hcp(west) > 3)": "add the (",
    "hcp(west) ? 3": "needs its colon",
    "hcp(west) > 3 /* or": "column 15: this comment never ends",
    "shape(west, 4-4-3-2)": "four lengths",
    "shape(west, balanced)": "four lengths",
    "shape(west, any 4433)": "column 17: no hand of 13 cards is 4433",
    "not hcp(west) > 9": "Add brackets",
    "hcp(west) / 0": "divides by zero",
    "tricks(south, notrumps) > 8": "`tricks` cannot be used here",
    "__import__('os').system('true')": "'__import__' is not a function",
    "[x for x in ()]": "column 1: '[' does not belong here",
    "9 ** 9 ** 9": "column 4: '*' does not belong here",
    "hcp(west) < " + "9" * 9000: "smaller numbers",
    "99999 * 99999 > hcp(west)": "smaller numbers",
    "(" * 50_000 + "1" + ")" * 50_000: "Shorten it",
    "!" * 20_000 + "1": "more than 5,000 parts",
}


@pytest.mark.parametrize(("text", "message"), REFUSALS.items(), ids=REFUSALS.values())
def test_a_faulty_condition_is_refused_with_the_place_and_the_cure(text, message):
    with pytest.raises(CardsearchError, match=re.escape(message)) as refusal:
        parse_condition(text)
    assert len(str(refusal.value)) < 300


def test_a_shape_must_have_as_many_cards_as_a_hand():
    assert parse_condition("shape(west, 2110)", size=4).split()[1] is None
    with pytest.raises(CardsearchError, match="no hand of 13 cards is 4332"):
        parse_condition("shape(west, any 4332)", size=13)


@pytest.mark.parametrize("text", ["(" * 5000 + "aces(west)" + ")" * 5000, "!" * 4000 + "aces(west)"], ids=["()", "!"])
def test_a_condition_may_be_nested_far_deeper_than_python_recurses(text):
    assert holds(text)
    assert parse_condition(text).split()[1].holds(DEAL).item()


def doubling(operator):
    return "a0 = aces(west)\n" + "".join(f"a{n + 1} = a{n} {operator} a{n}\n" for n in range(200)) + "a200"


def test_definitions_that_double_at_each_step_are_never_written_out():
    assert holds(parse_condition(doubling("or")).split()[1].text)
    with pytest.raises(CardsearchError, match="smaller numbers"):
        parse_condition(doubling("+"))


WORDS = "hcp( shape( hascard( west spades TH any 4333 5 x a = == < + - ! ? : ( ) , and condition /* # \n é ;"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=8), st.sampled_from(["", " "]))
def test_any_jumble_of_words_is_read_or_refused(words, gap):
    try:
        outcome = holds(gap.join(words))
    except CardsearchError as error:
        outcome = str(error)
    assert outcome in (True, False) or outcome.startswith(("line ", "there is no condition"))
