import random

import pytest

import cardsearch
from cardsearch import CardsearchError
from cardsearch.api.games import check
from cardsearch.formats.games.game_scenario import is_game_scenario
from cardsearch.formats.nested import read_toml
from cardsearch.formats.sources import example_names, example_text
from cardsearch.games.kuhn import Kuhn

EXAMPLES = [name for name in example_names() if is_game_scenario(read_toml(example_text(name)))]
EXAMPLES.remove("skat-discard")  # Its game is still to be chosen.


def kuhn_with(**methods):
    return type("Mine", (Kuhn,), {"__module__": __name__, **methods})()


@pytest.mark.parametrize("source", ["kuhn", "leduc", *EXAMPLES])
def test_every_game_keeps_to_the_protocol(source):
    assert check(source, playouts=3 if source in ("backgammon", "pacman") else 20).to_dict()["moves"] > 0


def test_random_play_meets_all_of_kuhn_poker():
    report = check(kuhn_with()).to_dict()
    assert (report["information_sets_met"], report["constant_sum"]) == (12, True)


@pytest.mark.parametrize(
    ("methods", "cause"),
    [
        ({"probabilities": lambda self, state: [0.3] * (3 - len(state))}, "add up to 0.9"),
        ({"probabilities": lambda self, state: [1]}, "1 chances for 3 actions"),
        ({"result": lambda self, state, action: [*state, action]}, "Use tuples"),
        ({"result": lambda self, state, action: None}, "Return the new state"),
        ({"result": lambda self, state, action: (*state, random.random())}, "leave all randomness"),
        ({"utilities": lambda self, state: 1}, "2 finite numbers"),
        ({"utilities": lambda self, state: (float("nan"), 0)}, "2 finite numbers"),
        ({"mover": lambda self, state: 2}, "a player from 0 to 1"),
        ({"actions": lambda self, state: []}, "returned nothing"),
        ({"actions": lambda self, state: ["J", "J"]}, "the same label"),
        ({"view": lambda self, state, player: len(state) > 1}, "different actions|forgets"),
        ({"view": lambda self, state, player: state[2:] or state[player : player + 1]}, "forgets"),
        ({"is_over": lambda self, state: 1 / 0}, r"test_conformance.py, line \d+: Mine.is_over\(\) raised ZeroDiv"),
        ({"is_over": lambda self, state: self.is_over(state)}, "RecursionError"),
        ({"is_over": None}, r"lacks is_over\(\)"),
        ({"players": "two"}, "players = 2"),
    ],
)
def test_a_fault_in_a_game_is_named(methods, cause):
    with pytest.raises(CardsearchError, match=cause):
        check(kuhn_with(**methods))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"bounds": [-1, 1]}, "outside the bounds"),
        ({"evaluation": lambda state: "good"}, "the evaluation returned 'good'"),
        ({"ordering": lambda state: ["check"]}, "each legal action once"),
        ({"sampler": lambda state, player, rng: ("J", "Q")}, "contradicts the player's view"),
    ],
)
def test_a_fault_in_a_scenario_s_function_is_named(keys, cause):
    with pytest.raises(CardsearchError, match=cause):
        check(cardsearch.scenario(game=kuhn_with(), **keys))


def test_an_endless_game_is_cut_short():
    endless = kuhn_with(is_over=lambda self, state: False, result=lambda self, state, action: state)
    assert check(endless, playouts=2).to_dict()["unfinished"] == 2
