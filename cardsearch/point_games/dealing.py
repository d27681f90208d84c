"""The deals that fit a setting. They are counted, so sampling and listing them rejects nothing.

The hidden cards are placed one at a time, a suit after a suit. A *stage* is how much room each pile has left, and how
many of the current suit each hand has where evidence limits that. A deal is a path through the stages.
"""

from collections.abc import Iterator
from itertools import count
from statistics import mode
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.errors import CardsearchError
from cardsearch.core.position import Deals, Floats
from cardsearch.point_games.setting import Setting
from cardsearch.tricks.cards import Card, card_symbol, cards_in

SEATS = 4
"""A deal is a row of four hands, as they were before the history. The pile after them is out of play."""
BLOCK = 256

_Stage = tuple[tuple[int, ...], tuple[int, ...]]


class Step(NamedTuple):
    """Each array has a row for each stage before the card, and a column for each pile."""

    card: Card
    leads_to: NDArray[np.int64]
    chances: Floats


class Dealer:
    def __init__(self, setting: Setting) -> None:
        rules, known = setting.rules, (*setting.known, *[0] * (SEATS - len(setting.known)))
        room = [(setting.size - hand.bit_count()) * (seat in rules.seats) for seat, hand in enumerate(known)]
        self.known, self._setting = known, setting
        moves, last = self._paths((*room, setting.hidden.bit_count() - sum(room)))
        ways = [1] * last
        self.steps: list[Step] = []
        for card, rows in reversed(moves):
            each = [[0 if stage < 0 else ways[stage] for stage in row] for row in rows]
            ways = list(map(sum, each))
            chances = [[part / (whole or 1) for part in row] for row, whole in zip(each, ways, strict=True)]
            self.steps.insert(0, Step(card, np.array(rows, np.int64), np.array(chances)))
        self.count: int = sum(ways)
        if not self.count:
            raise CardsearchError(f"no deal fits: {self._clash(room)}. Check the play, `lacks` and `lengths`.")

    def every_deal(self) -> Deals:
        deals, stages = self._begun(1)
        for card, leads_to, chances in self.steps:
            rows, piles = np.nonzero(chances[stages])
            deals, stages = deals[rows], leads_to[stages[rows], piles]
            deals[np.arange(len(deals)), piles] |= 1 << card
        return np.ascontiguousarray(deals[:, :SEATS])

    def drawn(self, size: int, rng: np.random.Generator) -> Deals:
        deals, stages = self._begun(size)
        for card, leads_to, chances in self.steps:
            sums = chances[stages].cumsum(axis=1)
            piles = (sums <= rng.random((size, 1)) * sums[:, -1:]).sum(axis=1)
            stages = leads_to[stages, piles]
            deals[np.arange(size), piles] |= 1 << card
        return np.ascontiguousarray(deals[:, :SEATS])

    def sample(self, seed: int) -> Iterator[Deals]:
        return (self.drawn(BLOCK, np.random.default_rng([seed, block])) for block in count())

    def _begun(self, size: int) -> tuple[Deals, NDArray[np.int64]]:
        return np.tile(np.array([*self.known, 0], np.int64), (size, 1)), np.zeros(size, np.int64)

    def _paths(self, room: tuple[int, ...]) -> tuple[list[tuple[Card, list[list[int]]]], int]:
        """For each card, the stage that each pile leads to from each stage, or -1; and how many stages come last."""
        setting, moves, rooms = self._setting, [], [room]
        barred = (*setting.barred, *[0] * (len(room) - len(setting.barred)))
        for name, suit in setting.rules.suits.items():
            limits = [each for each in setting.lengths if each.suit == name]
            whole, cards = setting.rules.suit_with[suit[0]], [card for card in suit if setting.hidden >> card & 1]
            counts = tuple((self.known[each.seat] & whole).bit_count() for each in limits)
            if not cards and any(held not in each.allowed for held, each in zip(counts, limits, strict=True)):
                return [], 0
            stages: dict[_Stage, int] = {(each, counts): number for number, each in enumerate(rooms)}
            for card in cards:
                rows, following = [], dict[_Stage, int]()
                for left, counts in stages:
                    rows.append(row := [-1] * len(left))
                    for pile in (pile for pile, places in enumerate(left) if places and not barred[pile] >> card & 1):
                        held = tuple(n + (each.seat == pile) for n, each in zip(counts, limits, strict=True))
                        if card != cards[-1] or all(n in each.allowed for n, each in zip(held, limits, strict=True)):
                            stage = (*left[:pile], left[pile] - 1, *left[pile + 1 :]), held * (card != cards[-1])
                            row[pile] = following.setdefault(stage, len(following))
                moves.append((card, rows))
                stages = following
            rooms = [left for left, _ in stages]
        return moves, len(rooms)

    def _clash(self, room: list[int]) -> str:
        setting = self._setting
        barred, short = setting.barred, [seat for seat in setting.rules.seats if room[seat]]
        for seat in short:
            if (setting.hidden & ~barred[seat]).bit_count() < room[seat]:
                why = mode(setting.reasons[seat][card] for card in cards_in(setting.hidden & barred[seat]))
                return f"the hand of player {seat + 1} cannot be filled, since {why}"
        for card in cards_in(0 if setting.spare else setting.hidden):
            if all(barred[seat] >> card & 1 for seat in short):
                why = "; ".join(f"for player {seat + 1}, {setting.reasons[seat][card]}" for seat in short)
                return f"nobody can hold the {card_symbol(card)}: {why}"
        return "the hands cannot all be filled"
