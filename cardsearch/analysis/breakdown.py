"""The deals behind an average, taken apart: by the tricks that they give, and by where one card lies."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from cardsearch.analysis.findings import Findings
from cardsearch.core.position import Floats, Scale, Solved
from cardsearch.core.running.runner import Runner
from cardsearch.core.statistics import standard_error
from cardsearch.tricks import solver
from cardsearch.tricks.cards import RANKS, Card, Seat, cards_in, hand_of, place_of
from cardsearch.tricks.position import SMALL_ENDING, TrickPosition
from cardsearch.tricks.view import Objective

MOST_FEATURED = 3

MOST_RECOUNTED, MOST_RECOUNTED_IN_ENDING = 200, 2000
"""How many of a run's deals are solved again for their tricks, where the objective did not keep those."""

ENOUGH_TO_COMPARE = 400
"""A card that left a race after so many deals is still compared by where a key card lies."""

FEWEST_IN_A_PLACE = 10
"""A sample says nothing of a card's place from fewer deals."""


@dataclass(frozen=True)
class Placing:
    """The deals in which one hand holds a card. The arrays have an entry for each action compared."""

    seat: Seat
    deals: int
    share: float
    share_stderr: float
    mean: Floats
    stderr: Floats
    behind_stderr: Floats
    """Of the gap to this placing's best action, deal by deal."""


@dataclass(frozen=True)
class KeyCard:
    card: Card
    actions: Sequence[int]
    placings: Sequence[Placing]
    deals: int
    """How many all those actions were solved on."""


def ranked(findings: Findings) -> list[int]:
    """One action of each group of equals: the advice first, and then by the average."""
    averages, in_belief = findings.averages, (findings.best_in_belief or [])[:1]

    def rank(group: Sequence[int]) -> tuple[bool, bool, float]:
        if averages is None:
            return False, False, 0
        return set(group).isdisjoint(in_belief), group[0] not in averages.best, averages.behind[group[0]]

    return [group[0] for group in sorted(findings.position.equals, key=rank)]


def featured(findings: Findings) -> list[int]:
    """As many actions as one plot can compare."""
    return ranked(findings)[:MOST_FEATURED]


def mean_of(values: Floats, weights: Floats, step: float, enumerated: bool) -> tuple[float, float]:
    """With its standard error, which is 0 over every deal."""
    return float(np.average(values, weights=weights)), 0.0 if enumerated else standard_error(values, weights, step)


def count_tricks(findings: Findings, runner: Runner) -> Solved | None:
    """The double-dummy tricks of each featured card, on the run's first deals. None for another game, or no time."""
    position, solved = findings.position, findings.solved
    if not isinstance(position, TrickPosition) or solved is None:
        return None
    view, actions = position.view, featured(findings)
    most = MOST_RECOUNTED_IN_ENDING if view.layout.tricks_left <= SMALL_ENDING else MOST_RECOUNTED
    depth = int(solved.depths[actions].min())
    if view.objective is Objective.TRICKS and view.utility is None and depth >= min(most, findings.used):
        kept = solved.first(depth)
        return Solved(kept.deals, kept.weights, kept.values[:, actions], kept.enumerated)

    runner.prepare(solver.prepare)
    legal, deals, size = list(cards_in(view.legal)), solved.deals[:most], position.batch_size
    solve = partial(solver.card_tricks, among=hand_of(legal[action] for action in actions))
    batches = [deals[start : start + size] for start in range(0, len(deals), size)]
    rows: list[NDArray[np.int64]] = []
    with closing(runner.map(lambda batch, stop: solve(batch, view.layout.play, stop), batches)) as outcomes:
        for batch, tricks in zip(batches, outcomes, strict=False):
            rows.extend(tricks)
            runner.progress("Counting tricks", len(rows), len(deals))
            if len(tricks) < len(batch):
                break  # Keeping later batches would favour the deals that are quick to solve.
    if not rows:
        return None
    kept, columns = solved.first(len(rows)), [sorted(actions).index(action) for action in actions]
    return Solved(kept.deals, kept.weights, np.array(rows, np.float64)[:, columns], kept.enumerated)


def key_card(findings: Findings, guess: Card | None = None) -> KeyCard | None:
    """The card to be guessed, if there is one; or else the hidden card whose place it would pay most to know.

    Cards that left a race early are not compared, so that the others keep enough deals in common.
    """
    position, solved = findings.position, findings.solved
    if not isinstance(position, TrickPosition) or solved is None or len(position.equals) == 1:
        return None
    layout, depths, order = position.view.layout, solved.depths, ranked(findings)
    runner_up = sorted(depths[order])[-2:][0]
    actions = [action for action in order if depths[action] >= min(ENOUGH_TO_COMPARE, runner_up)]
    common = solved.first(int(depths[actions].min()))
    found = {
        card: placings
        for card in cards_in(layout.unseen & ~hand_of(layout.play.cards))
        if len(placings := _placings(common, actions, card, layout.hidden, position.scale)) > 1
    }

    def worth(card: Card) -> tuple[bool, bool, float, float, int]:
        shares, means = np.array([each.share for each in found[card]]), np.array([each.mean for each in found[card]])
        gain = shares @ means.max(axis=1) - (shares @ means).max()
        swing = shares @ np.abs(means[:, 0] - shares @ means[:, 0])
        # In a sample, some spot card will always seem to matter by chance.
        credible = solved.enumerated or place_of(card) <= RANKS.index("T")
        return card == guess, credible, round(gain / position.scale.margin), round(swing, 9), -place_of(card)

    card = max(found, key=worth, default=None)
    return (
        None
        if card is None or np.ptp(common.values[:, actions]) == 0
        else KeyCard(card, actions, found[card], len(common.deals))
    )


def _placings(solved: Solved, actions: Sequence[int], card: Card, seats: Sequence[Seat], scale: Scale) -> list[Placing]:
    placings, exact = [], solved.enumerated
    for seat in seats:
        holds = (solved.deals[:, seat] >> card & 1).astype(np.bool_)
        values, weights = solved.values[holds][:, actions].T, solved.weights[holds]
        if weights.sum() and (exact or len(weights) >= FEWEST_IN_A_PLACE):
            mean, stderr = np.transpose([mean_of(own, weights, scale.step, exact) for own in values])
            gaps = np.array([mean_of(values[mean.argmax()] - own, weights, scale.step, exact)[1] for own in values])
            share = mean_of(holds.astype(np.float64), solved.weights, 1, exact)
            placings.append(Placing(seat, len(weights), *share, mean, stderr, gaps))
    return placings
