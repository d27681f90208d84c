"""Which card to try first in a game of two sides. Beyond the horizon it is the only one, and so a policy."""

from numba import int64

from cardsearch.core.jit import inlined
from cardsearch.point_games.kernel.state import (
    FEATURES,
    State,
    beaters,
    best_of,
    cards_of,
    led_of,
    played,
    points_of,
    seat_of,
    winner_of,
)
from cardsearch.tricks.kernel.intrinsics import count, first, last

WEIGHTS = (
    (120, 6, 0, -4, 1, -25, 0, 17, -5, 30, 25, 0),
    (0, 3, -1, -16, -4, 50, -3, 0, 0, 10, 0, -20),
    (120, 6, -6, 0, 1, -37, 0, 0, 0, 10, 0, 20),
    (120, 9, -6, 0, 6, -12, 0, 0, 0, 10, 0, 0),
)
"""Of the features in `merit`: for the others' lead and the makers', and then for their later cards. They change only
the speed, and `python -m benchmarks.point_games fit` fits them again."""
_NIL = 256


@inlined
def merit(state: State, held: int, trick: int, card: int) -> int:
    """It guesses how the trick ends: whoever is behind takes it if they can, and the others give or save points."""
    seat, after, branches = seat_of(trick), played(state, trick, card), 0
    winner, best, points, suit = winner_of(after), best_of(after), points_of(after), state.suit[led_of(after)]
    player = seat
    for _ in range(state.size - cards_of(after)):
        player = state.next_seat[player]
        hand = state.hands[player] & held
        hand = hand & suit if hand & suit else hand
        higher, opposed = hand & beaters(state, best), (state.makers >> player ^ state.makers >> winner) & 1
        branches += count(hand) * ((state.makers >> player ^ state.makers >> seat) & 1)
        if state.nil >> player & 1 or (state.nil >> winner & 1 and opposed):
            takes = higher == hand
        else:
            takes = higher != 0 and (opposed or state.nil >> winner & 1 or higher == hand)
        if takes:
            winner, best = player, last(higher) if state.nil and opposed else first(higher)
        points += state.points[first(hand) if takes or not opposed else last(hand)] >> 1
    ours = not (state.makers >> winner ^ state.makers >> seat) & 1
    above = count(held & state.suit[card] & ((1 << card) - 1))
    if state.nil:
        if state.nil >> winner & 1:
            return above - _NIL if ours else above + _NIL
        if state.nil >> seat & 1:
            return -above
        return int(above + _NIL // 4 * ours - _NIL // 16 * (state.trumps >> card & 1) - branches)
    length, row = (
        count(state.hands[seat] & held & state.suit[card]),
        2 * (cards_of(trick) > 0) + (state.makers >> seat & 1),
    )
    features = (
        int64(ours),
        points * ours,
        points * (not ours),
        branches,
        above,
        state.trumps >> card & 1,
        state.points[card],
        int64(not above),
        length,
        int64(state.killers[count(held), seat] == card),
        int64(winner == seat),
        int64(length == 1),
    )
    total = 0
    for feature in range(FEATURES):
        total += state.weights[row, feature] * features[feature]
    return int(total)
