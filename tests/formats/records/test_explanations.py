from dataclasses import replace

import pytest

import cardsearch
from cardsearch.results.bridge.evidence_text import origins_text
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.evidence import Constraint, Evidence

SOUTH, NORTH = "SAQJ85HK4DA73CQ92", "SK742HA62D952CK63"
WEST, EAST = "ST6HQJT8DQT84CA75", "S93H9753DKJ6CJT84"
LEAD = "pc|HQ|"


def evidence(west="", again="", east="", south="", hidden=(WEST, EAST), **options):
    """What declarer knows after the lead. North and South have 26 points and nine spades."""
    auction = f"mb|1S|an|{south}|mb|d|an|{west}|mb|4S|mb|p|an|{east}|mb|p|mb|p|an|{again}|"
    record = f"md|1{SOUTH},{hidden[0]},{NORTH},{hidden[1]}|{auction}{LEAD}"
    return cardsearch.load(record, after=1, **{"explanations": True, **options}).view().layout.evidence


def stating(**keys):
    return cardsearch.scenario(constraints={"W": keys}).evidence.constraints[Seat.W]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Takeout -- 4+ !H; 9-12 HCP; 12-22 total points", {"hearts": "4+", "hcp": "9-12"}),
        ("2- !S; 3-5 !d; 4 !H; 11- HCP; ", {"spades": "0-2", "diamonds": "3-5", "hearts": 4, "hcp": "0-11"}),
        ("Could have 5 !C. -- 2-5 !C; rebiddable !D; 15-", {"clubs": "2-5"}),
        ("9+ total points; forcing", {}),
        ("denies 4 !H", {}),
        ("14+ !H; 12-9 HCP", {}),
    ],
)
def test_only_lengths_and_high_card_points_are_promised(text, keys):
    assert evidence(text).constraints[Seat.W] == stating(**keys)


def test_explanations_are_not_evidence_unless_asked_for():
    assert replace(evidence("4+ !H", explanations=False), inference=None) == Evidence()


def test_a_later_call_narrows_an_earlier():
    found = evidence("5-12 HCP", again="8+ HCP")
    assert found.constraints[Seat.W] == stating(hcp="8-12")
    assert "West's double (5-12 HCP); West's pass (8+ HCP)" in origins_text(found.origins)[0]


def test_a_hand_in_view_may_have_lied():
    assert evidence(south="20+ HCP").constraints == (Constraint(),) * 4


@pytest.mark.parametrize(
    ("said", "left_out"),
    [
        ({"west": "4+ !H; 5+ !S"}, "West's double (5+ spades)"),
        ({"west": "4+ !H; 1- HCP"}, "West's double (0-1 HCP)"),
        ({"west": "4+ !H; 5- HCP", "again": "8+ HCP"}, "West's double (0-5 HCP); West's pass (8+ HCP)"),
        ({"west": "4+ !H; 3+ !S", "east": "2+ !S"}, "West's double (3+ spades); East's pass (2+ spades)"),
    ],
)
def test_promises_that_cannot_be_kept_are_left_out_and_named(said, left_out):
    found = evidence(**said)
    assert found.constraints == (Constraint(), Constraint(), Constraint(), stating(hearts="4+"))
    assert origins_text(found.origins)[1].startswith("Left out")
    assert origins_text(found.origins)[1].endswith(f": {left_out}.")


@pytest.mark.parametrize("own", [{"evidence": {"constraints": {"W": {"hcp": "0-5"}}}}, {"where": "hcp(west) <= 5"}])
def test_an_explanation_gives_way_to_the_players_own_evidence(own):
    assert "Left out" in origins_text(evidence("10+ HCP", **own).origins)[0]


def test_a_promise_is_believed_whatever_the_hidden_hands_hold():
    other = ("ST963HQJT8DQT84CA", "SH9753DKJ6CJT8754")
    assert evidence("4+ !S") == evidence("4+ !S", hidden=other)
    assert evidence("4+ !S").constraints[Seat.W] == stating(spades="4+")
