"""The compiled ending search, set up to answer questions about the items after one card."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.errors import StoppedError
from cardsearch.core.position import Floats
from cardsearch.tricks.belief.endings.items import Ending, Items
from cardsearch.tricks.belief.strategy import Strategy, packed_card, packed_hand
from cardsearch.tricks.cards import Card, Seat, cards_above, cards_in, hand_of
from cardsearch.tricks.kernel import ending_search, ending_state
from cardsearch.tricks.kernel.ending_memory import ANY
from cardsearch.tricks.kernel.state import State

OPEN_CARDS = 11
"""In a neighbourhood. With 8, the upper bound of a hard eight-card ending fell three quarters as far."""

Marks: TypeAlias = NDArray[np.bool_]
"""A flag for each item."""

Conflict: TypeAlias = NDArray[np.int64]
"""The numbers of items that can each be won, but not all by one strategy."""


class Oracle:
    """It remembers all that it has proved, so a question near an earlier one is cheap."""

    state: State
    """The double-dummy memory of whichever worker is asking."""

    def __init__(self, ending: Ending, card: Card, items: Items) -> None:
        view, live = ending.view, ending.live
        play = view.layout.play
        self._memory = memory = np.zeros(1, ending_state.ENDING)[0]
        memory["width"] = ending.width
        for turns in range(4):
            seat = view.mover.after(turns)
            own_side = ending_state.CHOOSER if seat in view.controlled else ending_state.PARTNER
            memory["roles"][turns] = ending_state.OPPONENT if turns % 2 else own_side
            memory["codes"][turns] = ending.holders.index(seat) if seat in ending.holders else ending_state.VISIBLE

        fewest, planes = int(items.tricks.min()), int(np.ptp(items.tricks)) + 1
        self._bits = (items.tricks - fewest) * ending.plane_bits + ending.layouts[items.deal]
        self._uncertain, self._width = ending.uncertain, ending.width
        trick, best = (*play.trick, card), card if play.would_head(card) else play.winning.card
        a, b, c, d = (packed_hand(ending.known[play.leader.after(turn)], live) for turn in range(len(Seat)))
        self._spot = ending_state.Spot(
            hands=(a, b, c, d),
            unseen=packed_hand(ending.uncertain, live),
            ranks=live if ending_state.PARTNER in memory["roles"] else 0,
            leader=(play.leader - view.mover) % 4,
            trick=packed_hand(hand_of(trick), live),
            led=packed_card(trick[0], live),
            best=packed_card(best, live),
            need=fewest,
            planes=planes,
        )
        memory["used"] = ending_search.stack_size(live.bit_count(), planes * ending.plane_bits // 64)
        self._latest = self._kept = ANY
        self._lost = np.zeros(0, np.int64)

    def ask(self, chosen: Marks) -> Marks | None:
        """All that some strategy wins, if one wins the `chosen` items. If none does, see `conflict`."""
        strategy, marks = ending_search.ask(self._memory, self.state, self._spot, self._bits, chosen, self._latest)
        self._check()
        if strategy == ending_search.LOST:
            self._lost = np.flatnonzero(marks)
            return None
        self._latest = strategy
        return marks

    def conflict(self, dispensable: Floats) -> Conflict:
        """A minimal conflict among the items of the last question, which must have failed.

        The most `dispensable` items are the first to be left out of it.
        """
        lost = self._lost
        if len(lost) > 2:
            lost = lost[np.argsort(-dispensable[lost], kind="stable")]
            lost = lost[ending_search.shrink(self._memory, self.state, self._spot, self._bits[lost], self._latest)]
            self._check()
        return np.sort(lost)

    def distances(self, item: int, others: NDArray[np.int64]) -> NDArray[np.uint8]:
        """About how many cards lie differently in each of the others' deals."""
        return np.asarray(np.bitwise_count(self._bits[others] ^ self._bits[item]), np.uint8)

    def neighbourhoods(self) -> NDArray[np.int64]:
        """A number for each item. Those that share it differ only in the highest few cards of each suit."""
        cards = list(cards_in(self._uncertain))
        places = sorted(range(len(cards)), key=lambda place: (self._uncertain & cards_above(cards[place])).bit_count())
        return self._bits & ~sum((1 << self._width) - 1 << self._width * place for place in places[:OPEN_CARDS])

    def clash(self, one: int, other: int) -> bool:
        pair, both = self._bits[[one, other]], np.ones(2, np.bool_)
        strategy, _ = ending_search.ask(self._memory, self.state, self._spot, pair, both, self._latest)
        self._check()
        return strategy == ending_search.LOST

    def keep(self) -> None:
        """Let `strategy` give the one that the last successful `ask` found."""
        self._kept = self._latest

    def strategy(self) -> Strategy:
        return Strategy.copied(self._memory["words"], self._kept)

    def _check(self) -> None:
        if self.state["abandoned"]:
            raise StoppedError
