"""A census in which a holding, or a total of points, may favour a hand: sums of weights take the place of counts."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cardsearch.core.position import Floats
from cardsearch.tricks.cards import SUIT_BITS, Seat, Suit
from cardsearch.tricks.dealing.counting import Census, Chain, Step, distinct
from cardsearch.tricks.dealing.demands import Ints
from cardsearch.tricks.dealing.tally import Tally
from cardsearch.tricks.holdings import PACK_POINTS


class Tilted:
    """The deals of a census that has some. Each weighs the product of `tilt[seat, suit, holding]`.

    Unless the census is `fine`, a holding's factor must be the product of one for each card and one for its length.
    """

    def __init__(self, census: Census, tilt: Floats, points: Floats | None = None) -> None:
        """`points[seat, points]` is a further factor, for a census with `totals`."""
        suits = zip(census.honours.steps, census.spots.steps, tilt.swapaxes(0, 1), strict=True)
        honours, spots = zip(*(_tilted_steps(*each) for each in suits), strict=True)
        ends = 1 if points is None else _product(points, census.honours.ends - 1)
        self._honours, self._spots = _TiltedChain(census.honours, honours, ends), _TiltedChain(census.spots, spots)
        self._kinds = self._honours.masses * self._spots.masses
        self.mass = math.fsum(self._kinds)

    def draw(self, rng: np.random.Generator, block: int) -> Ints:
        """Draw so many deals, in proportion to their weights."""
        kind = rng.choice(len(self._kinds), block, p=self._kinds / self.mass)
        return self._honours.draw(rng, kind) | self._spots.draw(rng, kind)

    def add_to(self, tally: Tally, weight: float) -> None:
        """Tally all the deals, without listing them. Together they weigh `weight`."""
        scale = weight / self.mass
        for seat in Seat:
            honour_flows, points = self._honours.flows(self._spots.masses * scale, seat)
            tally.points[seat] += points
        spot_flows = self._spots.flows(self._honours.masses * scale)[0]
        for suit, honours, spots in zip(Suit, self._honours.steps, self._spots.steps, strict=True):
            tally.add_splits(suit, spots.splits, spot_flows[suit].sum(axis=0))
            tally.add_cards(suit, honours.holdings, honours.by_way(honour_flows[suit]))
            tally.add_cards(suit, spots.holdings, spots.by_way(spot_flows[suit]))


def _product(factors: Floats, columns: Ints) -> Floats:
    """For each row of `columns`, the product of the entries that it picks from each hand's row of `factors`."""
    return np.asarray(factors[np.arange(len(factors)), columns].prod(axis=-1))


def _tilted_steps(honours: Step, spots: Step, tilt: Floats) -> "tuple[_TiltedStep, _TiltedStep]":
    """Each kind has its own copy of the spot cards' ways, weighed with one placing of that kind's honours.

    Another placing then weighs only what it differs by.
    """
    placings = honours.holdings[honours.first[:, 0]]
    weights = _product(tilt, honours.holdings) / _product(tilt, placings).repeat(honours.ways.sum(axis=1))
    kinds, ways = len(placings), len(spots.holdings)
    copies = replace(spots, holdings=np.tile(spots.holdings, (kinds, 1)), first=spots.first + ways * np.c_[:kinds])
    whole = _product(tilt, placings[:, None] | spots.holdings).ravel()
    return _TiltedStep(honours, weights), _TiltedStep(copies, whole)


class _TiltedStep:
    """A *group* is the ways of one kind and split."""

    def __init__(self, step: Step, weights: Floats) -> None:
        self.splits, self.holdings = step.splits, step.holdings
        self._starts = np.unique(step.first[step.ways > 0])
        self._ends = np.append(self._starts[1:], len(weights))
        self._group = self._starts.searchsorted(step.first, side="right") - 1  # [kind, split]
        sums = np.add.reduceat(weights, self._starts)
        self.masses = np.where(step.ways > 0, sums[self._group], 0.0)
        self._shares = weights / sums.repeat(self._ends - self._starts)  # of each way in its group
        self._running = self._shares.cumsum()

    def draw(self, rng: np.random.Generator, kind: Ints, split: Ints) -> Ints:
        # Each group's shares add up to 1, so in their running total group g reaches from g to g + 1.
        group = self._group[kind, split]
        way = self._running.searchsorted(group + rng.random(len(group)))
        return np.asarray(self.holdings[way.clip(self._starts[group], self._ends[group] - 1)])

    def by_way(self, flows: Floats) -> Floats:
        """Share out what passes each [kind, split] among its ways."""
        groups = np.bincount(self._group.ravel(), flows.ravel(), len(self._starts))
        return np.asarray(self._shares * groups.repeat(self._ends - self._starts))


class _TiltedChain:
    def __init__(self, chain: Chain, steps: Sequence[_TiltedStep], ends: Floats | int = 1) -> None:
        self.steps, self._next = steps, chain.next
        self._finishes, self.masses = chain.sums([step.masses for step in steps], ends)

    def draw(self, rng: np.random.Generator, kind: Ints) -> Ints:
        node, hands = np.zeros_like(kind), np.zeros((len(kind), 1), np.int64)
        for suit, step, after, finishes in zip(Suit, self.steps, self._next, self._finishes, strict=True):
            here, kind = np.divmod(kind, finishes.shape[1])
            ends = (step.masses[here] * finishes[after[node], kind[:, None]]).cumsum(axis=1)
            split = (ends > ends[:, -1:] * rng.random((len(kind), 1))).argmax(axis=1)
            hands = hands | step.draw(rng, here, split) << SUIT_BITS * suit
            node = after[node, split]
        return hands

    def flows(self, factors: Floats, seat: Seat | None = None) -> tuple[list[Floats], Floats]:
        """With a factor for each kind: the weight through each suit's [kind, split], and on each total of `seat`."""
        flows = []
        node, total = np.zeros((2, 1), np.int64)
        flow = factors[None]  # [node and total so far, kind of the later suits]
        for step, after, finishes in zip(self.steps, self._next, self._finishes, strict=True):
            flow = flow.reshape(len(node), len(step.masses), -1)
            flows.append(step.masses * np.tensordot(flow, finishes[after[node]], ((0, 2), (0, 2))))
            gains = np.zeros(len(step.splits), np.int64) if seat is None else step.splits[:, seat]
            places, place = distinct(np.stack([after[node], total[:, None] + gains], axis=-1))
            onward, flow = step.masses.T @ flow, np.zeros((len(places), finishes.shape[1]))
            np.add.at(flow, place, onward)
            node, total = places.T
        totals = np.zeros(PACK_POINTS + 1)
        np.add.at(totals, total, (flow * self._finishes[-1][node])[:, 0])
        return flows, totals
