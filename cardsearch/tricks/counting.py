"""Count the ways to share out a pack so that each hand meets its demands, and find way number r.

Call A K Q J the honours, and call a deal's *kind* the number of honours that each hand has in each suit.
Points depend only on the honours and, within one kind, shapes depend only on the spot cards. So

    deals = sum over kinds of (ways to place the honours) * (ways to place the spot cards),

and both factors are counted by the same device, a chain of four steps, one a suit.

At most three hands may be undecided. Then a suit has at most 15 kinds and 3**9 ways to place its spot cards,
and each factor, though not their product, fits in 64 bits.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cardsearch.core.position import Floats
from cardsearch.tricks.cards import SUIT_BITS, WHOLE_SUIT, Card, Hand, Suit, cards_in
from cardsearch.tricks.demands import LENGTH, PACK_POINTS, POINTS, Bools, Demand, Ints
from cardsearch.tricks.tally import Tally

_HONOURS = 0b1111

_TOTAL_POINTS = np.indices((11,) * 4).sum(axis=0)
_DEAD, _START = 0, 1


class Census:
    """All the ways to share `pack` among hands with these demands. A way is a row, with a column a hand."""

    def __init__(self, pack: Hand, demands: Sequence[Demand]) -> None:
        self.count = 0
        owners = {card: _owners(card, demands) for card in cards_in(pack)}
        if not all(owners.values()) or any(demand.has & ~pack for demand in demands):
            return
        honours, spots = zip(*(_steps(pack, suit, owners, len(demands)) for suit in Suit), strict=True)
        self._honours = _Chain(honours, [demand.points[_TOTAL_POINTS] for demand in demands])
        self._spots = _Chain(spots, [demand.shapes for demand in demands])
        self.count = int(self._honours.counts.astype(object) @ self._spots.counts.astype(object))

    def every(self, block: int) -> Iterator[Ints]:
        """Each way once, `block` at a time."""
        sizes = self._honours.counts * self._spots.counts
        ends = sizes.cumsum()
        for start in range(0, self.count, block):
            number = np.arange(start, min(start + block, self.count))
            kind = ends.searchsorted(number, side="right")
            honours, spots = np.divmod(number - ends[kind] + sizes[kind], self._spots.counts[kind])
            yield self._honours.find(kind, honours) | self._spots.find(kind, spots)

    def draw(self, rng: np.random.Generator, block: int) -> Ints:
        """So many ways, uniformly and with replacement."""
        sizes = self._honours.counts.astype(np.float64) * self._spots.counts
        kind = rng.choice(len(sizes), block, p=sizes / sizes.sum())
        honours, spots = rng.integers(self._honours.counts[kind]), rng.integers(self._spots.counts[kind])
        return self._honours.find(kind, honours) | self._spots.find(kind, spots)

    def add_to(self, tally: Tally, weight: float) -> None:
        """Tally all the ways to deal four hands, without listing them. Together they weigh `weight`."""
        each = weight / self.count
        honours, spots = self._honours.counts * each, self._spots.counts * each
        for hand, points in enumerate(tally.points):
            honour_uses, totals = self._honours.spread(spots, hand)
            points += totals
        spot_uses = self._spots.spread(honours)[0]
        for suit in Suit:
            tally.add_splits(suit, self._spots.steps[suit].splits, spot_uses[suit].sum(axis=0))
            for step, uses in (
                (self._honours.steps[suit], honour_uses[suit]),
                (self._spots.steps[suit], spot_uses[suit]),
            ):
                tally.add_cards(suit, step.holdings, step.by_way(uses))


@dataclass(frozen=True)
class _Step:
    """The ways to place one suit's honours, or its spot cards.

    A *split* is what a way gives each hand in this suit: points for honours, the full length for spot cards.
    """

    splits: Ints
    """[split, hand]"""
    holdings: Ints
    """[way, hand], with the ways of one kind and split next to each other."""
    ways: Ints
    """[kind, split]: how many those are."""
    first: Ints
    """[kind, split]: where they start."""

    def by_way(self, uses: Floats) -> Floats:
        """Share each [kind, split]'s amount equally among its ways."""
        shares = np.zeros(len(self.holdings))
        used = uses > 0
        for first, ways, amount in zip(self.first[used], self.ways[used], uses[used], strict=True):
            shares[first : first + ways] += amount / ways
        return shares


