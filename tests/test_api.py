import json
import math
import pickle
from itertools import product
from pathlib import Path

import pytest

import cardsearch
from cardsearch import CardsearchError
from cardsearch.formats.records.boards import select_board
from cardsearch.formats.sources import load_boards
from cardsearch.tricks.cards import card_name

ENDING = {"trump": "S", "need": 3, "leader": "S", "unseen": "AQ.Q.KQ876."}
IN_VIEW = {"N": ".A.AJ9.", "S": "KJ.K.T."}
SIX_CARDS = {
    "trump": "NT",
    "need": 4,
    "leader": "S",
    "unseen": "KJ98.KT98.QJT9.",
    "hands": {"N": "AQ.A2.32.", "S": "32.QJ.AK."},
}
BOARDS = """
[Board "1"]
[Deal "N:.A.AJ9. Q..Q76. KJ.K.T. A.Q.K8."]
[Declarer "E"]
[Contract "4S"]

[Board "2"]
[Deal "N:.A.AJ9. A.Q.Q7. KJ.K.T. Q..K86."]

[Board "3"]
[Deal "N:.A.AJ9. A.Q.Q7. KJ.K.T. A..K86."]
"""


def column(result, name):
    return {row["action"]: row[name] for row in result.to_dict()["actions"]}


@pytest.fixture
def boards(tmp_path):
    (tmp_path / "boards.pbn").write_text(BOARDS)
    return tmp_path / "boards.pbn"


def test_the_diamond_is_best_on_average_but_a_spade_is_best_in_belief():
    result = cardsearch.analyze("spade-or-diamond")
    in_belief = pytest.approx({"SK": 40 / 70, "SJ": 40 / 70, "HK": 25 / 70, "DT": 25 / 70})
    assert column(result, "clairvoyant") == pytest.approx({"SK": 4 / 7, "SJ": 4 / 7, "HK": 25 / 70, "DT": 45 / 70})
    assert column(result, "belief_low") == in_belief
    assert column(result, "belief_high") == in_belief
    assert result.to_dict()["best"] == {"clairvoyant": ["DT"], "belief": ["SK", "SJ"]}


def test_the_json_has_the_promised_fields():
    found = json.loads(json.dumps(cardsearch.analyze("spade-or-diamond").to_dict()))
    assert {key: found[key] for key in ("schema", "player", "objective", "seed", "deals", "cut_short")} == {
        "schema": 1,
        "player": "S",
        "objective": "contract",
        "seed": 0,
        "deals": {"consistent": 70, "used": 70, "enumerated": True},
        "cut_short": False,
    }
    assert found.keys() >= {"title", "actions", "best", "settled", "notes"}
    assert list(found["actions"][0]) == [
        *("action", "clairvoyant", "stderr", "belief_low", "belief_high"),
        *("belief_stderr", "behind", "behind_stderr", "deals", "belief_low_stderr"),
    ]


def test_the_averages_are_the_means_of_the_per_deal_table():
    result = cardsearch.analyze("spade-or-diamond", deals=30, belief=False)
    assert list(result.per_deal) == ["N", "E", "S", "W", "weight", "SK", "SJ", "HK", "DT"]
    assert result.per_deal[result.actions.action].mean().tolist() == result.actions.clairvoyant.tolist()
    assert result.actions.belief_low.isna().all()


def test_hidden_hands_do_not_change_the_advice():
    lies = [{}, {"E": "Q..Q76.", "W": "A.Q.K8."}, {"E": "AQ.Q.6.", "W": "..KQ87."}]
    for deals in (None, 25):
        scenarios = [cardsearch.scenario(**ENDING, hands=IN_VIEW | hidden) for hidden in lies]
        first, *others = (cardsearch.analyze(scenario, deals=deals).to_dict() for scenario in scenarios)
        assert others == [first, first]


def test_the_number_of_jobs_does_not_change_the_advice():
    whist = cardsearch.scenario(
        game="whist", trump="S", leader="S", hands={"S": "K3.A4.Q2."}, unseen="AQJT98.KQJT98.AKJT98."
    )
    first, *others = (cardsearch.analyze(whist, jobs=jobs, seed=4, belief=False) for jobs in (1, 2, 3))
    assert not first.to_dict()["deals"]["enumerated"]
    for other in others:
        assert other.to_dict() == first.to_dict()
        assert other.per_deal.equals(first.per_deal)


@pytest.mark.parametrize(("deals", "seed"), list(product([None, 5, 900], [0, 7])))
def test_deal_gives_the_very_deals_that_analyze_uses(deals, seed):
    scenario = cardsearch.scenario(**SIX_CARDS, play="S2 S8")
    dealt = cardsearch.deal(scenario, deals=deals, seed=seed).per_deal
    assert dealt.equals(cardsearch.analyze(scenario, deals=deals, seed=seed, belief=False).per_deal[list(dealt)])
    assert dealt.W.str.split(".").str[0].str.contains("8").all()


def test_deal_takes_evidence_alone():
    dealt = cardsearch.deal(cardsearch.scenario(constraints={"W": {"spades": "7+"}}), deals=20).per_deal
    assert len(dealt) == 20
    assert dealt.W.str.index(".").min() >= 7


# North-South have won eight tricks in 3NT, and West follows low. The ace takes one more trick, or both where
# East's king falls. The finesse takes both, or none where East has the king and a heart to cash.
@pytest.mark.parametrize(
    ("objective", "ace", "queen"),
    [
        ("contract", 1, 1 / 3),
        ("tricks", 5 / 3, 2 / 3),
        ("score", (400 + 430 + 430) / 3, (430 - 50 - 50) / 3),
        ("imps", (-1 + 10 + 10) / 3, (1 - 10 - 10) / 3),
        ("matchpoints", 2 / 3, 1 / 3),
    ],
)
def test_each_objective_values_a_finesse_as_worked_by_hand(objective, ace, queen):
    hands = {"N": "AQ...", "S": "32..."}
    finesse = cardsearch.scenario(contract="3NT", need=1, leader="S", hands=hands, unseen="K4.AK..", play="S2 S4")
    result = cardsearch.analyze(finesse, objective=objective)
    assert result.to_dict()["player"] == "N"
    assert column(result, "clairvoyant") == pytest.approx({"SA": ace, "SQ": queen})


