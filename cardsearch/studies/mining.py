"""The search for endings in which the best average is the wrong card."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import combinations, islice, permutations, product
from typing import Any, NamedTuple

import numpy as np

from cardsearch.core.errors import StoppedError
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.studies.endings.sources import ending_of, from_top_cards
from cardsearch.studies.endings.values import ROUNDING, Valuation
from cardsearch.tricks.cards import RANKS, Card, Seat, Suit, card_of, cards_in, hand_of
from cardsearch.tricks.rules import TRICK
from cardsearch.tricks.scenario import Scenario

OWN, DUMMY, UNSEEN = "o", "d", "u"
LEADERS = {"declarer": (Seat.S,), "defender": (Seat.E, Seat.W), "any": (Seat.S, Seat.E, Seat.S, Seat.W)}
"""The player's seat, for each try in turn."""

FEWEST_CARDS, MOST_CARDS = 3, 7

STEPS = 5000
"""Each card's belief search has so many. An ending that needs more is passed over."""

NEIGHBOURS = 150
"""The most endings with a trick fewer that are tried at each step of shrinking."""


class Pattern(NamedTuple):
    """An ending with all that does not matter left out, so that two alike are equal."""

    suits: tuple[str, ...]
    """For each suit, a letter for the holder of each card, from the top. Any trumps come first."""
    trumps: bool
    need: int
    leader: int
    """The player's seat."""

    @classmethod
    def tidy(cls, suits: Iterable[str], trumps: bool, need: int, leader: int) -> "Pattern":
        """The side suits in one order, the longest first, and none empty."""
        first, *rest = suits
        fixed, free = ([first], rest) if trumps and first else ([], [first, *rest])
        ordered = sorted(filter(None, free), key=lambda suit: (-len(suit), suit))
        return cls((*fixed, *ordered), bool(fixed), need, leader)

    @classmethod
    def of(cls, ending: Scenario) -> "Pattern":
        """The pattern of an ending as `ending_of` makes them, in spades or no trumps."""
        view = ending.view()
        layout = view.layout
        hands = {OWN: layout.held(view.mover), DUMMY: layout.held(Seat.N), UNSEEN: layout.unseen}
        holders = {card: holder for holder, hand in hands.items() for card in cards_in(hand)}
        suits = ("".join(holders[card] for card in cards_in(layout.pack & suit.cards)) for suit in Suit)
        return cls.tidy(suits, layout.play.trump is not None, view.stakes.need, int(view.mover))

    @property
    def size(self) -> int:
        return sum(map(len, self.suits)) // TRICK

    def scenario(self) -> Scenario:
        """Each suit is dealt from the ace down."""
        cards = [(card_of(Suit(suit), RANKS[place]), self.suits[suit][place]) for suit, place in self._places()]
        own, dummy, unseen = (hand_of(card for card, by in cards if by == holder) for holder in (OWN, DUMMY, UNSEEN))
        leader = Seat(self.leader)
        return ending_of({Seat.N: dummy, leader: own}, unseen, Suit.S if self.trumps else None, leader, self.need)

    def simpler(self) -> Iterator["Pattern"]:
        """Yield endings with a trick fewer, then a suit fewer, then no trumps. Some come more than once."""
        yield from self._shorter()
        for kept, moved in permutations(range(len(self.suits)), 2):
            suits = list(self.suits)
            suits[kept], suits[moved] = suits[kept] + suits[moved], ""
            if len(suits[kept]) <= len(RANKS):
                yield self.tidy(suits, self.trumps, self.need, self.leader)
        if self.trumps:
            yield self.tidy(self.suits, False, self.need, self.leader)

    def _places(self, holder: str | None = None) -> list[tuple[int, int]]:
        return [
            (suit, place)
            for suit, holders in enumerate(self.suits)
            for place, by in enumerate(holders)
            if holder in (None, by)
        ]

    def _shorter(self) -> Iterator["Pattern"]:
        """Cards that look most like a trick go first: those of the fewest suits."""
        tricks = product(self._places(OWN), self._places(DUMMY), combinations(self._places(UNSEEN), 2))
        removals = [{own, dummy, *hidden} for own, dummy, hidden in tricks]
        for gone in sorted(removals, key=lambda gone: len({suit for suit, _ in gone})):
            suits = [
                "".join(by for place, by in enumerate(holders) if (suit, place) not in gone)
                for suit, holders in enumerate(self.suits)
            ]
            for need in (self.need - 1, self.need):
                if 0 < need < self.size:
                    yield self.tidy(suits, self.trumps, need, self.leader)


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
