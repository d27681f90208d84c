"""Fit the kernel's move-ordering weights to the cost of its own cutoffs.

A round searches random deals. Wherever the mover has a card that succeeds, it may record what each card costs.
A softmax over the cards' scores is then moved to favour the cheap successes, and the next round searches with
the new weights. Only one round's choices are held at a time, so the amount of data is limited by time alone.
"""

import argparse

import numpy as np
from joblib import Parallel, delayed
from numba import njit
from numpy.typing import NDArray

from benchmarks.choices import Choices, gather
from cardsearch.tricks import solver
from cardsearch.tricks.kernel import bits
from cardsearch.tricks.kernel.features import (
    BLOCK_STARTS,
    COLUMNS,
    ROWS,
    SUIT_FEATURES,
    column_of,
    suit_features,
    trick_features,
)
from cardsearch.tricks.kernel.intrinsics import count, first

SCALE = 16
"""Stored weights are the fitted ones times this, rounded."""

RANK_COST = 0.1
"""Added to a card's log cost for each rank that its proof depends on: fewer ranks make a more useful table entry."""

EMPHASIS = 0.3
"""A choice counts as its cheapest cost to this power, against others with as many tricks left."""

EVENNESS = 0.04
"""A pull towards equal scores, which keeps the cards that are not first in a sensible order."""

RATE = 0.17

FIRST_ROUNDS = (((5, 6, 7), 5e6), ((7, 8, 9, 10), 2.5e7), ((9, 10, 11, 12, 13, 13), 7e7))
"""The sizes of the deals, and the nodes. Large deals would take far too long with weights that know nothing."""

ROUND = (8, 9, 10, 11, 12, 13, 13, 13), 1e8
"""This is then repeated."""

FADING = 0.3
"""After each of the first rounds, the earlier slopes count for so little, since a worse order produced them."""


@njit
def weights_of(choice: np.void, found: NDArray[np.int64]) -> None:
    """Fill a row of `found` for each card with where its weights lie; -1 for a feature that does not apply."""
    hands = (choice.hands[0], choice.hands[1], choice.hands[2], choice.hands[3])
    turn, led, best, cards = np.int64(choice.turn), np.int64(choice.led), np.int64(choice.best), choice.cards
    features = suit_features(hands, bits.lengths_of(hands), choice.trumps, np.int64(choice.target))
    contested, contest, top_cards = trick_features(hands, choice.trumps, turn, led, best, cards) if turn else (0, 0, 0)
    for index in range(count(cards)):
        card = first(cards)
        cards &= cards - 1
        column = column_of(hands, turn, led, card)
        for feature in range(len(BLOCK_STARTS)):
            if feature < SUIT_FEATURES:
                row = features[feature] >> (card & bits.LANE_START) & 0xFFFF
            else:
                row = (contest if feature == SUIT_FEATURES else top_cards) if contested >> card & 1 else -1
            found[index, feature] = COLUMNS * (BLOCK_STARTS[feature] + row) + column if row >= 0 else -1


@njit
def emphases(choices: Choices) -> NDArray[np.float64]:
    emphasis, sizes = np.empty(len(choices)), np.empty(len(choices), np.int64)
    for index, choice in enumerate(choices):
        costs = choice.costs[: count(choice.cards)]
        emphasis[index], sizes[index] = costs[costs > 0].min() ** EMPHASIS, count(choice.hands[0])
    return emphasis * np.bincount(sizes)[sizes] / np.bincount(sizes, emphasis)[sizes]


@njit(fastmath=True)
def descend(
    choices: Choices, emphasis: NDArray[np.float64], order: NDArray[np.int64], fitted: NDArray[np.float32]
) -> float:
    """One pass of AdaGrad on the expected log cost of the first card tried, against the cheapest card's.

    `fitted` has a row for each weight: its value, and its squared slopes so far. The last row takes the -1s.
    """
    total, found = 0.0, np.empty((13, len(BLOCK_STARTS)), np.int64)
    chances, losses = np.empty(13), np.empty(13)
    for index in order:
        choice = choices[index]
        cards = count(choice.cards)
        weights_of(choice, found)
        fitted[-1, 0] = cheapest = typical = successes = most_ranks = 0
        for card in range(cards):
            score, cost = 0.0, choice.costs[card]
            for at in found[card]:
                score += fitted[at, 0]
            chances[card], most_ranks = np.exp(score), max(most_ranks, choice.ranks[card])
            if cost > 0:
                cheapest, typical, successes = min(cheapest, cost) if successes else cost, typical + cost, successes + 1
        mass, expected = chances[:cards].sum(), 0.0
        for card in range(cards):
            cost = choice.costs[card]
            losses[card] = np.log((cost if cost > 0 else 2 * (typical / successes - cost)) / cheapest)
            losses[card] += RANK_COST * (choice.ranks[card] if cost > 0 else most_ranks)
            expected += chances[card] / mass * losses[card]
        total += expected - losses[:cards].min()
        for card in range(cards):
            chance = chances[card] / mass
            slope = emphasis[index] * (chance * (losses[card] - expected) + EVENNESS * (chance - 1 / cards))
            for at in found[card]:
                fitted[at, 1] += slope * slope
                fitted[at, 0] -= RATE * slope / np.sqrt(1 + fitted[at, 1])
    return total / len(order)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30, help="after the first few")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    rng, fitted = np.random.default_rng(options.seed), np.zeros((COLUMNS * ROWS + 1, 2), np.float32)
    weights = np.zeros(COLUMNS * ROWS, np.int8)
    for number, (sizes, nodes) in enumerate([*FIRST_ROUNDS, *[ROUND] * options.rounds]):
        work = (delayed(gather)(weights, size, int(nodes / len(sizes)), *rng.spawn(1)) for size in sizes[::-1])
        choices = np.concatenate(Parallel(-1, "threading")(work))
        loss = descend(choices, emphases(choices), rng.permutation(len(choices)), fitted)
        fitted[:, 1] *= FADING if number < len(FIRST_ROUNDS) else 1
        weights = np.clip(np.round(fitted[:-1, 0] * SCALE), -127, 127).astype(np.int8)
        np.save(str(solver.WEIGHTS_FILE), weights)
        print(f"round {number + 1}: {len(choices):,} choices, mean loss {loss:.4f}", flush=True)


if __name__ == "__main__":
    main()
