"""Games that are too wide, too deep or too large get a refusal, or lose only their belief value."""

import itertools
from dataclasses import dataclass

import pytest

import cardsearch
from cardsearch import CHANCE, CardsearchError
from cardsearch.games import conformance, guarded
from cardsearch.games.scenario import fitting_states
from cardsearch.search import belief, minimax, traversal as walk
from cardsearch.search.traversal import Node
from cardsearch.search.zero_sum import constant_sum


@dataclass
class Even:
    """Everyone sees everything. Player 1 wins by starting with action 0."""

    width: int
    depth: float
    players: int = 2
    moves_made: int = 0

    def start(self):
        return ()

    def mover(self, state):
        return len(state) % self.players

    def actions(self, state):
        return range(self.width if state else 2)

    def result(self, state, action):
        self.moves_made += 1
        return (*state, action)

    def is_over(self, state):
        return len(state) >= self.depth

    def utilities(self, state):
        return (1 - state[0], state[0] - 1, 0)[: self.players]

    def view(self, state, player):
        return state


def analyzed(game):
    return cardsearch.analyze(cardsearch.scenario(game=game), jobs=1)


@pytest.mark.parametrize("command", [analyzed, cardsearch.search_game])
def test_a_game_far_too_large_to_search_whole_is_refused_after_a_few_plays(command):
    game = Even(10, 30, players=3)
    with pytest.raises(CardsearchError, match="random play shows far more"):
        command(game)
    assert game.moves_made < 200


def test_a_wide_and_deep_game_is_refused_before_its_actions_fill_the_memory(monkeypatch):
    monkeypatch.setattr(walk, "MOST_WAITING", 5000)
    with pytest.raises(CardsearchError, match="too wide"):
        cardsearch.search_game(Even(100, 200))
    assert cardsearch.search_game(Even(100, 4)).best == ["0"]


def test_the_table_grows_large_only_in_a_game_with_transpositions(monkeypatch):
    class Unordered(Even):
        def result(self, state, action):
            return (*state[:1], *sorted((*state[1:], action)))

    monkeypatch.setattr(minimax, "IDLE_TABLE", 20)
    sizes = []
    for game in Even(3, 12), Unordered(3, 12):
        search = walk.Search(game, 0, table={})
        assert minimax.alpha_beta(search, Node(())).value == (1, -1)
        sizes.append(len(search.table))
    assert sizes[0] == 20 < sizes[1]


def test_an_endless_list_of_actions_is_a_fault_of_the_game(monkeypatch):
    monkeypatch.setattr(guarded, "MOST_ACTIONS", 100)
    game = Even(2, 2)
    game.actions = lambda state: itertools.count()
    with pytest.raises(CardsearchError, match="more than 100 items"):
        cardsearch.search_game(game)


def test_belief_follows_the_longest_line_that_a_search_allows():
    assert list(analyzed(Even(1, 300)).actions.belief_low) == [1, 0]


@pytest.mark.parametrize(
    ("limit", "cause"), [("MOST_RUNS", "too many moves"), ("MOST_STATES", "states"), ("MOST_NUMBERS", "strategies")]
)
def test_past_a_limit_of_the_belief_search_the_averages_still_stand(monkeypatch, limit, cause):
    monkeypatch.setattr(belief, limit, 0)
    result = analyzed(Even(3, 4))
    assert list(result.actions.clairvoyant) == [1, 0]
    assert result.actions.belief_high.isna().all()
    assert any("gave up" in note and cause in note for note in result.notes)


def test_a_game_too_long_to_walk_is_still_seen_to_be_zero_sum():
    assert constant_sum(Even(1, 400), ()) == 0


def test_a_slow_check_ends_with_the_playout_under_way(monkeypatch):
    monkeypatch.setattr(conformance, "PATIENCE", 0)
    assert cardsearch.check("kuhn").to_dict()["playouts"] == 1


def test_a_long_run_of_dice_leaves_its_state_some_weight():
    class Dice(Even):
        def mover(self, state):
            return CHANCE if len(state) < 400 else 0

        def probabilities(self, state):
            return [1 / len(self.actions(state))] * len(self.actions(state))

    assert list(fitting_states(cardsearch.scenario(game=Dice(10, 401), history=["0"] * 400), 10**5)) == [(0,) * 400]
