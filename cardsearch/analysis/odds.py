"""What the evidence says of the hidden hands, with no solving: deals that fit it, and the odds over them."""

import math
from dataclasses import dataclass

import numpy as np

from cardsearch.analysis.sampling import Draw
from cardsearch.core.figures import Figure
from cardsearch.core.position import Deals, Floats
from cardsearch.tricks.cards import Card, Seat, Suit, place_of, suit_of
from cardsearch.tricks.dealing import Dealer
from cardsearch.tricks.dealing.portraits import Portrait
from cardsearch.tricks.dealing.tally import Tally
from cardsearch.tricks.position import TrickDeals
from cardsearch.tricks.view import Layout

DEFAULT_DEALS, DEFAULT_TRIES = 20_000, 3_000_000
"""A sample is so many deals, or fewer where they would take more than so many tries."""


def draw_deals(layout: Layout, deals: int | None, seed: int) -> tuple[Draw, Deals, Floats]:
    """The draw that `analyze` would make, its deals and their weights."""
    draw = Draw(source := TrickDeals(layout), deals, seed)
    source.dealer.check_reach(draw.size)
    drawn, weights = map(np.concatenate, zip(*draw.batches(draw.size), strict=True))
    return draw, drawn, weights


@dataclass(frozen=True)
class Chances:
    """A mass is a sum of deals' weights, as in the tally."""

    tally: Tally
    consistent: int | None
    sampled: int | None = None
    """How many deals the tally is a sample of. None where it is exact."""
    portraits: tuple[Portrait, ...] = ()

    def of(self, mass: float) -> Figure:
        """The chance, without the noise of adding floats, so that a certainty is 1 and equal chances are equal."""
        chance = float(f"{mass / self.tally.total:.12g}")
        return self._figure(chance, chance * (1 - chance))

    def holds(self, seat: Seat, card: Card) -> Figure:
        return self.of(self.tally.cards[seat, suit_of(card), place_of(card)])

    def splits(self, suit: Suit, seats: list[Seat]) -> dict[tuple[int, ...], Figure]:
        masses = self.tally.splits[suit]
        return {tuple(split[seats]): self.of(masses[tuple(split)]) for split in np.argwhere(masses)}

    def lengths(self, seat: Seat, suit: Suit) -> Floats:
        """The mass of each length."""
        return np.asarray(self.tally.splits[suit].sum(axis=tuple(other for other in Seat if other != seat)))

    def means(self, masses: Floats) -> list[Figure]:
        """The mean of each row, whose columns are the masses of 0, 1, 2 and so on."""
        amounts = np.arange(masses.shape[1])
        means = masses @ amounts / self.tally.total
        variances = (masses * (amounts - means[:, None]) ** 2).sum(axis=1) / self.tally.total
        return list(map(self._figure, means, variances))

    def _figure(self, value: float, variance: float) -> Figure:
        """A sample without spread proves nothing, so the error is at least what one more deal could change."""
        return Figure(value, max(math.sqrt(variance / self.sampled), 1 / (self.sampled + 1)) if self.sampled else None)


def find_odds(layout: Layout, deals: int | None, seed: int) -> Chances:
    """`deals` is the size of the sample, where the figures can be neither counted nor listed."""
    dealer = Dealer(layout)
    if tally := dealer.tally():
        return Chances(tally, dealer.count, None, dealer.portraits)
    deals = deals or min(DEFAULT_DEALS, dealer.reach(DEFAULT_TRIES))
    dealer.check_reach(deals)
    blocks, drawn = [], 0
    for block in dealer.sample(seed):
        blocks.append(block[: deals - drawn])
        if (drawn := drawn + len(block)) >= deals:
            break
    tally = Tally()
    tally.add(np.concatenate(blocks), np.ones(deals))
    return Chances(tally, dealer.count, deals, dealer.portraits)
