"""A line of play as something to play: a legal card for every history, from what declarer can see alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple, Protocol

import numpy as np

from cardsearch.core.errors import CardsearchError, located
from cardsearch.core.position import Deals, Floats
from cardsearch.tricks.belief.lines.layouts import Bools, counted_seat, deals_of
from cardsearch.tricks.belief.plan import CardPlan, Memoizing, card_seen, played_names
from cardsearch.tricks.belief.strategy import Cursor
from cardsearch.tricks.cards import Card, Hand, card_name, cards_in, hand_of, low_first
from cardsearch.tricks.dealing import likelihood
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import CardTable, Play
from cardsearch.tricks.solver import card_tricks
from cardsearch.tricks.view import View

FALLBACK_DEALS, FALLBACK_TRIES = 12, 2000

ANY_LEAD: Card = -1
"""In place of the first card of a line that begins before the opening lead."""


class Cases(NamedTuple):
    """Every way that the defenders' cards may lie, as far as a strategy can tell."""

    blocks: tuple[Hand, ...]
    """The missing cards, in groups. Exchanging two cards of one group never changes whether a deal is `won`."""
    deals: Deals
    """One deal for each way to share the groups that the evidence allows."""
    weights: Floats
    """The chance of all the deals that each stands for."""
    won: Bools


class Proof(Protocol):
    """A strategy, and the deals in which it makes the contract against every defence."""

    @property
    def cases(self) -> Cases: ...

    def wins(self, deals: Deals) -> Bools:
        """The deals have four hands, North first, as they were before the play."""

    def planned(self, play: Play) -> Card | None:
        """Declarer's card after a play that has kept to the strategy. None once no deal that it wins is at stake."""


@dataclass(frozen=True, eq=False)
class EndingProof:
    """The exact strategy of an ending."""

    plan: CardPlan

    @cached_property
    def cases(self) -> Cases:
        ending = self.plan.ending
        blocks = tuple(1 << card for card in cards_in(ending.view.layout.missing))
        won = np.isin(np.arange(len(ending.deals)), self.plan.won)
        return Cases(blocks, ending.deals, ending.weights / ending.weights.sum(), won)

    def wins(self, deals: Deals) -> Bools:
        seat, cases = counted_seat(self.plan.ending.view), self.cases
        return np.isin(deals[:, seat], cases.deals[cases.won, seat])

    def planned(self, play: Play) -> Card | None:
        view = self.plan.ending.view
        opening = Cursor.opening(view, self.plan.first, self.plan.strategy)
        return reduce(Cursor.then, play.cards[len(view.layout.play.cards) :], opening).planned


@dataclass(frozen=True, eq=False)
class Line(Memoizing):
    view: View
    first: Card
    chance: float
    proof: Proof
    script: tuple[Card, ...] = ()
    """The cards that it had to begin with, for as long as that was legal."""

    def choose(self, play: Play) -> Card:
        """Declarer's card. The play starts with the first card of the deal, and has kept to the line."""
        return self._choices(play.cards)

    def card(self, played: str | Sequence[str] = ()) -> str:
        play = self._play(played_names(self.view, played))
        if play.mover not in self.view.controlled:
            raise CardsearchError(f"it is {play.mover.word}'s turn. Add that card to the play.")
        return card_name(self.choose(play))

    def _at(self, cards: tuple[Card, ...]) -> Play:
        start = self.view.layout.play
        return Play(start.trump, start.first_leader, cards)

    @cached_property
    def _choices(self) -> Callable[[tuple[Card, ...]], Card]:
        @lru_cache(maxsize=4096)
        def choice(cards: tuple[Card, ...]) -> Card:
            planned = self.proof.planned(play := self._at(cards))
            return best_on_average(self.view, play) if planned is None else planned

        return choice

    @cached_property
    def _play(self) -> Callable[[tuple[str, ...]], Play]:
        """The play that some names stand for. Callers ask card after card, so the latest answers are kept."""

        @lru_cache(maxsize=256)
        def play(names: tuple[str, ...]) -> Play:
            if not names:
                return self.view.layout.play
            before = play(names[:-1])
            with located(f"card {len(names)} of the play, {names[-1]!r}"):
                card = card_seen(self.view, self.view.layout.at(before), names[-1])
                if before.mover in self.view.controlled and card != (own := self.choose(before)):
                    raise CardsearchError(f"the line plays {card_name(own)} there, and says nothing of other cards.")
            return before.then(card)

        return play


def best_on_average(view: View, play: Play) -> Card:
    """The lowest card that makes the contract most often double dummy, and then takes most tricks, in a few deals."""
    table = view.layout.at(play)
    cards = list(cards_in(table.legal))
    if len(table.equals) == 1:
        return cards[-1]
    tricks = card_tricks(_likely_deals(view, table), play)
    worth = dict(zip(cards, (tricks + 1000 * (tricks >= target(view))).sum(axis=0).tolist(), strict=True))
    return max(low_first(cards), key=worth.__getitem__)


def _likely_deals(view: View, table: CardTable) -> Deals:
    """The same play always gives the same deals. Where the play belies the evidence, they fit the play alone."""
    rng, seat = np.random.default_rng(0), counted_seat(view)
    certain = table.missing & ~table.may_hold(seat.partner)
    open_cards = np.array([1 << card for card in cards_in(table.may_hold(seat) & ~certain)], np.int64)
    shuffled = rng.permuted(np.tile(open_cards, (FALLBACK_TRIES, 1)), axis=1)
    since = hand_of(turn.card for turn in table.play.turns if turn.seat == seat)
    hands = shuffled[:, : table.cards_left(seat) - certain.bit_count()].sum(axis=1) | certain | since
    deals = deals_of(view, seat, hands)
    weights = likelihood(view.layout, deals)
    return deals[rng.choice(len(deals), FALLBACK_DEALS, p=weights / weights.sum() if weights.any() else None)]
