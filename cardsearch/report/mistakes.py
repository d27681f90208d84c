"""A review's worst mistakes in full: what the player saw, what each card was worth, and why the better one is."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cardsearch.analysis.breakdown import mean_of
from cardsearch.analysis.judgement import Choice, Judgement
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.analysis.replay import BELIEF_SECONDS, PlayedCard, Record, Replay
from cardsearch.core.position import Solved
from cardsearch.core.running.runner import Runner
from cardsearch.results.analyze import Analysis
from cardsearch.results.analyze.values import chance_text, values_sheet
from cardsearch.results.bridge.position_text import layout_diagram, position_diagram, situation
from cardsearch.results.page import Block, Section
from cardsearch.tricks.belief.reason import Guess
from cardsearch.tricks.cards import card_name, card_symbol
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.view import View

MOST_EXPLAINED = 3
"""On one board."""


def mistake_sections(replay: Replay, seed: int, runner: Runner) -> Iterator[Section]:
    """In the order played. Each is solved again on the deals that judged it, and left out if time runs out."""
    mistakes = sorted((card for card in replay.cards if card.choice is Choice.MISTAKE), key=lambda card: card.gravity)
    for card in sorted(mistakes[-MOST_EXPLAINED:], key=lambda card: card.after):
        assert card.judgement
        heading = f"Trick {card.trick}: {card.seat.word}'s {card_symbol(card.card)}"
        yield Section(heading, list(_explained(replay.record, card, card.judgement, seed, runner)))


def _explained(record: Record, card: PlayedCard, judgement: Judgement, seed: int, runner: Runner) -> Iterator[Block]:
    view = record.explain(replace(record.start, play=record.before(card.after))).view()
    best = card.legal[judgement.cost.best]
    measure = "in belief" if judgement.in_belief else "on average"
    yield position_diagram(view, f"The {card_symbol(best)} was better {measure}", list(situation(view)))
    findings = analyze_position(
        TrickPosition(view),
        runner,
        deals=judgement.deals,
        seed=seed,
        belief=judgement.in_belief is not None,
        belief_seconds=BELIEF_SECONDS,
    )
    if findings.solved is None or findings.cut_short:
        yield "Time ran out before this card could be explained."
        return
    analysis = Analysis("", findings)
    yield values_sheet(analysis)
    yield from _contrast(view, findings.solved, card, judgement.cost.best)
    if isinstance(analysis.reason, Guess):
        yield analysis.reason.summary
    if plan := analysis.plans.get(card_name(best)):
        yield f"The plan: {plan.line}"


def _contrast(view: View, solved: Solved, card: PlayedCard, best: int) -> Iterator[Block]:
    """The layouts on which the two cards differ double dummy, and the likeliest that favours the better."""
    gains = solved.values[:, best] - solved.values[:, card.legal.index(card.card)]
    better, played = card_symbol(card.legal[best]), card_symbol(card.card)
    wins, losses = (
        chance_text(*mean_of(side.astype(np.float64), solved.weights, 1, solved.enumerated))
        for side in (gains > 0, gains < 0)
    )
    yield (
        f"Double dummy, the {better} does better than the {played} on {wins} of the layouts that fitted what was "
        f"known, and worse on {losses}."
    )
    if gains @ solved.weights > 0:
        deal = solved.deals[int(np.argmax(solved.weights * gains))].tolist()
        yield layout_diagram(view, deal, f"A layout on which the {better} gains", ["It need not be the real one."])
    else:
        yield f"So the {played} looks as good only to a player who can see the hidden hands."