def test_in_whist_the_player_sees_one_hand_and_the_top_trump_always_wins():
    whist = cardsearch.scenario(game="whist", trump="S", need=1, leader="S", hands={"S": "A.2.."}, unseen="KQ.AKQJ..")
    result = cardsearch.analyze(whist)
    assert result.to_dict()["deals"] == {"consistent": 90, "used": 90, "enumerated": True}
    assert column(result, "clairvoyant") == {"SA": 1, "H2": 1}


def test_a_run_out_of_time_says_so_and_invents_nothing():
    result = cardsearch.analyze("spade-or-diamond", time=1e-9)
    assert result.to_dict()["cut_short"]
    assert result.to_dict()["best"] == {"clairvoyant": None, "belief": None}
    assert set(column(result, "clairvoyant").values()) == {None}
    assert result.per_deal.empty
    assert "cut short" in repr(result)


def test_a_time_limit_ends_a_long_run_with_what_it_has():
    lead = cardsearch.scenario(contract="3NT", hands={"W": "K83.QJ72.T94.A65"})
    found = cardsearch.analyze(lead, deals=1_000_000, time=0.3, belief=False).to_dict()
    assert found["cut_short"]
    assert found["deals"]["used"] < 1_000_000


def test_a_recorded_board_can_be_analyzed_after_any_number_of_cards(corpus):
    path = corpus / "pbn" / "bfc_cavendish.pbn"
    lead = cardsearch.analyze(path, board=10, after=0, deals=2, belief=False).to_dict()
    assert (lead["player"], len(lead["actions"])) == ("N", 13)
    play = select_board(load_boards(path), 10).play
    for after in range(1, len(play.cards), 3):
        advice = cardsearch.analyze(path, board=10, after=after, deals=2, belief=False).to_dict()
        assert advice["player"] == play.seats[after].name
        assert card_name(play.cards[after]) in [row["action"] for row in advice["actions"]]


def test_solve_counts_each_card_and_names_the_boards_it_cannot(boards):
    found = cardsearch.solve(boards).to_dict()
    assert found["boards"] == [{"board": "1", "player": "S", "tricks": {"SK": 3, "SJ": 3, "HK": 2, "DT": 3}}]
    reasons = {skipped["board"]: skipped["reason"] for skipped in found["skipped"]}
    assert "--table" in reasons["2"]
    assert "twice" in reasons["3"]


def test_a_board_without_a_contract_can_only_be_tabled(boards):
    with pytest.raises(CardsearchError, match="--table"):
        cardsearch.solve(boards, board=2)
    assert len(cardsearch.solve(boards, board=2, table=True).tricks) == 20


def test_the_table_holds_what_the_best_lead_leaves_declarer(boards):
    table = cardsearch.solve(boards, table=True).to_dict()["boards"][0]["table"]
    assert list(table) == ["NT", "S", "H", "D", "C"]
    assert table["S"]["E"] == 4 - cardsearch.solve(boards).tricks.tricks.max()


def test_solve_follows_a_scenario_to_the_card_asked_for():
    scenario = cardsearch.scenario(**ENDING, hands=IN_VIEW | {"E": "Q..Q76."}, play="DT D8")
    players = [cardsearch.solve(scenario, after=after).tricks.player[0] for after in (0, 1, None)]
    assert players == ["S", "W", "N"]


@pytest.mark.parametrize(
    "arguments",
    [
        *({"deals": deals} for deals in (-5, 0, 2.5, True, "9", 10**12)),
        *({"jobs": jobs} for jobs in (0, -1, 10**6)),
        *({"time": time} for time in (0, -1, math.nan, math.inf, "1")),
        {"seed": -1},
        {"after": -1},
        {"board": 1},
        {"objective": "trick"},
        {"objective": "imps"},
    ],
    ids=str,
)
def test_a_bad_argument_is_refused_by_name(arguments):
    with pytest.raises(CardsearchError, match=next(iter(arguments))):
        cardsearch.analyze("spade-or-diamond", **arguments)


def test_a_title_stays_text_in_a_notebook_and_at_a_prompt():
    title = "<script>alert(1)</script>\x1b[2J"
    result = cardsearch.analyze(cardsearch.scenario(title=title, **ENDING, hands=IN_VIEW), belief=False)
    assert "&lt;script&gt;" in result._repr_html_()
    assert "<script>" not in result._repr_html_()
    assert "\x1b" not in repr(result)
    assert "64% (45/70)" in repr(result)


def test_the_library_prints_nothing(capfd, boards):
    cardsearch.analyze("spade-or-diamond")
    cardsearch.deal("spade-or-diamond")
    cardsearch.solve(boards)
    assert capfd.readouterr() == ("", "")


def test_the_manual_runs_and_names_every_export():
    manual = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
    exec(manual.split("```python")[1].split("```")[0], {})
    assert [name for name in cardsearch.__all__ if f"`{name}(" not in manual] == [
        "CHANCE",
        "CardsearchError",
        "CardsearchWarning",
    ]


def test_an_analysis_with_a_plan_can_be_sent_to_another_process():
    result = cardsearch.analyze("spade-or-diamond")
    printed = result.to_dict()
    assert pickle.loads(pickle.dumps(result)).to_dict() == printed
