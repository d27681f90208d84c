"""The double-dummy search: can the leader's side take so many tricks, with every card face up?

It is alpha-beta with a window of width zero. One call plays a whole trick, in four nested loops.
"""

from numba import int64

from cardsearch.core.jit import inlined, typed
from cardsearch.tricks.kernel.bits import (
    WON,
    Hands,
    after_trick,
    better,
    down_to,
    holder,
    lane,
    lengths_after,
    playable,
    ranks_before,
    rotated,
    run_ends,
    run_start,
    trick_ranks,
)
from cardsearch.tricks.kernel.intrinsics import count
from cardsearch.tricks.kernel.ordering import best_card, score_cards, urgency_of
from cardsearch.tricks.kernel.state import STATE_TYPE, State, must_stop
from cardsearch.tricks.kernel.sure_tricks import sure_verdict
from cardsearch.tricks.kernel.table import UNKNOWN, look_up, remember


@inlined
def _choices(
    state: State, hands: Hands, lengths: int, urgency: int, ply: int, turn: int, led: int, best: int, forced: int
) -> int:
    """The cards worth trying, one from each run, scored."""
    if forced & hands[turn]:
        return forced & hands[turn]
    cards = run_ends(playable(hands[turn], led) if turn else hands[0])
    score_cards(state, hands, lengths, urgency, ply, turn, led, best, cards)
    return cards


@inlined
def back_up(hands: Hands, turn: int, card: int, verdict: int, so_far: int, cards: int) -> tuple[int, int]:
    """Take in the verdict on one card. Returns the turn's verdict so far, and the cards still to try."""
    if (verdict >= WON) == (turn & 1 == 0):
        return verdict, 0
    if verdict >> run_start(hands[turn], card) & 1:
        # The card stood for its whole run, so the verdict depends on that run staying whole.
        return so_far | verdict | down_to(card), cards ^ 1 << card
    # The card's rank did not matter, and so any other small card of its suit fails too.
    return so_far | verdict, cards & ~(lane(card) & ~verdict)


@typed(int64(STATE_TYPE, int64, int64, int64, int64, int64, int64, int64))
def search(state: State, h0: int, h1: int, h2: int, h3: int, lengths: int, target: int, forced: int) -> int:
    """The verdict on the leader's side taking `target` tricks, where 0 < `target` <= the tricks left.

    Whoever holds one of the cards `forced` must play it to this trick: that is how a search starts in mid-trick.
    """
    hands = (h0, h1, h2, h3)
    trumps = state.trumps
    left = count(h0)
    state.nodes += 1
    if not forced:
        verdict = sure_verdict(hands, lengths, trumps, target, left)
        if verdict == UNKNOWN:
            verdict = look_up(state, hands, lengths, target, 0)
        if verdict != UNKNOWN:
            return verdict
    if must_stop(state):
        return 0

    ply, urgency = 4 * left, urgency_of(target, left)
    verdict0, cards0 = 0, _choices(state, hands, lengths, urgency, ply, 0, 0, 0, forced)
    while cards0:
        led = best_card(state, ply, cards0)
        verdict1, cards1 = 0, _choices(state, hands, lengths, urgency, ply, 1, led, led, forced)
        while cards1:
            second = best_card(state, ply + 1, cards1)
            best1 = better(led, second, trumps)
            verdict2, cards2 = 0, _choices(state, hands, lengths, urgency, ply, 2, led, best1, forced)
            while cards2:
                third = best_card(state, ply + 2, cards2)
                best2 = better(best1, third, trumps)
                verdict3, cards3 = 0, _choices(state, hands, lengths, urgency, ply, 3, led, best2, forced)
                while cards3:
                    fourth = best_card(state, ply + 3, cards3)
                    best = better(best2, fourth, trumps)
                    trick = 1 << led | 1 << second | 1 << third | 1 << fourth
                    winner = holder(hands, best)
                    wanted = left - target if winner & 1 else target - 1  # by the next leader's side
                    if wanted == 0:
                        verdict = WON
                    elif wanted == left:
                        verdict = 0
                    else:
                        a, b, c, d = rotated(after_trick(hands, trick), winner)
                        rest = lengths_after(lengths, (led, second, third, fourth), winner)
                        verdict = ranks_before(search(state, a, b, c, d, rest, wanted, int64(0)), trick)
                    verdict = (verdict ^ WON if winner & 1 else verdict) | trick_ranks(trick, best)
                    verdict3, cards3 = back_up(hands, 3, fourth, verdict, verdict3, cards3)
                verdict2, cards2 = back_up(hands, 2, third, verdict3, verdict2, cards2)
            verdict1, cards1 = back_up(hands, 1, second, verdict2, verdict1, cards1)
        verdict0, cards0 = back_up(hands, 0, led, verdict1, verdict0, cards0)

    if not forced and not state.abandoned:
        remember(state, hands, lengths, target, 0, verdict0)
    return verdict0
