import pickle
import re
from dataclasses import replace
from importlib import import_module
from threading import Event

import pytest

import cardsearch
from cardsearch import CardsearchError
from cardsearch.core.figures import Bounds, Figure
from cardsearch.core.position import Caveat
from cardsearch.tricks.belief.full import bracket, upper_bound

COMBINED = {
    "north": "63.KQ4.AKJ52.432",
    "south": "A4.A53.7643.AKJ5",
    "contract": "3NT",
    "play": "SK",
    "where": "spades(west)==6",
}
SAFETY = {"north": "AJ32.KQ4.AK3.K42", "south": "K954.A52.QJ4.AQ3", "contract": "6NT", "play": "HJ"}
THROW_IN = {"north": "AQ3.J94.5.K52", "south": "K64.AQT.8.AJT", "unseen": "JT98752..KQJT97.Q987643", "trump": "H"}


@pytest.fixture(autouse=True)
def _budgets(monkeypatch):
    monkeypatch.setattr(bracket, "DEFAULT_NODES", 3_000_000)
    monkeypatch.setattr(bracket, "SCRIPTS_NODES", 3_000_000)
    monkeypatch.setattr(upper_bound, "DEFAULT_NODES", 300_000)


def test_chances_are_combined_whatever_the_workers():
    one, two = (cardsearch.analyze(**COMBINED, deals=40, jobs=jobs) for jobs in (1, 2))
    assert one.to_dict() == two.to_dict() == pickle.loads(pickle.dumps(one)).to_dict()
    line, actions = one.to_dict()["line"], one.actions.set_index("action")
    assert line["chance"] == pytest.approx(0.805, abs=0.005)
    assert line["chance"] == actions.belief_low[line["action"]] == pytest.approx(actions.belief_low.max())
    assert (actions.belief_high >= actions.belief_low).all()
    assert actions.belief_low_stderr.isna().all()
    assert one.line.card() == line["action"]
    assert "at least 80%" in one.verdict


def test_a_safety_play_is_certain_and_the_players_own_line_is_priced():
    result = cardsearch.analyze(**SAFETY, deals=20, start="HK H2 S2 SK")
    assert result.line.chance == 1
    assert "certain" in result.verdict
    assert 0.85 < result.start.chance < 0.95  # The king first loses to the queen and ten, four long, with East.
    assert [result.start.card(played) for played in ("", "HK H3", "HK H3 H2", "HK H3 H2 S2 S6")] == [
        "HK",
        "H2",
        "S2",
        "SK",
    ]
    four_with_west = {"W": "QT87.JT9.T98.JT9", "E": "6.8763.7652.8765"}
    four_with_east = {"E": "QT87.876.765.765"}
    assert [result.line.wins(hands) for hands in (four_with_west, four_with_east)] == [True, True]
    assert not result.start.wins(four_with_east)
    assert "♠A" in result.line.text
    assert "Against any defence it makes at least" in repr(result)


def test_of_cards_that_tie_on_average_one_that_avoids_the_guess_is_chosen():
    result = cardsearch.analyze(**THROW_IN, need=9, leader="S")
    assert result.line.chance == 1
    assert result.line.action in result.to_dict()["best"]["belief"]
    assert not {"CJ", "CT"} & set(result.to_dict()["best"]["belief"])
    assert re.search("certain.*♣J.* as good double dummy", result.verdict)


def test_an_ending_has_the_line_of_its_exact_plan():
    result = cardsearch.analyze("spade-or-diamond", start="DT")
    assert result.line.chance == pytest.approx(40 / 70)
    assert result.start.chance == pytest.approx(25 / 70)
    wins = [result.line.wins({"E": row.E, "W": row.W}) for row in result.per_deal.itertuples()]
    assert sum(wins) == 40


def test_a_defender_has_no_line():
    assert cardsearch.analyze("defenders-guess").to_dict()["line"] is None


