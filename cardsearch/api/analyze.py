"""The main job, for a position in any game."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from cardsearch.analysis.findings import Equilibrium
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.analysis.third_number import equilibrium_of
from cardsearch.api.arguments import deals_and_seed, seconds_limit
from cardsearch.api.bridge import load, with_objective
from cardsearch.api.evidence import EvidenceSource
from cardsearch.api.running import CheckpointPath, ClusterSource, Progress, runner_for, running
from cardsearch.core.errors import CardsearchError, located
from cardsearch.core.running.runner import Runner
from cardsearch.core.utility import Utility
from cardsearch.formats.bridge.inline_position import QuickCase
from cardsearch.formats.decisions.utility_text import parse_utility
from cardsearch.formats.sources import Source
from cardsearch.games.position import GamePosition
from cardsearch.games.scenario import GameScenario
from cardsearch.results.analyze import Analysis
from cardsearch.results.result import command_of
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.scenario import Scenario


def analyze(
    source: Source | Scenario | GameScenario | None = None,
    *,
    board: str | int | None = None,
    after: int | None = None,
    evidence: EvidenceSource | None = None,
    where: str | None = None,
    explanations: bool = False,
    deals: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: "ClusterSource | None" = None,
    checkpoint: CheckpointPath | None = None,
    time: float | None = None,
    objective: str | None = None,
    utility: object = None,
    wealth: float | None = None,
    belief: bool = True,
    equilibrium: bool = False,
    allow_code: bool = False,
    progress: Progress | None = None,
    on_averages: Callable[[Analysis], None] | None = None,
    **case: Unpack[QuickCase],
) -> Analysis:
    """Value each legal card or action for the player to move, using only what that player can see.

    The source, the evidence and `case` state the position, as for `load`.

    Without `deals`, a small position is enumerated and a large one is sampled until the choice is settled.
    `time` is in seconds. `utility`, such as "log", values the payoff plus `wealth`. `on_averages` receives
    the result so far, just before the belief search. `cluster` is a Dask scheduler's address or a `Client`, and
    `checkpoint` is a file from which the same call resumes.
    """
    deals, seed = deals_and_seed(deals, seed)
    runner, seconds = runner_for(jobs, progress), seconds_limit(time)
    stated: dict[str, Any] = {
        "board": board,
        "after": after,
        **case,
        "evidence": evidence,
        "where": where,
        "explanations": explanations,
        "objective": objective,
        "utility": utility,
        "wealth": wealth,
        "equilibrium": equilibrium,
        "allow_code": allow_code,
    }
    title, position, third_number = posed(source, **stated)
    subject = {"command": "analyze", **position.subject, "seed": seed}
    with running(runner, cluster, checkpoint, subject, partial(position.without_dealing().prepare, belief)) as runner:
        findings = analyze_position(
            position,
            runner,
            deals=deals,
            seed=seed,
            seconds=seconds,
            belief=belief,
            equilibrium=third_number,
            on_averages=(lambda so_far: on_averages(Analysis(title, so_far))) if on_averages else None,
        )
    command = command_of("analyze", source, **stated, deals=deals, seed=seed, time=seconds, no_belief=not belief)
    return Analysis(title, findings, command)


def posed(
    source: Source | Scenario | GameScenario | None,
    *,
    objective: str | None = None,
    utility: object = None,
    wealth: float | None = None,
    equilibrium: bool = False,
    **stated: Any,
) -> tuple[str, TrickPosition | GamePosition, Callable[[Runner], Equilibrium] | None]:
    """The title, the position, and the work of finding its equilibrium if that is asked for. Nothing is solved yet."""
    if utility is None and wealth is not None:
        raise CardsearchError("wealth matters only to a utility. Add one, such as --utility log.")
    valued = None if utility is None else parse_utility(utility, wealth or 0.0)
    loaded = load(source, **stated)
    if source is None and isinstance(loaded, Scenario) and loaded.stakes is None:
        raise CardsearchError("there is no contract. Add one, such as --contract 3NT, or for an ending --trump.")
    position = _position(with_objective(loaded, objective), valued)
    with located(loaded.source):
        return loaded.title, position, equilibrium_of(position) if equilibrium else None


def _position(loaded: Scenario | GameScenario, utility: Utility | None) -> TrickPosition | GamePosition:
    if isinstance(loaded, GameScenario):
        with located(loaded.source):
            return GamePosition(loaded, utility)
    view = loaded.view()
    with located(loaded.source):
        return TrickPosition(replace(view, utility=utility))
