"""The policies as players at the table.

A player gives the chance of each action: `Peeking` from the state, and the rest from an `Observation`.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.random import Generator

from cardsearch.core.errors import CardsearchError, located
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.formats.text import quoted
from cardsearch.games.guarded import guarded_call
from cardsearch.players.arena import NEVER, Arena, Chances, Observation, Plan
from cardsearch.players.pimc import Rule, with_ties
from cardsearch.players.policy import Function, Policy, Solved
from cardsearch.players.remedies import AlphaMu, Epimc, Ismcts
from cardsearch.search.equilibrium.strategy import checked_chances
from cardsearch.search.worlds import among_best

REPEATS = 3


class Honest(Protocol):
    def chances(self, turn: Observation, rng: Generator) -> Chances: ...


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
    ties: str = "random"

    def chances(self, turn: Observation, rng: Generator) -> Chances:
        if self.draws is None:
            values, weights = self.arena.every_value(turn)
        else:
            values, weights = self.arena.drawn_values(turn, self.draws, rng), np.ones(self.draws)
        return with_ties(self.rule.chances(values, weights), self.ties)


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
    steady: bool = False
    """Whether its answers are taken for its true chances, so that it must not toss coins of its own."""

    def chances(self, turn: Observation, rng: Generator) -> Chances:
        return self.asked(turn.view, turn.actions)

    def asked(self, view: Hashable, actions: tuple[Any, ...]) -> list[float]:
        first, *again = (self._answer(view, actions) for _ in range(REPEATS if self.steady else 1))
        if any(each != first for each in again):
            raise CardsearchError(
                f"the policy {self.name} gives different answers at {quoted(str(view))}, so its chances cannot be "
                "known. Return a dict of chances, and draw nothing at random."
            )
        return first

    def _answer(self, view: Hashable, actions: tuple[Any, ...]) -> list[float]:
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


Player: TypeAlias = Random | Peeking | Honest


def player_for(policy: Policy, arena: Arena, runner: Runner, steady: bool = False) -> Player:
    """`steady` is as for a function. Raises `CardsearchError` where the policy does not apply to the game."""
    name, kind = policy.name, policy.kind
    runner.raise_if_stopped()
    if callable(kind):
        return ByFunction(name, kind, steady)
    if kind == "random":
        return Random()
    with located(f"the policy {name}"):
        if isinstance(kind, Solved):
            return ByPlan(arena.solved(kind.table, runner), ByRule(arena, Rule.AVERAGING))
        if kind in ("belief", "equilibrium"):
            runner.progress(kind if kind == "belief" else "solving", 0, None)
            plan = arena.belief(runner) if kind == "belief" else arena.equilibrium(runner)
            return ByPlan(plan, ByRule(arena, Rule.AVERAGING))
        if kind == "ismcts":
            arena.check_states(None)
            return Ismcts(arena, policy)
        arena.check_values()
        if kind == "peeking":
            return Peeking(arena)
        arena.check_states(None if policy.draws else ":20" if kind in tuple(Rule) else ",deals=20")
        if kind in tuple(Rule):
            return ByRule(arena, Rule(kind), policy.draws, policy.ties)
        return AlphaMu(arena, policy) if kind == "alphamu" else Epimc(arena, policy)


def chances_of(
    player: Player, arena: Arena, states: Sequence[Any], history: Sequence[Any], rng: Generator, stop: StopFlag = NEVER
) -> Chances:
    """The one place where a policy is asked to move. The answer is in proportion to the chances."""
    if isinstance(player, Random):
        return [1.0] * len(arena.actions(states[-1]))
    if isinstance(player, Peeking):
        return player.chances(states[-1], stop)
    return player.chances(arena.turn(states, history, stop), rng)
