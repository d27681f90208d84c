"""A line of play, with what there is to say about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cardsearch.tricks.belief.lines.kinds import Kinds, kinds_won
from cardsearch.tricks.belief.lines.line import Line
from cardsearch.tricks.belief.lines.story import Story, tell


@dataclass(frozen=True, eq=False)
class Account:
    line: Line

    @cached_property
    def story(self) -> Story:
        return tell(self.line)

    @cached_property
    def kinds(self) -> Kinds:
        return kinds_won(self.line.view, self.line.proof.cases)

    def card(self, played: str | Sequence[str] = ()) -> str:
        return self.line.card(played)

    def prepare(self) -> None:
        _ = self.story, self.kinds
