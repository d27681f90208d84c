"""Move ordering: which card to try first. It changes the speed of a search, never its result.

A card's score is the sum of a few weights, each chosen by a *feature*: a small description of the card and
its surroundings. `benchmarks/fit_ordering.py` fits the weights to the cost of the solver's own cutoffs.
"""

import numpy as np
from numba import uint64

from cardsearch.core.jit import inlined
from cardsearch.tricks.kernel.bits import LANE_START, Hands, beaters, holder, lane, run_ends
from cardsearch.tricks.kernel.intrinsics import first, last
from cardsearch.tricks.kernel.state import State

# A lane of four lengths as one of 625 classes: each length counts up to four.
_LENGTH_CLASS = (np.minimum(np.arange(1 << 16)[:, None] >> 4 * np.arange(4) & 15, 4) @ 5 ** np.arange(4)).astype(
    np.int16
)

# Each feature has a block of weights, with a row for each of its values. A row's 16 columns are for the mover's
# role (to lead; to follow at turn 1 to 3; to ruff or discard at turn 1 to 3), and whether the card is its lowest.
_KINDS = 3  # of suit: there are no trumps left; trumps; a side suit
_ROWS = (256 * 5, 625 * 4, 1024, 512, 1024)
_AT_LENGTHS, _AT_RUFFS, _AT_URGENCY, _AT_CONTEST, FEATURE_WEIGHTS = (16 * _KINDS * np.cumsum(_ROWS)).tolist()
FEATURES = len(_ROWS)


@inlined
def _threat(hand: int, suit: int, winners: int) -> int:
    """A later hand against the best card: 0 cannot beat it, 1 can, 2 must, 3 can ruff it."""
    following = hand & suit
    ruffs = (following == 0) & (hand & winners != 0)
    return int(following & winners != 0) + int((following != 0) & (following & ~winners == 0)) + 3 * int(ruffs)


@inlined
def _holders(hands: Hands, suit: int) -> int:
    """A bit for each turn that has any of these cards."""
    a, b, c, d = hands
    return (a & suit != 0) | (b & suit != 0) << 1 | (c & suit != 0) << 2 | (d & suit != 0) << 3


@inlined
def _contest(hands: Hands, trumps: int, turn: int, led: int, best: int, card: int) -> int:
    """Who is winning the trick, what the card changes in that, and who can still beat it: nine bits."""
    over_card = beaters(card, trumps)
    if turn == 0:
        suit = lane(card)
        threats = _threat(hands[1], suit, over_card) << 4 | _threat(hands[2], suit, over_card) << 2
        return (threats | _threat(hands[3], suit, over_card)) << 2 | holder(hands, card & LANE_START)
    suit, over_best = lane(led), beaters(best, trumps)
    winners = hands[turn] & lane(card) & over_best
    wins = winners >> card & 1
    standing = (hands[turn ^ 2] >> best & 1) << 2 | wins << 1 | (winners >> card == 1)
    over_new = over_card if wins else over_best
    if turn == 1:
        third = hands[2] & suit & over_new
        last_word = _threat(hands[3], suit, beaters(first(third), trumps) if third else over_new)
    else:
        last_word = (winners != 0) | (suit == trumps) << 1
    if turn == 3:
        return last_word << 3 | standing
    return (
        _threat(hands[turn + 1], suit, over_new) << 4 | _threat(hands[turn + 1], suit, over_best) << 2 | last_word
    ) << 3 | standing


@inlined
def features(
    hands: Hands, lengths: int, trumps: int, urgency: int, turn: int, led: int, best: int, start: int, card: int
) -> tuple[int, int, int, int, int]:
    """Where the weights lie for playing `card`, which ends a run in the lane at `start`.

    `led` and `best` are the trick's first card and its winning one so far; the leader passes anything.
    """
    suit = lane(start)
    own = hands[turn] & suit
    trump_holders = _holders(hands, trumps)
    kind = (trump_holders != 0) << (suit != trumps)
    role = turn if turn == 0 or start == led & LANE_START else turn + 3
    column = 16 * kind + 2 * role + (card == last(own))
    highest = card == first(run_ends(own))

    # Who holds the suit's top cards, as in the table: turns 1 and 3 are odd, turns 2 and 3 late.
    odd, late = (hands[1] | hands[3]) >> start, (hands[2] | hands[3]) >> start
    top = (odd & 1) | (late & 1) << 1
    place = last((~own & ((1 << card) - 1)) << 1 | 1 << start) - start  # of the top of the card's run
    row = 16 * _KINDS
    return (
        column + row * (((odd & 15) | (late & 15) << 4) * 5 + min(place, 4)),
        column + row * (_LENGTH_CLASS[uint64(lengths >> start & 0xFFFF)] * 4 + top) + _AT_LENGTHS,
        column + row * (trump_holders << 6 | _holders(hands, suit) << 2 | top) + _AT_RUFFS,
        column + row * (urgency << 5 | (odd & 3) << 3 | (late & 3) << 1 | highest) + _AT_URGENCY,
        column + row * (_contest(hands, trumps, turn, led, best, card) << 1 | highest) + _AT_CONTEST,
    )


@inlined
def urgency_of(target: int, left: int) -> int:
    """How near each side is to its goal, in two bits each."""
    return min(target - 1, 3) << 2 | min(left - target, 3)


@inlined
def score_cards(
    state: State, hands: Hands, lengths: int, urgency: int, ply: int, turn: int, led: int, best: int, cards: int
) -> None:
    """Score each of `cards`, for `best_card` to choose from."""
    if not cards & (cards - 1):
        return
    weights = state.weights
    while cards:
        card = first(cards)
        cards &= cards - 1
        a, b, c, d, e = features(hands, lengths, state.trumps, urgency, turn, led, best, card & LANE_START, card)
        score = weights[uint64(a)] + weights[uint64(b)] + weights[uint64(c)] + weights[uint64(d)] + weights[uint64(e)]
        state.scores[uint64(64 * (ply + turn) + card)] = score << 6 | card


@inlined
def best_card(state: State, ply: int, cards: int) -> int:
    if not cards & (cards - 1):
        return first(cards)
    best = -(1 << 30)
    while cards:
        best = max(best, state.scores[uint64(64 * ply + first(cards))])
        cards &= cards - 1
    return best & 63
