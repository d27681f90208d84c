"""A setting on the `Game` protocol: the plain twin of the compiled searches, and what matches are played on."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardsearch.core.errors import CardsearchError
from cardsearch.core.game import CHANCE
from cardsearch.point_games import solver
from cardsearch.point_games.dealing import Dealer
from cardsearch.point_games.rules import Table
from cardsearch.point_games.setting import Setting
from cardsearch.tricks.cards import PACK, Card, Hand, card_name, card_names, cards_in

_CARDS = {card_name(card): card for card in cards_in(PACK)}
_PILES = ("player 1", "player 2", "player 3", "player 4", "nobody")
_dealer = lru_cache(maxsize=64)(Dealer)


class PointState(NamedTuple):
    deal: tuple[Hand, ...]
    """The hands before play, and then what is out of play."""
    dealt: int
    stage: int
    """The dealer's, while cards are still to be dealt."""
    table: Table
    played: tuple[Card, ...] = ()


class PointGame:
    """Chance deals the unseen cards one at a time. Everyone knows the cards that the setting gives."""

    def __init__(self, setting: Setting) -> None:
        self._setting = replace(setting, history=())
        self.players, self._steps = setting.rules.players, Dealer(self._setting).steps

    def start(self) -> PointState:
        hands = self._setting.hands
        return PointState((*hands, *[0] * (len(_PILES) - len(hands))), 0, 0, self._setting.start)

    def mover(self, state: PointState) -> int:
        return CHANCE if state.dealt < len(self._steps) else state.table.mover

    def actions(self, state: PointState) -> Sequence[str]:
        if self.mover(state) == CHANCE:
            card, _, chances = self._steps[state.dealt]
            return [f"{card_name(card)} to {_PILES[pile]}" for pile in np.flatnonzero(chances[state.stage])]
        table = state.table
        return list(map(card_name, table.rules.sorted(table.legal(state.deal[table.mover] & ~table.played))))

    def probabilities(self, state: PointState) -> Sequence[float]:
        return [chance for chance in self._steps[state.dealt].chances[state.stage].tolist() if chance]

    def result(self, state: PointState, action: str) -> PointState:
        card = _CARDS[action[:2]]
        if self.mover(state) != CHANCE:
            return state._replace(table=state.table.then(card), played=(*state.played, card))
        pile = _PILES.index(action.partition(" to ")[2])
        deal = tuple(hand | (each == pile) << card for each, hand in enumerate(state.deal))
        return PointState(deal, state.dealt + 1, int(self._steps[state.dealt].leads_to[state.stage, pile]), state.table)

    def is_over(self, state: PointState) -> bool:
        return len(state.played) == self._setting.size * len(self._setting.rules.seats)

    def utilities(self, state: PointState) -> Sequence[float]:
        return self._setting.payoffs(state.deal[:-1], state.table)

    def view(self, state: PointState, player: int) -> str:
        """The player's hand as it was dealt, and the cards played: `CJ HT S7: CJ DJ`."""
        if self.mover(state) == CHANCE:
            return ""
        hand = card_names(state.table.rules.sorted(state.deal[player]))
        return f"{hand}: {card_names(state.played)}"

    def sample(self, state: PointState, player: int, rng: np.random.Generator) -> PointState:
        """Any deal that fits the player's hand and the play, each as likely as the next."""
        if self.mover(state) == CHANCE:
            raise CardsearchError("the cards are not all dealt.")
        [deal] = _dealer(self._seen(state, player)).drawn(1, rng).tolist()
        return self._dealt(state, deal)

    def fitting(self, state: PointState, player: int) -> list[PointState]:
        """Every such deal."""
        return [self._dealt(state, deal) for deal in _dealer(self._seen(state, player)).every_deal().tolist()]

    def values(self, state: PointState) -> Sequence[float]:
        """What each action is worth to a mover who sees everything, by the compiled search."""
        cards, deal = [_CARDS[name] for name in self.actions(state)], np.array([state.deal[:-1]])
        return list(solver.card_values(self._seen(state, state.table.mover), deal, cards)[0])

    def dealing(self, deal: Sequence[Hand]) -> list[str]:
        """Chance's moves for a deal."""
        piles = (next((at for at, hand in enumerate(deal) if hand >> step.card & 1), -1) for step in self._steps)
        return [f"{card_name(step.card)} to {_PILES[pile]}" for step, pile in zip(self._steps, piles, strict=True)]

    def _dealt(self, state: PointState, deal: Sequence[Hand]) -> PointState:
        return state._replace(deal=(*deal, self._setting.unseen & ~sum(deal)))

    def _seen(self, state: PointState, player: int) -> Setting:
        setting, hand = self._setting, state.deal[player]
        hands = (*setting.hands[:player], hand, *setting.hands[player + 1 :])
        return replace(setting, hands=hands, unseen=setting.unseen & ~hand, history=state.played)
