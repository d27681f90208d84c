"""The policies of a match as strategies for a whole game, whose values need no sampling."""

from collections.abc import Mapping
from typing import Any

from cardsearch.players.best_defence import belief
from cardsearch.players.peeker import Peeker
from cardsearch.players.pimc import Rule, by_rule, peeking
from cardsearch.players.roster import ByFunction, Policy
from cardsearch.search.equilibrium import SequenceForm, Strategy, from_policy, solve, uniform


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
