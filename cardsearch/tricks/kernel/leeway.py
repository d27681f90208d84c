"""How far the losing side's suit lengths may change without changing a verdict. It spares the search many discards.

Let a hand of that side give up some cards of side suits, and get as many small ones. The winning side can still follow
its proof, by pretending that the hand is as it was. A card that the hand kept is played as before, and a new
one stands for a small card of its suit, or for the discard of one that it gave up. The pretence fails in two ways:

- A new card is led or follows suit, where the hand had no small card there to stand for.
- The hand shows out where it used to follow, and so may ruff, or no longer takes a trick that the proof counts on.

*Limits* rule those out. They are laid out as lengths are, in four bits for each suit and turn: the suit may not grow;
it may shrink by two at most; by one at most; not at all. So `|` joins them. The winning side's limits mean nothing.

Two discards leave the same hand but for one such exchange. So when one fails, the limits tell which others must.
"""

from cardsearch.core.jit import inlined
from cardsearch.tricks.cards import PACK, WHOLE_SUIT
from cardsearch.tricks.kernel.bits import LANE_START, TOPS, Hands, suits_of, turned
from cardsearch.tricks.kernel.intrinsics import count

NO_GROWING = 1
_TWO_FEWER, _ONE_FEWER, _NO_FEWER = 2, 4, 8
_EACH = 0x1111 * TOPS
_EVEN_TURNS = 0x0F0F * TOPS


@inlined
def _any_of(fours: int) -> int:
    """The lowest of each four bits, where any of them is set."""
    fours |= fours >> 1
    return (fours | fours >> 2) & _EACH


@inlined
def still_following(rounds: int, length: int) -> int:
    """Turn 0's limits, if it must follow to a tally of rounds. `length` is its own tally."""
    suits = suits_of(rounds)
    one_more = rounds << 1 | suits
    two_more = one_more << 1 | suits
    short_of_one, short_of_two = suits_of(one_more & PACK & ~length), suits_of(two_more & PACK & ~length)
    return suits * _TWO_FEWER | short_of_two * _ONE_FEWER | short_of_one * _NO_FEWER


@inlined
def limits_before(limits: int, led: int, winner: int) -> int:
    """Limits from after a trick, for the turns of that trick. The winner's card counted, so its suit is limited."""
    return turned(limits, -winner & 3) | _TWO_FEWER << (led & LANE_START) + 4 * winner


@inlined
def with_this_trick(limits: int, hands: Hands, lengths: int, trumps: int, leads: int, ranks: int) -> int:
    """Add what a proof asks of its first trick, in which the suits of the cards `leads` were led."""
    led = suits_of(leads) * 0xFFF0  # for the three who follow
    held = _any_of(lengths)
    small = 0
    for turn in range(4):
        small |= suits_of(hands[turn] & ~ranks) << 4 * turn
    # Where a hand was void, a new card is harmless unless the lead won for want of any other.
    alone = (TOPS ^ (held >> 4 | held >> 8 | held >> 12) & TOPS) * 0xFFFF
    limits |= (TOPS | led & (held | alone)) & _EACH & ~small

    # A hand without trumps or limits may show out early: whatever it then discards does not matter either.
    bound = limits & _EACH * 14 | lengths & (trumps | trumps << 3)
    bound |= bound >> 32
    following = (_any_of(bound | bound >> 16) & 0xFFFF) * TOPS & held & led & ~trumps
    two_at_most = following & ~(lengths >> 3 | lengths >> 2 | lengths >> 1 & lengths)
    return limits | following * _TWO_FEWER | two_at_most * _ONE_FEWER | (two_at_most & ~(lengths >> 1)) * _NO_FEWER


@inlined
def no_better(turn: int, discard: int, verdict: int, limits: int, trumps: int, cards: int) -> tuple[int, int]:
    """Those of `cards` that fail because a discard did, and the limits once they have used up a card of the leeway."""
    own = limits >> 4 * turn
    if (verdict | trumps) >> discard & 1 or own >> (discard & LANE_START) & NO_GROWING:
        return 0, limits
    spared = (~own >> 3 & TOPS) * WHOLE_SUIT & ~trumps & cards
    return spared, limits | limits << 1 & suits_of(spared) * (_ONE_FEWER | _NO_FEWER) << 4 * turn


@inlined
def exchangeable(limits: int, suit: int, turn: int) -> int:
    """How many cards of a side suit a turn may pass to its partner, unseen by the winning side.

    That side does not know which suit a new card came in exchange for, and pretends that it was any which may vary.
    A wrong guess lets that suit grow, so a suit may vary only if it may grow in both hands.
    """
    own, partners = limits >> 16 * suit + 4 * turn & 15, limits >> 16 * suit + 4 * (turn ^ 2)
    if (own | partners) & NO_GROWING:
        return 0
    return 0 if own & _NO_FEWER else 1 if own & _ONE_FEWER else 2 if own & _TWO_FEWER else count(WHOLE_SUIT)


@inlined
def folded(limits: int, won: bool) -> int:
    """The losing side's limits, in the upper half of a word. `won` says that the leader's side wins."""
    losers = limits >> 4 * won & _EVEN_TURNS
    return (losers | losers >> 28) << 32


@inlined
def unfolded(word: int) -> int:
    half = word >> 32 & 0xFFFF_FFFF
    return ((half | half << 28) & _EVEN_TURNS) * 0x11
