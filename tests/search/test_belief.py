from itertools import product

import numpy as np
import pytest

from cardsearch.core.errors import CardsearchError
from cardsearch.core.game import CHANCE
from cardsearch.search.belief import pareto
from tests.search.trees import MAX, Node, TreeGame, best, lottery, minimax_values, random_tree, worst
from tests.twins import belief_values

GAME = TreeGame()


def views_in(node):
    if not isinstance(node, Node):
        return set()
    return ({node.seen} if node.mover == MAX else set()).union(*map(views_in, node.children))


def worth(node, strategy):
    """What a strategy gets against opponents who know it and see everything."""
    if not isinstance(node, Node):
        return node
    if node.mover == MAX:
        return worth(node.children[strategy[node.seen]], strategy)
    values = [worth(child, strategy) for child in node.children]
    return np.dot(node.odds, values) if node.mover == CHANCE else min(values)


def best_of_all_strategies(worlds, weights):
    views = list(set().union(*map(views_in, worlds)))
    strategies = (dict(zip(views, moves, strict=True)) for moves in product((0, 1), repeat=len(views)))
    return max(np.average([worth(world, plan) for world in worlds], weights=weights) for plan in strategies)


def test_belief_is_the_best_of_all_strategies_and_at_most_clairvoyant():
    rng = np.random.default_rng(0)
    checked = gaps = 0
    while checked < 400:
        worlds = [random_tree(rng, rng.integers(3, 6), mover=MAX) for _ in range(rng.integers(1, 4))]
        weights = rng.integers(1, 5, len(worlds)).tolist()
        if len(set().union(*map(views_in, worlds))) > 12:
            continue
        for action, value in belief_values(GAME, worlds, weights).items():
            after = [world.children[action] for world in worlds]
            assert value == pytest.approx(best_of_all_strategies(after, weights))
            clairvoyant = np.average([minimax_values(GAME, w, MAX)[action] for w in worlds], weights=weights)
            assert value <= clairvoyant + 1e-9
            checked += 1
            gaps += value < clairvoyant - 1e-9
    assert gaps > 50


def test_a_guess_is_worth_half_though_each_world_can_be_won():
    worlds = [best(best(1, 0, seen="guess"), 0.6), best(best(0, 1, seen="guess"), 0.6)]
    assert belief_values(GAME, worlds, [1, 1]) == {0: 0.5, 1: 0.6}
    assert belief_values(GAME, worlds, [3, 1])[0] == 0.75


def test_the_locally_best_choice_can_be_the_wrong_one():
    def world(i):
        left = best((1, 0, 0)[i], (0, 1, 1)[i], seen="left")
        right = best((0, 0, 0)[i], (1, 0, 0)[i], seen="right")
        return best(worst(left, right))

    assert belief_values(GAME, [world(i) for i in range(3)], [1, 1, 1]) == {0: 1 / 3}


def test_an_opponent_who_hides_a_coin_wins_but_a_tossed_one_is_even():
    heads, tails = best(1, 0, seen="call"), best(0, 1, seen="call")
    assert belief_values(GAME, [best(worst(heads, tails), lottery(heads, tails))], [1]) == {0: 0, 1: 0.5}


def test_the_number_of_unseen_moves_gives_nothing_away():
    heads, tails = best(1, 0, seen="call"), best(0, 1, seen="call")
    assert belief_values(GAME, [best(heads), best(lottery(worst(tails, 1), tails))], [1, 1]) == {0: 0.5}


def test_a_front_keeps_only_outcomes_that_nothing_beats_everywhere():
    assert sorted(pareto([(1, 0, 0), (0, 1, 1), (0, 1, 0), (0, 1, 1)])) == [(0, 1, 1), (1, 0, 0)]


@pytest.mark.parametrize(
    ("worlds", "weights"),
    [([], []), ([best(1)], [0]), ([best(1)], [1, 1]), ([best(1, seen=1), best(1, seen=2)], [1, 1])],
)
def test_a_belief_is_weights_on_states_that_look_alike(worlds, weights):
    with pytest.raises(CardsearchError, match="belief search needs"):
        belief_values(GAME, worlds, weights)
