"""A plan as users meet it: something to play, a line in words, and JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from cardsearch.tricks.belief.clues import Clue, Sign
from cardsearch.tricks.belief.outline import Branch, Order, Verb
from cardsearch.tricks.belief.plan import CardPlan
from cardsearch.tricks.cards import card_name, card_symbol, hand_name, place_of, suit_of
from cardsearch.tricks.evidence import listed
from cardsearch.tricks.scoring import strain_name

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
