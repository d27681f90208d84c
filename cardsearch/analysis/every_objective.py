"""One choice by every objective at once, double dummy. The tricks are counted once, and scored in each way."""

from dataclasses import replace

import numpy as np

from cardsearch.analysis.findings import Findings
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.core.running.runner import Runner
from cardsearch.tricks.objectives import card_values, is_scored
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.scenario import NO_TARGET
from cardsearch.tricks.view import Objective

DEALS, MOST_DEALS = 250, 1000
"""Without `--deals`, and with it."""

SHARE = 0.3
"""Of a time limit."""


def by_every_objective(findings: Findings, deals: int | None, runner: Runner) -> dict[str, Findings]:
    """The findings by each objective that the position can be scored by. Its own objective keeps its own."""
    position = findings.position
    assert isinstance(position, TrickPosition)
    view, asked = position.view, None if findings.enumerated else min(deals or DEALS, MOST_DEALS)
    counting = position.judged_by(Objective.TRICKS)
    tricks = analyze_position(
        counting, runner.quietly(), deals=asked or findings.used, seed=findings.seed, belief=False
    )
    if tricks.solved is None:
        return {}
    possible = {
        Objective.CONTRACT: view.stakes.need != NO_TARGET,
        Objective.TRICKS: True,
        Objective.IMPS: is_scored(view),
        Objective.MATCHPOINTS: True,
    }
    found: dict[str, Findings] = {}
    for objective in filter(possible.get, possible):
        judged = position.judged_by(objective)
        solved = replace(tricks.solved, values=card_values(judged.view, tricks.solved.values.astype(np.int64)))
        own = objective is view.objective and view.utility is None
        found[objective] = Findings(judged, findings.seed, findings.solved if own else solved)
    return found
