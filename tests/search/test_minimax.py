import pytest

from cardsearch.search.minimax import minimax, minimax_values
from tests.search.trees import MAX, MIN, TreeGame, best, lottery, worst

GAME = TreeGame()


def test_each_move_is_worth_its_worst_reply():
    tree = best(worst(3, 12, 8), worst(2, 4, 6), worst(14, 5, 2))
    assert minimax_values(GAME, tree, MAX) == {0: 3, 1: 2, 2: 2}
    assert (minimax(GAME, tree, MAX), minimax(GAME, tree, MIN)) == (3, -3)


def test_a_fair_coin_averages_the_replies():
    tree = best(lottery(worst(2, 4), worst(7, 4)), lottery(worst(6, 0), worst(5, -2)))
    assert minimax_values(GAME, tree, MAX) == {0: 3, 1: -1}


@pytest.mark.parametrize(("leaves", "values"), [((1, 2, 3, 4), (2.1, 1.3)), ((1, 20, 30, 400), (21, 40.9))])
def test_with_chance_the_size_of_a_payoff_matters_and_not_just_its_order(leaves, values):
    a, b, c, d = leaves
    tree = best(lottery(b, c, odds=(0.9, 0.1)), lottery(a, d, odds=(0.9, 0.1)))
    assert tuple(minimax_values(GAME, tree, MAX).values()) == pytest.approx(values)


def test_a_player_may_move_twice_running():
    assert minimax(GAME, best(best(1, 5), worst(worst(9, 4), 7)), MAX) == 5
