import json

import pytest

import cardsearch
from cardsearch import CardsearchError
from cardsearch.api.review import review

ONSIDE = {"W": "K4...", "E": ".32.."}
OFFSIDE = {"W": "4.2..", "E": "K.3.."}
HINDSIGHT = ["verdict", "hindsight_cost", "hindsight_tricks", "hindsight_best"]

SLAM = {"N": "A32.AKQ.AKQ.5432", "E": "J76.7654.7654.76", "S": "KQ4.J32.J32.AKQJ", "W": "T985.T98.T98.T98"}
BOARD = '[Board "{}"]\n[Deal "N:' + " ".join(SLAM.values()) + '"]\n[Declarer "S"]\n[Contract "{}"]\n{}\n'
DUCKED = '[Play "W"]\nS5 S2 SJ S4\n*\n'


def guess(defenders, card, **keys):
    """Once West follows, the king is with East in two deals of three: the ace is right and the queen wrong."""
    hands = {"N": "AQ...", "S": "32...", **defenders}
    return cardsearch.scenario(trump="NT", need=2, leader="S", hands=hands, play=f"S2 S4 {card}", **keys)


def last_card(source, **options):
    return review(source, **{"seat": "declarer", **options}).cards.iloc[-1]


@pytest.fixture
def match(tmp_path):
    path = tmp_path / "match.pbn"
    path.write_text(BOARD.format(1, "7NT", DUCKED) + BOARD.format(2, "7NT", "") + BOARD.format(3, "Pass", ""))
    return path


@pytest.mark.parametrize(
    ("defenders", "card", "verdict", "as_known", "in_hindsight", "said"),
    [
        (OFFSIDE, "SA", "best", 0, 0, "None cost anything in hindsight either."),
        (ONSIDE, "SA", "bad luck", 0, 1, "Dummy's ♠A at trick 1 cost the contract, but that was bad luck."),
        (OFFSIDE, "SQ", "punished mistake", 1 / 3, 1, "67% to 33%, single dummy), and it cost the contract."),
        (ONSIDE, "SQ", "lucky mistake", 1 / 3, 0, "but it did not cost."),
    ],
)
def test_a_guess_is_judged_by_the_odds_and_not_by_the_result(defenders, card, verdict, as_known, in_hindsight, said):
    reviewed = review(guess(defenders, card), seat="declarer")
    row = reviewed.cards.iloc[-1]
    assert (row.verdict, row.best, row.judged_by, row.hindsight_cost) == (verdict, "SA", "belief", in_hindsight)
    assert (row.behind, row.belief_behind, row.behind_stderr) == pytest.approx((as_known, as_known, 0))
    assert reviewed.summaries["1"].endswith(said)


def test_forced_and_equal_cards_take_no_deals():
    cards = review(guess(OFFSIDE, "SA")).cards
    assert cards[["seat", "verdict", "deals"]].to_numpy().tolist() == [
        ["S", "equal", 0],
        ["W", "forced", 0],
        ["N", "best", 3],
    ]


def test_two_deals_never_prove_a_mistake():
    verdicts = {last_card(guess(OFFSIDE, "SQ"), deals=2, seed=seed, belief=False).choice for seed in range(8)}
    assert "within error" in verdicts
    assert "mistake" not in verdicts


def test_evidence_can_make_the_finesse_right_or_a_close_call():
    assert last_card(guess(OFFSIDE, "SQ"), where="hascard(west, KS)").verdict == "bad luck"
    hunch = [{"when": "hascard(west, KS)", "factor": 1.96}]
    assert last_card(guess(ONSIDE, "SQ", weights=hunch)).verdict == "within margin"


def test_a_player_whose_own_cards_refute_the_evidence_is_not_judged_and_the_others_are():
    reviewed = review(guess(ONSIDE, "SA"), where="spades(west) == 1")
    assert reviewed.cards.choice.tolist() == ["equal", "not judged", "best"]
    assert "West is not judged from trick 1 on" in reviewed.notes[0]


@pytest.mark.parametrize(("card", "choice", "by_average"), [("DT", "mistake", "best"), ("SK", "best", "mistake")])
def test_belief_decides_where_the_average_favours_the_wrong_card(card, choice, by_average):
    hands = {"N": ".A.AJ9.", "S": "KJ.K.T.", "W": "A.Q.K8.", "E": "Q..Q76."}
    ending = cardsearch.scenario(trump="S", need=3, leader="S", hands=hands, play=card)
    assert last_card(ending).choice == choice
    on_average = review(ending, belief=False)
    assert (on_average.cards.choice[0], on_average.cards.judged_by[0]) == (by_average, "average")
    assert ("likely error" in on_average.summaries["1"]) == (by_average == "mistake")


def test_with_no_contract_to_score_a_lost_trick_is_a_mistake_only_when_tricks_count():
    hands = {"N": "AQ...", "S": "32...", **OFFSIDE}
    ending = cardsearch.scenario(trump="S", need=1, leader="S", hands=hands, play="S2 S4 SQ")
    row = last_card(ending)
    assert (row.verdict, row.hindsight_cost, row.hindsight_tricks, row.hindsight_best) == ("best", 0, 1, "SA")
    assert last_card(ending, objective="tricks").verdict == "punished mistake"


