"""The strategy behind a belief value: its card after any play, and a few rules for its second card."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from cardsearch.core.errors import CardsearchError
from cardsearch.point_games.belief import Ending, Items, Search
from cardsearch.point_games.kernel.belief import Node, seat_to_play
from cardsearch.point_games.rules import Table
from cardsearch.tricks.cards import Card, card_name, cards_in

MOST_WAYS = 3000
"""Where the others can play in more ways before the second turn, the plan is not put in words."""
MOST_SIGNS, MOST_RULES = 2, 6


class Sign(NamedTuple):
    """A seat plays a card, wins the trick, or does not follow suit."""

    seat: int
    card: Card | None = None
    wins: bool = False


class Rule(NamedTuple):
    """The first rule whose signs have all been seen gives the card."""

    signs: tuple[Sign, ...]
    card: Card


class _Way(NamedTuple):
    signs: frozenset[Sign]
    right: list[Card]
    deals: int


@dataclass(frozen=True, eq=False)
class PointPlan:
    ending: Ending
    first: Card
    won: Items

    def card(self, played: str | Sequence[str] = ()) -> str:
        """`played` are the names of the cards since the position."""
        setting = self.ending.setting
        names, table = {card_name(card): card for card in cards_in(setting.live)}, setting.table
        with self.ending.search() as search:
            node, items = self.ending.start, self.won
            for name in played.split() if isinstance(played, str) else played:
                own = table.mover == self.ending.viewer
                allowed = table.legal(setting.held & ~table.played) if own else setting.live & ~setting.held
                if (card := names.get(name)) is None or not (allowed & ~table.played) >> card & 1:
                    raise CardsearchError(f"player {table.mover + 1} cannot play {name!r} there. Check the play.")
                items = search.offers(node, items).get(card, items[:0])
                node, table = search.then(node, card), table.then(card)
                items = search.winnable(node, items)
            if table.mover != self.ending.viewer or not setting.held & ~table.played:
                raise CardsearchError(
                    "it is not the player's turn after those cards. Give every card since the position."
                )
            return card_name(self.first if node == self.ending.start else self._right(search, table, node, items)[0])

    def prepare(self) -> None:
        _ = self.rules

    @cached_property
    def rules(self) -> list[Rule] | None:
        """None where there are too many ways, and empty where the second card does not matter. A rule with no signs
        ends the list, unless that is cut short."""
        ending = self.ending
        if ending.setting.held.bit_count() <= 2:
            return []
        with ending.search() as search:
            start = ending.setting.table.then(self.first), search.then(ending.start, self.first)
            first_signs = self._winner(ending.setting.table, start[0])
            ways = list(islice(self._ways(search, *start, self.won, first_signs), MOST_WAYS + 1))
        if len(ways) > MOST_WAYS:
            return None
        rules, ways = list[Rule](), [way for way in ways if way.right]
        while ways and len(rules) < MOST_RULES:
            rules.append(rule := _widest(ways))
            ways = [way for way in ways if not (way.signs.issuperset(rule.signs) and rule.card in way.right)]
        return rules

    def _right(self, search: Search, table: Table, node: Node, items: Items) -> list[Card]:
        """The cards that keep every item, the lowest first; or else, off the plan, every legal card."""
        legal = table.legal(self.ending.setting.held & ~table.played)
        cards = [card for card in table.rules.low_first if legal >> card & 1]
        nodes = {card: search.then(node, card) for card in cards}
        kept = [card for card in cards if len(search.winnable(nodes[card], items)) == len(items)]
        return [card for card in kept if search.wins_all(nodes[card], items)] or kept or cards

    def _ways(self, search: Search, table: Table, node: Node, items: Items, signs: frozenset[Sign]) -> Iterator[_Way]:
        """Each way that the others can play before the second turn. No card is listed as right where any will do."""
        if (seat := seat_to_play(node)) == self.ending.viewer:
            right = self._right(search, table, node, items)
            free = len(right) == table.legal(self.ending.setting.held & ~table.played).bit_count()
            yield _Way(signs, [] if free else right, len(np.unique(self.ending.deal_of[items])))
            return
        for card, part in search.offers(node, items).items():
            after, seen = table.then(card), {Sign(seat, card)}
            if table.trick and not table.rules.suit_with[table.trick[0]] >> card & 1:
                seen.add(Sign(seat))
            yield from self._ways(
                search, after, search.then(node, card), part, signs | seen | self._winner(table, after)
            )

    @staticmethod
    def _winner(before: Table, after: Table) -> frozenset[Sign]:
        return frozenset([Sign(after.leader, wins=True)] * (bool(before.trick) and not after.trick))


def _widest(ways: Sequence[_Way]) -> Rule:
    """The rule that is right for the most deals and wrong for none, with as few signs as will do."""
    for size in range(MOST_SIGNS + 1):
        covered, deals = Counter[tuple[Sign, ...]](), Counter[Rule]()
        for way in ways:
            for signs in combinations(sorted(way.signs, key=repr), size):
                covered[signs] += way.deals
                deals.update({Rule(signs, card): way.deals for card in way.right})
        if sound := [rule for rule in deals if deals[rule] == covered[rule.signs]]:
            return max(sound, key=deals.__getitem__)
    return Rule(tuple(sorted(ways[0].signs, key=repr)), ways[0].right[0])
