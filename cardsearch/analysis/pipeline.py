"""The main job, for any position: deal, solve and average (PIMC), and set the belief values beside the averages."""

import math
from dataclasses import replace

from cardsearch.analysis.findings import Findings
from cardsearch.analysis.sampling import Draw, Rule, Sampling, race
from cardsearch.core.position import Caveat, Position
from cardsearch.core.running.runner import Cause, Runner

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
    equilibrium: bool = False,
) -> Findings:
    """Value each action. The runner hears of the findings so far; the stage "belief" opens with the averages alone.

    An open-ended sample follows the `rule`: by default, the actions race until the choice is settled.
    """
    runner.prepare(lambda: position.prepare(belief, seconds))
    runner = runner.within(seconds)
    draw = Draw(position, deals, seed)
    sampling = Sampling(position, draw, rule or race(position))

    def averaged(turn: Runner, so_far: Findings) -> Findings:
        sampling.advance(turn.reporting(lambda solved: replace(so_far, solved=solved, cut_short=False)))
        return replace(so_far, solved=sampling.solved, cut_short=not sampling.finished)

    shared = belief and draw.open_ended
    first_turn = runner.within(runner.seconds_left * AVERAGES_SHARE) if shared else runner
    findings = averaged(first_turn, Findings(position, seed, None))
    if findings.solved is not None:
        findings = replace(findings, doubts=tuple(position.doubts(findings.solved, runner)))
    if equilibrium and position.equilibrium:
        findings = replace(findings, equilibrium=position.equilibrium(runner))
    if belief and (solved := findings.solved) is not None:
        averages = findings
        runner.progress("belief", 0, None, averages)
        watched = runner.within(belief_seconds).reporting(lambda found: replace(averages, belief=found))
        found = position.belief(solved, watched, seed)
        unfinished = not runner.seconds_left and not all(bounds.exact for bounds in found.bounds)
        if seconds is not None:  # The search of an ending may have stopped early, to leave time for lines.
            unfinished |= any(note.kind is Caveat.BOUNDS_FOR_TIME for note in found.notes)
        findings = replace(findings, belief=found)
        if not sampling.finished:  # The averages take back whatever time the belief search has left.
            findings = averaged(runner, findings)
        findings = replace(findings, cut_short=findings.cut_short or unfinished)
    return replace(findings, cancelled=findings.cut_short and runner.stopped is Cause.CANCEL)
