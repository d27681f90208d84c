"""The double-dummy search: can the leader's side take so many tricks, with every card face up?

It is alpha-beta with a window of width zero. One call plays a whole trick, in four nested loops.
"""

from typing import NamedTuple

from numba import int64
from numba.types import UniTuple

from cardsearch.core.jit import compiled, inlined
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
from cardsearch.tricks.kernel.guards import guarded_verdict
from cardsearch.tricks.kernel.intrinsics import count
from cardsearch.tricks.kernel.leeway import limits_before, no_better, with_this_trick
from cardsearch.tricks.kernel.ordering import best_card, learn, ranking, survey
from cardsearch.tricks.kernel.state import STATE_TYPE, State, must_stop
from cardsearch.tricks.kernel.sure_tricks import ruffing_verdict, sure_verdict, tallies_of
from cardsearch.tricks.kernel.table import UNKNOWN, expect, look_up, remember
from cardsearch.tricks.kernel.vectors import Vector


class Turn(NamedTuple):
    """How far one hand has come in trying its cards."""

    cards: int
    """Those still to try, one from each run."""
    tried: int
    verdict: int
    limits: int


@inlined
def quick_verdict(state: State, hands: Hands, lengths: int, target: int) -> tuple[int, int]:
    """At the start of a trick: from sure tricks, from guards or from the table. `UNKNOWN` if it takes a search."""
    tallies = tallies_of(lengths)
    verdict, limits = sure_verdict(hands, tallies, tallies, state.trumps, target)
    if verdict == UNKNOWN and state.trumps:
        verdict, limits = ruffing_verdict(hands, tallies, state.trumps, target)
    if verdict == UNKNOWN:
        verdict, limits = guarded_verdict(hands, tallies, state.trumps, target)
    return look_up(state, hands, lengths, target, 0) if verdict == UNKNOWN else (verdict, limits)


@inlined
def _begin(state: State, hands: Hands, turn: int, led: int, best: int, forced: int) -> tuple[Turn, Vector]:
    """A turn with no card tried, and the ranking of its cards."""
    cards = forced & hands[turn] or run_ends(playable(hands[turn], led) if turn else hands[0])
    return Turn(cards, 0, 0, 0), ranking(state, count(hands[0]), hands, turn, led, best, cards)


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


@inlined
def take_in(
    state: State, hands: Hands, turn: int, led: int, card: int, verdict: int, limits: int, so_far: Turn
) -> Turn:
    """`back_up`, with limits. It learns from a card that succeeds after others failed."""
    tried = so_far.tried | 1 << card
    if (verdict >= WON) == (turn & 1 == 0):
        if so_far.tried:
            learn(state, hands, turn, led, tried, card)
        return Turn(0, tried, verdict, limits)
    joined, cards = back_up(hands, turn, card, verdict, so_far.verdict, so_far.cards)
    if turn and not hands[turn] & lane(led):
        spared, limits = no_better(turn, card, verdict, limits, state.trumps, cards)
        cards ^= spared
    return Turn(cards, tried, joined, so_far.limits | limits)


@compiled(UniTuple(int64, 2)(STATE_TYPE, int64, int64, int64, int64, int64, int64, int64))
def _play_trick(
    state: State, h0: int, h1: int, h2: int, h3: int, lengths: int, target: int, forced: int
) -> tuple[int, int]:
    hands = (h0, h1, h2, h3)
    trumps, left = state.trumps, count(h0)
    if must_stop(state):
        return 0, 0
    survey(state, left, hands, lengths, target, True)

    led = 0
    turn0, keys0 = _begin(state, hands, 0, 0, 0, forced)
    while turn0.cards:
        led = best_card(state, left, 0, keys0, turn0.cards)
        turn1, keys1 = _begin(state, hands, 1, led, led, forced)
        while turn1.cards:
            second = best_card(state, left, 1, keys1, turn1.cards)
            best1 = better(led, second, trumps)
            turn2, keys2 = _begin(state, hands, 2, led, best1, forced)
            while turn2.cards:
                third = best_card(state, left, 2, keys2, turn2.cards)
                best2 = better(best1, third, trumps)
                turn3, keys3 = _begin(state, hands, 3, led, best2, forced)
                while turn3.cards:
                    fourth = best_card(state, left, 3, keys3, turn3.cards)
                    best = better(best2, fourth, trumps)
                    trick = 1 << led | 1 << second | 1 << third | 1 << fourth
                    winner = holder(hands, best)
                    wanted = left - target if winner & 1 else target - 1  # by the next leader's side
                    verdict, limits = WON if wanted == 0 else 0, 0
                    if 0 < wanted < left:
                        rest = lengths_after(lengths, (led, second, third, fourth), winner)
                        expect(state, rest)
                        a, b, c, d = after = rotated(after_trick(hands, trick), winner)
                        state.nodes += 1
                        verdict, limits = quick_verdict(state, after, rest, wanted)
                        if verdict == UNKNOWN:
                            verdict, limits = _play_trick(state, a, b, c, d, rest, wanted, 0)
                        verdict, limits = ranks_before(verdict, trick), limits_before(limits, led, winner)
                    verdict = (verdict ^ WON if winner & 1 else verdict) | trick_ranks(trick, best)
                    turn3 = take_in(state, hands, 3, led, fourth, verdict, limits, turn3)
                turn2 = take_in(state, hands, 2, led, third, turn3.verdict, turn3.limits, turn2)
            turn1 = take_in(state, hands, 1, led, second, turn2.verdict, turn2.limits, turn1)
        turn0 = take_in(state, hands, 0, led, led, turn1.verdict, turn1.limits, turn0)

    verdict = turn0.verdict
    limits = with_this_trick(turn0.limits, hands, lengths, trumps, 1 << led if verdict >= WON else h0, verdict)
    if not forced and not state.abandoned:
        remember(state, hands, lengths, target, 0, verdict, limits)
    return verdict, limits


@compiled(UniTuple(int64, 2)(STATE_TYPE, UniTuple(int64, 4), int64, int64, int64))
def verdict_and_limits(state: State, hands: Hands, lengths: int, target: int, forced: int) -> tuple[int, int]:
    """`search`, with the limits of leeway.py."""
    state.nodes += 1
    verdict, limits = (UNKNOWN, 0) if forced else quick_verdict(state, hands, lengths, target)
    if verdict == UNKNOWN:
        return _play_trick(state, hands[0], hands[1], hands[2], hands[3], lengths, target, forced)
    return verdict, limits


@compiled(int64(STATE_TYPE, UniTuple(int64, 4), int64, int64, int64))
def search(state: State, hands: Hands, lengths: int, target: int, forced: int) -> int:
    """The verdict on the leader's side taking `target` tricks, where 0 < `target` <= the tricks left.

    Whoever holds one of the cards `forced` must play it to this trick: that is how a search starts in mid-trick.
    """
    return verdict_and_limits(state, hands, lengths, target, forced)[0]
