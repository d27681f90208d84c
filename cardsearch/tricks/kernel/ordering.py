"""Move ordering: which card to try first. It changes the speed of a search, never its result.

A card's score is the sum of a few weights, each chosen by a *feature*: a small description of the card and
its surroundings. `benchmarks/fit_ordering.py` fits the weights to the cost of the solver's own cutoffs.
"""

import numpy as np

from cardsearch.core.jit import inlined
from cardsearch.tricks.kernel.bits import (
    LANE_START,
    Hands,
    beaters,
    better,
    down_to,
    holder,
    lane,
    run_ends,
    run_start,
)
from cardsearch.tricks.kernel.intrinsics import count, first, last
from cardsearch.tricks.kernel.state import KILLER_BITS, State, hashed

KILLER_BONUS = 20

# A lane of four lengths as one of 625 classes: each length counts up to four.
_LANES = np.arange(1 << 16)
_LENGTH_CLASS = (np.minimum(_LANES[:, None] >> 4 * np.arange(4) & 15, 4) @ 5 ** np.arange(4)).astype(np.int16)

# Each feature has a block of weights, with a row for each of 7 roles and 3 kinds of suit.
_ROWS = 21
_TOPS, _LENGTHS, _RUFFS, _URGENCY, _CONTEST, _RANK, _TRUMPS = 2560, 5000, 2048, 1024, 2048, 1800, 2500
_AT_LENGTHS, _AT_RUFFS, _AT_URGENCY, _AT_CONTEST, _AT_RANK, _AT_TRUMPS, FEATURE_WEIGHTS = (
    int(end) for end in _ROWS * np.cumsum([_TOPS, _LENGTHS, _RUFFS, _URGENCY, _CONTEST, _RANK, _TRUMPS])
)
FEATURES = 7


@inlined
def _threat(hand: int, led: int, best: int, trumps: int) -> int:
    """A later hand against the best card: 0 cannot beat it, 1 can, 2 must, 3 can ruff it."""
    following = hand & lane(led)
    winners = beaters(best, trumps)
    if following:
        return int(following & winners != 0) + int(following & ~winners == 0)
    return 3 if hand & winners else 0


@inlined
def _holders(hands: Hands, suit: int) -> int:
    """A bit for each turn that has any of these cards."""
    a, b, c, d = hands
    return (a & suit != 0) | (b & suit != 0) << 1 | (c & suit != 0) << 2 | (d & suit != 0) << 3


