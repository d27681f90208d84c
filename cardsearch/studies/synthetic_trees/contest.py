"""How PIMC (averaging) fares on one tree, against an equilibrium. Payoffs are for one game, over the two seats.

This does for whole levels of a tree what `search.equilibrium` does node by node.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from cardsearch.players import pimc
from cardsearch.search.equilibrium import Solver, solve
from cardsearch.search.equilibrium.sequence_form import Floats, Integers
from cardsearch.search.equilibrium.tree_walk import sequence_form
from cardsearch.studies.synthetic_trees.tree import Tree

FIRST_CHECK, CHECK_GROWTH, LONGEST_BURST = 30, 1.25, 1000
"""These count iterations. A check of the exploitability costs about ten of them."""
Chances: TypeAlias = Sequence[Floats]
"""A strategy for both seats: for each level, the chance of moving right at each node."""


def at_random(tree: Tree) -> Chances:
    return [np.full(sets.shape, 0.5) for sets in tree.sets]


def averaging(tree: Tree) -> Chances:
    """The move with the best mean of perfect-information values over the information set; either, if they tie."""
    values, chances = tree.payoffs, []
    for level in reversed(range(len(tree.sets))):
        left, right = values[::2], values[1::2]
        chances.append((1 + np.sign(_lead(tree, level, right - left))) / 2)
        values = np.minimum(left, right) if level % 2 else np.maximum(left, right)
    return chances[::-1]


def score(tree: Tree, player: Chances, opponent: Chances) -> float:
    """The player's expected payoff, on average over the two seats."""
    return (_payoff(tree, player, opponent) - _payoff(tree, opponent, player)) / 2


def exploitability(tree: Tree, chances: Chances) -> float:
    """What a best response wins, on average over the two seats."""
    return max(0.0, (_best_payoff(tree, 0, chances) - _best_payoff(tree, 1, chances)) / 2)


def _payoff(tree: Tree, first: Chances, second: Chances) -> float:
    values = tree.payoffs
    for level in reversed(range(len(tree.sets))):
        values = values[::2] + (second if level % 2 else first)[level] * (values[1::2] - values[::2])
    return float(values.mean())


def _best_payoff(tree: Tree, responder: int, chances: Chances) -> float:
    """The first player's payoff when `responder` does their best against the other seat's `chances`."""
    reach = np.ones(tree.sets[0].shape)
    for level, rightward in enumerate(chances):
        reach = reach.repeat(2, axis=0)
        if level % 2 != responder:
            reach[::2] *= 1 - rightward
            reach[1::2] *= rightward
    values = reach * tree.payoffs
    for level in reversed(range(len(tree.sets))):
        left, right = values[::2], values[1::2]
        values = np.where(_lead(tree, level, right - left) > 0, right, left) if level % 2 == responder else left + right
    return float(values.mean())


def _lead(tree: Tree, level: int, differences: Floats) -> Floats:
    """At each node, the sum over its information set of a difference in payoff, as the mover sees it."""
    sets = tree.sets[level]
    totals = np.bincount(sets.ravel(), differences.ravel()).astype(np.float64)
    return (-totals if level % 2 else totals)[sets]


def equilibrium(tree: Tree, accuracy: float, stop: object = None) -> Chances:
    """CFR+'s average strategy from a uniform start, once its exploitability is within `accuracy` or `stop` is true."""
    from cardsearch.search.equilibrium.cfr_kernel import AVERAGE, ROWS, iterate

    lefts, parents, (rows, columns) = _sequences(tree)
    first, second = ((np.zeros((ROWS, 1 + 2 * len(each))), each, 1 + 2 * np.arange(len(each) + 1)) for each in parents)
    done, until = 0, FIRST_CHECK
    while True:
        iterate(*first, *second, rows.ravel(), columns.ravel(), tree.payoffs.ravel(), done, until)
        plans = first[0][AVERAGE], second[0][AVERAGE]
        chances = [_rightward(plans[level % 2], left) for level, left in enumerate(lefts)]
        if stop or exploitability(tree, chances) <= accuracy:
            return chances
        done, until = until, min(round(until * CHECK_GROWTH), until + LONGEST_BURST)


def _sequences(tree: Tree) -> tuple[list[Integers], list[Integers], list[Integers]]:
    """By level, the sequence of the left move at each node, which the right move's follows. Then by player, the
    sequence that leads to each of their information sets, and the one that leads to each leaf."""
    lefts = []
    parents = [np.zeros(0, np.int64)] * 2
    latest = [np.zeros_like(tree.sets[0])] * 2
    for level, sets in enumerate(tree.sets):
        mover = level % 2
        lefts.append(1 + 2 * (len(parents[mover]) + sets))
        leading = np.zeros(sets.max() + 1, np.int64)
        leading[sets] = latest[mover]
        parents[mover] = np.append(parents[mover], leading)
        latest = [each.repeat(2, axis=0) for each in latest]
        latest[mover][::2], latest[mover][1::2] = lefts[-1], lefts[-1] + 1
    return lefts, parents, latest


def _rightward(plan: Floats, left: Integers) -> Floats:
    # The first iteration is uniform, so no set's total is 0.
    return plan[left + 1] / (plan[left] + plan[left + 1])


class Contest(NamedTuple):
    loss: float
    """The loss against the equilibrium that CFR+ finds."""
    gain: float
    """How much less that is than the loss of a player who moves at random."""
    loss_at_most: float
    """The loss against a best response. No opponent wins more, and so no equilibrium does."""
    exploitability: float
    """That equilibrium's exploitability."""


def contest(tree: Tree, accuracy: float, stop: object = None) -> Contest:
    opponent, player = equilibrium(tree, accuracy, stop), averaging(tree)
    loss = score(tree, opponent, player)
    gain = score(tree, opponent, at_random(tree)) - loss
    return Contest(loss, gain, exploitability(tree, player), exploitability(tree, opponent))


def loss_to_programme(tree: Tree, stop: object = None) -> tuple[float, float]:
    """The loss against another equilibrium, the linear programme's, and that equilibrium's exploitability."""
    form = sequence_form(tree, stop)
    opponent, player = solve(form, Solver.LP, stop=stop).strategy, pimc.averaging(form)
    return (opponent.against(player)[0] + player.against(opponent)[1]) / 2, opponent.exploitability
