"""Small games, and plain versions of what the equilibrium package does on arrays."""

from collections import defaultdict
from itertools import product

import numpy as np

from cardsearch.core.game import CHANCE


class Matrix:
    """The second player chooses without seeing the first one's choice."""

    players = 2

    def __init__(self, payoffs, total=0):
        self.payoffs, self.total = np.array(payoffs, float), total

    def start(self):
        return ()

    def mover(self, state):
        return len(state)

    def actions(self, state):
        return range(self.payoffs.shape[len(state)])

    def result(self, state, action):
        return (*state, action)

    def is_over(self, state):
        return len(state) == 2

    def utilities(self, state):
        return self.payoffs[state], self.total - self.payoffs[state]

    def view(self, state, player):
        return state[player : player + 1]


class RandomGame:
    """Turns are irregular, and each player sees their own moves and some of the others. A state is the moves made."""

    players = 2

    def __init__(self, seed, depth=4):
        rng = np.random.default_rng(seed)
        self.total, self.nodes = float(rng.integers(3)), {}

        def grow(state, views):
            if len(state) == depth or (len(state) > 1 and rng.random() < 0.15):
                self.nodes[state] = None, views, rng.normal()
                return
            mover = int(rng.choice([CHANCE, 0, 1], p=[0.2, 0.4, 0.4]))
            self.nodes[state] = mover, views, rng.dirichlet([2, 2])
            sees = [player == mover or rng.random() < 0.2 for player in (0, 1)]
            for action in "ab":
                word = f"{action}{mover}"
                grow(state + action, [(*view, word) if seen else view for view, seen in zip(views, sees, strict=True)])

        grow("", [(), ()])

    def start(self):
        return ""

    def mover(self, state):
        return self.nodes[state][0]

    def actions(self, state):
        return "ab"

    def result(self, state, action):
        return state + action

    def probabilities(self, state):
        return self.nodes[state][2]

    def is_over(self, state):
        return self.mover(state) is None

    def utilities(self, state):
        return self.nodes[state][2], self.total - self.nodes[state][2]

    def view(self, state, player):
        return self.nodes[state][1][player]


def chances(game, state, policies):
    if game.mover(state) == CHANCE:
        return dict(zip(game.actions(state), game.probabilities(state), strict=True))
    return policies[game.mover(state)](state)


def expected(game, state, policies):
    if game.is_over(state):
        return np.array(game.utilities(state))
    branches = chances(game, state, policies).items()
    return sum(chance * expected(game, game.result(state, action), policies) for action, chance in branches)


def information_sets(game, player, policies=None):
    """The states of each view, with the chance of reaching them. Without policies, only chance's moves count."""
    found = defaultdict(list)

    def visit(state, reach):
        if game.is_over(state):
            return
        if game.mover(state) == player:
            found[game.view(state, player)].append((state, reach))
        for action in game.actions(state):
            counts = policies or game.mover(state) == CHANCE
            visit(game.result(state, action), reach * (chances(game, state, policies).get(action, 0) if counts else 1))

    visit(game.start(), 1.0)
    return found


def pure_policies(game, player):
    sets = information_sets(game, player)
    for choices in product(*(game.actions(states[0][0]) for states in sets.values())):
        table = dict(zip(sets, choices, strict=True))
        yield lambda state, table=table: {table[game.view(state, player)]: 1}


def best_response_value(game, player, opposing):
    pairs = ((opposing, own) if player else (own, opposing) for own in pure_policies(game, player))
    return max(expected(game, game.start(), pair)[player] for pair in pairs)


def minimax(game, state, player):
    if game.is_over(state):
        return game.utilities(state)[player]
    values = [minimax(game, game.result(state, action), player) for action in game.actions(state)]
    if game.mover(state) == CHANCE:
        return np.dot(game.probabilities(state), values)
    return max(values) if game.mover(state) == player else min(values)


def averaging_choice(game, state):
    player = game.mover(state)
    fitting = information_sets(game, player)[game.view(state, player)]
    totals = {
        action: sum(reach * minimax(game, game.result(each, action), player) for each, reach in fitting)
        for action in game.actions(state)
    }
    best = [action for action, total in totals.items() if total > max(totals.values()) - 1e-12]
    return {action: (action in best) / len(best) for action in totals}


def plain_cfr_plus(game, iterations):
    """The average policy, by walking the tree for each player in turn."""
    regrets, sums = defaultdict(float), defaultdict(float)

    def proportional(weights, state):
        keys = {
            action: (game.mover(state), game.view(state, game.mover(state)), action) for action in game.actions(state)
        }
        total = sum(weights[key] for key in keys.values())
        return {action: weights[key] / total if total else 1 / len(keys) for action, key in keys.items()}

    def walk(state, player, own, others, gains, played):
        if game.is_over(state):
            return game.utilities(state)[player]
        odds = chances(game, state, [lambda state: proportional(regrets, state)] * 2)
        mine = game.mover(state) == player
        values = {}
        for action, chance in odds.items():
            reaches = (own * chance, others) if mine else (own, others * chance)
            values[action] = walk(game.result(state, action), player, *reaches, gains, played)
        mean = sum(odds[action] * values[action] for action in odds)
        for action in odds if mine else ():
            gains[player, game.view(state, player), action] += others * (values[action] - mean)
            played[player, game.view(state, player), action] = own * odds[action]
        return mean

    for iteration, player in product(range(1, iterations + 1), (0, 1)):
        gains, played = defaultdict(float), {}
        walk(game.start(), player, 1.0, 1.0, gains, played)
        for key, gain in gains.items():
            regrets[key] = max(0.0, regrets[key] + gain)
            sums[key] += iteration * played[key]
    return lambda state: proportional(sums, state)
