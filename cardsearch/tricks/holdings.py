"""Tables for working on many hands at once. A holding is one suit of a hand, shifted down to the lowest bits."""

import numpy as np
from numpy.typing import NDArray

from cardsearch.tricks.cards import PACK, RANKS, SUIT_BITS, WHOLE_SUIT, Suit, points_of

PACK_POINTS = points_of(PACK)

# These are indexed by a holding.
RANKS_HELD = np.arange(WHOLE_SUIT + 1)[:, None] >> np.arange(len(RANKS)) & 1
LENGTH = RANKS_HELD.sum(axis=1)
POINTS = RANKS_HELD[:, :4] @ (4, 3, 2, 1)


def holdings_of(hands: NDArray[np.int64]) -> NDArray[np.int64]:
    """The holdings of the hands, along a new first axis for the suit."""
    return np.array([hands >> SUIT_BITS * suit & WHOLE_SUIT for suit in Suit])
