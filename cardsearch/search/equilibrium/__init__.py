"""Equilibria of two-player zero-sum games, and what a best response gains against any other strategy."""

from cardsearch.search.equilibrium.action_values import equilibrium_values
from cardsearch.search.equilibrium.policies import from_policy, from_table, to_table
from cardsearch.search.equilibrium.sequence_form import SequenceForm
from cardsearch.search.equilibrium.solver import Method, Solution, solve
from cardsearch.search.equilibrium.strategy import Strategy, uniform
from cardsearch.search.equilibrium.tree_walk import sequence_form

__all__ = [
    "Method",
    "SequenceForm",
    "Solution",
    "Strategy",
    "equilibrium_values",
    "from_policy",
    "from_table",
    "sequence_form",
    "solve",
    "to_table",
    "uniform",
]
