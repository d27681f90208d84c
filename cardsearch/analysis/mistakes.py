"""A review's worst mistakes in full: what the player saw, what each card was worth, and where the better one gains."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cardsearch.analysis.breakdown import mean_of
from cardsearch.analysis.findings import Findings
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.analysis.pricing import BELIEF_SECONDS, LOOKS, Fault
from cardsearch.analysis.replay import PlayedCard, Replay
from cardsearch.core.figures import Bounds, Figure
from cardsearch.core.position import Belief, Solved
from cardsearch.core.running.runner import Runner
from cardsearch.tricks.cards import Hand
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.view import Objective, View

MOST_EXPLAINED = 3
"""On one board."""


@dataclass(frozen=True)
class Contrast:
    """The better card against the played one, double dummy."""

    findings: Findings
    gains: Figure
    losses: Figure
    """These two are shares of the layouts."""
    example: list[Hand] | None
    """The likeliest deal on which the better card gains most. None unless it gains on average."""


@dataclass(frozen=True)
class Mistake:
    card: PlayedCard
    fault: Fault
    view: View
    contrast: Contrast | None
    """None where time ran out."""


def worst_mistakes(replay: Replay, seed: int, runner: Runner) -> Iterator[Mistake]:
    """The worst mistakes, in the order played. Each is solved again on the deals that judged it."""
    mistakes = sorted((card for card in replay.cards if card.fault), key=lambda card: card.gravity)
    for card in sorted(mistakes[-MOST_EXPLAINED:], key=lambda card: card.after):
        judgement, view = card.judgement, replay.record.view(card.after)
        assert judgement
        assert card.fault
        extra = card.fault.extra_tricks is not None
        brackets = None if extra else judgement.brackets
        findings = analyze_position(
            TrickPosition(replace(view, objective=Objective.TRICKS) if extra else view),
            runner,
            deals=min(judgement.deals, LOOKS[-1]) if extra and not card.fault.single_dummy else judgement.deals,
            seed=seed,
            belief=card.fault.single_dummy and brackets is None,
            belief_seconds=BELIEF_SECONDS,
        )
        played = card.legal.index(card.card)
        if brackets:
            own = next(group for group in findings.position.equals if played in group)
            bounds = (
                Bounds(
                    Figure(low) if low else None, Figure(low) if low == 1 else brackets.high if action in own else None
                )
                for action, low in enumerate(brackets.lows)
            )
            findings = replace(findings, belief=Belief(tuple(bounds)))
        solved, best = None if findings.cut_short else findings.solved, card.fault.better
        if findings.belief and best in findings.belief.plans:
            findings.belief.plans[best].prepare()
        contrast = _contrast(findings, solved, best, played) if solved else None
        yield Mistake(card, card.fault, view, contrast)


def _contrast(findings: Findings, solved: Solved, best: int, played: int) -> Contrast:
    gains = solved.values[:, best] - solved.values[:, played]
    better, worse = (
        Figure.measured(*mean_of(side.astype(np.float64), solved.weights, 1, solved.enumerated))
        for side in (gains > 0, gains < 0)
    )
    example = solved.deals[int(np.argmax(solved.weights * gains))].tolist() if gains @ solved.weights > 0 else None
    return Contrast(findings, better, worse, example)
