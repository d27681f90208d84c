from dataclasses import replace

import pytest

from cardsearch.core.errors import CardsearchError
from cardsearch.formats.bridge.scenario_file import build_scenario
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.view import Objective
from tests.reading import parse_hand

HANDS = {"N": "K742.A62.952.K63", "E": "93.9753.KJ6.JT84", "S": "AQJ85.K4.A73.Q92", "W": "T6.QJT8.QT84.A75"}
ENDING = {
    "trump": "S",
    "need": 3,
    "leader": "S",
    "unseen": "AQ.Q.KQ876.",
    "hands": {"N": ".A.AJ9.", "S": "KJ.K.T."},
}


def four_spades(seats="NESW", **keys):
    return build_scenario({"contract": "4S", "hands": {seat: HANDS[seat] for seat in seats}} | keys, "deal.toml")


def ending(**keys):
    return build_scenario({key: value for key, value in (ENDING | keys).items() if value is not None})


def in_view(scenario):
    return "".join(seat.name for seat in Seat if scenario.view().layout.hands[seat] is not None)


@pytest.mark.parametrize(("play", "seen"), [("", "W"), ("HQ", "NS"), ("HQ H2", "NE"), ("HQ H2 H5", "NS")])
def test_a_player_sees_one_hand_and_dummy_after_the_lead(play, seen):
    assert in_view(four_spades(play=play)) == seen


def test_whist_has_no_dummy():
    assert in_view(four_spades(game="whist", play="HQ H2 H5")) == "S"


def test_dummy_is_in_view_throughout_an_ending():
    assert in_view(ending(leader="W", unseen="KQJ.K.T87.2", hands={"N": ".A.AJ9.", "W": "A.Q.KQ."})) == "NW"


def test_hidden_hands_do_not_change_the_view():
    swapped = HANDS | {"E": "T6.9753.KJ6.JT84", "W": "93.QJT8.QT84.A75"}
    given = [{"seats": "NS"}, {"seats": "NES"}, {"seats": "NESW"}, {"hands": swapped}]
    assert len({four_spades(play="HQ H2 H5", **keys).view() for keys in given}) == 1


def test_three_hands_fix_the_fourth():
    assert four_spades("NES").deal() == tuple(map(parse_hand, HANDS.values()))
    assert in_view(four_spades("NES")) == "W"


def test_two_hands_are_not_a_deal():
    with pytest.raises(CardsearchError, match="not given: East, West"):
        four_spades("NS").deal()


def test_hands_can_be_dealt_around_before_anyone_given_is_to_play():
    scenario = four_spades("NS")
    assert scenario.layout().hidden == (Seat.E, Seat.W)
    with pytest.raises(CardsearchError, match=r"deal\.toml: West is to play, but that hand is not given"):
        scenario.view()


def test_a_defender_cannot_be_advised_without_dummy():
    with pytest.raises(CardsearchError, match="North's hand is in view"):
        four_spades("E", play="HQ H2").view()


def test_evidence_alone_deals_the_whole_pack_but_is_no_decision():
    scenario = build_scenario({"constraints": {"N": {"hcp": "15-17"}}})
    assert (scenario.layout().size, len(scenario.layout().hidden)) == (13, 4)
    with pytest.raises(CardsearchError, match="no contract"):
        scenario.view()


def test_evidence_may_be_wrong_only_about_a_hidden_hand():
    assert in_view(four_spades(play="HQ", constraints={"W": {"hcp": "20+"}})) == "NS"
    with pytest.raises(CardsearchError, match="contradicts West's hand"):
        four_spades(constraints={"W": {"hcp": "20+"}}).view()


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"hands": HANDS | {"N": "A742.A62.952.K63"}}, "SA is given twice, to North and South"),
        ({"hands": HANDS | {"N": "K74.A62.952.K63"}}, "North has 12 cards"),
        ({"hands": {"N": "K7432.A62.952.K63"}}, "North has 14 cards"),
        ({"hands": {"N": ".A.AJ9.", "S": "KJ.K.T."}}, "for an ending"),
        ({"play": "HK"}, "West plays HK to trick 1, but South holds it"),
        ({"seats": "NS", "play": "HQ H3"}, "does not hold it"),
        ({"seats": "NS", "play": "HQ H2 HQ"}, "played twice"),
        ({"play": "HQ S2"}, "revoke: the hand still holds hearts"),
        ({"seats": "NS", "play": "HQ H2 C4 HK H4 HJ HA H3"}, "showed out of hearts earlier"),
        ({"seats": "NS", "play": "HQ H2 H3 HK SA C4 S2 C5"}, "East and West showed out of spades"),
        ({"need": 9}, "1 are already won, out of 0"),
    ],
)
def test_an_impossible_deal_or_play_is_refused(keys, cause):
    with pytest.raises(CardsearchError, match=cause):
        four_spades(**keys)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"unseen": "AQ.Q.KQ87."}, "`unseen` has 7 cards"),
        ({"unseen": "AK.Q.KQ876."}, "SK is given twice"),
        ({"need": 5}, "Use 1 to 4"),
        ({"need": 0}, "Use 1 to 4"),
        ({"need": -1}, "Use 1 to 4"),
        ({"play": "DT SQ"}, "West showed out of diamonds, but 5"),
        ({"contract": "7S"}, "10 are already won, out of 9"),
        ({"contract": "4S", "need": None}, "Add `need`"),
    ],
)
def test_an_impossible_ending_is_refused(keys, cause):
    with pytest.raises(CardsearchError, match=cause):
        ending(**keys)


@pytest.mark.parametrize("question", ["view", "layout", "deal"])
def test_a_play_may_be_complete_but_then_poses_no_question(question):
    finished = ending(hands={"N": "A...", "S": "K..."}, unseen="QJ...", need=1, play="SK SQ SA SJ")
    assert finished.play.won_by(0) == 1
    with pytest.raises(CardsearchError, match="every card has been played"):
        getattr(finished, question)()


def test_an_ending_with_no_target_can_only_be_played_for_tricks():
    scenario = ending(need=None)
    assert scenario.objective is Objective.TRICKS
    with pytest.raises(CardsearchError, match="Add `need`"):
        replace(scenario, objective=Objective.CONTRACT)


def test_an_ending_takes_its_trumps_from_its_contract():
    assert ending(contract="4S", trump=None).play == ending().play


def test_an_ending_may_also_say_how_the_unseen_cards_lie():
    assert ending(hands=ENDING["hands"] | {"W": "AQ.Q.K.", "E": "..Q876."}).view() == ending().view()


def test_whist_is_played_for_most_of_the_tricks():
    assert ending(game="whist", need=None).stakes.need == 3
    assert four_spades(game="whist", contract=None, trump="H").stakes.need == 7
