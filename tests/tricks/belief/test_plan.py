import json
from functools import partial
from itertools import product

import numpy as np
import pytest

import cardsearch
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.core.errors import CardsearchError
from cardsearch.core.running.runner import Runner
from cardsearch.results.analyze import Analysis
from cardsearch.tricks.cards import card_name
from cardsearch.tricks.objectives import payoffs
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.scoring import strain_name
from tests.known_endings import KNOWN_ENDINGS
from tests.positions import random_view
from tests.tricks.belief.referee import Referee, cards_of, follow_json


def refereed_value(result, choose):
    view = result.findings.position.view
    play = view.layout.play
    referee = Referee(strain_name(play.trump), {int(seat) for seat in view.controlled}, choose)
    gone, trick = set(map(card_name, play.cards)), tuple(map(card_name, play.trick))
    deals = result.per_deal
    stakes = payoffs(view)[play.won_by(view.mover.side) :][: view.layout.tricks_left + 1].tolist()
    values = [
        referee.worst(stakes, tuple(cards_of(hand) - gone for hand in hands), int(play.leader), trick)
        for hands in deals[list("NESW")].to_numpy()
    ]
    return np.average(values, weights=deals.weight)


def check(result, card, also_the_object=True):
    plan, promised = result.plans[card], result.actions.set_index("action").belief_low[card]
    written = json.loads(json.dumps(plan.to_dict()))
    assert plan.card() == written["action"] == card
    assert refereed_value(result, partial(follow_json, written)) == pytest.approx(promised)
    if also_the_object:  # It checks every card that it is told of, and so is the slower to referee.
        assert refereed_value(result, plan.card) == pytest.approx(promised)


@pytest.mark.parametrize("number", [*range(20), 29, 30])
def test_the_plan_of_a_known_ending_wins_its_deals_against_every_defence(number):
    known = KNOWN_ENDINGS[number]
    result = cardsearch.analyze(known.scenario)
    assert known.belief[result.plan.card()] == max(known.belief.values())
    check(result, result.plan.card(), also_the_object=number % 5 == 4)


@pytest.mark.parametrize("objective", ["contract", "tricks", "score"])
@pytest.mark.parametrize("role", ["declarer", "defender", "whist"])
def test_every_card_has_a_plan_worth_its_belief_value_from_any_seat_and_in_mid_trick(role, objective):
    rng = np.random.default_rng([len(role), len(objective), ord(role[2])])
    for size, played in [(3, 2), (4, 7)] if role == "whist" else [(3, 1), (4, 4), (4, 6)]:
        while True:
            position = TrickPosition(random_view(rng, size, played, objective, role))
            if 1 < position.count <= 300:
                result = Analysis("", analyze_position(position, Runner(1)))
                if np.ptp(result.findings.solved.values):
                    break
        assert list(result.plans) == position.actions
        for card in result.plans:
            check(result, card)


@pytest.fixture(scope="module")
def finesse():
    hands = {"N": "AQ.A..", "S": "32.K.."}
    return cardsearch.analyze(cardsearch.scenario(hands=hands, unseen="KJT.QJT..", trump="NT", need=3, leader="S")).plan


def test_the_finesse_is_taken_unless_the_king_appears(finesse):
    assert [finesse.card(["S3", second]) for second in ("SK", "SJ", "ST")] == ["SA", "SQ", "SQ"]
    assert finesse.card("♠3 s10") == "SQ"
    assert finesse.line.startswith(
        "Lead ♠3. If West plays ♠K, play dummy's ♠A; if the ♠K has not fallen, play dummy's ♠Q"
    )


def test_the_line_of_the_safety_play_ducks_and_then_runs_the_suit():
    plan = cardsearch.analyze("safety-play").plan
    assert plan.line.startswith("Play dummy's ♠4. If East wins and leads a heart, play ♥A, then lead ♠6")
    for east, heart, west in product(("SJ", "ST", "S9", "S8"), ("HK", "H7"), ("HQ", "H8")):
        assert plan.card(["S4", east, heart]) == "HA"
        assert plan.card(["S4", east, heart, "HA", west, "H2"]) == "S6"


def test_a_condition_of_the_line_holds_whoever_wins_the_trick():
    """East may win the first spade although everyone follows, and then South is not on lead."""
    line = cardsearch.analyze(KNOWN_ENDINGS[35].scenario).plans["SK"].line
    assert line.startswith("Lead ♠K")
    assert "f everyone has followed suit, lead" not in line.split(". ")[1]


def test_once_the_finesse_has_lost_the_lowest_card_is_played(finesse):
    assert finesse.card("S3 ST SQ SK HQ") == "HK"


@pytest.mark.parametrize(
    ("played", "complaint"),
    [
        ("S3 Z9", "card 2 of the play, 'Z9': that is not a card"),
        ("S3 S3", "played already"),
        ("S3 SA", "West does not hold it"),
        ("S3 ST HA", "North cannot play it"),
        ("S3 HQ SA HJ", "East cannot play it"),
        ("HK", "the plan plays S3 there"),
        ("S3", "it is West's turn"),
        ("S3 ST SQ SK HQ HK HJ HA SA SJ S2 HT", "the play is over"),
    ],
)
def test_a_play_that_cannot_have_happened_is_refused(finesse, played, complaint):
    with pytest.raises(CardsearchError, match=complaint):
        finesse.card(played)


def test_without_an_exact_value_there_is_no_plan():
    result = cardsearch.analyze("spade-or-diamond", belief=False)
    assert (result.plan, result.plans, result.to_dict()["plan"]) == (None, {}, None)
