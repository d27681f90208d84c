import tomllib
from dataclasses import replace

import pytest

import cardsearch
from cardsearch.api.bridge import position
from tests.reading import parse_scenario

RECORD = (
    "md|1SAQJ85HK4DA73CQ92,ST6HQJT8DQT84CA75,SK742HA62D952CK63,|sv|e|mb|1S|mb|d|an|4+ !H; 9+ HCP|mb|4S|mb|ppp|"
    "pc|HQ|pc|H2|pc|H5|pc|HK|pc|S5|pc|ST|pc|SK|pc|S3|pc|C3|pc|C4|"
)
ENDING = {"hands": {"N": ".A.AJ9.", "S": "KJ.K.T."}, "unseen": "AQ.Q.KQ876.", "leader": "S"}


def reread(source, **options):
    return parse_scenario(position(source, **options))


@pytest.mark.parametrize("after", range(11))
@pytest.mark.parametrize("all_hands", [False, True])
def test_a_saved_position_is_the_same_decision(after, all_hands):
    assert reread(RECORD, after=after, all_hands=all_hands).view() == cardsearch.load(RECORD, after=after).view()


@pytest.mark.parametrize(("after", "seats"), [(0, "W"), (1, "NS"), (2, "NE")])
def test_only_the_hands_in_view_are_saved(after, seats):
    assert "".join(tomllib.loads(position(RECORD, after=after))["hands"]) == seats
    assert len(reread(RECORD, after=after, all_hands=True).deal()) == 4


@pytest.mark.parametrize(
    "keys",
    [
        {"trump": "S", "need": 3},
        {"trump": "NT", "play": "DT DK"},
        {"contract": "4S", "need": 3, "vulnerable": "all", "objective": "imps"},
        {"contract": "4S", "objective": "tricks"},
        {"trump": "S", "game": "whist", "restricted_choice": False},
        {"trump": "S", "title": 'A "title" \\ with\n\x7f # all ♠ 🂡'},
    ],
)
def test_a_saved_ending_is_the_same_decision(keys):
    scenario = cardsearch.scenario(**ENDING, **keys)
    assert reread(scenario).view() == scenario.view()


def test_evidence_from_everywhere_is_saved_with_the_position():
    hunch = {
        "where": "long = hearts(west)\nlong < 6  # not a preempt",
        "weights": [{"when": "hascard(west, TH)", "factor": 3}],
        "constraints": {"E": {"shape": "balanced", "lacks": "CA"}},
    }
    options = {"after": 1, "evidence": hunch, "where": "long = clubs(east)\nlong > 2", "explanations": True}
    saved, loaded = reread(RECORD, **options), cardsearch.load(RECORD, **options)
    assert saved.evidence.constraints == loaded.evidence.constraints
    assert cardsearch.deal(saved, deals=50).columns() == cardsearch.deal(loaded, deals=50).columns()
    bare = replace(loaded, evidence=replace(loaded.evidence, weights=()))
    assert cardsearch.deal(bare, deals=50).columns() != cardsearch.deal(loaded, deals=50).columns()
