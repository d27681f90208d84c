import warnings
from pathlib import Path

import pytest

import cardsearch
from cardsearch import CardsearchError, CardsearchWarning
from cardsearch.formats.bridge.conditions import parse_condition
from cardsearch.formats.bridge.dealer_script import parse_script
from tests.reading import parse_hand

SCRIPT = Path(__file__).parents[2] / "cases" / "dealer-script.dlr"
WEST = "K83.QJ72.T94.A65"

pytestmark = pytest.mark.filterwarnings("ignore:the script's .* ignored")


def points(hand):
    return sum(4 - "AKQJ".index(rank) for rank in hand if rank in "AKQJ")


def test_a_script_is_dealt_from_a_file_or_as_a_condition():
    with pytest.warns(CardsearchWarning, match="`generate` and `action` are ignored"):
        dealt = cardsearch.deal(SCRIPT)
    assert dealt.to_pbn() == cardsearch.deal(where=SCRIPT.read_text()).to_pbn()
    assert dealt.to_pbn().count('[Dealer "E"]') == 12
    for deal in dealt.per_deal.itertuples():
        assert (len(deal.E.split(".")[1]), 6 <= points(deal.E) <= 9, points(deal.W) >= 14) == (6, True, True)
    assert len(cardsearch.deal(SCRIPT, deals=3).per_deal) == 3


@pytest.mark.parametrize(
    "script",
    [
        "generate 100 produce 5 condition hcp(west) > 9 action printall",
        "action printall\nhcp(west) > 9",
        "action printall,\nhcp(west) > 9",
        "title = hcp(west)\ntitle > 9 produce 3",
        "s = hcp(west) predeal north SAK\ns > 9",
        "action printall hcp(west) > 9",
        'Produce 5;\nhcp(west) > 9\nAction print(north, south), printew,\naverage "# of // x"\n 100 * hcp(west),',
        't = tricks(south, notrumps)\nu = t > 8\nhcp(west) > 9\naction frequency "t" (t, 0, 13), average u\nproduce 1',
        "action printpbn\nprintoneline\np = hcp(west)\ncondition p\n > 9",
        "/* https://example.invalid/ */ dealer south\n(hcp(west) > 9)",
        "predeal north SA, HK\nd2 = hcp(west)\nd2 > 9",
        "predeal north SA\nhcp(west) > 9",
        'title "A lesson" seed 7 hcp(west) > 9 action printes "a", hcp(west), \\n',
    ],
)
def test_the_commands_around_a_condition_do_not_change_it(script):
    assert parse_script(script).evidence.where.tree == parse_condition("hcp(west) > 9").tree


def test_predealt_cards_are_held_and_a_whole_hand_is_in_view():
    dealt = cardsearch.deal(where="predeal north SAK, H10 south D2\npredeal clubs(east) == 7 produce 5 vulnerable NS")
    assert dealt.to_pbn().count('[Vulnerable "NS"]') == 5
    for deal in dealt.per_deal.itertuples():
        assert (deal.N[:2], "T" in deal.N.split(".")[1], len(deal.E.split(".")[3])) == ("AK", True, 7)
    view = cardsearch.load(where="predeal west SK83, HQJ72, DT94, CA65 vulnerable all", contract="3NT").view()
    assert (view.legal, view.stakes.vulnerable) == (parse_hand(WEST), {0, 1})


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("produce many", "column 1, `produce`: 'many' is not a number"),
        ("hcp(west) > 9\ndealer up", "line 2, column 1, `dealer`: 'up' is not a seat"),
        ("predeal SA", "Write predeal west"),
        ("pointcount 6 4 2 1\nhcp(west) > 9", "define the count yourself"),
        ("produce 5\ntricks(south, spades) > 9", "line 2, column 1: Dealer's `tricks`"),
        ("produce 5\nhcp(west) > 9\nhcp(east) > 9", "a second condition"),
        ("predeal north SA south SA", "no deal"),
        ("produce 3\nfit = spades(north) + spades(south) >= 8", "there is no condition"),
        ("produce 0", "produce is 0"),
    ],
)
def test_a_faulty_script_is_refused_with_the_place(script, cause):
    with pytest.raises(CardsearchError, match=cause):
        cardsearch.deal(where=script)


@pytest.mark.parametrize(
    ("arguments", "warning"),
    [
        ({"where": "hcp(south) >= 15-17"}, "true of every deal. Write a range"),
        ({"where": "(15-17) <= hcp(south)"}, "true of every deal"),
        ({"where": "hearts(east) == (5 or 6)"}, "just true"),
        ({"where": "hearts(east) == 5 or 6"}, "true of every deal. Write a range"),
        ({"where": "spades(east) > 3 and (hearts(east) == 4 or 5)"}, "true of every deal"),
        ({"where": "hcp(south) >= 15 or hcp(south) <= 17"}, "true of every deal"),
        ({"where": "produce 5 hcp(south) > 9"}, "only for `cardsearch deal`"),
        ({"where": "vulnerable ew", "vulnerable": "ns"}, "`vulnerable` is ignored"),
        ({"declarer": "N"}, "no use for `declarer`"),
    ],
)
def test_what_cannot_count_or_cannot_be_meant_is_named(arguments, warning):
    with pytest.warns(CardsearchWarning, match=warning):
        cardsearch.odds(west=WEST, deals=5, **arguments)


@pytest.mark.parametrize(
    "where",
    [
        "balanced(south)",
        "hcp(west) % 2 * 1000000000 > 5",
        "hcp(west) / 10 * 500000000 > 5",
        "hcp(s) - hcp(n) + 0 >= 1-3",
    ],
)
def test_an_ordinary_condition_is_taken_without_a_word(where):
    with warnings.catch_warnings(action="error"):
        assert len(cardsearch.deal(where=where, deals=3).per_deal) == 3


def test_balanced_is_the_three_usual_shapes():
    assert parse_condition("balanced(south)").tree == parse_condition("shape(s, any 4333 + any 4432 + any 5332)").tree


def test_the_vulnerability_is_printed_without_a_contract():
    assert '[Vulnerable "NS"]' in cardsearch.deal(where="hcp(south) >= 15", vulnerable="ns", deals=1).to_pbn()


def test_a_script_says_who_is_vulnerable_where_the_position_does_not():
    lead = cardsearch.scenario(contract="3NT", hands={"W": WEST})
    assert cardsearch.load(lead, where="vulnerable ns").stakes.vulnerable == {0}
