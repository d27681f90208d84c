"""What a condition can count in one suit, as tables with an entry for each of the 8,192 holdings."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from cardsearch.tricks.cards import RANKS, WHOLE_SUIT

SCALES: dict[str, tuple[int, ...]] = {
    "hcp": (4, 3, 2, 1),
    "controls": (2, 1),
    "aces": (1,),
    "kings": (0, 1),
    "queens": (0, 0, 1),
    "jacks": (0, 0, 0, 1),
    "tens": (0, 0, 0, 0, 1),
    **{f"top{honours}": (1,) * honours for honours in (2, 3, 4, 5)},
    "c13": (6, 4, 2, 1),
}
"""What each card is worth, from the ace down."""

LENGTH = "length"
LOSERS = "losers"


@cache
def count_table(name: str) -> NDArray[np.int32]:
    holdings = np.arange(WHOLE_SUIT + 1)
    if name == LOSERS:
        # Each of the first three rounds that the suit lasts is lost, but for the honours guarded that long.
        rounds = np.minimum(count_table(LENGTH), 3)
        return np.asarray(rounds - np.bitwise_count(holdings & (1 << rounds) - 1), np.int32)
    scale = (1,) * len(RANKS) if name == LENGTH else SCALES[name]
    return np.asarray(sum(worth * (holdings >> place & 1) for place, worth in enumerate(scale)), np.int32)
