"""Pruned searches against plain ones, on random games with irregular turns, chance, ties and transpositions."""

import random
from dataclasses import replace
from itertools import product

import pytest

from cardsearch.core.errors import StoppedError
from cardsearch.core.game import CHANCE
from cardsearch.search.method import EXPECTIMINIMAX, Method
from cardsearch.search.minimax import action_values

LEVELS, WIDTH = 6, 5


class RandomGame:
    """A state is (level, number). Moves lead to random states one or two levels down, so many lines meet."""

    players = 2

    def __init__(self, seed, chance):
        rng = random.Random(seed)
        self.nodes, self.worth = {}, {}
        for state in product(range(LEVELS + 2), range(WIDTH)):
            level = state[0]
            self.worth[state] = rng.randint(-3, 3) if seed % 2 else rng.uniform(-3, 3)
            if level < LEVELS and (not level or rng.random() > 0.1):
                children = [(level + rng.choice([1, 1, 2]), rng.randrange(WIDTH)) for _ in range(rng.randint(1, 4))]
                odds = [rng.choice([0, 1, 1, 2, 7]) for _ in children[1:]] + [1]
                self.nodes[state] = rng.choice([0, 1, CHANCE] if chance else [0, 1]), children, odds

    def mover(self, state):
        return self.nodes[state][0]

    def actions(self, state):
        return range(len(self.nodes[state][1]))

    def result(self, state, action):
        return self.nodes[state][1][action]

    def probabilities(self, state):
        odds = self.nodes[state][2]
        return [each / sum(odds) for each in odds]

    def is_over(self, state):
        return state not in self.nodes

    def utilities(self, state):
        return self.worth[state], -self.worth[state]


def by_definition(game, state, depth):
    if game.is_over(state) or depth == 0:
        return game.worth[state]
    mover = game.mover(state)
    values = [by_definition(game, game.result(state, a), depth - (mover != CHANCE)) for a in game.actions(state)]
    if mover == CHANCE:
        return sum(p * value for p, value in zip(game.probabilities(state), values, strict=True))
    return min(values) if mover else max(values)


ROOT = (0, 0)


@pytest.mark.parametrize(("chance", "depth"), list(product([False, True], [None, 3])))
def test_pruning_changes_neither_the_value_nor_the_best_actions(chance, depth):
    for seed in range(150):
        game = RandomGame(seed, chance)
        method = Method(game, EXPECTIMINIMAX, depth, game.utilities)
        plain = replace(method, prune=False).run(ROOT)
        assert plain.root.worth(0) == pytest.approx(by_definition(game, ROOT, depth or 99))
        truth = {child.action: child.worth(plain.player) for child in plain.root.children}
        backwards = lambda state, game=game: game.actions(state)[::-1]  # noqa: E731
        for table, bounds, ordering in product([False, True], [None, (-3, 3)], [None, backwards]):
            found = replace(method, table=table, bounds=bounds, ordering=ordering).run(ROOT)
            assert found.root.value == pytest.approx(plain.root.value)
            assert {child.action for child in found.best} == {child.action for child in plain.best}
            assert found.nodes <= plain.nodes
            for child in found.root.children:
                assert child.low - 1e-9 <= truth[child.action] <= child.high + 1e-9
                assert child.value is None or child.worth(found.player) == pytest.approx(truth[child.action])


def test_bounds_and_the_table_each_save_nodes():
    def nodes(**settings):
        return sum(Method(RandomGame(seed, True), EXPECTIMINIMAX, **settings).run(ROOT).nodes for seed in range(50))

    assert nodes(prune=False) > nodes(table=False) > nodes(table=False, bounds=(-3, 3)) > nodes(bounds=(-3, 3))


def test_the_principal_line_ends_in_a_leaf_with_the_root_value():
    for seed in range(100):
        game, state = RandomGame(seed, chance=False), ROOT
        root = Method(game, EXPECTIMINIMAX).run(ROOT).root
        for node in root.line():
            state = game.result(state, node.action)
        assert game.is_over(state)
        assert game.utilities(state) == root.value


@pytest.mark.parametrize("zero_sum", [False, True])
def test_every_action_has_its_exact_value_for_the_mover(zero_sum):
    for game in (RandomGame(seed, chance=True) for seed in range(100)):
        if (mover := game.mover(ROOT)) != CHANCE:
            values = [(-1) ** mover * by_definition(game, game.result(ROOT, a), 99) for a in game.actions(ROOT)]
            assert action_values(game, ROOT, zero_sum) == pytest.approx(values)


def test_a_search_that_is_told_to_stop_gives_no_value():
    with pytest.raises(StoppedError):
        action_values(RandomGame(0, chance=False), ROOT, True, stop=True)
