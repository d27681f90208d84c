import subprocess
import sys

import pytest

import cardsearch
from cardsearch import CardsearchError
from tests.point_games.endings import blind_values

SKAT = {"contract": "hearts", "hands": ["CJ HT S7"], "unseen": "DJ HK SA SK D9 D8", "points": 38}
TEN = "CJ SJ HJ DJ CA CT SA ST HA HT"
THIRTEEN = "SJ S9 S5 S3 HK H9 H4 DQ D8 D2 CA C9 C6"


def scenario(game, history=(), **options):
    return cardsearch.scenario(game=game, history=list(history), options=options)


def analyze(source, **options):
    return cardsearch.analyze(source, jobs=1, **options)


def values(source, **options):
    return analyze(source, **options).actions.set_index("action").clairvoyant.to_dict()


@pytest.mark.parametrize(
    ("name", "tempting", "best"),
    [("skat-ending", "C7", "CJ"), ("euchre-ending", "CA", "DT"), ("spades-ending", "SK", "HJ")],
)
def test_the_average_misleads_in_each_ending(name, tempting, best, tmp_path):
    result = analyze(name)
    found = result.to_dict()
    assert found["best"] == {"clairvoyant": [tempting], "belief": [best]}
    assert (found["plan"]["action"], result.plan.card(), found["reason"]["action"]) == (best, best, tempting)
    assert "you may have to guess where" in cardsearch.write_report(result, tmp_path / "a.html")[0].read_text(
        encoding="utf-8"
    )


def test_in_hearts_the_best_average_is_not_the_best_card_for_a_player_who_cannot_see():
    result = analyze("hearts-exit")
    position = result.findings.position
    blind = blind_values(position.setting, position.every_deal()[0].tolist())
    assert result.actions.clairvoyant.tolist()[:2] == pytest.approx([-5.4, -7.9])
    assert list(blind.values())[:2] == pytest.approx([-9.6, -7.9])


@pytest.mark.parametrize(
    ("name", "estimate"), [("skat-lead", False), ("euchre-lead", False), ("spades-lead", True), ("hearts-lead", True)]
)
def test_a_first_lead_gets_advice_and_an_estimate_is_called_one(name, estimate):
    result = analyze(name, deals=2)
    assert (
        result.to_dict().get("estimate", False)
        == ("about" in result.verdict)
        == ("Estimate" in repr(result))
        == estimate
    )
    assert len(result.per_deal) == 2


def test_declarer_s_points_and_the_defenders_add_up():
    played = {**SKAT, "hands": ["CJ HT S7", "DJ SA D9", "HK SK D8"], "unseen": ""}
    ours = values(scenario("skat", **played), objective="points")["CJ"]
    assert ours == 38 + 2 + 2 + 4 + 10
    assert max(values(scenario("skat", ["CJ"], **played), objective="points").values()) == 120 - ours


def test_a_skat_that_is_not_known_counts_for_declarer():
    ending = {"contract": "grand", "hands": ["CJ", "S7", "S8"], "points": 48}
    assert values(scenario("skat", **ending, unseen="HA H7")) == {"CJ": 1}
    assert values(scenario("skat", **ending, unseen="HT H7")) == {"CJ": 0}


def test_ten_cards_get_each_game_s_chance_and_twelve_the_cards_to_put_away():
    chances = values(scenario("skat", hands=[TEN]), deals=2)
    assert (list(chances), chances["grand"], chances["null"]) == (
        ["clubs", "spades", "hearts", "diamonds", "grand", "null"],
        1,
        0,
    )
    null = scenario("skat", contract="null", leader=2, hands=["C7 C9 CJ S7 S8 S9 H7 H8 HT D7 DA DK"])
    assert analyze(null).to_dict()["best"]["each_game"] == ["null DA DK"]


def test_the_dealer_discards_after_picking_up():
    result = analyze(scenario("euchre", turned="HJ", maker=1, dealer=1, hands=["DJ HA HK SA C9"], alone=True), deals=30)
    assert result.verdict.startswith("Play without the ♣9")
    assert result.actions.clairvoyant.max() > 3


def test_a_nil_is_lost_by_one_trick_whatever_partner_takes():
    ending = {
        "hands": ["H2 H9", "H3 H4", "SA SK", "H5 H6"],
        "unseen": "",
        "bids": ["nil", 4, 3, 4],
        "tricks": [0, 4, 3, 4],
    }
    assert values(scenario("spades", **ending)) == {"H9": 1, "H2": 1}
    ending["hands"][2] = "D2 D3"
    assert values(scenario("spades", **ending)) == {"H9": 0, "H2": 0}
    assert values(scenario("spades", **{**ending, "tricks": [1, 3, 3, 4]})) == {"H9": 1, "H2": 1}
    assert values(scenario("spades", **ending), objective="set") == {"H9": 0, "H2": 0}
    both_failed = {**ending, "bids": [0, 4, 0, 4], "tricks": [1, 3, 3, 4]}
    assert values(scenario("spades", **both_failed)) == {"H9": 0, "H2": 0}


def test_whoever_takes_every_point_shoots_the_moon():
    ending = {"rules": "full", "hands": ["HA", "H2", "H3", "H4"], "unseen": ""}
    assert values(scenario("hearts", **ending, points=[22, 0, 0, 0])) == {"HA": 0}
    assert values(scenario("hearts", **ending, points=[21, 1, 0, 0])) == {"HA": -25}


def test_in_playing_on_whoever_must_win_a_trick_wins_it_high(monkeypatch):
    monkeypatch.setattr("cardsearch.point_games.solver.EXACT_HEARTS", 4)
    hands = ["H2 C2 C3 C4 C5", "H3 C6 C7 C8 C9", "H4 H9 S2 S3 S4", "HA H5 DA DK DQ"]
    game = scenario("hearts", ["H2", "H3"], rules="full", hands=hands, points=[10, 10, 0, 0])
    assert values(game)["H4"] == -2  # The five is kept, and led to the nine.


