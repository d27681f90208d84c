"""The policies of a match as strategies for a whole game, whose results against each other need no sampling."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cardsearch.players.best_defence import belief
from cardsearch.players.pimc import Peeker, Rule, by_rule, peeking
from cardsearch.players.roster import ByFunction, Policy
from cardsearch.search.equilibrium import solve
from cardsearch.search.equilibrium.policies import from_policy
from cardsearch.search.equilibrium.sequence_form import SEQUENCE, Floats, SequenceForm
from cardsearch.search.equilibrium.strategy import Strategy, uniform


def exact_play(form: SequenceForm, policy: Policy, stop: object = None) -> Strategy | Peeker:
    """The chances with which a policy plays, everywhere in the game."""
    if not isinstance(policy.kind, str):
        return _by_function(form, ByFunction(policy.name, policy.kind), stop)
    if policy.kind in tuple(Rule):
        return by_rule(form, Rule(policy.kind), policy.draws)
    if policy.kind == "equilibrium":
        return solve(form, stop=stop).strategy
    if policy.kind == "belief":
        return belief(form, stop)
    return peeking(form) if policy.kind == "peeking" else uniform(form)


def _by_function(form: SequenceForm, player: ByFunction, stop: object) -> Strategy:
    game = form.game

    def chances(state: Any) -> Mapping[Any, float]:
        actions = tuple(sorted(game.actions(state), key=str))  # as in a match
        if len(actions) == 1:
            return {actions[0]: 1.0}
        return dict(zip(actions, player.asked(game.view(state, game.mover(state)), actions), strict=True))

    return from_policy(form, chances, stop)


def head_to_head(first: Strategy | Peeker, second: Strategy | Peeker) -> tuple[float, float]:
    """Each player's expected utility."""
    form = first.form
    payoff = float((form.nodes["chance"] * form.nodes["payoff"]) @ (_reach(first, 0) * _reach(second, 1)))
    return form.share + payoff, form.share - payoff


def _reach(play: Strategy | Peeker, player: int) -> Floats:
    if isinstance(play, Peeker):
        return np.asarray(play.reaches[player])
    return np.asarray(play.plans[player][play.form.nodes[SEQUENCE[player]]])
