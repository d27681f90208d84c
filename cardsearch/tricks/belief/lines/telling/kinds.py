"""The few kinds of layout in which a line works, each a conjunction of plain facts about the defenders' hands."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from cardsearch.core.position import Floats
from cardsearch.tricks.belief.lines.layouts import Bools
from cardsearch.tricks.belief.lines.line import Cases
from cardsearch.tricks.cards import Hand, Seat, Suit, cards_in, suit_of
from cardsearch.tricks.rules import equal_cards
from cardsearch.tricks.view import View

MOST_KINDS, MOST_FACTS = 4, 3
MOST_NAMED = 3
"""A fact names no more cards than this."""
LEAST_RATE = 0.8
"""The line must win this share of a kind."""
NEARLY_CERTAIN = 0.02
"""Where the line loses less than this, it must win all of a kind."""
LEAST_GAINS = (0.025, 0.07, 0.12)
"""A kind of one, two or three facts must add this share of all that the line wins."""

_BEAM = 24
_FACT_COST, _INEXACT_COST, _LOSS_COST = 0.88, 0.9, 2
_UNITS = 2**36  # Whole weights add up exactly, so ties fall the same way on any machine.


class Claim(Enum):
    BREAK = auto()
    """The longer holding in the suit has from `least` to `most` cards."""
    HOLDS = auto()
    """The seat has from `least` to `most` of the cards."""
    LENGTH = auto()
    """The seat has from `least` to `most` cards of the suit."""
    DROPS = auto()
    """Whoever has the one card has at most `most` of its suit. A seat is named only for a singleton."""
    SPLIT = auto()
    """Each defender has one of the two cards."""


class Fact(NamedTuple):
    """Something about the hands as they were before the play."""

    claim: Claim
    suit: Suit
    cards: Hand
    """The defenders' cards that it counts."""
    seat: Seat | None = None
    least: int = 0
    most: int = 0


class Kind(NamedTuple):
    facts: tuple[Fact, ...]
    """With none, it is every layout that fits the evidence."""
    chance: float
    """Of a layout that is won, and is of this kind but of no earlier one."""
    rate: float
    """The line's chance, given the facts. It is exactly 1 only where every such layout is won."""


class Kinds(NamedTuple):
    listed: tuple[Kind, ...]
    rest: float
    """The chance of a layout that is won, and is of no listed kind."""


def kinds_won(view: View, cases: Cases) -> Kinds:
    """A greedy cover of the layouts that are won, heaviest first."""
    weights, won = cases.weights, cases.won
    if won.all() or not won.any():
        return Kinds((Kind((), 1.0, 1.0),) if won.any() else (), 0.0)
    facts, truth = _distinct_facts(view, cases)
    whole, table, left = np.ceil(weights * _UNITS), truth.astype(np.float64), won.copy()
    found: dict[tuple[Fact, ...], Bools] = {}
    while len(found) < MOST_KINDS and (rows := _best_conjunction(table, whole, won, left)):
        inside = np.asarray(truth[list(rows)].all(axis=0))
        found[tuple(sorted((facts[row] for row in rows), key=_telling_order))] = inside
        left &= ~inside
    kinds, left = [], won.copy()
    while found:
        heaviest = max(found, key=lambda facts: float(weights[found[facts] & left].sum()))
        inside = found.pop(heaviest)
        rate = 1.0 if won[inside].all() else min(weights[inside & won].sum() / weights[inside].sum(), 1 - 1e-9)
        if (inside & left).any():
            kinds.append(Kind(heaviest, float(weights[inside & left].sum()), float(rate)))
        left &= ~inside
    return Kinds(tuple(kinds), float(weights[left].sum()))


def _telling_order(fact: Fact) -> tuple[int, int, int]:
    return -1 if fact.seat is None else fact.seat, fact.claim.value, fact.suit


