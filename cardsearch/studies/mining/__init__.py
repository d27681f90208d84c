"""The search for endings in which the best average is the wrong card."""

from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from cardsearch.core.errors import StoppedError
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.studies.endings.sources import from_top_cards
from cardsearch.studies.endings.values import ROUNDING, Valuation
from cardsearch.studies.mining.pattern import Pattern
from cardsearch.tricks.cards import Card, Seat

LEADERS = {"declarer": (Seat.S,), "defender": (Seat.E, Seat.W), "any": (Seat.S, Seat.E, Seat.S, Seat.W)}
"""The player's seat, for each try in turn."""

FEWEST_CARDS, MOST_CARDS = 3, 7

STEPS = 5000
"""Each card's belief search has so many. An ending that needs more is passed over."""

NEIGHBOURS = 150
"""The most endings with a trick fewer that are tried at each step of shrinking."""


class Criteria(NamedTuple):
    """What to look for."""

    cards: int
    player: str
    least_cost: float
    shrink: bool
    seed: int


class Find(NamedTuple):
    """An ending, with the exact values of one card of each run."""

    pattern: Pattern
    averages: dict[Card, float]
    beliefs: dict[Card, float]
    attempt: int
    """The try that found it, from 1."""


def search(criteria: Criteria, count: int, tries: int, runner: Runner) -> tuple[list[Find], int]:
    """The first `count` different finds in the order of their tries, and how many tries were made."""
    batch = max(1, 4 ** (6 - criteria.cards) // 2)
    batches = ((start, min(start + batch, tries)) for start in range(0, tries, batch))
    finds: dict[Pattern, Find] = {}
    tried = 0
    runner.progress("Mining", 0, count)
    with closing(
        runner.map_anywhere(partial(_search_batch, criteria), batches, key=("mine", tuple(criteria)))
    ) as outcomes:
        for _, (reached, rows) in outcomes:
            tried = reached
            for (suits, *rest), cards, averages, beliefs, attempt in rows:
                pattern = Pattern(tuple(suits), *rest)
                values = (dict(zip(cards, column, strict=True)) for column in (averages, beliefs))
                finds.setdefault(pattern, Find(pattern, next(values), next(values), attempt))
                if len(finds) == count:
                    return list(finds.values()), attempt
            runner.progress("Mining", len(finds), count, (list(finds.values()), tried))
    return list(finds.values()), tried


def fault_of(pattern: Pattern, least_cost: float, stop: StopFlag) -> Valuation | None:
    """The ending's values, if all are exact and every card with the best average costs `least_cost`, and above 0."""
    valued = Valuation(pattern.scenario().view(), STEPS, stop)
    rivals = [average for card, average in valued.averages.items() if card not in valued.tempting]
    margin = max(least_cost - ROUNDING, ROUNDING)
    # A rival is worth no more than its average, which settles most endings before a second card is searched.
    if not rivals or any(rivals[0] - valued.belief_of(card).low < margin for card in valued.tempting):
        return None
    wrong = valued.least_cost.low >= margin
    return valued if wrong and all(valued.belief_of(card).exact for card in valued.averages) else None


def shrunk(pattern: Pattern, valued: Valuation, least_cost: float, stop: StopFlag) -> tuple[Pattern, Valuation]:
    """Take the first simpler ending that keeps the fault, for as long as there is one."""
    for simpler in _neighbours(pattern):
        if fault := fault_of(simpler, least_cost, stop):
            return shrunk(simpler, fault, least_cost, stop)
    return pattern, valued


def _neighbours(pattern: Pattern) -> Iterator[Pattern]:
    near = dict.fromkeys(each for each in pattern.simpler() if each.size >= FEWEST_CARDS)
    yield from islice((each for each in near if each.size < pattern.size), NEIGHBOURS)
    yield from (each for each in near if each.size == pattern.size)


def _search_batch(criteria: Criteria, batch: tuple[int, int], stop: StopFlag) -> tuple[int, list[tuple[Any, ...]]]:
    """The last try that was finished, and each find in plain types, which a checkpoint can hold."""
    leaders, reached = LEADERS[criteria.player], batch[0]
    rows: list[tuple[Any, ...]] = []
    with suppress(StoppedError):
        for number in range(*batch):
            rng = np.random.default_rng([criteria.seed, criteria.cards, number])
            pattern = Pattern.of(from_top_cards(criteria.cards, rng, leaders[number % len(leaders)]))
            if valued := fault_of(pattern, criteria.least_cost, stop):
                if criteria.shrink:
                    pattern, valued = shrunk(pattern, valued, criteria.least_cost, stop)
                cards = sorted(valued.averages)
                averages = [valued.averages[card] for card in cards]
                beliefs = [valued.belief_of(card).low for card in cards]
                rows.append((tuple(pattern), cards, averages, beliefs, number + 1))
            reached = number + 1
    return reached, rows
