"""Where to cut the defenders' cards into blocks: what each cut is worth, and ladders of ever more cuts."""

from dataclasses import dataclass
from itertools import accumulate, pairwise, takewhile

import numpy as np

from cardsearch.core.position import Deals
from cardsearch.tricks.belief.lines.layouts import Blocks, Bools
from cardsearch.tricks.cards import Hand, Suit, cards_above, cards_in, hand_of, suit_of
from cardsearch.tricks.kernel.line_state import MOST_BLOCKS, MOST_LAYOUTS
from cardsearch.tricks.kernel.state import NO_LIMIT, State
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import Play, equal_cards
from cardsearch.tricks.solver import makes_at_all
from cardsearch.tricks.view import View

MOST_DEALS, FEWEST_DEALS, SOLVING_NODES = 120, 30, 400_000
"""The cuts are tried on as many deals as so many nodes solve. Up to four times as many go on reaching the fewest."""
BEARABLE_LOSS, FEWEST_LAYOUTS, MOST_NEEDED = 0.04, 2000, 7000
"""The first blocks may lose that share of the deals made, as long as their layouts stay within those limits."""
WORTH_SOLVING = 0.001
"""A cut with less promise is taken to lose nothing double dummy."""
RUNG = 1.7
"""Each choice of blocks on a ladder has at least so many times the layouts of the last."""


@dataclass(frozen=True)
class Cuts:
    """A cut lies between two runs of touching cards of one suit, and is named by the lower run."""

    view: View
    worth: dict[Hand, float]
    layouts_needed: int
    """Fewer would lose too many deals double dummy."""

    @classmethod
    def valued(cls, view: View, deals: Deals, state: State) -> "Cuts":
        """Drop the cuts one by one, the cheapest first. `deals` are a sample.

        A cut is worth the share of deals that are lost double dummy without it, and something for its promise. The
        first grows as other cuts go, so only the cheapest cut needs valuing again.
        """
        blocks, deals, worth = runs_of(view), _made(view, deals, state), dict[Hand, float]()
        cuts = [lower for upper, lower in pairwise(blocks.cards) if _suit(upper) == _suit(lower)]
        promise = {cut: _promise(view, cut) for cut in cuts}
        loss, alive = dict.fromkeys(cuts, 0.0), np.ones(len(deals), np.bool_)
        needed = blocks.number
        while loss:
            survivors: dict[Hand, Bools] = {}
            while (cut := min(loss, key=lambda cut: loss[cut] + promise[cut])) not in survivors:
                survivors[cut] = alive.copy()
                if promise[cut] >= WORTH_SOLVING and alive.any():
                    made = _makes(_without(blocks, cut), deals[alive], state)
                    survivors[cut][np.flatnonzero(alive)[: len(made)]] = made
                    loss[cut] = (1 - np.mean(made or [False])) * alive.mean()
            blocks, alive = _without(blocks, cut), survivors[cut]
            worth[cut] = max([loss.pop(cut) + promise[cut], *worth.values()]) * 1.001 + 1e-9
            needed = blocks.number if alive.sum() >= (1 - BEARABLE_LOSS) * len(alive) else needed
        return cls(view, worth, min(max(needed, FEWEST_LAYOUTS), MOST_NEEDED))

    def worth_below(self, block: Hand) -> float:
        """That of the cut under a block, or 0 at the bottom of a suit."""
        lower = self.view.layout.missing & _suit(block).cards & -(1 << block.bit_length())
        return next((worth for cut, worth in self.worth.items() if cut & lower & -lower), 0.0)

    def ladder(self, layouts: float, rng: np.random.Generator, whim: float) -> tuple[Blocks, ...]:
        """Ever finer blocks, from the finest with at most so many layouts to the finest that can be searched.

        Each cut's worth is misjudged by a random factor, whose logarithm has the spread `whim`.
        """
        worth = {cut: each * rng.lognormal(0, whim) for cut, each in self.worth.items()}
        finer = accumulate(sorted(worth, key=worth.__getitem__), _without, initial=runs_of(self.view))
        choices = [each for each in finer if len(each.cards) <= MOST_BLOCKS and each.number <= MOST_LAYOUTS][::-1]
        rungs = [choices[max(sum(each.number <= layouts for each in choices) - 1, 0)]]
        for blocks in choices:
            if blocks.number >= RUNG * rungs[-1].number or (blocks is choices[-1] and blocks is not rungs[-1]):
                rungs.append(blocks)
        return tuple(rungs)


def runs_of(view: View) -> Blocks:
    """The finest blocks, which lose nothing: one for each run of touching cards."""
    layout = view.layout
    return Blocks(view, tuple(map(hand_of, equal_cards(layout.missing, layout.live))))


def _made(view: View, deals: Deals, state: State) -> Deals:
    """Some of the deals that declarer makes double dummy."""
    start, made = state["nodes"], []
    for number, deal in enumerate(deals[:MOST_DEALS]):
        if state["nodes"] - start > SOLVING_NODES * (1 if number >= FEWEST_DEALS else 4):
            break
        made += [number] * makes_at_all(state, deal, view.layout.play, target(view), view.mover.side)
    return deals[made]


def _suit(cards: Hand) -> Suit:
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
    """Double dummy, with each block promoted to its top card, for as many deals as the nodes allow."""
    view, play = blocks.view, blocks.view.layout.play
    ranked = blocks.promotion
    promoted = np.sum([(deals >> card & 1) << rank for card, rank in ranked.items()], axis=0)
    trick = Play(play.trump, play.leader, tuple(map(ranked.__getitem__, play.trick)))
    need = target(view) - play.won_by(view.mover.side)
    state["node_limit"] = state["nodes"] + 2 * SOLVING_NODES
    outcomes = (makes_at_all(state, deal, trick, need, view.mover.side) for deal in promoted)
    made = list(takewhile(lambda _: not state["abandoned"], outcomes))
    state["node_limit"], state["abandoned"] = NO_LIMIT, 0
    return made
