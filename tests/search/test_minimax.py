import weakref

import pytest

from cardsearch.search.minimax import expectimax, max_n, minimax
from cardsearch.search.traversal import Node, Search
from tests.search.trees import MAX, MIN, TreeGame, best, lottery, minimax_values, worst

GAME = TreeGame()
TWO_PLY = best(worst(3, 12, 8), worst(2, 4, 6), worst(14, 5, 2))


def test_each_move_is_worth_its_worst_reply():
    assert minimax_values(GAME, TWO_PLY, MAX) == {0: 3, 1: 2, 2: 2}
    assert minimax(Search(GAME, MIN), Node(TWO_PLY)).value == (3, -3)


def test_a_fair_coin_averages_the_replies():
    tree = best(lottery(worst(2, 4), worst(7, 4)), lottery(worst(6, 0), worst(5, -2)))
    assert minimax_values(GAME, tree, MAX) == {0: 3, 1: -1}


def test_a_player_may_move_twice_running():
    assert minimax_values(GAME, best(best(1, 5), worst(worst(9, 4), 7)), MAX) == {0: 5, 1: 4}


def test_against_a_random_opponent_each_move_is_worth_its_mean_reply():
    root = expectimax(Search(GAME, MAX), Node(TWO_PLY))
    assert [child.worth(MAX) for child in root.children] == pytest.approx([23 / 3, 4, 7])


def test_max_n_is_minimax_in_a_zero_sum_game():
    assert max_n(Search(GAME, MAX), Node(TWO_PLY)).value == (3, -3)


@pytest.mark.parametrize("algorithm", [minimax, expectimax, max_n])
def test_a_plain_search_holds_only_the_states_on_its_path(algorithm):
    alive, most = weakref.WeakSet(), []

    class State:
        def __init__(self, ply):
            self.ply = ply
            alive.add(self)
            most.append(len(alive))

    class Uniform:
        mover = staticmethod(lambda state: state.ply % 2)
        actions = staticmethod(lambda state: range(4))
        result = staticmethod(lambda state, action: State(state.ply + 1))
        is_over = staticmethod(lambda state: state.ply == 5)
        utilities = staticmethod(lambda state: (0, 0))

    algorithm(Search(Uniform(), MAX), Node(State(0)))
    assert (len(most), max(most)) == (1365, 6)
