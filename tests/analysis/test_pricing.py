import numpy as np
import pytest

import cardsearch
from cardsearch.formats.bridge.notation import parse_contract
from cardsearch.tricks.scoring import imps

OFFSIDE = {"W": "4.2..", "E": "K.3.."}


def last(hands, play, need, contract="3NT", **options):
    ending = cardsearch.scenario(trump="NT", contract=contract, need=need, leader="S", hands=hands, play=play)
    return cardsearch.review(ending, seat="declarer", jobs=1, **options).cards.iloc[-1]


@pytest.mark.parametrize(("contract", "swing"), [("1NT", 4), ("3NT", 10), ("6NT", 14)])
def test_a_contract_s_chance_is_worth_the_imps_between_making_and_one_down(contract, swing):
    row = last({"N": "AQ...", "S": "32...", **OFFSIDE}, "S2 S4 SQ", 2, contract)
    assert (row.better, row.best, row.imps_stderr) == ("SA", "SA", 0)
    assert swing * row.belief_behind <= row.imps <= swing * row.belief_behind + 1


def test_a_sure_overtrick_that_is_thrown_away_costs_one_imp():
    hands = {"N": "AK3...", "S": "Q42...", "W": "765...", "E": "JT9..."}
    row = last(hands, "S2 S5 S3", 1)
    assert (row.choice, row.verdict, row.better, row.imps) == ("mistake", "punished mistake", "SA", 1)
    assert (row.best, row.behind, row.judged_by) == ("S3", 0, "belief")


def test_taking_a_guess_for_an_overtrick_at_once_is_no_error():
    hands = {"N": "AJ2.A..", "S": "KT3.2..", "W": "Q54.3..", "E": "876.4.."}
    assert last(hands, "S3 S4 SJ", 2).choice != "mistake"


def test_the_price_of_a_card_judged_double_dummy_is_its_mean_swing():
    hands = {"N": ".A.AJ9.", "S": "KJ.K.T.", "W": "A.Q.K8.", "E": "Q..Q76."}
    case = {"trump": "S", "contract": "4S", "need": 3, "leader": "S", "hands": hands}
    row = cardsearch.review(cardsearch.scenario(**case, play="HK"), belief=False, jobs=1).cards.iloc[0]
    tricks = cardsearch.analyze(cardsearch.scenario(**case), objective="tricks", belief=False, jobs=1).per_deal
    scores = [
        [parse_contract("4S").score(7 + int(each), False) for each in tricks[card]] for card in (row.better, "HK")
    ]
    assert row.imps == pytest.approx(np.mean([imps(one - other) for one, other in zip(*scores, strict=True)]))


def test_a_safety_play_is_wrong_at_pairs_but_is_not_said_to_cost_imps():
    hands = {"N": "AQ.2..", "S": "32.3..", "W": "K4.Q..", "E": "5.AK.."}
    likely = [{"when": "hascard(west, KS)", "factor": 6}]
    ending = cardsearch.scenario(
        trump="NT", contract="3NT", need=1, leader="S", hands=hands, play="S2 S4 SA", weights=likely
    )
    [error] = cardsearch.review(ending, seat="declarer", objective="pairs", jobs=1).to_dict()["worst"]
    assert error["cost"] < 0
    assert "At teams it would have been no error" in error["why"]


def test_a_defender_who_ducks_an_ace_for_good_gives_away_overtricks():
    hands = {"N": "K4.2..", "S": "3.AK..", "W": "Q5.3..", "E": "A6.4.."}
    ending = cardsearch.scenario(trump="NT", contract="3NT", need=1, leader="S", hands=hands, play="S3 S5 SK S6")
    reviewed = cardsearch.review(ending, seat="E", jobs=1)
    assert (reviewed.cards.better[0], reviewed.cards.choice[0]) == ("SA", "mistake")
    assert "gave away 2 overtricks" in reviewed.summaries["1"]