class _Chain:
    """Counts, for each kind, the ways through four steps that every hand accepts.

    `accepts[hand]` is indexed by what that hand gets from each of the four splits. A node of the chain holds
    a state for each hand. The kind of a deal is its four suits' kinds as the digits of one number.
    """

    def __init__(self, steps: Sequence[_Step], accepts: Sequence[Bools]) -> None:
        self.steps = steps
        self._next: list[Ints] = []  # for each suit, [node, split]
        nodes = np.full((1, len(accepts)), _START)
        for step, moves in zip(steps, zip(*map(_automaton, accepts), strict=True), strict=True):
            states = [move[nodes[:, [hand]], step.splits[:, hand]] for hand, move in enumerate(moves)]
            after = np.stack(states, axis=-1)
            after[(after == _DEAD).any(axis=-1)] = _DEAD
            nodes, node = _distinct(after)
            self._next.append(node)

        self._finishes: list[Ints] = []  # for each suit, [node after it, kind of the later suits]
        finishes = (nodes[:, :1] != _DEAD).astype(np.int64)
        for step, node in zip(steps[::-1], self._next[::-1], strict=True):
            self._finishes.insert(0, finishes)
            finishes = np.einsum("ks,nsl->nkl", step.ways, finishes[node]).reshape(len(node), -1)
        self.counts: Ints = finishes[0]

    def find(self, kind: Ints, number: Ints) -> Ints:
        """For each row, the hands of the way with that number among the ways of that kind."""
        rows = np.arange(len(kind))
        node = np.zeros_like(kind)
        hands = np.zeros((len(kind), 1), np.int64)
        for suit, step, after, finishes in zip(Suit, self.steps, self._next, self._finishes, strict=True):
            here, kind = np.divmod(kind, finishes.shape[1])
            sizes = step.ways[here] * finishes[after[node], kind[:, None]]
            ends = sizes.cumsum(axis=1)
            split = (ends > number[:, None]).argmax(axis=1)
            number, way = np.divmod(number - ends[rows, split] + sizes[rows, split], step.ways[here, split])
            hands = hands | step.holdings[step.first[here, split] + way] << SUIT_BITS * suit
            node = after[node, split]
        return hands

    def spread(self, weights: Floats, hand: int | None = None) -> tuple[list[Floats], Floats]:
        """Give each way its kind's weight. How much passes each suit's [kind, split], and ends on `hand`'s totals?"""
        uses = []
        node, total = np.zeros((2, 1), np.int64)
        flow = weights[None]  # [node and total so far, kind of the later suits]
        for step, after, finishes in zip(self.steps, self._next, self._finishes, strict=True):
            flow = flow.reshape(len(node), len(step.ways), -1)
            uses.append(step.ways * np.tensordot(flow, finishes[after[node]], ((0, 2), (0, 2))))
            gains = np.zeros(len(step.splits), np.int64) if hand is None else step.splits[:, hand]
            places, place = _distinct(np.stack([after[node], total[:, None] + gains], axis=-1))
            onward, flow = step.ways.T @ flow, np.zeros((len(places), finishes.shape[1]))
            np.add.at(flow, place, onward)
            node, total = places.T
        totals = np.zeros(PACK_POINTS + 1)
        np.add.at(totals, total, (flow * self._finishes[-1][node])[:, 0])
        return uses, totals


def _automaton(accepts: Bools) -> Iterator[Ints]:
    """For each suit, a table [state, amount] of next states. A state is the set of finishes still allowed."""
    states = np.stack([np.zeros_like(accepts), accepts])
    for _ in Suit:
        rows = states.reshape(len(states) * len(accepts), -1)
        numbers: dict[bytes, int] = {}  # the first row is empty, so the empty set stays state `_DEAD`
        moves = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in rows])
        yield moves.reshape(len(states), -1)
        states = rows[np.unique(moves, return_index=True)[1]]


def _owners(card: Card, demands: Sequence[Demand]) -> list[int]:
    """The hands that could hold `card`."""
    claims = [hand for hand, demand in enumerate(demands) if demand.has >> card & 1]
    if len(claims) > 1:
        return []
    return [hand for hand in claims or range(len(demands)) if not demands[hand].lacks >> card & 1]


def _steps(pack: Hand, suit: Suit, owners: dict[Card, list[int]], hands: int) -> tuple[_Step, _Step]:
    """One suit's step in the chain of honours, and in that of spot cards."""

    def placings(ranks: int) -> Ints:
        holdings = np.zeros((1, hands), np.int64)
        for card in cards_in(pack & ranks << SUIT_BITS * suit):
            gifts = np.eye(hands, dtype=np.int64)[owners[card]] << card % SUIT_BITS
            holdings = (gifts[:, None] | holdings).reshape(-1, hands)
        return holdings

    honours = placings(_HONOURS)
    kinds, kind = _distinct(LENGTH[honours])
    splits, split = _distinct(POINTS[honours])
    grid = len(kinds), len(splits)
    honours, ways, first = _sorted_by(kind * len(splits) + split, honours, len(kinds) * len(splits))
    honour_step = _Step(splits, honours, ways.reshape(grid), first.reshape(grid))

    spots = placings(WHOLE_SUIT & ~_HONOURS)
    shares, share = _distinct(LENGTH[spots])
    splits, split = _distinct(kinds[:, None] + shares)
    cells = np.arange(len(kinds))[:, None], split
    ways, first = np.zeros((2, len(kinds), len(splits)), np.int64)
    spots, ways[cells], first[cells] = _sorted_by(share, spots, len(shares))
    return honour_step, _Step(splits, spots, ways, first)


def _sorted_by(group: Ints, rows: Ints, groups: int) -> tuple[Ints, Ints, Ints]:
    """The rows in the order of their groups, then each group's size, and where it starts."""
    sizes = np.bincount(group, minlength=groups)
    return rows[group.argsort(kind="stable")], sizes, sizes.cumsum() - sizes


def _distinct(tuples: Ints) -> tuple[Ints, Ints]:
    """The different tuples along the last axis, and which of those stands at each place of the other axes."""
    rows = tuples.reshape(-1, tuples.shape[-1])
    codes = rows @ (rows.max() + 1) ** np.arange(rows.shape[1])
    _, first, which = np.unique(codes, return_index=True, return_inverse=True)
    return rows[first], which.reshape(tuples.shape[:-1])