def test_a_cancelled_hunt_keeps_the_line_found():
    cancel = Event()

    def watch(update):
        if update.result and update.result.line:
            cancel.set()

    result = cardsearch.analyze(**COMBINED, deals=20, time=600, watch=watch, cancel=cancel)
    assert result.line.chance > 0.7
    assert result.to_dict()["cut_short"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({**SAFETY, "start": "SA"}, "North is to play one of ♥K ♥Q ♥4"),
        ({**SAFETY, "start": "HK SQ"}, "neither declarer nor dummy holds"),
        ({**SAFETY, "start": ["HK", "H2", "H2"]}, "twice"),
        ({**SAFETY, "start": "king"}, "--start"),
        ({**SAFETY, "start": "HK", "belief": False}, "--no-belief"),
        ({**SAFETY, "start": "HK", "objective": "tricks"}, "for the contract"),
        ({"source": "opening-lead", "start": "HQ"}, "declarer's"),
        ({"source": "kuhn-call", "start": "HQ"}, "bridge and whist"),
    ],
)
def test_a_start_that_cannot_be_priced_is_refused(arguments, message):
    with pytest.raises(CardsearchError, match=message):
        cardsearch.analyze(**arguments)


@pytest.mark.parametrize(
    "hands", ["AQ.Q.K.", {}, {"N": ".A.AJ9."}, {"E": "AQ.Q.KQ."}, {"E": "AQ.Q.K.", "W": "AQ.Q.K."}]
)
def test_hands_that_do_not_fit_are_refused(hands):
    with pytest.raises(CardsearchError, match="hand"):
        cardsearch.analyze("spade-or-diamond").line.wins(hands)


def test_the_last_card_of_the_deal_can_be_priced():
    hands = {"north": "A...", "south": ".2..", "unseen": "KQ...", "trump": "NT", "need": 1}
    assert cardsearch.analyze(**hands, leader="E", play="SK H2 SQ", start="SA").start.chance == 1


def with_bounds(**bounds):
    """The findings of an ending whose search had stopped at these bounds. Only an exact card has a line."""
    findings = cardsearch.analyze("spade-or-diamond").findings
    ends = tuple(Bounds.between(*bounds[action]) for action in findings.position.actions)
    plans, lines = (
        {action: each for action, each in found.items() if ends[action].exact}
        for found in (findings.belief.plans, findings.belief.lines)
    )
    return replace(findings, belief=replace(findings.belief, bounds=ends, plans=plans, lines=lines))


@pytest.mark.parametrize(("open_low", "exact"), [(0, 0), (0.5, 0.2)])
def test_a_poor_card_is_not_recommended_just_because_it_alone_has_a_line(open_low, exact):
    findings = with_bounds(SK=(open_low, 0.6), SJ=(open_low, 0.6), HK=(exact, exact), DT=(open_low, 0.7))
    assert [findings.position.actions[action] for action in findings.verdict.play] == ["DT"]


def test_a_certain_card_is_not_bracketed_with_one_that_is_still_open():
    findings = with_bounds(SK=(1, 1), SJ=(0.5, 0.6), HK=(0, 0), DT=(0.8, 1))
    assert [findings.position.actions[action] for action in findings.verdict.play] == ["SK"]


def test_groups_lower_the_upper_bound_of_a_timed_run(monkeypatch):
    cancel, tightening = Event(), import_module("cardsearch.tricks.belief.full.tightening")
    monkeypatch.setattr(bracket._Hunt, "search", lambda *_: None)
    monkeypatch.setattr(bracket, "PAIRS_SHARE", 0.001)
    monkeypatch.setattr(tightening, "further_loss", lambda *_: cancel.set() or Figure(0.1, 0.001))
    with_groups = cardsearch.analyze("two-way-finesse", deals=20, time=600, cancel=cancel)
    [note] = [each for each in with_groups.findings.notes if each.kind is Caveat.GAP_FOUND]
    assert note.figures["gap"].value >= 0.1
    assert with_groups.actions.belief_high.max() == pytest.approx(1 - note.figures["gap"].value, abs=0.05)


def test_an_unfinished_ending_gets_its_lower_bound_from_a_line(monkeypatch):
    monkeypatch.setattr("cardsearch.tricks.belief.LONG_ENDING", 4)
    monkeypatch.setattr("cardsearch.tricks.belief.MANY_DEALS", 1)
    monkeypatch.setattr("cardsearch.tricks.belief.ENDING_SHARE", 0)
    result = cardsearch.analyze("spade-or-diamond")
    assert result.line.chance == result.actions.belief_low.max() == pytest.approx(40 / 70)
    assert not result.plan


def test_a_contract_that_is_already_down_has_no_chance():
    result = cardsearch.analyze(**{**SAFETY, "contract": "7NT", "play": "HJ H4 H3 H2 HT"}, deals=4)
    assert (result.actions.belief_high == 0).all()
    assert not any("more time" in note for note in result.notes)
