"""A hidden hand in a few figures, from a sample of deals: the ranges that result from the model's factors."""

from typing import NamedTuple

import numpy as np

from cardsearch.core.position import Floats
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.dealing.demands import Ints
from cardsearch.tricks.evidence import ANY_LENGTH, KINDS_OF_SHAPE
from cardsearch.tricks.holdings import LENGTH, POINTS, holdings_of

MOSTLY, OFTEN = 0.9, 0.6
"""The shares of the deals that the two ranges of points hold."""

LEAST_CAMP = 0.15
"""Points fall in two camps if each has this share of the deals, and between them their chance falls by a third."""


class Portrait(NamedTuple):
    seat: Seat
    points: range
    usual_points: range
    camps: tuple[range, ...]
    """The usual points of the weaker hands and of the stronger, where those lie apart. That means two systems."""
    reaches: Floats
    """[suit, length]: the chance of at least that length."""
    kinds: dict[str, float]
    """The chance of each of `KINDS_OF_SHAPE`."""


def portrait_of(seat: Seat, deals: Ints) -> Portrait:
    holdings = holdings_of(deals[:, seat])
    points, lengths = POINTS[holdings].sum(axis=0), LENGTH[holdings]
    reaches = (lengths[..., None] >= np.arange(len(ANY_LENGTH) + 1)).mean(axis=1)
    shapes = list(map(tuple, lengths.T.tolist()))
    kinds = {kind: sum(map(members.__contains__, shapes)) / len(shapes) for kind, members in KINDS_OF_SHAPE.items()}
    return Portrait(seat, _narrowest(points, MOSTLY), _narrowest(points, OFTEN), _camps(points), reaches, kinds)


def _narrowest(amounts: Ints, share: float) -> range:
    """The shortest range that holds that share of the amounts, and of those the fullest."""
    below = np.append(0, np.bincount(amounts).cumsum())
    for width in range(1, len(below)):
        if (held := below[width:] - below[:-width]).max() >= share * len(amounts):
            break
    return range(start := int(held.argmax()), start + width)


def _camps(points: Ints) -> tuple[range, ...]:
    counts = np.convolve(np.bincount(points, minlength=3), np.ones(3), "same")
    low, high = np.quantile(points, [LEAST_CAMP, 1 - LEAST_CAMP]).astype(int)
    depths = {total: counts[total] / min(counts[:total].max(), counts[total:].max()) for total in range(low + 1, high)}
    if min(depths.values(), default=1) > 2 / 3:
        return ()
    weak = points < min(depths, key=depths.__getitem__)
    return _narrowest(points[weak], MOSTLY), _narrowest(points[~weak], MOSTLY)
