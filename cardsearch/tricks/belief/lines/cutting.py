"""Where to cut the defenders' cards into blocks: what each cut is worth, and ladders of ever more cuts."""

import math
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

MOST_DEALS, FEWEST_DEALS, SOLVING_NODES = 120, 30, 300_000
"""The cuts are tried on as many deals as so many nodes solve. Up to four times as many go on reaching the fewest."""
FEWEST_LAYOUTS = 600
"""So many are searched quickly, so no cut is dropped for the sake of having fewer."""
WORTH_SOLVING = 0.001
"""A cut with less promise is taken to lose nothing double dummy."""
RUNG = 1.7
"""Each choice of blocks on a ladder has at least so many times the layouts of the last."""


@dataclass(frozen=True)
class Cuts:
    """A cut lies between two runs of touching cards of one suit, and is named by the lower run."""

    view: View
    worth: dict[Hand, float]
    """The share of the deals made that each cut saves, for each doubling of the layouts that it costs."""

    @classmethod
    def valued(cls, view: View, deals: Deals, state: State) -> "Cuts":
        """Drop the cuts one by one, the cheapest first. `deals` are a sample.

        A cut saves the share of deals that are lost double dummy without it, and something for its promise. The
        first grows as other cuts go, so only the cheapest cut needs valuing again.
        """
        blocks, deals, worth = runs_of(view), _made(view, deals, state), dict[Hand, float]()
        cuts = [lower for upper, lower in pairwise(blocks.cards) if _suit(upper) == _suit(lower)]
        promise = {cut: _promise(view, cut) for cut in cuts}
        loss, alive = dict.fromkeys(cuts, 0.0), np.ones(len(deals), np.bool_)
        while loss:
            survivors: dict[Hand, Bools] = {}
            cost = {cut: math.log2(blocks.number / _without(blocks, cut).number) + 1e-9 for cut in loss}
            while (cut := min(loss, key=lambda cut: (loss[cut] + promise[cut]) / cost[cut])) not in survivors:
                survivors[cut] = alive.copy()
                if promise[cut] >= WORTH_SOLVING and alive.any():
                    made = _makes(_without(blocks, cut), deals[alive], state)
                    survivors[cut][np.flatnonzero(alive)[: len(made)]] = made
                    loss[cut] = (1 - np.mean(made or [False])) * alive.mean()
            blocks, alive = _without(blocks, cut), survivors[cut]
            worth[cut] = max([(loss.pop(cut) + promise[cut]) / cost[cut], *worth.values()]) * 1.001 + 1e-9
        return cls(view, worth)

    def worth_below(self, block: Hand) -> float:
        """That of the cut under a block, or 0 at the bottom of a suit."""
        lower = self.view.layout.missing & _suit(block).cards & -(1 << block.bit_length())
        return next((worth for cut, worth in self.worth.items() if cut & lower & -lower), 0.0)

    def worths_lacking(self, blocks: Blocks) -> list[float]:
        """The worth of each cut that these blocks lack."""
        tops = sum(block & -block for block in blocks.cards)
        return [worth for cut, worth in self.worth.items() if not cut & tops]

    def ladder(
        self, layouts: float, least: float, rng: np.random.Generator | None = None, whim: float = 0
    ) -> tuple[Blocks, ...]:
        """Ever finer blocks, up to the finest that can be searched.

        The first have the cuts that are worth `least`, as far as so many layouts allow. With `rng`, each cut's worth
        is misjudged by a random factor, whose logarithm has the spread `whim`.
        """
        worth = {cut: each * rng.lognormal(0, whim) if rng else each for cut, each in self.worth.items()}
        coarser = list(accumulate(sorted(worth, key=worth.__getitem__), _without, initial=runs_of(self.view)))
        wanted = coarser[sum(each < least for each in worth.values())].number
        choices = [each for each in coarser if len(each.cards) <= MOST_BLOCKS and each.number <= MOST_LAYOUTS][::-1]
        most = min(max(wanted, FEWEST_LAYOUTS), layouts)
        rungs = [choices[max(sum(each.number <= most for each in choices) - 1, 0)]]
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
