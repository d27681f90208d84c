from collections import Counter

import numpy as np
import pytest

import cardsearch
from cardsearch import CardsearchError
from cardsearch.api.games import game_of
from cardsearch.core.game import CHANCE
from cardsearch.games.scenario import fitting_states

ENDING = {"players": 3, "leader": 2, "hands": ["SA S4 H5"], "unseen": "SQ S8 H9 H3 D7 D2"}


def end(game, history, **options):
    scenario = cardsearch.scenario(game=game, history=history, options=options)
    assert scenario.game.is_over(scenario.state)
    return list(scenario.game.utilities(scenario.state))


@pytest.mark.parametrize(("name", "sets"), [("kuhn", 12), ("leduc", 936)])
def test_poker_has_its_known_number_of_information_sets(name, sets):
    game = game_of(name).game
    views, waiting = set(), [game.start()]
    while waiting:
        if not game.is_over(state := waiting.pop()):
            waiting += [game.result(state, action) for action in game.actions(state)]
            if game.mover(state) != CHANCE:
                views.add(game.view(state, game.mover(state)))
    assert len(views) == sets


@pytest.mark.parametrize(
    ("game", "history", "won"),
    [
        ("kuhn", "J K check check", -1),
        ("kuhn", "J K bet fold", 1),
        ("kuhn", "K J check bet fold", -1),
        ("kuhn", "K Q check bet call", 2),
        ("leduc", "SJ SK bet raise call HJ bet raise call", 13),
        ("leduc", "SK HK check check SJ bet call", 0),
        ("leduc", "SK SJ bet raise fold", -3),
    ],
)
def test_a_hand_of_poker_pays_what_the_loser_put_in(game, history, won):
    assert end(game, history) == [won, -won]


def test_a_trump_wins_a_trick_from_the_suit_led():
    hands = ["HA HK", "S2 S3"]
    assert end("tricks", "HA S2 HK S3", hands=hands) == [1, -1]
    assert end("tricks", "HA S2 S3 HK", hands=hands, trump="S", payoff="tricks") == [-2, 2]


def test_the_queen_of_spades_costs_thirteen_and_a_heart_one():
    assert end("hearts", "SA SQ H2 D2 DA H3", players=3, hands=["SA D2", "SQ DA", "H2 H3"]) == [-14, -1, 0]


@pytest.mark.parametrize(("broken", "leads"), [(True, ("H5", "D2")), (False, ("D2",))])
def test_hearts_are_not_led_until_they_are_broken(broken, leads):
    options = {"players": 3, "hands": ["H5 D2"], "unseen": "S2 S3 S4 S5", "broken": broken}
    scenario = cardsearch.scenario(game="hearts", options=options)
    assert scenario.game.actions(scenario.state) == leads


def test_the_sampler_draws_evenly_from_just_the_deals_that_allow_a_discard():
    options = ENDING | {"unseen": "SQ S8 H9 H3 D7 D2 C2"}
    scenario = cardsearch.scenario(game="hearts", history="D7 H3", options=options)
    fitting, rng = fitting_states(scenario, 10**5), np.random.default_rng(0)
    drawn = Counter(scenario.sampler(scenario.state, 0, rng) for _ in range(100 * len(fitting)))
    assert len(fitting) == 18  # two of four cards to the discarder, and two of the other three to the leader
    assert drawn.keys() == fitting.keys()
    assert all(60 < times < 140 for times in drawn.values())


def test_the_deal_may_be_given_in_the_history():
    scenario = cardsearch.scenario(game="hearts", history=["deal SQ H9 D7", "deal S8 H3 D2", "SQ"], options=ENDING)
    assert scenario.game.view(scenario.state, 2) == "S8 H3 D2: SQ"


@pytest.mark.parametrize(
    ("history", "changes", "cause"),
    [
        ("", {}, "player 2 is to move, so `hands` must give"),
        ("SA", {}, "player 2 cannot hold SA"),
        ("S8 SQ H5", {}, "player 1 holds SA, and so may not play H5"),
        ("S8 H3", {"unseen": "SQ S8 S7 S6 S5 H3"}, "no deal of the unseen cards"),
        ("", {"unseen": "SQ"}, "need 6 more cards"),
        ("", {"unseen": "SA S8 H9 H3 D7 D2"}, "SA is given twice"),
        ("", {"players": 5}, "from 3 to 4"),
        ("", {"hands": ["AKQJT98765432..."], "unseen": ".AKQJT98765432.AKQJT98765432."}, "smaller ending"),
        ("", {"hand": "SA"}, "Did you mean 'hands'"),
    ],
)
def test_an_impossible_ending_is_refused(history, changes, cause):
    with pytest.raises(CardsearchError, match=cause):
        cardsearch.scenario(game="hearts", history=history, options=ENDING | changes)
