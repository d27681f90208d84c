"""Fit the kernel's move-ordering weights to the cost of its own cutoffs.

A round walks down the proofs of random deals. Wherever the mover has a card that succeeds, it records what
each card costs to search. A softmax over the cards' scores is then fitted to favour the cheap successes. The
next round searches with the new weights.
"""

import argparse
import time

import numpy as np
from numba import njit
from numpy.typing import NDArray

from benchmarks.workloads import any_contract, played, with_voids
from cardsearch.core.position import Floats
from cardsearch.tricks import solver
from cardsearch.tricks.belief.strategy import packed_hand
from cardsearch.tricks.kernel import bits
from cardsearch.tricks.kernel.card_values import most_tricks, takes
from cardsearch.tricks.kernel.double_dummy import search
from cardsearch.tricks.kernel.intrinsics import count, first
from cardsearch.tricks.kernel.ordering import FEATURE_WEIGHTS, FEATURES, features, urgency_of
from cardsearch.tricks.kernel.state import State
from cardsearch.tricks.kernel.table import clear

SCALE = 16
"""Stored weights are the fitted ones times this, rounded."""

SPREAD = 1.5
"""How many of a failing mover's cards the walk follows, on average."""

RANK_COST = 0.1
"""Added to a card's log cost for each rank that its proof depends on: fewer ranks make a more useful table entry."""

RATE, PASSES = 0.1, 4
FEWEST_TRICKS = 4
MOST_ROWS = 16_000_000

Rows = NDArray[np.int64]
"""A row for each card of each choice: four hands, trumps, target, turn, the cards led, winning and played, then:"""

CARDS = 10
"""How many cards the choice has."""
COST = 11
"""The nodes searched under this one, negative if it fails."""
RANKS = 12
"""How many cards' ranks decided that."""


@njit
def features_of(rows: Rows) -> NDArray[np.int32]:
    found = np.empty((len(rows), FEATURES), np.int32)
    for index, row in enumerate(rows):
        hands = (row[0], row[1], row[2], row[3])
        trumps, target, turn, led, best, card = row[4:CARDS]
        urgency, start = urgency_of(target, count(hands[0])), card & bits.LANE_START
        found[index] = features(hands, bits.lengths_of(hands), trumps, urgency, turn, led, best, start, card)
    return found


@njit
def walk(state: State, root: bits.Hands, root_target: int, rng: np.random.Generator, rows: Rows, used: int) -> int:
    """Record choices from the proof of one target, each about as often as the search spends time under it."""
    waiting = [(root, root_target, 0, 0, 0)]
    while waiting and used + 13 <= len(rows):
        hands, target, trick, led, best = waiting.pop()
        turn, left = count(trick), count(hands[0])
        if turn == 4:
            winner = bits.holder(hands, best)
            wanted = left - target if winner & 1 else target - 1
            if left > FEWEST_TRICKS and 0 < wanted < left:
                hands = bits.rotated(bits.after_trick(hands, trick), winner)
                clear(state)
                nodes = state.nodes
                takes(state, hands, 0, 0, wanted)
                if state.nodes > nodes + 1:
                    waiting.append((hands, wanted, 0, 0, 0))
            continue
        cards = bits.run_ends(bits.playable(hands[turn], led) if turn else hands[0])
        choice = rows[used : used + count(cards)]
        options = np.empty(len(choice), np.int64)
        scores = np.zeros(len(choice))
        for index, row in enumerate(choice):
            card = options[index] = first(cards)
            cards &= cards - 1
            row[:CARDS] = (*hands, state.trumps, target, turn, led, best, card)
            clear(state)
            nodes = state.nodes
            verdict = search(
                state,
                hands[0],
                hands[1],
                hands[2],
                hands[3],
                bits.lengths_of(hands),
                target,
                trick | 1 << card,
            )
            won = (verdict >= bits.WON) != bool(turn & 1)
            row[RANKS] = count(verdict & ~bits.WON)
            row[CARDS], row[COST] = len(choice), (state.nodes - nodes) * (1 if won else -1)
            scores[index] = state.weights[features_of(choice[index : index + 1])[0]].sum() if won else -np.inf
        if scores.max() > -np.inf:
            follow = np.arange(len(choice)) == np.argmax(scores + rng.normal(0, SCALE / 2, len(choice)))
            used += len(choice) if len(choice) > 1 else 0
        else:
            follow = rng.random(len(choice)) < SPREAD * choice[:, COST] / choice[:, COST].sum()
        for card in options[follow]:
            leading = bits.better(best, card, state.trumps) if turn else card
            waiting.append((hands, target, trick | 1 << card, led if turn else card, leading))
    return used


