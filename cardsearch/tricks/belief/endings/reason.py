"""Of the conflicts that the search of an ending met, the one that best explains its gap."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cardsearch.core.errors import StoppedError
from cardsearch.core.position import Deals
from cardsearch.tricks.belief.divergence import Guess, explain, options, winning_cards
from cardsearch.tricks.belief.endings.cards import CardBelief
from cardsearch.tricks.belief.endings.items import Ending, Items
from cardsearch.tricks.belief.endings.oracle import Oracle
from cardsearch.tricks.cards import Card, Hand, cards_in, place_of
from cardsearch.tricks.objectives import scale_of
from cardsearch.tricks.rules import Play
from cardsearch.tricks.solver import search_state
from cardsearch.tricks.view import View


def explain_ending(ending: Ending, found: dict[Card, CardBelief]) -> Guess | None:
    """The gap of a card that is best on average, or else of the one to play. None where neither has one."""
    averages = {card: found[card].items.weights.sum() / ending.weights.sum() for card in sorted(found)}
    cards = sorted(averages, key=lambda card: (-round(found[card].bounds.least, 9), -round(averages[card], 9)))
    tempting = [card for card in cards if averages[card] >= max(averages.values()) - scale_of(ending.view).tolerance]
    card = next((card for card in (*tempting, cards[0]) if found[card].conflicts), None)
    return None if card is None else _explain_card(ending, card, found[card])


def _explain_card(ending: Ending, card: Card, found: CardBelief) -> Guess:
    view, items = ending.view, found.items
    fewest = min(map(len, found.conflicts))
    conflicts = [conflict for conflict in found.conflicts if len(conflict) == fewest]
    moved = [_moved(ending.deals[items.deal[conflict]]) for conflict in conflicts]
    # A card is the likelier to be the cause of a conflict, the fewer others move with it.
    blame: dict[Card, float] = defaultdict(float)
    for cards in moved:
        for each in cards_in(cards):
            blame[each] += cards.bit_count() ** -2
    clearest = max(
        range(len(conflicts)), key=lambda at: (-moved[at].bit_count(), max(blame[each] for each in cards_in(moved[at])))
    )
    guess = max(cards_in(moved[clearest]), key=lambda each: (round(blame[each], 9), -place_of(each)))

    conflict = conflicts[clearest]
    deals = ending.deals[items.deal[conflict]]
    targets = (items.tricks[conflict] + view.layout.play.won_by(view.mover.side)).tolist()
    return explain(view, card, deals, targets, guess, _Clash(view, deals, targets))


def _moved(deals: Deals) -> Hand:
    """The cards that are not in the same hand in all the deals."""
    return int(np.bitwise_or.reduce(deals ^ deals[0], axis=None))


class _Clash:
    """Whether a few deals, each winnable alone, still conflict later in the play."""

    def __init__(self, view: View, deals: Deals, targets: Sequence[int]) -> None:
        self._view, self._deals, self._targets = view, deals, np.array(targets)
        self._alive = {view.layout.play.cards: list(range(len(deals)))}

    def __call__(self, play: Play) -> bool:
        view, won = self._view, play.won_by(self._view.mover.side)
        alive = [number for number in self._fitting(play) if self._targets[number] > won]
        if len(alive) < 2:
            return False
        deals, targets = self._deals[alive], self._targets[alive]
        if play.mover not in view.controlled:  # The search answers only on the player's turn.
            cards = {card for deal in deals for card in cards_in(options(view, deal, play))}
            return any(self(play.then(card)) for card in cards)
        ending = Ending(replace(view, layout=view.layout.at(play)), deals, np.ones(len(alive)))
        items = Items(np.arange(len(alive)), targets - won, ending.weights)
        safe = np.bitwise_and.reduce([winning_cards(*item, play=play) for item in zip(deals, targets, strict=True)])
        return not any(_wins_all(ending, card, items) for card in cards_in(int(safe)))

    def _fitting(self, play: Play) -> list[int]:
        """The deals in which the play can happen."""
        if play.cards not in self._alive:
            before, card = play.undo(), play.cards[-1]
            self._alive[play.cards] = [
                number
                for number in self._fitting(before)
                if before.mover in self._view.controlled or options(self._view, self._deals[number], before) >> card & 1
            ]
        return self._alive[play.cards]


def _wins_all(ending: Ending, card: Card, items: Items) -> bool:
    try:
        oracle = Oracle(ending, card, items)
        with search_state(ending.view.layout.play.trump) as oracle.state:
            return oracle.ask(np.ones(len(items.deal), np.bool_)) is not None
    except (StoppedError, MemoryError):  # No conflict is proved, so none is claimed.
        return True