def _best_conjunction(table: Floats, weights: Floats, won: Bools, left: Bools) -> tuple[int, ...]:
    """A beam search for the rows of `table` that together cover most of `left` and little that is lost."""
    parts = [(table[:, part], weights[part]) for part in (left, won & ~left, ~won)]
    risk = weights[~won].sum() / weights.sum()
    risk = 0 if risk < NEARLY_CERTAIN else min(1 - LEAST_RATE, risk * 2 / 3)  # A kind must be news.
    beam: list[tuple[int, ...]] = [()]
    best, best_worth = beam[0], 0.0
    for size in range(MOST_FACTS):
        new, old, lost = (
            np.array([own[list(rows)].prod(axis=0) * each for rows in beam]) @ own.T for own, each in parts
        )
        promise = new - _LOSS_COST * lost
        worth = promise * np.where(lost, _INEXACT_COST, 1) * _FACT_COST**size
        worth[
            (lost > risk * (new + old + lost)) | (3 * lost > new) | (new < LEAST_GAINS[size] * weights[won].sum())
        ] = 0
        if worth.size and worth.max() > best_worth:
            parent, row = divmod(int(worth.argmax()), len(table))
            best, best_worth = (*beam[parent], row), worth.max()
        order = np.argsort(-(new * new / (new + 2 * lost + 1)), axis=None, kind="stable")[: 4 * _BEAM].tolist()
        grown = (tuple(sorted({*beam[place // len(table)], place % len(table)})) for place in order)
        if not (beam := [rows for rows in dict.fromkeys(grown) if len(rows) > size][:_BEAM]):
            break
    return best


def _distinct_facts(view: View, cases: Cases) -> tuple[list[Fact], Bools]:
    """The facts that are sometimes true and sometimes false, and a row for each. Of two alike, the first is kept."""
    rows: dict[bytes, tuple[Fact, Bools]] = {}
    for fact, truth in _facts(view, cases):
        if truth.any() and not truth.all():
            rows.setdefault(truth.tobytes(), (fact, truth))
    table = np.array([truth for _, truth in rows.values()], np.bool_).reshape(len(rows), len(cases.won))
    return [fact for fact, _ in rows.values()], table


def _facts(view: View, cases: Cases) -> Iterator[tuple[Fact, Bools]]:
    """Each counts whole blocks, so it is as true of all the deals of a case as of its sample."""
    layout, seats = view.layout, view.layout.hidden
    lengths = {suit: np.bitwise_count(cases.deals[:, list(seats)] & suit.cards).T.astype(np.int64) for suit in Suit}
    for suit in Suit:
        cards = layout.unseen & suit.cards
        for most in range(even := (cards.bit_count() + 1) // 2, cards.bit_count()):
            yield Fact(Claim.BREAK, suit, cards, None, even, most), lengths[suit].max(axis=0) <= most
    for cards in _named_cards(view, cases.blocks):
        suit, size = suit_of(cards.bit_length() - 1), cards.bit_count()
        held = np.bitwise_count(cases.deals[:, list(seats)] & cards).T
        for seat, count in zip(seats, held, strict=True):
            for least in range(size, 0, -1):
                yield Fact(Claim.HOLDS, suit, cards, seat, least, size), count >= least
        if size == 2:
            yield Fact(Claim.SPLIT, suit, cards), held[0] == 1
        for most in (1, 2) if size == 1 else ():
            drops = (held > 0) & (lengths[suit] <= most)
            yield Fact(Claim.DROPS, suit, cards, most=most), drops.any(axis=0)
            for seat, own in zip(seats, drops, strict=True) if most == 1 else ():
                yield Fact(Claim.DROPS, suit, cards, seat, most=most), own
    for suit in Suit:
        cards = layout.unseen & suit.cards
        size, even = cards.bit_count(), (cards.bit_count() + 1) // 2
        spans = [*((0, most) for most in range(size // 2 + 1)), *((least, size) for least in range(1, even + 1))]
        spans += [(least, least + more) for more in (0, 1) for least in range(1, size - more)]
        for least, most in spans:
            for seat, length in zip(seats, lengths[suit], strict=True):
                yield Fact(Claim.LENGTH, suit, cards, seat, least, most), (least <= length) & (length <= most)


def _named_cards(view: View, blocks: tuple[Hand, ...]) -> Iterator[Hand]:
    """The top few missing cards of each suit: each block alone, and with those above it.

    Touching cards are named together, as one of them is as good as another.
    """
    layout = view.layout
    for suit in Suit:
        above = 0
        for run in equal_cards(layout.missing & suit.cards, layout.live):
            cards = sum(block for block in blocks if any(card in run for card in cards_in(block)))
            if cards & above:
                continue
            above |= cards
            if above.bit_count() > MOST_NAMED or (above == layout.missing & suit.cards and above.bit_count() > 1):
                break
            yield from (cards, above)