def gather(weights: NDArray[np.int8], sizes: range, seconds: float, rng: np.random.Generator) -> Rows:
    """Walk deals of the given sizes, giving each size an equal share of the time."""
    rows, used = np.empty((MOST_ROWS, RANKS + 1), np.int64), 0
    spent = dict.fromkeys(sizes, 0.0)
    while sum(spent.values()) < seconds and used + 13 <= len(rows):
        size, start = min(spent, key=spent.__getitem__), time.process_time()
        case = played(rng, 4 * (13 - size))
        if size == 13 and rng.random() < 0.5:
            case = with_voids(rng) if rng.random() < 0.2 else any_contract(rng)
        deal = solver.from_leader(np.array([case.deal]), case.play)[0].tolist()
        hands = tuple(packed_hand(hand, sum(deal)) for hand in deal)
        with solver.search_state(case.play.trump) as state:
            state["weights"][:FEATURE_WEIGHTS] = weights
            tricks = most_tricks(state, hands, 0, 0, 0, size, size // 2)
            for target in (tricks, tricks + 1):
                if 0 < target <= size:
                    used = walk(state, hands, target, rng, rows, used)
        spent[size] += time.process_time() - start
    return rows[:used]


@njit(fastmath=True)
def descend(rows: Rows, found: NDArray[np.int32], starts: NDArray[np.int64], weights: Floats, squares: Floats) -> float:
    """One pass of AdaGrad on the expected log cost of the first card tried, against the cheapest card's."""
    total = 0.0
    chances, costs = np.empty(13), np.empty(13)
    for start in starts:
        cards = rows[start, CARDS]
        cheapest, typical, successes = np.inf, 0.0, 0
        most_ranks = rows[start : start + cards, RANKS].max()
        for card in range(cards):
            chances[card] = 0
            for feature in range(FEATURES):
                chances[card] += weights[found[start + card, feature]]
            chances[card] = np.exp(chances[card])
            cost = rows[start + card, COST]
            if cost > 0:
                cheapest, typical, successes = min(cheapest, cost), typical + cost, successes + 1
        mass, expected = chances[:cards].sum(), 0.0
        for card in range(cards):
            cost = rows[start + card, COST]
            costs[card] = np.log((cost if cost > 0 else 2 * (typical / successes - cost)) / cheapest)
            costs[card] += RANK_COST * (rows[start + card, RANKS] if cost > 0 else most_ranks)
            expected += chances[card] / mass * costs[card]
        total += expected
        for card in range(cards):
            slope = chances[card] / mass * (costs[card] - expected) + 0.01 * (chances[card] / mass - 1 / cards)
            for feature in range(FEATURES):
                at = found[start + card, feature]
                squares[at] += slope * slope
                weights[at] -= RATE * slope / np.sqrt(squares[at])
    return total / len(starts)


@njit
def choice_starts(rows: Rows) -> NDArray[np.int64]:
    starts = [0]
    while starts[-1] < len(rows):
        starts.append(starts[-1] + rows[starts[-1], CARDS])
    return np.array(starts[:-1])


def fit(rows: Rows, rng: np.random.Generator) -> NDArray[np.int8]:
    starts, found = choice_starts(rows), features_of(rows)
    weights, squares = np.zeros(FEATURE_WEIGHTS), np.ones(FEATURE_WEIGHTS)
    for _ in range(PASSES):
        loss = descend(rows, found, rng.permutation(starts), weights, squares)
    print(f"{len(starts):,} choices, mean loss {loss:.4f}", flush=True)
    return np.clip(np.round(weights * SCALE), -127, 127).astype(np.int8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=400, help="of search in the last round")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    rng = np.random.default_rng(options.seed)
    weights = np.zeros(FEATURE_WEIGHTS, np.int8)
    gather(weights, range(6, 7), 0.001, rng)  # Compiling would otherwise use up the first round's time.
    for sizes, share in ((range(6, 9), 0.03), (range(8, 12), 0.1), (range(8, 14), 1)):
        weights = fit(gather(weights, sizes, options.seconds * share, rng), rng)
    np.savez_compressed(str(solver.WEIGHTS_FILE), weights=weights)


if __name__ == "__main__":
    main()
