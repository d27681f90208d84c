"""Each hidden hand as the auction and the lead make it: the ranges that result from the model's factors."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardsearch.core.errors import CardsearchError
from cardsearch.core.position import Floats
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.dealing import Dealer
from cardsearch.tricks.dealing.demands import LENGTH, POINTS, Ints, holdings_of
from cardsearch.tricks.evidence import ANY_LENGTH, KINDS_OF_SHAPE, Evidence
from cardsearch.tricks.inference import leaning_of
from cardsearch.tricks.view import Layout

DEALS, MOST_BLOCKS = 2000, 40

MOSTLY = 0.9
"""The share of the deals that a range of points holds."""

OFTEN = 0.6
"""That of a second range of points, for a hand whose first is wide only because some pairs play another system."""


class Portrait(NamedTuple):
    seat: Seat
    points: range
    usual_points: range
    reaches: Floats
    """[suit, length]: the chance of at least that length."""
    kinds: dict[str, float]
    """The chance of each of `KINDS_OF_SHAPE`."""


@lru_cache(maxsize=4096)
def portraits_of(layout: Layout) -> tuple[Portrait, ...]:
    """Of the hands on which something is inferred. Stated evidence counts only as far as it can be dealt directly."""
    if (leaning := leaning_of(layout)) is None:
        return ()
    evidence = replace(layout.evidence, where=None, weights=(), restricted_choice=False)
    if where := layout.evidence.where:
        evidence &= Evidence(where.split()[0])
    blocks: list[Ints] = []
    try:
        for block in Dealer(replace(layout, evidence=evidence)).sample(0):
            blocks.append(block)
            if sum(map(len, blocks)) >= DEALS or len(blocks) >= MOST_BLOCKS:
                break
    except CardsearchError:  # In a review, what is stated need not fit a view that nobody had.
        return ()
    deals = np.concatenate(blocks)
    return tuple(_portrait(seat, deals[:, seat]) for seat in leaning.seats) if len(deals) else ()


def _portrait(seat: Seat, hands: Ints) -> Portrait:
    holdings = holdings_of(hands)
    points, lengths = POINTS[holdings].sum(axis=0), LENGTH[holdings]
    reaches = (lengths[..., None] >= np.arange(len(ANY_LENGTH) + 1)).mean(axis=1)
    shapes = list(map(tuple, lengths.T.tolist()))
    kinds = {kind: sum(map(members.__contains__, shapes)) / len(shapes) for kind, members in KINDS_OF_SHAPE.items()}
    return Portrait(seat, _narrowest(points, MOSTLY), _narrowest(points, OFTEN), reaches, kinds)


def _narrowest(amounts: Ints, share: float) -> range:
    """The shortest range that holds that share of the amounts, and of those the fullest."""
    below = np.append(0, np.bincount(amounts).cumsum())
    for width in range(1, len(below)):
        if (held := below[width:] - below[:-width]).max() >= share * len(amounts):
            break
    return range(start := int(held.argmax()), start + width)