def test_hidden_cards_change_only_the_hindsight():
    def reviewed(defenders):
        hands = {"N": "AQ2.AKQ.AKQ.5432", "S": "543.J32.J32.AKQJ", **defenders}
        deal = cardsearch.scenario(contract="6NT", hands=hands, play="S6 SQ")
        return review(deal, seat="S", objective="tricks", deals=12).cards

    one = reviewed({"W": "KT96.T98.T98.T98", "E": "J87.7654.7654.76"})
    other = reviewed({"W": "JT9876.T98.T98.T", "E": "K.7654.7654.9876"})
    assert one.drop(columns=HINDSIGHT).equals(other.drop(columns=HINDSIGHT))
    assert (one.hindsight_tricks[0], other.hindsight_tricks[0]) == (0, 1)


def test_ducking_in_a_cold_grand_slam_is_clear_at_the_first_look_on_any_number_of_workers(match):
    one, two = (review(match, board=1, seat="declarer", jobs=jobs) for jobs in (1, 2))
    row = one.cards.iloc[-1]
    assert (row.card, row.verdict, row.best, row.behind, row.deals) == ("S4", "punished mistake", "SK", 1, 100)
    assert one.to_dict() == two.to_dict()


def test_a_cards_values_are_those_of_analyze_at_that_point(match):
    row = last_card(match, board=1, seat="defenders", objective="tricks", deals=6, seed=3)
    actions = cardsearch.analyze(match, board=1, after=row.after, objective="tricks", deals=6, seed=3, belief=False)
    same = actions.actions.set_index("action").loc[row.card]
    assert (row.clairvoyant, row.behind) == pytest.approx((same.clairvoyant, same.behind))


@pytest.mark.parametrize(
    ("seat", "seats"), [("all", "WNES"), ("Declarer", "NS"), ("south", "NS"), ("defenders", "WE"), ("e", "E")]
)
def test_declarers_seat_includes_dummys_cards(match, seat, seats):
    assert "".join(review(match, board=1, seat=seat, deals=1).cards.seat) == seats


def test_the_boards_of_a_file_that_cannot_be_reviewed_are_listed_with_why(match):
    found = json.loads(json.dumps(review(match, deals=1).to_dict(), allow_nan=False))
    assert [(board["board"], len(board["cards"])) for board in found["boards"]] == [("1", 4)]
    assert [each["board"] for each in found["skipped"]] == ["2", "3"]
    assert "no play is recorded" in found["skipped"][0]["reason"]
    assert "passed out" in found["skipped"][1]["reason"]


def test_a_scenario_played_to_the_last_card_has_a_result(tmp_path):
    path = tmp_path / "ending.toml"
    hands = '[hands]\nN = "AQ..."\nS = "32..."\nW = "K4..."\nE = ".32.."\n'
    path.write_text(f'trump = "NT"\nneed = 2\nleader = "S"\nplay = "S2 S4 SA H2 SQ H3 S3 SK"\n{hands}')
    [board] = review(path).to_dict()["boards"]
    assert (board["result"], len(board["cards"]), board["cards"][-1]["card"]) == (1, 8, "SK")


def test_a_time_limit_says_what_it_left_out(match):
    reviewed = review(match, board=1, deals=100_000, time=0.3)
    assert reviewed.cut_short
    assert set(reviewed.cards.choice) == {"not judged"}
    assert reviewed.notes == ["Board 1: Time ran out: 4 choices left out, from trick 1 on."]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seat": "declarr"}, "Did you mean 'declarer'"),
        ({"seat": "N"}, "North was dummy"),
        ({"seat": "E"}, "no card of East's"),
        ({"objective": "score"}, "needs a contract"),
        ({"board": 2}, "has no boards"),
        ({"where": "spades(east) == 2"}, "no deal"),
    ],
)
def test_a_review_of_nothing_is_refused_with_the_reason(options, message):
    with pytest.raises(CardsearchError, match=message):
        review(guess(ONSIDE, "SA"), **{"seat": "S", **options})


@pytest.mark.parametrize("source", ["trick-two", "kuhn", "kuhn-call"])
def test_hindsight_needs_all_four_hands(source):
    with pytest.raises(CardsearchError, match="four hands"):
        review(source)


def test_a_contract_that_no_card_could_make_is_nobodys_mistake():
    hands = {"N": "Q4...", "S": "32...", "W": "K5...", "E": "A6..."}
    hopeless = cardsearch.scenario(trump="NT", need=2, leader="S", hands=hands, play="S2 S5 SQ")
    assert review(hopeless, seat="S").summaries["1"].endswith("none of them could have made the contract.")


def test_each_player_is_told_what_the_calls_promise_about_the_hands_hidden_from_that_player():
    deal = "md|1SKQ4HJ32DJ32CAKQJ,ST985HT98DT98CT98,SA32HAKQDAKQC5432,|"
    record = f"{deal}mb|7N|an|17+ HCP|mb|p|an|4+ !S|mb|p|mb|p|pc|S5|pc|S2|"
    [board] = review(record, explanations=True, deals=1).to_dict()["boards"]
    west, south = board["evidence"]
    assert west.startswith("West, from trick 1:")
    assert ("17+ HCP" in west, "4+ spades" in west) == (True, False)
    assert ("17+ HCP" in south, "4+ spades" in south) == (False, True)


def test_declarers_cards_in_a_real_record_are_all_judged(corpus):
    cards = review(corpus / "lin" / "bbo_single.lin", seat="declarer", deals=4).cards
    assert len(cards) == 26
    assert set(cards.seat) == {"N", "S"}
    assert "not judged" not in set(cards.choice)
