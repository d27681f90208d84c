"""Conflicts among many deals, and the share of a deal that they prove lost.

It can only help declarer to be told about the deal. Shuffle each block, and let one defender hold its first so many
cards: every layout is then one real deal. Tell declarer the shuffle, the lengths of some suits, and how the least
important blocks are shared, until few deals fit. Those are a *group*. Its conflicts share out the deals' weights as
pairs do, by a linear programme.
"""

import math
from typing import NamedTuple

import numpy as np

from cardsearch.core.position import Deals, Floats
from cardsearch.search.highs import new_highs, run
from cardsearch.tricks.belief.full.pairs import leaders_target
from cardsearch.tricks.belief.lines.climb import cover
from cardsearch.tricks.belief.lines.cutting import Cuts
from cardsearch.tricks.belief.lines.layouts import Bools, Ints, Layouts, counted_seat, deals_of
from cardsearch.tricks.cards import Hand, Suit, cards_in
from cardsearch.tricks.dealing import likelihood
from cardsearch.tricks.kernel.group_search import find_conflict
from cardsearch.tricks.kernel.group_state import GROUP, MOST_DEALS
from cardsearch.tricks.kernel.state import NO_LIMIT, State
from cardsearch.tricks.solver import from_leader
from cardsearch.tricks.view import View

LAYOUTS = 6500
GROUP_NODES, QUESTION_NODES, SHRINKING_NODES = 1_000_000, 400_000, 10_000


class Packing(NamedTuple):
    loss: float
    """The share of the group that every strategy loses, though it makes double dummy."""
    unused: float
    """The share of the given deal's weight that is left for other conflicts."""


class Group:
    """Up to `MOST_DEALS` deals, each given by the counted defender's missing cards. It is declarer's turn."""

    def __init__(self, view: View, hands: Ints, state: State) -> None:
        self._state, self._play, seat = state, view.layout.play, counted_seat(view)
        self._target, self._bits = leaders_target(view, self._play), 1 << np.arange(len(hands))
        self._open = int(np.bitwise_or.reduce(hands) ^ np.bitwise_and.reduce(hands))
        held = hands[:, None] >> np.array(list(cards_in(self._open)), np.int64) & 1
        self._memory = np.zeros(1, GROUP)[0]
        self._memory["moved"][: len(hands)] = held @ (1 << np.arange(held.shape[1]))
        self._memory["movers"][: held.shape[1]] = self._bits @ held
        [self._hands] = from_leader(deals_of(view, seat, hands[:1]), self._play)
        self._hands[(seat - self._play.leader) % 4] &= ~self._open
        self._hands[(seat.partner - self._play.leader) % 4] |= self._open

    def conflict(self, deals: Bools, nodes: int) -> Bools:
        """Some of the deals that no strategy wins, if so many nodes find any. Of several deals, each must make."""
        state, trick = self._state, np.array(self._play.trick, np.int64)
        state["node_limit"] = state["nodes"] + nodes
        asked = int(self._bits @ deals)
        found = find_conflict(self._memory, state, self._hands, self._open, trick, self._target, asked)
        state["node_limit"], state["abandoned"] = NO_LIMIT, 0
        return np.asarray(self._bits & found != 0)

    def conflicts(self, weights: Floats) -> list[Ints]:
        """Ask about the deals that a light cover of the known conflicts spares, until that finds no more."""
        numbers, found = np.arange(len(weights)), list[Ints]()
        makes = np.array([not self.conflict(numbers == deal, NO_LIMIT // 2).any() for deal in numbers])
        end, known = self._state["nodes"] + GROUP_NODES, -1
        while known < len(found):
            wanted, known = makes & ~np.isin(numbers, cover(found, weights)), len(found)
            while self._state["nodes"] < end and (clash := self._small_conflict(wanted)).any():
                found.append(members := np.flatnonzero(clash))
                # Conflicts with no deal in common raise the bound fastest, but overlapping ones find more.
                wanted[members[weights[members].argmin()] if len(found) % 3 else members] = False
        return found

    def _small_conflict(self, wanted: Bools) -> Bools:
        clash = self.conflict(wanted, QUESTION_NODES) if wanted.sum() > 1 else wanted & False
        for deal in np.flatnonzero(clash):
            others = clash & (np.arange(len(clash)) != deal)
            if 1 < others.sum() < clash.sum() and (smaller := self.conflict(others, SHRINKING_NODES)).any():
                clash = smaller
        return clash


class Grouping:
    """A way to put the deals in groups, which keeps hidden what matters most."""

    def __init__(self, cuts: Cuts) -> None:
        self._view, blocks = cuts.view, cuts.ladder(LAYOUTS, 0)[0]
        self._layouts, worth = Layouts(blocks), {block: cuts.worth_below(block) for block in blocks.cards}
        self._honours = sorted(filter(worth.__getitem__, worth), key=worth.__getitem__)
        own = self._view.layout.live & ~self._view.layout.missing

        def importance(suit: Hand) -> float:
            return sum(each for block, each in worth.items() if block & suit) + (own & suit).bit_count() / 100

        self._suits = sorted((suit.cards for suit in Suit), key=importance)

    def packing(self, state: State, deal: Deals, told: int, rng: np.random.Generator) -> Packing:
        """Declarer is `told` so many suits' lengths first. The mean loss over the deals is at most the gap."""
        view, layouts = self._view, self._layouts
        hand = int(deal[counted_seat(view)]) & view.layout.missing
        fit = np.arange(len(layouts.hands))
        for cards in (*self._suits[:told], *self._honours, *self._suits[told:]):
            if len(fit) > MOST_DEALS:
                fit = fit[np.bitwise_count(layouts.hands[fit] & cards) == (hand & cards).bit_count()]
        hands, weights = np.zeros_like(fit), np.ones(len(fit))
        for block, shares in zip(layouts.blocks.cards, layouts.shares[fit].T, strict=True):
            order = sorted(rng.permutation(list(cards_in(block))).tolist(), key=lambda card: not hand >> card & 1)
            hands |= np.cumsum([0, *(1 << card for card in order)])[shares]
            weights *= [math.comb(len(order), share) for share in shares]
        weights *= likelihood(view.layout, deals_of(view, counted_seat(view), hands))
        hands, weights = hands[weights > 0], weights[weights > 0] / weights.sum()
        conflicts = Group(view, hands, state).conflicts(weights)
        parts, own = _packed(conflicts, weights), int(np.argmax(hands == hand))
        used = sum(part for part, conflict in zip(parts, conflicts, strict=True) if own in conflict)
        return Packing(float(parts.sum()), max(1 - float(used / weights[own]), 0.0))


def _packed(conflicts: list[Ints], weights: Floats) -> Floats:
    """A part for each conflict, as much as possible in all, so that no deal gives more than its weight."""
    if not conflicts:
        return np.zeros(0)
    highs, sizes, members = new_highs(), np.array(list(map(len, conflicts))), np.concatenate(conflicts)
    highs.addVars(len(weights), np.zeros(len(weights)), np.full(len(weights), math.inf))
    highs.changeColsCost(len(weights), np.arange(len(weights)), weights)
    lower, upper = np.ones(len(sizes)), np.full(len(sizes), math.inf)
    highs.addRows(len(sizes), lower, upper, len(members), np.cumsum(sizes) - sizes, members, np.ones(len(members)))
    run(highs)
    return np.array(highs.getSolution().row_dual)
