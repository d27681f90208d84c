"""A strategy followed with real cards."""

from dataclasses import dataclass
from functools import cached_property

from cardsearch.tricks.belief.strategy import FREE, Strategy, packed_card
from cardsearch.tricks.cards import Card, Hand, cards_in, hand_of
from cardsearch.tricks.rules import Play, legal_cards
from cardsearch.tricks.view import View


@dataclass(frozen=True, eq=False)
class Course:
    """The play so far, and the step of the strategy that it has reached."""

    view: View
    strategy: Strategy
    play: Play
    branches: dict[Card, int]
    """That step: packed cards, and the steps that follow them."""

    @classmethod
    def opening(cls, view: View, first: Card, strategy: Strategy) -> "Course":
        play = view.layout.play
        return cls(view, strategy, play, {cls(view, strategy, play, {})._packed(first): strategy.start})

    def then(self, card: Card) -> "Course":
        step = self.branches.get(self._packed(card), FREE)
        return Course(self.view, self.strategy, self.play.then(card), self.strategy.step(step))

    @cached_property
    def live(self) -> Hand:
        """The cards that were left as the trick under way began."""
        return self.view.layout.pack & ~hand_of(self.play.cards) | hand_of(self.play.trick)

    @property
    def legal(self) -> Hand:
        """What the mover may play, for all that the player can tell."""
        layout, play = self.view.layout, self.play
        left = ~hand_of(play.cards)
        if play.mover in layout.hidden:
            return layout.unseen & left & ~sum(suit.cards for suit in play.voids(play.mover))
        return legal_cards(layout.held(play.mover) & left, play.trick)

    @cached_property
    def planned(self) -> Card | None:
        """None unless it is the player's turn and the play still matters."""
        if self.play.mover not in self.view.controlled:
            return None
        return next((card for card in cards_in(self.legal) if self._packed(card) in self.branches), None)

    def _packed(self, card: Card) -> Card:
        return packed_card(card, self.live)
