"""Where to cut the defenders' cards into blocks: merge neighbours one by one, the least missed cut first."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from cardsearch.core.position import Deals
from cardsearch.tricks.belief.lines.layouts import Blocks
from cardsearch.tricks.cards import Hand, cards_above, cards_in, hand_of, suit_of
from cardsearch.tricks.kernel.state import State
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import Play, equal_cards
from cardsearch.tricks.solver import makes_at_all
from cardsearch.tricks.view import View

SOLVED_DEALS = 60
WORTH_SOLVING = 0.001


def runs_of(view: View) -> Blocks:
    """The finest blocks, which lose nothing: one for each run of touching cards."""
    layout = view.layout
    return Blocks(view, tuple(map(hand_of, equal_cards(layout.missing, layout.live))))


def coarser(view: View, deals: Deals, state: State, rng: np.random.Generator | None = None) -> Iterator[Blocks]:
    """Ever fewer blocks, down to one a suit. `deals` are a sample that declarer makes double dummy.

    A cut is worth the share of those deals that are lost without it, and something for its promise. The first grows
    as other cuts go, so only the cheapest cut needs valuing again.
    """
    blocks, deals = runs_of(view), deals[:SOLVED_DEALS]
    cuts = [lower for upper, lower in pairwise(blocks.cards) if _suit(upper) == _suit(lower)]
    promise = {cut: _promise(view, cut) * (rng.lognormal(0, 0.7) if rng else 1) for cut in cuts}
    loss, alive = dict.fromkeys(cuts, 0.0), np.ones(len(deals), np.bool_)
    yield blocks
    while loss:
        survivors: dict[Hand, np.ndarray] = {}
        while (cut := min(loss, key=lambda cut: loss[cut] + promise[cut])) not in survivors:
            survivors[cut] = alive.copy()
            if promise[cut] >= WORTH_SOLVING:
                survivors[cut][alive] = _makes(_without(blocks, cut), deals[alive], state)
                loss[cut] = (alive.sum() - survivors[cut].sum()) / max(len(deals), 1)
        blocks, alive = _without(blocks, cut), survivors[cut]
        del loss[cut]
        yield blocks


def _suit(cards: Hand) -> int:
    return suit_of(cards.bit_length() - 1)


def _without(blocks: Blocks, cut: Hand) -> Blocks:
    return blocks.merged(next(place for place, block in enumerate(blocks.cards) if block & cut) - 1)


def _promise(view: View, cut: Hand) -> float:
    """What the cards just above `cut` may be worth to a declarer who cannot see, as in a safety play."""
    layout, top = view.layout, next(cards_in(cut))
    suit, above = suit_of(top), cards_above(top)
    hands = [layout.held(seat) & suit.cards for seat in view.controlled]
    theirs, longest = layout.missing & above, max(map(int.bit_count, hands))
    winners = (sum(hands) & cards_above(next(cards_in(theirs)))).bit_count()
    between = sum(hands) & above & -(1 << theirs.bit_length())
    if not between or winners >= longest:
        return 0.0
    rounds = (sum(hands) & above & ~between).bit_count()
    weight = (1 + (suit == layout.play.trump)) * min(between.bit_count(), 2) * (longest - winners) / 2
    return 0.04 * weight * 0.4 ** theirs.bit_count() * (0.3 if rounds >= longest else 1)


def _makes(blocks: Blocks, deals: Deals, state: State) -> list[bool]:
    """Double dummy, with each block promoted to the rank of its top card."""
    view, play = blocks.view, blocks.view.layout.play
    live = list(cards_in(view.layout.live))
    ranked = dict(zip(sorted(live, key=lambda card: (blocks.standing_for(card), card)), live, strict=True))
    promoted = np.sum([(deals >> card & 1) << rank for card, rank in ranked.items()], axis=0)
    trick = Play(play.trump, play.leader, tuple(map(ranked.__getitem__, play.trick)))
    need = target(view) - play.won_by(view.mover.side)
    return [makes_at_all(state, deal, trick, need) for deal in promoted]
