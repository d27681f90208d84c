"""The compiled search for a line, with its memory, as something that answers questions about sets of layouts."""

import math
from collections.abc import Sequence

import numpy as np

from cardsearch.tricks.belief.lines.layouts import Blocks, Bools, Ints
from cardsearch.tricks.belief.strategy import Strategy
from cardsearch.tricks.cards import Card, Seat, cards_in, hand_of
from cardsearch.tricks.kernel import line_pools, line_search, line_sight
from cardsearch.tricks.kernel.line_state import LINE, STACK, WORDS, Spot
from cardsearch.tricks.kernel.state import State
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import Play

MOST_WORDS = WORDS - (WORDS >> 4)
DOUBLING_LAYOUTS, LAYOUTS_A_NODE = 11_000, 25
"""Nodes stand for time. A node takes twice as long among so many layouts, and a question one node for each so many."""


class Oracle:
    """`state` is a double-dummy search's memory. Its limit on nodes and its flag stop this search too.

    Another may take its place between questions.
    """

    def __init__(self, blocks: Blocks, state: State, room: int = MOST_WORDS, thrifty: bool = True) -> None:
        self.blocks, self.state = blocks, state
        self._cues: dict[tuple[Card, ...], int] = {(): 0}
        self.memory = memory = np.zeros(1, LINE)[0]
        memory["blocks"], memory["thrifty"], memory["used"], memory["room"] = len(blocks.cards), thrifty, STACK, room
        memory["lowest"], memory["script"] = np.arange(64), -1
        for number, block in enumerate(blocks.cards):
            top = next(cards_in(block))
            memory["tops"][number], memory["block_of"][top], memory["lowest"][top] = top, number, block.bit_length() - 1
            memory["slots"][number] = hand_of(blocks.promotion[card] for card in cards_in(block))
            memory["vague"] |= memory["slots"][number] * (block.bit_count() > 1)
        live = blocks.view.layout.live
        memory["fixed"], memory["fixed_slots"] = live - sum(blocks.cards), live - memory["slots"].sum()

    @property
    def full(self) -> bool:
        return bool(self.memory["used"] > self.memory["room"])

    def spot(self, play: Play, script: Sequence[Card] = ()) -> Spot:
        """Where a play leads, which goes on from the position. Declarer must then play `script` while it is legal."""
        blocks, view = self.blocks, self.blocks.view
        table, side = view.layout.at(play), Seat(view.mover.side)
        counts = int(blocks.codes(np.array([table.missing]))[0])
        pool = line_pools.pool_of(self.memory, counts, table.cards_left(side.after(3)))
        trick = sum(blocks.standing_for(card) << 8 * turn for turn, card in enumerate(play.trick))
        hands, need = (table.held(side), table.held(side.partner)), target(view) - play.won_by(side)
        return Spot(*hands, pool, (play.leader - side) % 4, len(play.trick), trick, need, self._cue(tuple(script)))

    def layouts(self, spot: Spot) -> Ints:
        return line_pools.layouts_of(self.memory, spot.pool)

    def makes(self, spot: Spot, layout: int) -> bool:
        """Whether one deal of a layout is won double dummy, whatever the script."""
        return line_sight.makes(self.memory, self.state, spot, layout)

    def ask(self, spot: Spot, wanted: Bools, probes: int, guide: int = 0) -> tuple[int | None, Bools]:
        """A strategy that wins the layouts and all that it wins, or None and those that seem to clash.

        Probes may visit so many positions, and `kernel.line_memory` describes guides.
        The answer means nothing if it is None and the state is abandoned.
        """
        state, price = self.state, 1 + len(wanted) / DOUBLING_LAYOUTS
        start, limit = int(state["nodes"]), int(state["node_limit"])
        state["node_limit"] = start + int((limit - start) / price)
        strategy, marked = line_search.ask(self.memory, state, spot, wanted, probes, guide)
        state["nodes"] = start + math.ceil((state["nodes"] - start) * price) + len(wanted) // LAYOUTS_A_NODE
        state["node_limit"] = limit
        return None if strategy == line_search.LOST else strategy, marked

    def strategy(self, start: int) -> Strategy:
        """A copy that outlives this memory."""
        return Strategy.copied(self.memory["words"], start)

    def guide(self, strategy: Strategy) -> int:
        """Copy a strategy into this memory, and return where it starts."""
        words, used = self.memory["words"], int(self.memory["used"])
        starts = used + strategy.offsets + np.arange(len(strategy.cards))
        steps = np.insert(np.where(strategy.following, starts[strategy.following], 0), strategy.offsets, strategy.cards)
        words[used : used + len(steps)], self.memory["used"] = steps, used + len(steps)
        return int(starts[strategy.start]) if strategy.start else 0

    def _cue(self, script: tuple[Card, ...]) -> int:
        if script not in self._cues:
            cue = self._cues[script] = sum(len(each) + 1 for each in self._cues)
            self.memory["script"][cue : cue + len(script)] = script
        return self._cues[script]
