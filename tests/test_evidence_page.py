"""What docs/evidence.md promises, from a scenario's text to the deals and the advice."""

import re
import tomllib
from pathlib import Path

import pytest

import cardsearch
from cardsearch.core.errors import CardsearchError
from cardsearch.formats.bridge.scenario_file import build_scenario
from cardsearch.tricks.cards import Seat, points_of, shape_of
from cardsearch.tricks.dealing import Dealer
from tests.reading import parse_scenario

SLAM = tomllib.loads(cardsearch.examples().texts["marked-king"])


def advice(**keys):
    result = cardsearch.analyze(build_scenario(SLAM | keys), deals=300, belief=False).to_dict()
    return result["best"]["clairvoyant"], {row["action"]: row["clairvoyant"] for row in result["actions"]}


def test_the_finesse_is_best_until_the_lead_marks_the_king_offside():
    assert advice(where="")[0] == ["HQ"]
    best, chances = advice()
    assert (best, chances["HQ"]) == (["HA"], 0)


def test_a_lead_that_is_seldom_from_the_king_is_enough_to_refuse_the_finesse():
    best, chances = advice(where="", weights=[{"when": "hascard(west, KH)", "factor": 0.2}])
    assert best == ["HA"]
    assert 0.1 < chances["HQ"] < 0.3


def test_on_the_page_west_has_a_weak_two_in_every_deal():
    page = (Path(__file__).parents[1] / "docs" / "evidence.md").read_text(encoding="utf-8")
    scenario = parse_scenario(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    wests = next(Dealer(scenario.layout()).sample(0))[:, Seat.W].tolist()
    assert {shape_of(hand)[0] for hand in wests} == {6}
    assert max(map(points_of, wests)) == 10


@pytest.mark.parametrize("where", ["hcp(south) == 15", "losers(south) == 6", "hcp(north) + hcp(south) == 30"])
def test_a_condition_that_the_hands_in_view_meet_changes_nothing(where):
    plain, stated = (Dealer(build_scenario(SLAM | {"where": text}).layout()) for text in ("", where))
    assert next(stated.sample(0))[:50].tolist() == next(plain.sample(0))[:50].tolist()


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("hcp(south) > 15", "South has 16+ points"),
        ("losers(south) < 5", "no deal in which `losers(south) < 5`"),
        ("hcp(west) > 12 and hcp(west) < 8", "no deal in which `hcp(west) > 12 and hcp(west) < 8`"),
    ],
)
def test_a_condition_that_contradicts_itself_or_a_hand_in_view_is_refused(where, cause):
    with pytest.raises(CardsearchError, match=re.escape(cause)):
        cardsearch.analyze(build_scenario(SLAM | {"where": where}), deals=10, belief=False)
