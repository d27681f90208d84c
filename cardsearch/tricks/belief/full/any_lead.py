"""What declarer can make before the opening lead, against any lead. Importing this loads the line search."""

import math
from functools import partial
from typing import NamedTuple

from cardsearch.core.figures import Bounds, Figure
from cardsearch.core.position import DealSource, Solved
from cardsearch.core.running.runner import Cause, Runner
from cardsearch.core.statistics import CLOSE
from cardsearch.tricks.belief.full.bracket import CLOSED, ENTRANTS, PAIRS_SHARE, WORDS_SECONDS, WORDS_SHARE
from cardsearch.tricks.belief.full.upper_bound import ceiling_of, sample_losses
from cardsearch.tricks.belief.lines.account import Account
from cardsearch.tricks.belief.lines.contest import Contest
from cardsearch.tricks.dealing import likelihood
from cardsearch.tricks.view import BeforeTheLead

DEFAULT_NODES = 31_000_000
"""For each entrant, without a time limit. Every lead must be answered, so it is twice what one position has."""


class AnyLead(NamedTuple):
    bounds: Bounds
    """The lower is proved by the line, and the upper is sampled."""
    line: Account | None


def bracket_any_lead(
    view: BeforeTheLead, source: DealSource, made: Solved, average: Figure, runner: Runner, seed: int
) -> AnyLead:
    """`made` says which of some deals make double dummy, and `average` is the share of them that do."""
    seconds, high = runner.seconds_left, average
    runner = runner.within(max(seconds * (1 - WORDS_SHARE), seconds - WORDS_SECONDS))
    if average.value:
        weigh, pairing = partial(likelihood, view.layout), runner.quietly().within(seconds * PAIRS_SHARE)
        sample = sample_losses(view, source.sample(seed), weigh, pairing, seed)
        if sample.shares.any():
            high = min(average, ceiling_of(sample, made), key=lambda each: each.value + CLOSE * (each.stderr or 0))
    timed = math.isfinite(seconds)
    contest = Contest(view, source.sample(seed), seed, max(runner.workers * timed, ENTRANTS))
    nodes, ceiling = math.inf if timed else DEFAULT_NODES, high.value + (high.stderr or 0)
    while nodes > 0 and runner.seconds_left and contest.chance < (1 if ceiling >= 1 else ceiling - CLOSED):
        nodes -= contest.next_round(runner, nodes) or math.inf
    contest.release()
    line, low = Account(contest.lines[0]) if contest.chance else None, contest.chance
    if line and runner.stopped is not Cause.CANCEL:
        line.prepare()
    return AnyLead(Bounds(Figure(low), Figure(1.0) if low == 1 else Figure(max(high.value, low), high.stderr)), line)
