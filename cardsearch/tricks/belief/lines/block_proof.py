"""The strategy that the search over blocks finds, followed with real cards."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from cardsearch.core.position import Deals
from cardsearch.tricks.belief.lines.layouts import Bools, Ints, Layouts, counted_seat, deals_of
from cardsearch.tricks.belief.lines.line import Cases
from cardsearch.tricks.belief.lines.oracle import Oracle
from cardsearch.tricks.belief.plan import Memoizing
from cardsearch.tricks.belief.strategy import FREE, Strategy, packed_card
from cardsearch.tricks.cards import SUIT_BITS, Card, cards_in
from cardsearch.tricks.kernel.card_values import forget
from cardsearch.tricks.kernel.line_state import WINNER
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import TRICK, Play
from cardsearch.tricks.solver import search_state

_NO_LIMIT = 1 << 60


class _Place(NamedTuple):
    """How far a play has come in a strategy."""

    play: Play
    strategy: Strategy
    step: int
    script: tuple[Card, ...]
    card: Card | None = None
    """Declarer's, where it is declarer's turn and the strategy has one."""


@dataclass(frozen=True, eq=False)
class BlockProof(Memoizing):
    """A strategy that sees only the block of each defender's card. `kernel.line_memory` describes its steps."""

    layouts: Layouts
    won: Bools
    strategy: Strategy
    script: tuple[Card, ...] = ()
    """The cards that declarer plays first, for as long as that is legal."""

    @cached_property
    def chance(self) -> float:
        return self.layouts.chance(self.won)

    @property
    def cases(self) -> Cases:
        layouts, possible = self.layouts, self.layouts.weights > 0
        view = layouts.blocks.view
        deals = deals_of(view, counted_seat(view), layouts.hands[possible])
        return Cases(layouts.blocks.cards, deals, layouts.weights[possible], self.won[possible])

    def wins(self, deals: Deals) -> Bools:
        return self.won[self.layouts.of_deals(deals)]

    def planned(self, play: Play) -> Card | None:
        return self._place(play.cards[len(self.layouts.blocks.view.layout.play.cards) :]).card

    @cached_property
    def _place(self) -> Callable[[tuple[Card, ...]], _Place]:
        view = self.layouts.blocks.view

        @lru_cache(maxsize=4096)
        def place(cards: tuple[Card, ...]) -> _Place:
            start = _Place(view.layout.play, self.strategy, self.strategy.start, self.script)
            found = self._after(place(cards[:-1]), cards[-1]) if cards else start
            return self._decided(found) if found.play.mover in view.controlled else found

        return place

    def _after(self, before: _Place, card: Card) -> _Place:
        blocks, play, script = self.layouts.blocks, before.play.then(card), before.script
        branches = before.strategy.step(before.step)
        if before.play.mover in blocks.view.controlled:
            step, script = next(iter(branches.values()), FREE), script[1:] if script[:1] == (card,) else ()
        else:
            step = branches.get(blocks.standing_for(card), FREE)
        if not play.trick:
            winner = (play.leader - before.play.leader) % TRICK
            step = before.strategy.step(step).get(SUIT_BITS * winner + WINNER, step)
        return _Place(play, before.strategy, step, script)

    def _decided(self, place: _Place) -> _Place:
        view, play = self.layouts.blocks.view, place.play
        table = view.layout.at(play)
        if place.script and table.legal >> place.script[0] & 1:
            return place._replace(card=place.script[0])
        if place.step == FREE and play.won_by(view.mover.side) < target(view) and len(left := self._at_stake(play)):
            strategy = self._cashing(play, left)
            place = place._replace(strategy=strategy, step=strategy.start)
        hand, choices = table.held(play.mover), place.strategy.step(place.step)
        return place._replace(card=next((card for card in cards_in(hand) if packed_card(card, hand) in choices), None))

    def _at_stake(self, play: Play) -> Ints:
        """The layouts of the cards still missing that fit the play, and come from one that the strategy wins."""
        blocks = self.layouts.blocks
        table, seat = blocks.view.layout.at(play), counted_seat(blocks.view)
        played, missing, own, partners = blocks.shares(
            np.array([play.played_by(seat), table.missing, table.may_hold(seat), table.may_hold(seat.partner)])
        )
        shares = self.layouts.shares[self.won] - played
        fit = ((shares >= missing - partners) & (shares <= own)).all(axis=1)
        codes: Ints = self.layouts.codes[self.won][fit] - blocks.codes(np.array([play.played_by(seat)]))
        return codes

    def _cashing(self, play: Play, codes: Ints) -> Strategy:
        """Where the search stored no cards, find some that win the layouts still at stake."""
        with search_state(play.trump) as state:
            forget(state)  # so that the cards do not depend on what this worker searched before
            oracle = Oracle(self.layouts.blocks, state, thrifty=False)
            spot = oracle.spot(play)
            start, _ = oracle.ask(spot, np.isin(oracle.layouts(spot), codes), _NO_LIMIT)
            assert start is not None
            return oracle.strategy(start)
