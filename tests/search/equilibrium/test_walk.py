from dataclasses import dataclass

import numpy as np
import pytest

from cardsearch.core.errors import CardsearchError
from cardsearch.players.pimc import averaging
from cardsearch.search.equilibrium import Solver, sequence_form as walk, solve
from cardsearch.search.equilibrium.sequence_form import distinct, sequence_form, view_label
from tests.search.equilibrium.twins import Matrix


class Counting(Matrix):
    """The players take turns for so many moves, each with so many actions. Nothing is remembered but the count."""

    def __init__(self, moves, width):
        self.moves, self.width, self.made = moves, width, 0

    def start(self):
        return 0

    def mover(self, state):
        return state % 2

    def actions(self, state):
        return range(self.width)

    def result(self, state, action):
        self.made += 1
        return state + 1

    def is_over(self, state):
        return state == self.moves

    def utilities(self, state):
        return 1, -1

    def view(self, state, player):
        return state


def altered(**members):
    return type("Altered", (Matrix,), members)(np.eye(2))


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (altered(players=3), "needs two players, and this game has 3"),
        (altered(utilities=lambda _, state: state), "add up to 0 at one end of this one and to 2 at another"),
        (altered(actions=lambda _, state: range(2 - sum(state))), "player 2 has different actions"),
        (Counting(moves=3, width=2), "needs perfect recall, but player 1 at '2'"),
        (Counting(moves=-1, width=1), "more than 5,000 moves"),
    ],
)
def test_a_game_without_a_sequence_form_is_refused(game, message):
    with pytest.raises(CardsearchError, match=message):
        sequence_form(game)


def test_a_huge_game_is_refused_within_a_few_moves():
    game = Counting(moves=50, width=10)
    with pytest.raises(CardsearchError, match="limit is 1,000,000 nodes"):
        sequence_form(game)
    assert game.made < 100


def test_the_limit_on_nodes_is_exact(monkeypatch):
    monkeypatch.setattr(walk, "MOST_NODES", 13)
    assert len(sequence_form(Matrix(np.eye(3))).nodes) == 13
    with pytest.raises(CardsearchError, match="limit is 13 nodes"):
        sequence_form(Matrix(np.ones((1, 12))))


@pytest.mark.parametrize("moves", [0, 1, 3000])
def test_a_game_of_any_length_is_solved_without_recursion(moves):
    form = sequence_form(Counting(moves, width=1))
    strategies = [averaging(form), *(solve(form, method).strategy for method in Solver)]
    assert [strategy.value for strategy in strategies] == [(1, -1)] * 3


def test_actions_may_come_in_another_order_in_states_that_look_alike():
    game = altered(actions=lambda _, state: (1, 0) if state == (1,) else (0, 1))
    assert solve(sequence_form(game)).strategy.value == pytest.approx((0.5, -0.5))


def test_labels_are_readable_and_distinct():
    @dataclass(frozen=True)
    class Seen:
        hand: frozenset
        bets: tuple

    assert view_label(Seen(frozenset("QAK"), ("check", None, "bet"))) == "{A K Q} check bet"
    assert distinct(["a", "a #2", "a", "a", "a #2"]) == ["a", "a #2", "a #3", "a #4", "a #2 #2"]
