"""Advice that would mislead: rare losses, tie rules, extreme utilities, and blame that the figures do not bear out."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import cardsearch
from cardsearch import CardsearchError
from cardsearch.analysis.judgement import Choice, judge
from cardsearch.core.figures import Bounds
from cardsearch.tricks.belief.endings.hitting_set import MOST_UNITS, HittingSet
from tests.cases.rare import Rare

CASES = Path(__file__).parents[1] / "cases"
REDOUBLED = {"north": ".A.AJ9.", "south": "KJ.K.T.", "unseen": "AQ.Q.KQ876.", "need": 3, "leader": "S"}
REDOUBLED |= {"contract": "4SXX", "vulnerable": "all", "objective": "score"}


def rare(stake=1, **keys):
    game = Rare(stake)
    return cardsearch.scenario(game=game, history=["5", "5", "5"], sampler=game.draw, **keys)


@pytest.mark.parametrize("seed", range(4))
def test_a_rare_large_loss_is_not_settled_away(seed):
    result = cardsearch.analyze(CASES / "rare-loss.toml", allow_code=True, seed=seed, jobs=1)
    assert result.to_dict()["best"]["clairvoyant"] == ["safe"]


def test_a_sample_of_a_game_without_bounds_settles_nothing():
    result = cardsearch.analyze(rare(), deals=50, jobs=1)
    assert not result.to_dict()["settled"]
    assert any("`bounds`" in note for note in result.notes)


@pytest.mark.parametrize("stake", [1e-12, 1e6])
def test_errors_and_the_margin_follow_the_scale_of_the_payoffs(stake):
    one, other = (cardsearch.analyze(rare(each, bounds=[-200 * each, 200 * each]), deals=50) for each in (1, stake))
    assert other.to_dict()["margin"] / stake == pytest.approx(one.to_dict()["margin"])
    assert list(other.actions.stderr / stake) == pytest.approx(list(one.actions.stderr))
    assert other.to_dict()["best"] == one.to_dict()["best"]
    assert one.actions.stderr.min() == pytest.approx(400 / 51)


def test_a_value_does_not_depend_on_the_suits_names():
    diamonds, clubs = (cardsearch.analyze(CASES / f"hearts-{suit}.toml") for suit in ("diamonds", "clubs"))
    assert list(diamonds.actions.clairvoyant) == pytest.approx(list(clubs.actions.clairvoyant))
    assert all(any("tie rule" in note for note in each.notes) for each in (diamonds, clubs))


@pytest.mark.parametrize(("sure", "mentioned"), [(3, True), (9, False)])
def test_a_tie_rule_is_mentioned_where_it_changes_the_advice(sure, mentioned):
    game = cardsearch.scenario(game="tree", players=3, tree=[[[5, 1, 0], [0, 1, 0]], [sure, 0, 0]])
    for result in cardsearch.analyze(game), cardsearch.search_game(game):
        assert ("tie rule" in repr(result)) == mentioned
    assert cardsearch.analyze(game).actions.clairvoyant[0] == 2.5


def test_belief_keeps_its_digits_under_a_very_cautious_utility():
    result = cardsearch.analyze(**REDOUBLED, utility="exponential:30")
    actions = result.actions.set_index("action")
    assert result.to_dict()["best"]["belief"] == ["SK", "SJ"] or set(result.to_dict()["best"]["belief"]) < {"SK", "SJ"}
    assert (actions.belief_high <= actions.clairvoyant * (1 - 1e-12)).all()
    assert actions.belief_low.max() == pytest.approx(-30 / 70 * np.exp(400 / 30))


@pytest.mark.parametrize(
    "utility",
    [{"utility": "log", "wealth": 1e15}, {"utility": "linear", "wealth": 1e18}, {"utility": "exponential:1e12"}],
)
def test_a_utility_that_is_all_but_linear_gives_the_usual_advice(utility):
    usual, result = cardsearch.analyze("spade-or-diamond"), cardsearch.analyze("spade-or-diamond", **utility)
    assert result.to_dict()["best"] == usual.to_dict()["best"]
    assert list(result.actions.certainty_equivalent) == pytest.approx(list(usual.actions.clairvoyant))
    usual, result = cardsearch.analyze("kuhn-call"), cardsearch.analyze("kuhn-call", **utility)
    assert result.to_dict()["best"] == usual.to_dict()["best"]


def test_utilities_too_large_to_average_are_refused():
    with pytest.raises(CardsearchError, match="too large to average"):
        cardsearch.analyze("trick-two", deals=2, objective="score", utility="exponential:-1")


def test_whole_weights_are_exact_only_as_far_as_the_solver_is():
    assert not HittingSet(np.array([1.0, MOST_UNITS - 1])).proves(0.5e-3)
    assert HittingSet(np.array([1.0, 100 * MOST_UNITS])).proves(0.5e-3)


def test_equilibrium_values_decide_between_actions_that_tie_against_clairvoyance():
    leduc = cardsearch.scenario(game="leduc", history="SJ SK bet call HK check")
    assert re.match(r"Play bet\. .*5\.13, against 3\.00 for check", cardsearch.analyze(leduc, equilibrium=True).verdict)


def test_the_plan_of_a_squeeze_says_what_dummy_throws():
    hands = {"north": "AJ.K..", "south": "2.2..A", "unseen": "KQ3.A..32"}
    assert "throw dummy's ♥K" in cardsearch.analyze(**hands, trump="NT", need=3, leader="S").plan.line


@pytest.mark.parametrize(("rival", "choice"), [((0.5, 0.515), Choice.WITHIN_MARGIN), ((0.5, 0.6), Choice.DISPUTED)])
def test_a_card_is_not_blamed_on_average_against_its_bounds_in_belief(rival, choice):
    findings = cardsearch.analyze("spade-or-diamond").findings
    ends = {"SK": (0.5, 0.5), "SJ": (0.5, 0.5), "HK": (0, 0), "DT": rival}
    bounds = tuple(Bounds.between(*ends[action]) for action in findings.position.actions)
    assert judge(replace(findings, belief=replace(findings.belief, bounds=bounds)), 0).choice is choice


def test_a_review_does_not_say_that_a_contract_which_failed_was_let_through(corpus):
    reviewed = cardsearch.review(
        corpus / "lin" / "vugraph_usbf.lin", board="c56", seat="defenders", belief=False, deals=4
    )
    assert "let the contract make" not in repr(reviewed)
    assert "gave declarer a chance" in repr(reviewed)


@pytest.mark.parametrize("chances", [[0.7, 1 - 0.7], [1 / 3] * 3, [0.1 + 0.2, 0.123456789012, 0.576543210988]])
def test_exported_chances_add_up_to_exactly_one(chances):
    game = cardsearch.scenario(game="tree", tree={"chances": chances, "moves": list(range(len(chances)))})
    written = list(map(Fraction, re.findall(r'"[a-c]" (\S+)', cardsearch.export(game))))
    assert sum(written) == 1
    assert list(map(float, written)) == pytest.approx(chances, abs=1e-12)


def test_a_tree_may_be_exactly_as_deep_as_the_limit():
    tree = 1
    for _ in range(100):
        tree = [tree]
    assert cardsearch.search_game(cardsearch.scenario(game="tree", tree=tree)).value == [1, -1]
    with pytest.raises(CardsearchError, match="more than 100 moves deep"):
        cardsearch.scenario(game="tree", tree=[tree])


def test_a_small_game_that_is_only_sampled_allows_for_its_worst_payoff():
    nodes = [{"information": "blind", "risky": -2000 if not number else 1, "safe": 0} for number in range(1000)]
    result = cardsearch.analyze(
        cardsearch.scenario(game="tree", tree={"mover": "chance", "moves": nodes}, history=["2"]), deals=100
    )
    assert not result.to_dict()["settled"]


def test_one_huge_payoff_does_not_make_the_others_tie():
    result = cardsearch.analyze(cardsearch.scenario(game="tree", tree={"x": 1, "y": 1.5, "z": -1e12}))
    assert result.to_dict()["best"]["clairvoyant"] == ["y"]
