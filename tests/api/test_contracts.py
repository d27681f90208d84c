import numpy as np
import pytest

import cardsearch
from cardsearch import CardsearchError
from cardsearch.formats.bridge.notation import parse_contract
from cardsearch.tricks.belief.full import any_lead
from cardsearch.tricks.scoring import imps

GAME = {"north": "KJ73.Q82.A54.K92", "south": "A5.KJT93.K87.QJ5"}
GUESS = {"north": "AJ2.AKQ.AKQ.5432", "south": "KT3.J32.J32.AKQJ"}
"""Twelve top tricks, and a two-way finesse for the thirteenth."""


def contracts(hands=GAME, **options):
    return cardsearch.contracts(**hands, **{"deals": 4, "jobs": 1, **options})


def test_every_contract_is_valued_as_solve_values_the_deals_that_deal_prints(tmp_path):
    evidence = {"where": "spades(west) >= 5", "seed": 3, "deals": 3}
    (path := tmp_path / "deals.pbn").write_text(cardsearch.deal(**GAME, **evidence).to_pbn())
    tables = [board["table"] for board in cardsearch.solve(path, table=True, jobs=1).to_dict()["boards"]]
    rows = contracts(**evidence, vulnerable="ns").to_dict()["contracts"]
    assert len({(row["contract"], row["declarer"]) for row in rows}) == 70
    for row in rows:
        contract, tricks = (
            parse_contract(row["contract"]),
            [each[row["contract"][1:]][row["declarer"]] for each in tables],
        )
        scores = [contract.score(taken, vulnerable=True) for taken in tricks]
        expected = np.mean(np.array(tricks) >= contract.tricks), np.mean(tricks), np.mean(scores)
        assert (row["makes"], row["tricks"], row["score"]) == pytest.approx(expected)


def test_compared_contracts_are_scored_against_each_other_deal_by_deal():
    result = contracts(compare="3NT by North, 4h", belief=False, deals=12)
    deals, (first, second) = result.per_deal, result.to_dict()["contracts"]
    leads = [
        parse_contract("3NT").score(nt, False) - parse_contract("4H").score(hearts, False)
        for nt, hearts in zip(deals.NT_N, deals.H_S, strict=True)
    ]
    assert [(each["contract"], each["declarer"]) for each in (first, second)] == [("3NT", "N"), ("4H", "S")]
    assert first["imps"] == -second["imps"] == pytest.approx(np.mean(list(map(imps, leads))))
    assert first["matchpoints"] == pytest.approx(1 - second["matchpoints"]) == (np.mean(np.sign(leads)) + 1) / 2


def test_double_dummy_flatters_a_grand_slam_on_a_two_way_finesse(monkeypatch):
    monkeypatch.setattr(any_lead, "DEFAULT_NODES", 3_000_000)
    result = contracts(GUESS, compare="6NT 7NT", deals=40)
    small, grand = result.to_dict()["contracts"]
    assert (small["makes"], small["belief_low"], small["belief_high"], grand["makes"]) == (1, 1, 1, 1)
    assert 0.45 < grand["belief_low"] < 0.75
    assert grand["belief_low"] <= grand["belief_high"] < 1
    assert "6NT by South is certain, whatever the lead" in repr(result)


def test_the_other_side_s_cards_in_a_record_are_not_used(tmp_path):
    (path := tmp_path / "one.pbn").write_text(cardsearch.deal(**GAME, deals=1, seed=9).to_pbn())
    options = {"compare": "3NT", "belief": False}
    assert contracts({"source": path}, seat="NS", **options).columns() == contracts(**options).columns()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hands": {"north": GAME["north"]}}, "both hands of one side"),
        ({"compare": "3NT by East"}, "East cannot declare"),
        ({"compare": "8NT"}, "--compare"),
        ({"seat": "N"}, "not a side"),
    ],
)
def test_a_question_that_has_no_answer_is_refused(options, message):
    with pytest.raises(CardsearchError, match=message):
        contracts(**options)


def test_an_opening_bid_is_not_taken_to_have_been_passed_out():
    assert "2♠, and is not over" in contracts(auction="2S", dealer="W", deals=1).to_dict()["evidence"][0]


def test_a_third_hand_is_said_to_be_ignored():
    with pytest.warns(cardsearch.CardsearchWarning, match="East is not used"):
        contracts(east="QT9.A76.QJT.AT87", deals=1)
