"""A line of play, with what there is to say about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from cardsearch.tricks.belief.lines.line import Line
from cardsearch.tricks.cards import Card, suit_of

if TYPE_CHECKING:  # An ending has lines, but is seldom told as one.
    from cardsearch.tricks.belief.lines.telling.kinds import Kinds
    from cardsearch.tricks.belief.lines.telling.story import Story


@dataclass(frozen=True, eq=False)
class Account:
    line: Line

    @property
    def unplayable(self) -> Card | None:
        """The first card of the script that cannot be played in its turn, in the story's deal."""
        view = self.line.view
        turns = self.story.play.turns[len(view.layout.play.cards) :]
        own = (turn.card for turn in turns if turn.seat in view.controlled)
        return next((card for card, played in zip(self.line.script, own, strict=False) if card != played), None)

    @cached_property
    def story(self) -> "Story":
        from cardsearch.tricks.belief.lines.telling.story import tell

        return tell(self.line)

    @cached_property
    def kinds(self) -> "Kinds":
        from cardsearch.tricks.belief.lines.telling.kinds import kinds_won

        return kinds_won(self.line.view, self.line.proof.cases)

    def card(self, played: str | Sequence[str] = ()) -> str:
        return self.line.card(played)

    def prepare(self) -> None:
        _ = self.story, self.kinds


def lowest_first(lines: Mapping[int, Account]) -> dict[int, Account]:
    """Suit by suit. Of cards that do equally well, a player would take a high one for a deliberate unblock."""
    return dict(sorted(lines.items(), key=lambda each: (suit_of(each[1].line.first), -each[1].line.first)))
