"""The equilibrium of a whole game, or the exploitability of a policy in it."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any, cast

from cardsearch.api.games import GameSource, game_of
from cardsearch.api.request import positive, seconds_limit
from cardsearch.api.running import Progress, cancellable, runner_for
from cardsearch.core.errors import CardsearchError, StoppedError, located, suggest
from cardsearch.core.running.runner import Cause, Deadline, Watch
from cardsearch.formats.nested import read_strategy
from cardsearch.formats.request import Source
from cardsearch.formats.sources import read_source
from cardsearch.games.scenario import Policy
from cardsearch.players.roster import NAMES, SYNONYMS, Function, exact_play, policy_of, takes
from cardsearch.results.games.equilibrium import StrategyAnalysis
from cardsearch.search.equilibrium import Solver, find_equilibrium
from cardsearch.search.equilibrium.sequence_form import SequenceForm, sequence_form
from cardsearch.search.equilibrium.strategy import Strategy, from_policy, from_table


def equilibrium(
    source: GameSource,
    *,
    method: str | None = None,
    accuracy: float | None = None,
    time: float | None = None,
    policy: Source | Function | Policy | Mapping[str, Any] | None = None,
    allow_code: bool = False,
    progress: Progress | None = None,
    watch: Watch | None = None,
    cancel: Event | None = None,
) -> StrategyAnalysis:
    """Solve a two-player zero-sum game from its start; or, given a `policy` for both players, measure that.

    `method` is "lp" or "cfr", by default whichever suits the size. `accuracy` is the exploitability at which CFR+
    stops, in the game's units. `time` is in seconds. `policy` is a name or a function as for `match`, a JSON file, a
    table like the JSON's `strategy`, or a function from a state to the chance of each action. `watch` hears of
    CFR+'s strategy so far, and setting the event `cancel` ends the run.
    """
    if policy is not None and (method is not None or accuracy is not None):
        raise CardsearchError("a policy is measured, not solved. Leave out --policy, or --method and --accuracy.")
    chosen, accuracy, seconds = (
        _method(method),
        positive("accuracy", accuracy, "Give the exploitability to reach, above 0, such as 1e-4."),
        seconds_limit(time),
    )
    runner, scenario = runner_for(1, progress, watch, cancel), game_of(source, allow_code)
    timed = runner.within(seconds)
    given = None if policy is None else _policy(policy, timed.due)
    title = scenario.title or scenario.source
    try:
        with cancellable(runner, "the whole game had been seen"):
            runner.progress("walking the tree", 0, None)
            with located(scenario.source):
                form = sequence_form(scenario.game, timed.due)
                if given is None:
                    watched = runner.reporting(lambda so_far: StrategyAnalysis(title, so_far.strategy, so_far))
                    found = find_equilibrium(form, watched, chosen, accuracy, seconds and timed.seconds_left)
                    stopped = (runner.stopped or Cause.TIME) if found.stopped and not found.converged else None
                    return StrategyAnalysis(title, found.strategy, found, stopped)
            name, build = given
            strategy = build(form)
            if runner.stopped:  # The strategy may be only part of the way to the policy.
                raise StoppedError
            return StrategyAnalysis(title, strategy, name)
    except StoppedError:
        raise CardsearchError(
            f"{scenario.source}: the time ran out before the whole game had been seen. Allow more --time."
        ) from None


def _policy(policy: object, stop: Deadline) -> tuple[str, Callable[[SequenceForm], Strategy]]:
    """The policy's name, and what builds its strategy. A file is read now, so that a wrong name costs no wait."""
    named = isinstance(policy, str) and policy.partition(":")[0].strip().lower() in (*NAMES, *SYNONYMS)
    if named or (callable(policy) and not takes(policy, 1)):
        return _of_a_match(policy, stop)
    if isinstance(policy, Mapping):
        return "given", partial(from_table, table=policy)
    if callable(policy):
        return "given", partial(from_policy, policy=policy, stop=stop)
    if not isinstance(policy, str | os.PathLike) or not (policy == "-" or os.path.exists(policy)):  # noqa: PTH110
        raise CardsearchError(
            f"the policy {str(policy)!r} is unknown. Use random, averaging, voting, belief, or a JSON file's name."
        )
    name, text = read_source(policy)
    with located(name):
        table = read_strategy(text)
    return Path(name).name, located(name)(lambda form: from_table(form, table))


def _of_a_match(given: object, stop: Deadline) -> tuple[str, Callable[[SequenceForm], Strategy]]:
    policy = policy_of(given, given.strip().lower() if isinstance(given, str) else None)
    if policy.kind == "peeking" or policy.draws:
        raise CardsearchError(f"{policy.name} is for `cardsearch match`. Use random, averaging, voting or belief.")
    return policy.name, lambda form: cast(Strategy, exact_play(form, policy, stop))


def _method(name: object) -> Solver | None:
    try:
        return None if name is None else Solver(str(name).strip().lower().removesuffix("+"))
    except ValueError:
        raise CardsearchError(f"the method {name!r} is unknown. {suggest(str(name), Solver)}") from None
