import numba
import numpy as np

from cardsearch.tricks.cards import PACK
from cardsearch.tricks.kernel.bits import repacked, without


def test_keeping_the_live_cards_closes_the_same_gaps_as_taking_out_the_others():
    both = numba.njit(lambda cards, live: (repacked(cards, live), without(cards, PACK & ~live)))
    for cards, live in (np.random.default_rng(0).integers(1 << 62, size=(500, 2)) & PACK).tolist():
        kept, taken_out = both(cards, live)
        assert kept == taken_out
