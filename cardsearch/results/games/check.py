"""The result of `check`. A game with a fault has none: the fault is an error."""

from dataclasses import dataclass
from typing import Any

from cardsearch.games.conformance import LONGEST_PLAYOUT, Tally
from cardsearch.results.page import Page, sheet
from cardsearch.results.result import SCHEMA, Columns, Result, records


@dataclass(frozen=True, repr=False)
class Checked(Result):
    title: str
    players: int
    tally: Tally

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA, **records(self.columns())[0]}

    def columns(self) -> Columns:
        tally = self.tally
        return {
            "players": [self.players],
            "playouts": [tally.playouts],
            "unfinished": [tally.unfinished],
            "moves": [tally.moves],
            "information_sets_met": [tally.information_sets],
            "constant_sum": [len(tally.totals) == 1 if tally.totals else None],
        }

    def page(self) -> Page:
        tally = self.tally
        sets = "-" if tally.information_sets is None else f"{tally.information_sets:,}"
        row = (str(self.players), f"{tally.playouts:,}", f"{tally.moves:,}", sets)
        sentences = ["No fault found. Random play can miss a rare one."]
        if tally.unfinished == tally.playouts:
            sentences = [f"No playout ended within {LONGEST_PLAYOUT:,} moves. Check that is_over() can be true."]
        elif tally.unfinished:
            sentences.append(f"{tally.unfinished:,} playouts were stopped, unfinished, at {LONGEST_PLAYOUT:,} moves.")
        if len(tally.totals) == 1:
            sentences.append(f"The utilities added up to {min(tally.totals) + 0.0:g} every time.")
        elif tally.totals:
            sentences.append("The utilities do not always add up to the same: the game is not zero-sum.")
        if tally.information_sets is None:
            sentences.append("The game does not say what its players see, so only `search` can use it.")
        return Page([sheet(self.title, ("Players", "Playouts", "Moves", "Information sets met"), [row], sentences)])
