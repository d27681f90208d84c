"""What explains a belief value, in a player's words and as JSON: the plan that gets it, and the reason for its gap."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from cardsearch.results.bridge.position_text import diagram
from cardsearch.results.page import REPORT, Diagram, Only, Section, Table
from cardsearch.tricks.belief.clues import Clue, Sign
from cardsearch.tricks.belief.divergence import Guess
from cardsearch.tricks.belief.outline import Branch, Order, Verb
from cardsearch.tricks.belief.plan import CardPlan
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
from cardsearch.tricks.scoring import strain_name
from cardsearch.tricks.view import Objective

_VERBS = {
    Verb.LEAD: "lead",
    Verb.CASH: "cash",
    Verb.PLAY: "play",
    Verb.RUFF: "ruff with",
    Verb.DISCARD: "throw",
    Verb.WIN: "win with",
}
_SIGNS = {
    Sign.COVERS: ("{seat}", "covers"),
    Sign.DISCARDS: ("{seat}", "discards"),
    Sign.FOLLOWS: ("{seat}", "follows"),
    Sign.FOLLOWS_LOW: ("{seat}", "follows low"),
    Sign.FOLLOWS_WITH_HONOUR: ("{seat}", "follows with an honour"),
    Sign.DOES_NOT_COVER: ("{seat}", "follows without covering"),
    Sign.HAS_SHOWN_OUT: ("{seat}", "has shown out"),
    Sign.PLAYS: ("{seat}", "plays {card}"),
    Sign.RUFFS: ("{seat}", "ruffs"),
    Sign.SHOWS_OUT: ("{seat}", "shows out"),
    Sign.LEADS_SUIT: ("{seat}", "wins and leads a {suit}"),
    Sign.LEADS_CARD: ("{seat}", "wins and leads {card}"),
    Sign.ALL_FOLLOWED: ("everyone", "has followed suit"),
    Sign.NO_HONOUR_FELL: ("no honour", "has fallen"),
    Sign.FELL: ("the {card}", "has fallen"),
    Sign.DID_NOT_FALL: ("the {card}", "has not fallen"),
}
"""A subject and a predicate for each."""


@dataclass(frozen=True, eq=False, repr=False)
class PlanText:
    plan: CardPlan

    def card(self, played: str | Sequence[str] = ()) -> str:
        """The card to play next, from the player's hand or from dummy if the player is declarer.

        `played` is every card since the position, in order, the plan's own included: `["SK", "SA"]` or `"SK SA"`.
        Once the play no longer affects the value, it is the lowest legal card.
        """
        return self.plan.card(played)

    @property
    def line(self) -> str:
        """How it begins."""
        text, opening = "", "If"
        for step in self.plan.outline:
            if isinstance(step, Order):
                text += (" and " if step.same_trick else ", then ") * bool(text) + self._order(step)
            else:
                text, opening = f"{text}. {opening} {'; if '.join(map(self._branch, step))}", "Then, if"
        hopeless = " After that, against the best defence, your cards make no difference." * (not self.plan.won)
        return f"{text[0].upper()}{text[1:]}.{hopeless}"

    def to_dict(self) -> dict[str, Any]:
        view, steps = self.plan.ending.view, self.plan.steps()
        layout, play = view.layout, view.layout.play
        return {
            "action": card_name(self.plan.first),
            "line": self.line,
            "trump": strain_name(play.trump),
            "hands": {seat.name: hand_name(layout.held(seat)) for seat in sorted(view.controlled)},
            "live": hand_name(layout.live),
            "leader": play.leader.name,
            "trick": list(map(card_name, play.trick)),
            "start": len(steps) - 1,
            "steps": [{f"{suit_of(card).name}#{place_of(card) + 1}": to for card, to in step} for step in steps],
        }

    def __repr__(self) -> str:
        return self.line

    def _order(self, order: Order) -> str:
        owner = "dummy's " if order.seat == self.plan.ending.view.stakes.dummy else ""
        return f"{_VERBS[order.verb]} {owner}{card_symbol(order.card)}"

    def _branch(self, branch: Branch) -> str:
        by_subject = groupby(map(_clause, branch.condition), key=lambda clause: clause[0])
        parts = (f"{subject} {', '.join(predicate for _, predicate in group)}" for subject, group in by_subject)
        return f"{listed(parts)}, {self._order(branch.order)}"


def _clause(clue: Clue) -> list[str]:
    names = {
        "seat": clue.seat is not None and clue.seat.word,
        "card": clue.card is not None and card_symbol(clue.card),
        "suit": clue.suit is not None and clue.suit.word.removesuffix("s"),
    }
    return [part.format_map(names) for part in _SIGNS[clue.sign]]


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
        when = "You must guess at once"
        if play != self.found.view.layout.play:
            when = f"{self._earlier_tricks(play)}, you must guess at trick {play.trick_number}"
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
        """Each layout has the card that it needs at the guess."""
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
