"""The policies, as players at the table and as exact strategies for a whole game.

A player gives the chance of each action: `Peeking` from the state, and the rest from an `Observation`.
"""

import inspect
import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.random import Generator

from cardsearch.core.errors import CardsearchError, StoppedError, located, suggest
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.formats.text import quoted
from cardsearch.games.guarded import guarded_call
from cardsearch.players.arena import Arena, Chances, Observation, Plan
from cardsearch.players.best_defence import belief
from cardsearch.players.pimc import Peeker, Rule, among_best, by_rule, peeking
from cardsearch.search.equilibrium import solve
from cardsearch.search.equilibrium.sequence_form import SequenceForm
from cardsearch.search.equilibrium.strategy import Strategy, checked_chances, from_policy, uniform

NAMES = ("random", "averaging", "voting", "belief", "equilibrium", "peeking")
SYNONYMS = {"uniform": "random"}
MOST_DRAWS = 100_000

Function: TypeAlias = Callable[[Any, tuple[Any, ...]], Any]
"""From the mover's view and actions to an action, or to a chance for each."""


class Policy(NamedTuple):
    """A policy as the user asked for it, before it is fitted to a game."""

    name: str
    kind: str | Function
    draws: int | None = None

    @property
    def typed(self) -> str | Function:
        """What to give to ask for it again, whatever it was named."""
        return self.kind if self.draws is None else f"{self.kind}:{self.draws}"


def policy_of(given: object, name: str | None = None) -> Policy:
    if callable(given):
        name = name or str(getattr(given, "__name__", type(given).__name__)).strip("<>")
        if not takes(given, 2):
            raise CardsearchError(f"the policy {name} must take two arguments: the mover's view and actions.")
        return Policy(name, given)
    if not isinstance(given, str):
        raise CardsearchError(f"a policy is {quoted(repr(given))}. Give a name such as 'averaging', or a function.")
    kind, colon, count = (part.strip() for part in given.lower().partition(":"))
    kind = SYNONYMS.get(kind, kind)
    if kind not in NAMES:
        raise CardsearchError(f"there is no policy {quoted(given)}. {suggest(kind[:80], NAMES)}")
    if not colon:
        return Policy(name or kind, kind)
    if kind not in tuple(Rule):
        raise CardsearchError(f"{quoted(given)}: only averaging and voting draw deals. Write {kind}.")
    if not re.fullmatch("[0-9]{1,9}", count) or not 1 <= int(count) <= MOST_DRAWS:
        raise CardsearchError(f"{quoted(given)}: give the deals to draw, from 1 to {MOST_DRAWS:,}, as in {kind}:20.")
    return Policy(name or f"{kind}:{int(count)}", kind, int(count))


def takes(function: Callable[..., Any], arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except (TypeError, ValueError):
        return False
    return True


class Random:
    """It needs no view, so it plays even a game that has none."""


@dataclass(frozen=True)
class Peeking:
    arena: Arena

    def chances(self, state: Any, stop: StopFlag) -> Chances:
        return among_best(self.arena.values(state, stop))


@dataclass(frozen=True)
class ByRule:
    """The PIMC player: it solves the states that fit, or some drawn from them, as if nothing were hidden."""

    arena: Arena
    rule: Rule
    draws: int | None = None

    def chances(self, turn: Observation, rng: Generator) -> Chances:
        if self.draws is None:
            return self.rule.chances(*self.arena.every_value(turn))
        return self.rule.chances(self.arena.drawn_values(turn, self.draws, rng), np.ones(self.draws))


@dataclass(frozen=True)
class ByPlan:
    plan: Plan
    otherwise: ByRule

    def chances(self, turn: Observation, rng: Generator) -> Chances:
        planned = self.plan(turn)
        return self.otherwise.chances(turn, rng) if planned is None else planned


@dataclass(frozen=True)
class ByFunction:
    name: str
    function: Function

    def chances(self, turn: Observation, rng: Generator) -> Chances:
        return self.asked(turn.view, turn.actions)

    def asked(self, view: Hashable, actions: tuple[Any, ...]) -> list[float]:
        answer = guarded_call(self.function, f"the policy {self.name}")(view, actions)
        if not isinstance(answer, Mapping) and answer in actions:
            return [float(action == answer) for action in actions]
        with located(f"the policy {self.name} at {quoted(str(view))}"):
            if not isinstance(answer, Mapping):
                raise CardsearchError(
                    f"it returned {quoted(str(answer))}. Return one of {', '.join(map(repr, actions))}, "
                    "or a dict of their chances."
                )
            return checked_chances(answer, actions)


Player: TypeAlias = Random | Peeking | ByRule | ByPlan | ByFunction


def player_for(policy: Policy, arena: Arena, runner: Runner) -> Player:
    """Raises `CardsearchError` where the policy does not apply to the game."""
    name, kind, draws = policy
    if runner.stopped:
        raise StoppedError
    if not isinstance(kind, str):
        return ByFunction(name, kind)
    if kind == "random":
        return Random()
    with located(f"the policy {name}"):
        if kind in ("belief", "equilibrium"):
            runner.progress(kind if kind == "belief" else "solving", 0, None)
            plan = arena.belief(runner) if kind == "belief" else arena.equilibrium(runner)
            return ByPlan(plan, ByRule(arena, Rule.AVERAGING))
        arena.check_values()
        if kind == "peeking":
            return Peeking(arena)
        arena.check_states(every=draws is None)
        return ByRule(arena, Rule(kind), draws)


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
