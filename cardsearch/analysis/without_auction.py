"""Whether the advice would differ if nothing were inferred. This is a quick look, and says only what it can show."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cardsearch.analysis.findings import Findings
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.analysis.sampling import Rule
from cardsearch.core.errors import CardsearchError
from cardsearch.core.figures import Note
from cardsearch.core.position import Caveat, Solved
from cardsearch.core.running.runner import Runner
from cardsearch.core.statistics import CLOSE, average
from cardsearch.tricks.inference import leaning_of
from cardsearch.tricks.position import TrickPosition

SHARE = 0.1
"""Of a time limit."""

MOST_BELIEF_DEALS, BELIEF_SECONDS = 252, 0.5
"""Belief is searched again in endings with no more deals than five cards a hand can give, and for so long at most."""

BATCHES, MOST_DEALS = 4, 400
"""A sample is so many of the position's batches, or so many deals if that is fewer."""


def infers(position: object) -> bool:
    """Whether there is a real choice, on deals that something inferred has weighed."""
    return isinstance(position, TrickPosition) and len(position.equals) > 1 and bool(leaning_of(position.view.layout))


def without_auction(findings: Findings, runner: Runner) -> list[Note]:
    """A note where other cards would be advised."""
    position, solved = findings.position, findings.solved
    if not (isinstance(position, TrickPosition) and solved and findings.averages and runner.seconds_left):
        return []
    runner = replace(runner.quietly(), cluster=None, checkpoint=None)
    try:
        plain = position.as_stated(runner.due)
    except CardsearchError:  # What is stated may be too rare to deal without the auction.
        return []
    inference = position.view.layout.evidence.inference
    source = {"source": "what the auction showed" if inference and inference.auction else "what the lead showed"}
    if solved.enumerated:
        other = Findings(plain, findings.seed, replace(solved, weights=plain.dealer.weigh(solved.deals)))
        if other.solved and findings.best_in_belief and not plain.start and findings.used <= MOST_BELIEF_DEALS:
            other = replace(other, belief=plain.belief(other.solved, runner.within(BELIEF_SECONDS), findings.seed))
            if other.best_in_belief:
                differs = not set(findings.verdict.play) & set(other.best_in_belief)
                return [Note(Caveat.OTHER_ADVICE, {**source, "cards": _labels(plain, other.verdict.play)})] * differs
    else:
        other = _sampled(plain, findings.averages.best, runner, findings.seed)
    if (averages := other.averages) is None:
        return []
    own = findings.averages.best
    differs = bool(np.all(averages.behind[own] > CLOSE * averages.behind_stderr[own] + plain.scale.tolerance))
    return [
        Note(Caveat.OTHER_AVERAGE, {**source, "cards": _labels(plain, averages.best), "own": _labels(plain, own)})
    ] * differs


def _sampled(position: TrickPosition, own: list[int], runner: Runner, seed: int) -> Findings:
    """Only the cards that are ahead of the advised ones go on from each look to the next."""
    most = min(MOST_DEALS, BATCHES * position.batch_size)

    def wanted(sample: Solved) -> list[int]:
        averages = average(sample, position.scale, position.equals)
        ahead = (averages.mean > averages.mean[own].max()) & (averages.deals == len(sample.values))
        if len(sample.values) >= most or not ahead.any():
            return []
        return sorted({*own, *np.flatnonzero(ahead).tolist()}) if position.separable else list(range(len(ahead)))

    return analyze_position(position, runner, seed=seed, rule=Rule((most // 4, most // 2, most), wanted), belief=False)


def _labels(position: TrickPosition, actions: Sequence[int]) -> list[str]:
    return [position.labels[action] for action in actions]