def test_the_cards_passed_are_with_the_player_who_got_them():
    game = scenario("hearts", ["C2"], rules="full", hands=[THIRTEEN], passed="SQ HA DK", direction="across")
    deals = analyze(game, deals=5).per_deal
    assert deals["player 3"].str.contains("SQ").all()
    assert deals["player 4"].str.contains("C2").all()


FAULTS = {
    "holds the ♣J, and so may not play the ♠7: trumps were led and must be followed, and the ♣J is a trump": (
        "skat",
        ["HK", "S7"],
        {**SKAT, "hands": ["CJ DT S7"], "leader": 3},
    ),
    "a Skat pack has no ♠6": ("skat", [], {**SKAT, "hands": ["CJ HT S6"]}),
    "the ♣J is given twice": ("skat", [], {**SKAT, "unseen": "CJ HK SA SK D9 D8"}),
    "points is 100, but 33 of the 120": ("skat", [], {**SKAT, "points": 100}),
    "player 2 is to play": ("skat", ["CJ"], SKAT),
    "they played the ♠A in trick 1, but trumps were led": ("skat", ["CJ", "SA", "D8", "HT", "DJ"], SKAT),
    "no deal fits": ("skat", [], {**SKAT, "lengths": ["", "3+ trumps"]}),
    "the ♦J is a trump": ("euchre", ["H9", "SA"], {"trump": "H", "leader": 4, "hands": ["DJ SA S9 CK DT"]}),
    "player 3 sits out": ("euchre", [], {"trump": "H", "alone": True, "leader": 3, "hands": ["DJ SA S9 CK DT"]}),
    "spades may not be led until they are broken": ("spades", ["SJ"], {"hands": [THIRTEEN]}),
    "cannot be filled, since they played the ♠A in trick 1, but spades may not be led": (
        "spades",
        ["SA"],
        {"leader": 4, "hands": [THIRTEEN]},
    ),
    "no points may be thrown on the first trick": ("hearts", ["C2", "SQ"], {"rules": "full", "hands": [THIRTEEN]}),
    "includes the skat, which has 21": (
        "skat",
        [],
        {"contract": "grand", "hands": [TEN], "skat": "DA DT", "points": 0},
    ),
    "only the dealer can hold it": ("euchre", [], {"turned": "SA", "hands": ["DJ SA S9 CK DT"]}),
    "that hand is full": ("euchre", [], {"turned": "HK", "dealer": 1, "hands": ["HA"], "unseen": "HK SA SK SQ"}),
    "Say who led it": (
        "hearts",
        ["C2"],
        {
            "rules": "full",
            "hands": ["SA SK SQ SJ ST S9 S8 S7 S6 S5 S4 S3 S2", "", "DA DK DQ DJ DT D9 D8 D7 D6 D5 D4 D3 D2"],
        },
    ),
    "does not hold the ♣2": ("hearts", [], {"rules": "full", "hands": [THIRTEEN]}),
    "the ♣2 must be led": ("hearts", ["C3"], {"rules": "full", "leader": 4, "hands": [THIRTEEN]}),
    "Did you mean 'declarer'": ("skat", [], {**SKAT, "declarar": 1}),
}


@pytest.mark.parametrize("message", FAULTS)
def test_an_impossible_position_is_refused_by_its_card_and_its_rule(message):
    game, history, options = FAULTS[message]
    with pytest.raises(CardsearchError) as refusal:
        analyze(scenario(game, history, **options))
    assert message in str(refusal.value)


@pytest.mark.parametrize("name", ["skat-ending", "euchre-lead", "hearts-exit"])
def test_each_game_keeps_the_protocol(name):
    assert cardsearch.check(name, playouts=5).to_dict()["unfinished"] == 0


def test_a_match_is_played_with_the_compiled_search():
    scores = cardsearch.match("euchre-lead", "peeking", "random", against="random", deals=20, jobs=1).scores
    assert scores["mean"].iloc[0] > scores["mean"].iloc[1]


def test_a_whole_deal_of_hearts_is_played_from_its_first_lead():
    assert len(cardsearch.match("hearts-lead", "averaging:1", against="random", deals=2, jobs=1).per_deal)


def test_in_an_ending_a_card_passed_or_picked_up_counts_only_while_it_is_unseen():
    ending = {"hands": ["HA"], "unseen": "HK HQ SA"}
    passed = analyze(scenario("hearts", rules="full", passed="SA SK D2", **ending)).per_deal
    turned = analyze(scenario("euchre", turned="HK", tricks=2, leader=1, **ending)).per_deal
    assert (passed["player 2"].tolist(), turned["player 4"].tolist()) == (["SA"] * 2, ["HK"] * 2)


def test_a_short_run_on_twelve_cards_names_one_discard_a_game():
    verdict = analyze("skat-discard", deals=1).verdict
    assert verdict.count("(skat") <= 6
    assert "It ties with" in verdict


def test_a_checkpoint_resumes_and_workers_change_nothing(tmp_path, monkeypatch):
    first = analyze("euchre-lead", checkpoint=tmp_path / "run").to_dict()
    assert cardsearch.analyze("euchre-lead", jobs=2).to_dict() == first
    monkeypatch.setattr("cardsearch.point_games.solver.card_values", None)
    assert analyze("euchre-lead", checkpoint=tmp_path / "run").to_dict() == first


def test_a_bridge_analysis_imports_none_of_this():
    code = "import cardsearch, sys; repr(cardsearch.analyze('safety-play', belief=False));"
    code += "print('point_games' in str([*sys.modules]))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "False\n"
