"""The main job, for any position: deal, solve in parallel, average, and set the belief values beside."""

import math
from collections.abc import Callable
from dataclasses import replace

from cardsearch.analysis.draw import Draw
from cardsearch.analysis.findings import Equilibrium, Findings
from cardsearch.analysis.sampling import Rule, Sampling, race
from cardsearch.core.position import Position
from cardsearch.core.running.runner import Runner

AVERAGES_SHARE = 2 / 3
"""The part of a time limit that open-ended averages may spend before the belief search has had its turn."""


def analyze_position(
    position: Position,
    runner: Runner,
    *,
    deals: int | None = None,
    seed: int = 0,
    seconds: float | None = None,
    rule: Rule | None = None,
    belief: bool = True,
    belief_seconds: float = math.inf,
    equilibrium: Callable[[Runner], Equilibrium] | None = None,
    on_averages: Callable[[Findings], None] | None = None,
) -> Findings:
    """Value each action. `on_averages` receives the findings so far, just before the belief search.

    An open-ended sample follows the `rule`: by default, the actions race until the choice is settled.
    """
    runner.prepare(lambda: position.prepare(belief))
    if seconds is not None:
        runner = runner.within(seconds)
    draw = Draw(position, deals, seed)
    sampling = Sampling(position, draw, rule or race(position))
    shared = belief and draw.open_ended
    first_turn = runner.within(runner.seconds_left * AVERAGES_SHARE) if shared else runner

    sampling.advance(first_turn)
    solved = sampling.solved
    findings = Findings(position, seed, solved, cut_short=not sampling.finished)
    if equilibrium is not None:
        findings = replace(findings, equilibrium=equilibrium(runner))
    if not belief or solved is None:
        return findings

    if on_averages is not None:
        on_averages(findings)
    runner.progress("belief", 0, None)
    found = position.belief(solved, runner.within(belief_seconds), seed)
    belief_finished = runner.seconds_left > 0 or all(bounds.exact for bounds in found.bounds)
    if not sampling.finished:  # The averages take back whatever time the belief search has left.
        sampling.advance(runner)
    return replace(
        findings, solved=sampling.solved, belief=found, cut_short=not (sampling.finished and belief_finished)
    )
