"""The player who averages over clairvoyance, at every information set of a game."""

import math

import numpy as np

from cardsearch.core.game import CHANCE
from cardsearch.search.equilibrium.sequence_form import PLAYERS, SEQUENCE, Floats, SequenceForm
from cardsearch.search.equilibrium.strategy import Strategy
from cardsearch.search.zero_sum import TOLERANCE


def averaging(form: SequenceForm) -> Strategy:
    """Take the action with the best mean of perfect-information values, over the states that fit the view.

    States are weighted by chance alone: the opponent's moves are no evidence. Tied actions are equally likely, so
    that the order in which a game lists them changes nothing.
    """
    nodes, values = form.nodes, _weighted_minimax(form)
    certain = [np.ones(side.sequences) for side in form.sides]
    best = []
    for player, side, sign in zip(PLAYERS, form.sides, (1, -1), strict=True):
        moves = 1 + np.flatnonzero(nodes["mover"][nodes["parent"][1:]] == player)
        totals = np.bincount(nodes[SEQUENCE[player]][moves], sign * values[moves], side.sequences)[1:]
        highest = np.maximum.reduceat(totals, side.starts[:-1] - 1)
        enough = highest - TOLERANCE * form.stake * form.reach(player, *certain)
        best.append(np.append(1.0, totals >= enough[side.owners]))
    return Strategy.in_proportion(form, *best)


def _weighted_minimax(form: SequenceForm) -> Floats:
    """Each node's expectiminimax payoff, times the chance of chance's moves on the way to it."""
    nodes = form.nodes
    movers, parents = nodes["mover"].tolist(), nodes["parent"].tolist()
    unsettled = [nodes["mover"] == player for player in PLAYERS]
    values = np.select(unsettled, [-math.inf, math.inf], nodes["chance"] * nodes["payoff"]).tolist()
    for node in range(len(values) - 1, 0, -1):
        parent = parents[node]
        if movers[parent] == CHANCE:
            values[parent] += values[node]
        else:
            values[parent] = (min if movers[parent] else max)(values[parent], values[node])
    return np.array(values)