@inlined
def features(
    hands: Hands,
    lengths: int,
    trumps: int,
    urgency: int,
    turn: int,
    led: int,
    best: int,
    start: int,
    card: int,
) -> tuple[int, int, int, int, int, int, int]:
    """Where the weights lie for playing `card`, which ends a run in the lane at `start`.

    `led` and `best` are the trick's first card and its winning one so far; the leader passes anything.
    """
    suit = lane(start)
    own = hands[turn] & suit
    trump_holders = _holders(hands, trumps)
    kind = 0 if not trump_holders else 1 if suit == trumps else 2
    role = turn if turn == 0 or start == led & LANE_START else turn + 3
    row = 3 * role + kind

    odd, late = (hands[1] | hands[3]) >> start, (hands[2] | hands[3]) >> start
    top = (odd & 1) | (late & 1) << 1
    higher = down_to(card)
    lowest, highest = int(card == last(own)), int(card == first(run_ends(own)))
    place = run_start(own, card) - start

    if turn == 0:
        threats = _threat(hands[1], card, card, trumps) << 4 | _threat(hands[2], card, card, trumps) << 2
        threats |= _threat(hands[3], card, card, trumps)
        standing = top
    else:
        winners = own & beaters(best, trumps)
        wins = winners >> card & 1
        standing = (holder(hands, best) == turn ^ 2) << 2 | wins << 1 | (winners >> card == 1)
        threats = int(winners != 0)
        if turn < 3:
            new_best = better(best, card, trumps)
            threats = _threat(hands[turn + 1], led, new_best, trumps) << 4 | _threat(hands[turn + 1], led, best, trumps)
            if turn == 1:
                third = hands[2] & lane(led)
                rival = better(new_best, first(third), trumps) if third else new_best
                threats |= _threat(hands[3], led, rival, trumps) << 2
            else:
                threats |= int(winners != 0) << 2 | int(lane(led) == trumps) << 3

    enemy_length = max(count(hands[turn ^ 1] & suit), count(hands[turn ^ 3] & suit))
    rank = min(count(higher & (hands[turn ^ 1] | hands[turn ^ 3])), 3) * 3 + min(count(higher & hands[turn ^ 2]), 2)
    rank = ((rank * 3 + min(count(higher & own) - 1, 2)) * 5 + min(count(own) - 1, 4)) * 5 + min(enemy_length, 4)

    trump_start = first(trumps | 1 << 48) & LANE_START
    trump_shape = _LENGTH_CLASS[lengths >> trump_start & 0xFFFF] * 4 + holder(hands, trump_start) if kind else 0
    return (
        row * _TOPS + (((odd & 15) | (late & 15) << 4) * 5 + min(place, 4)) * 2 + lowest,
        _AT_LENGTHS + row * _LENGTHS + (_LENGTH_CLASS[lengths >> start & 0xFFFF] * 4 + top) * 2 + lowest,
        _AT_RUFFS + row * _RUFFS + (trump_holders << 7 | _holders(hands, suit) << 3 | top << 1 | lowest),
        _AT_URGENCY + row * _URGENCY + (urgency << 6 | (odd & 3) << 4 | (late & 3) << 2 | highest << 1 | lowest),
        _AT_CONTEST + row * _CONTEST + (threats << 5 | standing << 2 | highest << 1 | lowest),
        _AT_RANK + row * _RANK + rank * 2 + lowest,
        _AT_TRUMPS + row * _TRUMPS + trump_shape,
    )


@inlined
def urgency_of(target: int, left: int) -> int:
    """How near each side is to its goal, in two bits each."""
    return min(target - 1, 3) << 2 | min(left - target, 3)


@inlined
def killer_slot(hands: Hands, lengths: int, turn: int, led: int, best: int) -> int:
    """Where to keep the card that last cut off in a situation like this one."""
    if turn == 0:
        return hashed(hands[0], KILLER_BITS)
    suit = lane(led)
    if hands[turn] & suit:
        return hashed(
            ((hands[1] | hands[3]) & suit) * 8191 + ((hands[2] | hands[3]) & suit) * 67108859 + best * 4 + turn,
            KILLER_BITS,
        )
    return hashed(hands[turn] * 31 + holder(hands, best) * 4 + turn, KILLER_BITS)


@inlined
def score_cards(
    state: State, hands: Hands, lengths: int, urgency: int, ply: int, turn: int, led: int, best: int, cards: int
) -> None:
    """Score each of `cards`, for `best_card` to choose from."""
    if not cards & (cards - 1):
        return
    killer = state.killers[killer_slot(hands, lengths, turn, led, best)]
    weights = state.weights
    while cards:
        start = first(cards) & LANE_START
        in_suit = cards & lane(start)
        cards ^= in_suit
        while in_suit:
            card = first(in_suit)
            in_suit &= in_suit - 1
            score = KILLER_BONUS if card == killer else 0
            for feature in features(hands, lengths, state.trumps, urgency, turn, led, best, start, card):
                score += weights[np.uint64(feature)]
            state.scores[np.uint64(64 * (ply + turn) + card)] = score << 6 | card


@inlined
def best_card(state: State, ply: int, cards: int) -> int:
    if not cards & (cards - 1):
        return first(cards)
    best = -(1 << 30)
    while cards:
        best = max(best, state.scores[np.uint64(64 * ply + first(cards))])
        cards &= cards - 1
    return best & 63
