"""Bounds that need no search, at the start of a trick."""

from cardsearch.core.jit import inlined
from cardsearch.point_games.kernel.state import SEATS, WORTHS, State
from cardsearch.tricks.kernel.intrinsics import count, first


@inlined
def sure_trumps(state: State, held: int) -> tuple[int, int]:
    """What the makers, and what the others, must take with the top trumps."""
    trumps = held & state.trumps
    if not trumps:
        return 0, 0
    makers = 0
    for seat in range(SEATS):
        makers |= state.hands[seat] * (state.makers >> seat & 1)
    side = makers if makers >> first(trumps) & 1 else ~makers
    against = trumps & ~side
    run, sure = trumps & ((against & -against) - 1), 0
    if state.trick_points:
        for seat in range(SEATS):
            sure = max(sure, count(run & state.hands[seat]))
    else:
        while run:
            sure += state.points[first(run)]
            run &= run - 1
    return (sure, 0) if side == makers else (0, sure)


@inlined
def nil_is_safe(state: State, held: int, leader: int) -> bool:
    """Whether a lone nil hand that is not on lead can go under whatever is led."""
    if state.nil & (state.nil - 1) or state.nil >> leader & 1:
        return False
    hand = rest = state.hands[first(state.nil)] & held
    while rest:
        lower = state.suit[first(rest)] & -(2 << first(rest))
        if count(held & ~hand & lower) > count(hand & lower):
            return False
        rest &= rest - 1
    return not hand & state.trumps


@inlined
def _cheapest(state: State, cards: int, number: int) -> int:
    """The fewest points that so many of the cards can have."""
    points, number = 0, min(number, count(cards))
    for kind in range(WORTHS):
        taken = min(number, count(cards & state.worth_cards[kind]))
        points, number = points + taken * state.worths[kind], number - taken
        if not number:
            break
    return points


@inlined
def cashed(state: State, held: int, leader: int) -> int:
    """What the leader takes by playing top trumps, and then the top cards of other suits while nobody can ruff."""
    hand, suits = state.hands[leader] & held, held
    others, winners, points, ruffers = held & ~hand, 0, 0, 0
    while suits:
        suit = state.suit[first(suits)]
        suits, rivals = suits & ~suit, others & suit
        run = hand & suit & ((rivals & -rivals) - 1)
        if not (run or suit & state.trumps):
            continue
        rounds, longest = count(run), 0
        for seat in range(SEATS):
            length = count(state.hands[seat] & rivals)
            longest = max(longest, length)
            rounds = min(rounds, length) if ruffers >> seat & 1 else rounds
        if rounds >= longest and not ruffers:
            run, rounds = hand & suit, count(hand & suit)
        for seat in range(SEATS):
            ruffers |= (count(state.hands[seat] & rivals & state.trumps) > rounds) << seat
            if rounds and not state.trick_points:
                points += _cheapest(state, state.hands[seat] & rivals, rounds)
        for _ in range(rounds):
            winners, run = winners | run & -run, run & run - 1
    if state.trick_points:
        return count(winners)
    thrown = 0
    for seat in range(SEATS):
        thrown += _cheapest(state, state.hands[seat] & others, count(winners))
    return _cheapest(state, winners, count(winners)) + max(points, thrown)
