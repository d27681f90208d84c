"""A line of play, for programs and for people."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cardsearch.core.figures import Bounds, Figure
from cardsearch.formats.bridge.notation import parse_defenders
from cardsearch.results.bridge.position_text import diagram
from cardsearch.results.numbers import bounds_text
from cardsearch.results.page import PROMPT, REPORT, Block, Faint, Only, Points, Section, Table
from cardsearch.tricks.belief.lines.account import Account
from cardsearch.tricks.cards import card_name, card_symbol
from cardsearch.tricks.objectives import SCALES
from cardsearch.tricks.rules import TRICK
from cardsearch.tricks.view import Objective

_UNPLAYABLE = (
    "On a typical deal {} cannot be played in its turn, and the line goes its own way from there. "
    "--start takes a card for every turn of both hands."
)
_EXAMPLE = "One deal that the line wins, against a plain defence. The card that wins each trick is marked *."


@dataclass(frozen=True, eq=False)
class LineText:
    """One strategy for declarer. It sees only what declarer sees."""

    account: Account

    @property
    def action(self) -> str:
        """Its first card."""
        return card_name(self.account.line.first)

    @property
    def chance(self) -> float:
        """The chance of the deals in which it is proved to make the contract against every defence."""
        return self.account.line.chance

    @property
    def text(self) -> str:
        from cardsearch.results.bridge.line_words import story_text  # Endings seldom need these words.

        return story_text(self.account.line.view, self.account.story)

    @property
    def makes_when(self) -> list[str]:
        """The kinds of layout in which it works."""
        from cardsearch.results.bridge.line_words import kinds_text

        return kinds_text(self.account.line.view, self.account.kinds)

    def card(self, played: str | Sequence[str] = ()) -> str:
        """The card to play next, from declarer's hand or from dummy.

        `played` is every card since the position, in order, the line's own included: `["SK", "SA"]` or `"SK SA"`.
        """
        return self.account.card(played)

    def wins(self, hands: Mapping[str, str]) -> bool:
        """Whether it is proved to make where the defenders began with these hands: `{"E": "Q8.K92...", "W": ...}`."""
        line = self.account.line
        return bool(line.proof.wins(np.array([parse_defenders(hands, line.view.layout)]))[0])

    def to_dict(self) -> dict[str, Any]:
        return {"action": self.action, "chance": self.chance, "text": self.text, "makes_when": self.makes_when}

    def section(self, heading: str, own: bool = False) -> Section:
        """`own` says that the player asked for this line."""
        chance = bounds_text(Bounds(Figure(self.chance)), SCALES[Objective.CONTRACT])
        kinds = self.makes_when
        makes = " ".join(kinds) if self.chance in (0, 1) else Points(kinds, f"Against any defence it makes {chance}:")
        card = self.account.unplayable if own else None
        unplayable = "" if card is None else _UNPLAYABLE.format(card_symbol(card))
        in_a_line = [Only(PROMPT, " ".join([makes.heading, *kinds]))] if isinstance(makes, Points) else []
        return Section(heading, [self.text, unplayable, makes, *in_a_line, Only(REPORT, *self._example())], run_in=True)

    def __repr__(self) -> str:
        return self.text

    def _example(self) -> Iterator[Block]:
        view, play = self.account.line.view, self.account.story.play
        first, seats = len(view.layout.play.tricks), [view.stakes.declarer.after(turn) for turn in range(1, TRICK + 1)]
        rows = []
        for number in range(first, len(play.tricks)):
            turns = {turn.seat: turn for turn in play.turns[TRICK * number :][:TRICK]}
            cards = (card_symbol(turns[seat].card) + " *" * (seat == play.leaders[number + 1]) for seat in seats)
            rows.append([str(number + 1), play.leaders[number].word, *cards])
        if rows:
            yield diagram(view, self.account.story.deal, "An example")
            yield Table("", ["Trick", "Leader", *(seat.word for seat in seats)], rows)
            yield Faint(_EXAMPLE)
