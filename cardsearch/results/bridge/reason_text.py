"""The reason for a gap between the average and belief, in a player's words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardsearch.results.bridge.position_text import diagram
from cardsearch.results.page import REPORT, Diagram, Only, Section, Table
from cardsearch.tricks.belief.divergence import Guess
from cardsearch.tricks.cards import (
    RANKS,
    Hand,
    Seat,
    Suit,
    card_name,
    card_symbol,
    cards_in,
    hand_name,
    holding_name,
    place_of,
    suit_of,
)
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.rules import Play
from cardsearch.tricks.view import Objective

MOST_TRICKS_TOLD = 2
"""After more tricks than this, the cards that are left are easier to read than those that were played."""

_CLOCKWISE = (Seat.W, Seat.N, Seat.E, Seat.S)


@dataclass(frozen=True, eq=False, repr=False)
class ReasonText:
    found: Guess

    @property
    def summary(self) -> str:
        when = "Whatever you play" if self.found.first is None else f"After {card_symbol(self.found.first)}"
        suit, question = suit_of(self.found.guess), f"who has the {card_symbol(self.found.guess)}"
        lengths = np.bitwise_count(self.found.deals & suit.cards)
        if place_of(self.found.guess) > RANKS.index("T") and np.ptp(lengths, axis=0).any():
            question = f"how the {suit.word} divide, and {question}"
        goal = "the tricks you need" if self.found.view.objective is Objective.CONTRACT else "the tricks shown"
        count = len(self.found.deals)
        if count == 2:
            conflict = f"Each of these layouts can give you {goal}, but no one line does so in both."
        else:
            conflict = f"It takes {count} layouts: one line gives you {goal} in any {count - 1}, but not in all."
        return f"{when}, you may have to guess {question}. {conflict}"

    @property
    def table(self) -> list[list[str]]:
        layout = self.found.view.layout
        seats = [seat for seat in _CLOCKWISE if seat in layout.hidden]
        rows = [["Layout", *(seat.word for seat in seats), "Tricks"]]
        for number, (deal, target) in enumerate(zip(self.found.deals.tolist(), self.found.targets, strict=True), 1):
            hands = (_hand_words(deal[seat] & ~layout.play.played) for seat in seats)
            rows.append([str(number), *hands, str(target)])
        return [row[:-1] for row in rows] if self.found.view.objective is Objective.CONTRACT else rows

    @property
    def parting(self) -> str:
        if self.found.divergence is None:
            return ""
        play = self.found.divergence.play
        needs = [f"{_any_of(cards)} in layout {number + 1}" for number, cards in self.found.divergence.needs.items()]
        when = "The lines part at once"
        if play != self.found.view.layout.play:
            when = f"{self._earlier_tricks(play)}, the lines part at trick {play.trick_number}"
        choice = (", but " if len(needs) == 2 else "; ").join(needs)
        return f"{when}{self._this_trick(play)}: {_must(play)} {choice}."

    def to_dict(self) -> dict[str, Any]:
        parting = None
        if self.found.divergence is not None:
            play, needs = self.found.divergence.play, self.found.divergence.needs
            parting = {
                "play": list(map(card_name, play.cards[len(self.found.view.layout.play.cards) :])),
                "trick": play.trick_number,
                "player": play.mover.name,
                "needs": [
                    list(map(card_name, cards_in(needs[number]))) if number in needs else None
                    for number in range(len(self.found.deals))
                ],
            }
        return {
            "action": None if self.found.first is None else card_name(self.found.first),
            "guess": card_name(self.found.guess),
            "layouts": [
                {**{seat.name: hand_name(deal[seat]) for seat in Seat}, "tricks": target}
                for deal, target in zip(self.found.deals.tolist(), self.found.targets, strict=True)
            ],
            "parting": parting,
            "text": f"{self.summary} {self.parting}".strip(),
        }

    def section(self) -> Section:
        header, *rows = self.table
        examples = "These layouts are examples, as the cards would lie now. The card to be guessed is marked."
        layouts = Only(~REPORT, Table("", header, rows)), Only(REPORT, *self._diagrams())
        return Section("The guess", [self.summary, *layouts, self.parting, Only(REPORT, examples)])

    def __repr__(self) -> str:
        return "\n".join(filter(None, (self.summary, *map(" | ".join, self.table), self.parting)))

    def _diagrams(self) -> Iterator[Diagram]:
        """Each layout has the card that it needs where the lines part."""
        view, parting = self.found.view, self.found.divergence
        for number, (deal, target) in enumerate(zip(self.found.deals.tolist(), self.found.targets, strict=True)):
            lines = [] if view.objective is Objective.CONTRACT else [f"The aim is {target} of the tricks."]
            if parting and number in parting.needs:
                play = parting.play
                lines.append(f"At trick {play.trick_number}, {_must(play)} {_any_of(parting.needs[number])}.")
            yield diagram(view, deal, f"Layout {number + 1}", lines, self.found.guess)

    def _earlier_tricks(self, play: Play) -> str:
        layout = self.found.view.layout
        done = play.tricks[len(layout.play.tricks) :]
        if not done:
            return "For example"
        if len(done) <= MOST_TRICKS_TOLD:
            tricks = ("-".join(map(card_symbol, trick)) for trick in done)
            return f"If the play goes {', then '.join(tricks)}"
        left = (
            f"{_hand_words(layout.held(seat) & ~play.gone)} in {seat.word}"
            for seat in sorted(self.found.view.controlled)
        )
        return f"If you put it off until you hold {' and '.join(left)}"

    @staticmethod
    def _this_trick(play: Play) -> str:
        cards = [f"{play.leader.after(turn).word}'s {card_symbol(card)}" for turn, card in enumerate(play.trick)]
        return f", after {listed(cards, 'and')}" if cards else ""


def _must(play: Play) -> str:
    return f"{play.mover.word} must {'play' if play.trick else 'lead'}"


def _any_of(cards: Hand) -> str:
    return listed(map(card_symbol, cards_in(cards)), "or")


def _hand_words(hand: Hand) -> str:
    """`♠AQ ♦K107`: a void is left out."""
    return " ".join(suit.symbol + holding_name(hand, suit).replace("T", "10") for suit in Suit if hand & suit.cards)
