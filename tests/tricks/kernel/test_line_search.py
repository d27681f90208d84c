"""The short cuts of the search for a line, against the ending search and against pools that are built afresh."""

import numpy as np
import pytest

import cardsearch
from cardsearch.studies.endings.sources import from_top_cards
from cardsearch.tricks.belief.endings import oracle as endings
from cardsearch.tricks.belief.endings.items import Ending, Items
from cardsearch.tricks.belief.lines.cutting import runs_of
from cardsearch.tricks.belief.lines.layouts import Layouts
from cardsearch.tricks.belief.lines.oracle import Oracle
from cardsearch.tricks.cards import cards_in
from cardsearch.tricks.kernel import line_pools
from cardsearch.tricks.kernel.line_pools import COUNTS, HELD, LAYOUTS
from cardsearch.tricks.objectives import target
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.solver import search_state
from tests.tricks.belief.lines.test_proofs import FULL_DEALS, merged_at_random


def layouts_won_unasked(view, rng):
    """Ask for one layout at a time, and check with real cards that one strategy wins all that the answer claims."""
    layouts = Layouts(merged_at_random(runs_of(view), rng) if rng.random() < 0.5 else runs_of(view))
    deals, weights = TrickPosition(view).every_deal()
    card, unasked = int(rng.choice(list(cards_in(view.legal)))), 0
    items = Items(np.arange(len(deals)), np.full(len(deals), target(view)), weights)
    with search_state(view.layout.play.trump) as state:
        oracle, exact = Oracle(layouts.blocks, state), endings.Oracle(Ending(view, deals, weights), card, items)
        exact.state, spot = state, oracle.spot(view.layout.play, [card])
        for layout in rng.integers(len(layouts.hands), size=8):
            strategy, won = oracle.ask(spot, np.arange(len(layouts.hands)) == layout, 10**6)
            if strategy is not None:
                assert exact.ask(won[layouts.of_deals(deals)]) is not None
                unasked += won.sum() - 1
    return unasked


@pytest.mark.parametrize("size", [5, 6])
def test_one_strategy_wins_all_the_layouts_that_the_proof_of_one_is_said_to_cover(size):
    rng = np.random.default_rng(size)
    assert sum(layouts_won_unasked(from_top_cards(size, rng).view(), rng) for _ in range(25)) > 200


def contents(memory, pool):
    """Its sets, and then its hands."""
    words = memory["words"]
    return words[words[pool + line_pools._SETS] : words[pool + line_pools._LIST] + words[pool + LAYOUTS]].tolist()


@pytest.mark.parametrize("case", FULL_DEALS, ids=lambda case: case["contract"])
def test_a_pool_narrowed_card_by_card_is_the_pool_of_the_cards_left(case):
    view, rng = cardsearch.load(**case).view(), np.random.default_rng(0)
    blocks = runs_of(view)
    while blocks.number > 5000:
        blocks = merged_at_random(blocks, rng)
    oracle, afresh = Oracle(blocks, None), Oracle(blocks, None).memory
    pool, words = oracle.spot(view.layout.play).pool, oracle.memory["words"]
    while counts := int(words[pool + COUNTS]):
        left = [counts >> 4 * block & 15 for block in range(len(blocks.cards))]
        seat = 3 if rng.integers(sum(left)) < words[pool + HELD] else 1
        pool = line_pools._narrowed_pool(oracle.memory, pool, seat, rng.choice(np.flatnonzero(left)))
        twin = line_pools.pool_of(afresh, words[pool + COUNTS], words[pool + HELD])
        assert contents(oracle.memory, pool) == contents(afresh, twin)
