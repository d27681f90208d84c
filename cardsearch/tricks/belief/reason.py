"""The reason for a gap between the average and belief, in a player's words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardsearch.core.position import Deals
from cardsearch.tricks.belief.divergence import Parting, find_parting
from cardsearch.tricks.cards import (
    RANKS,
    Card,
    Hand,
    Seat,
    Suit,
    card_name,
    card_symbol,
    cards_in,
    hand_name,
    hand_of,
    holding_name,
    place_of,
    suit_of,
)
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.rules import Play
from cardsearch.tricks.view import Objective, View

MOST_TRICKS_TOLD = 2
"""After more tricks than this, the cards that are left are easier to read than those that were played."""

_CLOCKWISE = (Seat.W, Seat.N, Seat.E, Seat.S)


@dataclass(frozen=True, eq=False, repr=False)
class Guess:
    """Deals that can each be won, but not all by one strategy. They are examples, and none is the real one."""

    view: View
    first: Card | None
    deals: Deals
    targets: Sequence[int]
    guess: Card
    found: Parting | None

    @property
    def summary(self) -> str:
        when = "Whatever you play" if self.first is None else f"After {card_symbol(self.first)}"
        suit, question = suit_of(self.guess), f"who has the {card_symbol(self.guess)}"
        lengths = np.bitwise_count(self.deals & suit.cards)
        if place_of(self.guess) > RANKS.index("T") and np.ptp(lengths, axis=0).any():
            question = f"how the {suit.word} divide, and {question}"
        goal = "the tricks you need" if self.view.objective is Objective.CONTRACT else "the tricks shown"
        count = len(self.deals)
        if count == 2:
            conflict = f"Each of these layouts can give you {goal}, but no one line does so in both."
        else:
            conflict = f"It takes {count} layouts: one line gives you {goal} in any {count - 1}, but not in all."
        return f"{when}, you may have to guess {question}. {conflict}"

    @property
    def table(self) -> list[list[str]]:
        layout = self.view.layout
        seats = [seat for seat in _CLOCKWISE if seat in layout.hidden]
        rows = [["Layout", *(seat.word for seat in seats), "Tricks"]]
        for number, (deal, target) in enumerate(zip(self.deals.tolist(), self.targets, strict=True), 1):
            hands = (_hand_words(deal[seat] & ~hand_of(layout.play.cards)) for seat in seats)
            rows.append([str(number), *hands, str(target)])
        return [row[:-1] for row in rows] if self.view.objective is Objective.CONTRACT else rows

    @property
    def parting(self) -> str:
        if self.found is None:
            return ""
        play = self.found.play
        needs = [
            f"{listed(map(card_symbol, cards_in(cards)), 'or')} in layout {number + 1}"
            for number, cards in self.found.needs.items()
        ]
        when = "The lines part at once"
        if play != self.view.layout.play:
            when = f"{self._earlier_tricks(play)}, the lines part at trick {len(play.cards) // 4 + 1}"
        choice = (", but " if len(needs) == 2 else "; ").join(needs)
        return f"{when}{self._this_trick(play)}: {play.mover.word} must {'play' if play.trick else 'lead'} {choice}."

    def to_dict(self) -> dict[str, Any]:
        parting = None
        if self.found is not None:
            play, needs = self.found.play, self.found.needs
            parting = {
                "play": list(map(card_name, play.cards[len(self.view.layout.play.cards) :])),
                "trick": len(play.cards) // 4 + 1,
                "player": play.mover.name,
                "needs": [
                    list(map(card_name, cards_in(needs[number]))) if number in needs else None
                    for number in range(len(self.deals))
                ],
            }
        return {
            "action": None if self.first is None else card_name(self.first),
            "guess": card_name(self.guess),
            "layouts": [
                {**{seat.name: hand_name(deal[seat]) for seat in Seat}, "tricks": target}
                for deal, target in zip(self.deals.tolist(), self.targets, strict=True)
            ],
            "parting": parting,
            "text": f"{self.summary} {self.parting}".strip(),
        }

    def __repr__(self) -> str:
        return "\n".join(filter(None, (self.summary, *map(" | ".join, self.table), self.parting)))

    def _earlier_tricks(self, play: Play) -> str:
        layout = self.view.layout
        done = play.cards[: len(play.cards) - len(play.trick)]
        starts = range(len(layout.play.cards) // 4 * 4, len(done), 4)
        if not starts:
            return "For example"
        if len(starts) <= MOST_TRICKS_TOLD:
            tricks = ("-".join(map(card_symbol, done[start : start + 4])) for start in starts)
            return f"If the play goes {', then '.join(tricks)}"
        left = (
            f"{_hand_words(layout.held(seat) & ~hand_of(done))} in {seat.word}" for seat in sorted(self.view.controlled)
        )
        return f"If you put it off until you hold {' and '.join(left)}"

    @staticmethod
    def _this_trick(play: Play) -> str:
        cards = [f"{play.leader.after(turn).word}'s {card_symbol(card)}" for turn, card in enumerate(play.trick)]
        return f", after {listed(cards, 'and')}" if cards else ""


def explain(
    view: View, card: Card | None, deals: Deals, targets: Sequence[int], guess: Card, clash: Callable[[Play], bool]
) -> Guess:
    """Why no strategy that starts with `card` (None: with any card) wins all of a minimal conflict.

    `deals` are hands before the play, North first, and `targets` the tricks that the player's side wants in each,
    those already won included. `clash(play)` says whether the deals in which `play` can happen still conflict
    after it. It is asked after the others' cards only, whoever is next, and may say no when it does not know.
    """
    deals, targets = np.asarray(deals, np.int64), [int(target) for target in targets]
    play = view.layout.play if card is None else view.layout.play.then(card)
    return Guess(view, card, deals, targets, guess, find_parting(view, play, deals, targets, suit_of(guess), clash))


def _hand_words(hand: Hand) -> str:
    """`♠AQ ♦K107`: a void is left out."""
    return " ".join(suit.symbol + holding_name(hand, suit).replace("T", "10") for suit in Suit if hand & suit.cards)
