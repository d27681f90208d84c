"""The deals behind an average, taken apart: by the tricks that they give, and by where one card lies."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsearch.analysis.findings import Findings
from cardsearch.core.position import Floats, Scale, Solved
from cardsearch.core.running.runner import Runner
from cardsearch.core.statistics import standard_error
from cardsearch.tricks.cards import RANKS, Card, Hand, Seat, Suit, cards_in, place_of
from cardsearch.tricks.view import Layout, Objective

MOST_FEATURED = 3

ENOUGH_TO_COMPARE = 400
"""A card that left a race after so many deals is still compared by where a key card lies."""

FEWEST_IN_A_PLACE = 10
"""A sample says nothing of a card's place from fewer deals."""

MOSTLY, TELLING = 0.8, 0.25
"""A lie explains a gain if it holds on the first share of the deals that gain, and that is so much more than usual."""


class Lie(NamedTuple):
    """A hidden hand began with so many of some cards: one honour, or a whole suit."""

    seat: Seat
    cards: Hand
    counts: range


@dataclass(frozen=True)
class Placing:
    """The deals in which one hand holds a card. The arrays have an entry for each action compared."""

    holder: str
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


@dataclass(frozen=True)
class Breakdown:
    """What a report adds to an analysis."""

    key_card: KeyCard | None
    tricks: Solved | None
    """The double-dummy tricks of each featured card, on the run's first deals. None for another game, or no time."""


def break_down(findings: Findings, runner: Runner) -> Breakdown:
    return Breakdown(key_card(findings), count_tricks(findings, runner))


def ranked(findings: Findings) -> list[int]:
    """One action of each group of equals: the advice first, and then by the average."""
    averages, in_belief = findings.averages, (findings.best_in_belief or [])[:1]

    def rank(group: Sequence[int]) -> tuple[bool, bool, float]:
        if averages is None:
            return False, False, 0
        return set(group).isdisjoint(in_belief), group[0] not in averages.best, averages.behind[group[0]]

    return [group[0] for group in sorted(findings.position.equals, key=rank)]


def featured(findings: Findings) -> list[int]:
    """The leading actions, as many as one plot can compare."""
    return ranked(findings)[:MOST_FEATURED]


def mean_of(values: Floats, weights: Floats, step: float, enumerated: bool) -> tuple[float, float]:
    """The weighted mean and its standard error, which is 0 over every deal."""
    return float(np.average(values, weights=weights)), 0.0 if enumerated else standard_error(values, weights, step)


def count_tricks(findings: Findings, runner: Runner) -> Solved | None:
    position, solved = findings.position, findings.solved
    if (recount := position.recount) is None or solved is None:
        return None
    actions = featured(findings)
    depth, counted = int(solved.depths[actions].min()), position.scale.objective == Objective.TRICKS
    if counted and position.scale.utility is None and depth >= min(recount.most, findings.used):
        kept = solved.first(depth)
        return Solved(kept.deals, kept.weights, kept.values[:, actions], kept.enumerated)

    runner.prepare(lambda: position.prepare(belief=False))
    deals, size = solved.deals[: recount.most], position.batch_size
    batches = [deals[start : start + size] for start in range(0, len(deals), size)]
    rows: list[NDArray[np.int64]] = []
    with closing(runner.map(lambda batch, stop: recount.tricks(batch, stop, actions), batches)) as outcomes:
        for batch, tricks in zip(batches, outcomes, strict=False):
            rows.extend(tricks)
            runner.progress("Counting tricks", len(rows), len(deals))
            if len(tricks) < len(batch):
                break  # Keeping later batches would favour the deals that are quick to solve.
    if not rows:
        return None
    kept, columns = solved.first(len(rows)), [sorted(actions).index(action) for action in actions]
    return Solved(kept.deals, kept.weights, np.array(rows, np.float64)[:, columns], kept.enumerated)


def key_card(findings: Findings) -> KeyCard | None:
    """The card to be guessed, if there is one; or else the hidden card whose place it would pay most to know.

    Cards that left a race early are not compared, so that the others keep enough deals in common.
    """
    position, solved = findings.position, findings.solved
    if solved is None or len(position.equals) == 1:
        return None
    depths, order = solved.depths, ranked(findings)
    guess = findings.belief.reason.guess if findings.belief and findings.belief.reason else None
    runner_up = sorted(depths[order])[-2:][0]
    actions = [action for action in order if depths[action] >= min(ENOUGH_TO_COMPARE, runner_up)]
    common = solved.first(int(depths[actions].min()))
    found = {
        card: placings
        for card, holders in position.whereabouts(common.deals)
        if len(placings := _placings(common, actions, holders, position.scale)) > 1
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


def _placings(
    solved: Solved, actions: Sequence[int], holders: Mapping[str, NDArray[np.bool_]], scale: Scale
) -> list[Placing]:
    placings, exact = [], solved.enumerated
    for holder, holds in holders.items():
        values, weights = solved.values[holds][:, actions].T, solved.weights[holds]
        if weights.sum() and (exact or len(weights) >= FEWEST_IN_A_PLACE):
            mean, stderr = np.transpose([mean_of(own, weights, scale.step, exact) for own in values])
            gaps = np.array([mean_of(values[mean.argmax()] - own, weights, scale.step, exact)[1] for own in values])
            share = mean_of(holds.astype(np.float64), solved.weights, 1, exact)
            placings.append(Placing(holder, len(weights), *share, mean, stderr, gaps))
    return placings


def telling_lie(layout: Layout, solved: Solved, better: int, worse: int) -> Lie | None:
    """What best marks out the deals on which one action beats another, if anything does."""
    gains = solved.weights * (solved.values[:, better] > solved.values[:, worse])
    if np.count_nonzero(gains) < (1 if solved.enumerated else FEWEST_IN_A_PLACE):
        return None
    honours = [1 << card for card in cards_in(layout.missing) if place_of(card) <= RANKS.index("T")]
    spans = [span for length in range(len(RANKS)) for span in (range(length + 1), range(length + 1, len(RANKS) + 1))]
    found: dict[Lie, float] = {}
    for seat in layout.hidden:
        lies = [Lie(seat, card, range(1, 2)) for card in honours]
        for lie in lies + [Lie(seat, suit.cards, span) for suit in Suit for span in spans]:
            held = np.bitwise_count(solved.deals[:, seat] & lie.cards)
            holds = (lie.counts.start <= held) & (held < lie.counts.stop)
            if (share := float(np.average(holds, weights=gains))) >= MOSTLY:
                found[lie] = round(share - float(np.average(holds, weights=solved.weights)), 9)
    best = max(found, key=found.__getitem__, default=None)
    return best if best and found[best] >= TELLING else None
