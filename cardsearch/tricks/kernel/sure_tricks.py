"""Verdicts without search: tricks that the leader's side can cash, and trumps that must win."""

from cardsearch.core.jit import inlined
from cardsearch.tricks.cards import WHOLE_SUIT
from cardsearch.tricks.kernel.bits import WON, Hands, down_to, length, top_runs
from cardsearch.tricks.kernel.intrinsics import count, first
from cardsearch.tricks.kernel.table import UNKNOWN


@inlined
def sure_verdict(hands: Hands, lengths: int, trumps: int, target: int, left: int) -> int:
    """A verdict on taking `target` of the `left` tricks, or `UNKNOWN`."""
    verdict = trump_verdict(hands, trumps, target, left)
    return cashing_verdict(hands, lengths, lengths, trumps, target, left) if verdict == UNKNOWN else verdict


@inlined
def trump_verdict(hands: Hands, trumps: int, target: int, left: int) -> int:
    """From the trumps that one hand must make, however anyone plays."""
    ours, theirs = (hands[0] | hands[2]) & trumps, (hands[1] | hands[3]) & trumps
    if ours | theirs:
        for turn in range(4):
            if turn & 1:
                ranks = _trump_tricks(hands[turn] & trumps, ours, left - target + 1)
            else:
                ranks = _trump_tricks(hands[turn] & trumps, theirs, target)
            if ranks != UNKNOWN:
                return ranks if turn & 1 else ranks | WON
    return UNKNOWN


@inlined
def _trump_tricks(held: int, enemy: int, wanted: int) -> int:
    """The ranks by which one hand's trumps must win `wanted` tricks: each enemy trump beats at most one."""
    spare = count(held) - wanted
    if spare < 0:
        return UNKNOWN
    if count(enemy) <= spare:
        return 0
    while held:
        ranks = down_to(first(held))
        held &= held - 1
        wanted -= 1
        if wanted + count(enemy & ranks) <= 0:
            return ranks
    return UNKNOWN


@inlined
def _suit_winners(own_run: int, partner_run: int, lengths: int, start: int, rounds: int) -> tuple[int, int, int]:
    """Tricks in one suit for the leader, then for partner, in at most `rounds`; and the ranks for the latter.

    The leader holds the suit's top `own_run` cards, and partner the `partner_run` below them.
    """
    own_length, partner_length = length(lengths, start, 0), length(lengths, start, 2)
    enemy_length = max(length(lengths, start, 1), length(lengths, start, 3))
    if own_run >= max(enemy_length, partner_length):
        return min(own_length, rounds), 0, max(enemy_length, partner_length)
    both = own_run + partner_run
    reach = partner_length if both >= max(enemy_length, own_length) else min(both, partner_length)
    partners = max(0, min(reach, rounds) - own_run)
    own = min(own_run, rounds)
    return own, partners, min(both, own + partners, max(enemy_length, own_length) if not own_run else both)


@inlined
def cashing_verdict(hands: Hands, lengths: int, shortest: int, trumps: int, target: int, left: int) -> int:
    """The leader cashes trumps, then side suits that nobody can ruff, then crosses to partner's winners.

    Where the opponents' lengths are in doubt, `lengths` has the most that they can be and `shortest` the least.
    """
    own_runs = top_runs(hands[0])
    partner_runs = top_runs(hands[2] | own_runs) ^ own_runs
    drawn = partner_trumps = ranks = 0
    entry = False
    ruffers = 0  # for each opponent who still has a trump when the leader's are cashed, that turn's bit
    own_side_tricks = side_tricks = left  # past these, a hand with only trumps left would have to ruff
    if trumps:
        start = first(trumps)
        own_run = count(own_runs & trumps)
        drawn, partner_trumps, depth = _suit_winners(own_run, count(partner_runs & trumps), lengths, start, left)
        ranks = ((1 << depth) - 1) << start
        entry = partner_trumps > 0 and length(lengths, start, 0) > drawn
        ruffers = (length(lengths, start, 1) > drawn) << 1 | (length(lengths, start, 3) > drawn) << 3
        own_side_tricks = left - length(lengths, start, 2)
        side_tricks = min(own_side_tricks, left - length(lengths, start, 0))
    own_ranks = ranks & own_runs
    own_total = both_total = 0
    for start in range(0, 64, 16):
        suit = WHOLE_SUIT << start
        if suit == trumps or not (own_runs | partner_runs) & suit:
            continue
        rounds = left
        if ruffers & 2:
            rounds = length(shortest, start, 1)
        if ruffers & 8:
            rounds = min(rounds, length(shortest, start, 3))
        own, partners, depth = _suit_winners(count(own_runs & suit), count(partner_runs & suit), lengths, start, rounds)
        own_ranks |= ((1 << min(depth, own, max(0, target - drawn - own_total))) - 1) << start
        own_total += own
        ranks |= ((1 << depth) - 1) << start
        both_total += own + partners
        entry |= partners > 0 and length(lengths, start, 0) > own
    if drawn + min(own_total, own_side_tricks) >= target:
        return own_ranks | WON
    if entry and drawn + partner_trumps + min(both_total, side_tricks) >= target:
        return ranks | WON
    return UNKNOWN
