"""The result of `mine`: what it found, as a table and as scenario files."""

from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from textwrap import wrap
from typing import Any

from cardsearch.formats.bridge.scenario_writer import write_scenario
from cardsearch.results.page import Cell, Page, Row, sheet
from cardsearch.results.result import SCHEMA, Columns, MainFrame, Result, columns_of, records
from cardsearch.studies.endings.values import ROUNDING
from cardsearch.studies.mining import Find
from cardsearch.tricks.cards import Card, card_name, card_symbol
from cardsearch.tricks.scenario import Scenario

_COLUMNS = (
    *("name", "player", "cards", "tempting", "tempting_clairvoyant", "tempting_belief"),
    *("best", "best_clairvoyant", "best_belief", "cost"),
)


class MineResult(Result):
    seed: int
    wanted: int
    allowed: int
    """How many tries the run may make."""
    finds: list[Find]
    tries: int
    cut_short: bool = False
    """Whether time ran out, or the run was cancelled."""
    cancelled: bool = False

    @cached_property
    def scenarios(self) -> dict[str, Scenario]:
        return {_name(find): _scenario(find) for find in self.finds}

    @cached_property
    def texts(self) -> dict[str, str]:
        """Each scenario as TOML. An ending's name and text are the same in whichever run it is found."""
        return {_name(find): f"{_comment(find)}\n\n{write_scenario(_scenario(find))}" for find in self.finds}

    positions = MainFrame()

    def to_dict(self) -> dict[str, Any]:
        positions = records({**self.columns(), "text": list(self.texts.values())})
        run = {"seed": self.seed, "tries": self.tries, "cut_short": self.cut_short}
        return {"schema": SCHEMA, **run, "positions": positions}

    def columns(self) -> Columns:
        rows = [_row(find) for find in self.finds]
        return columns_of(_COLUMNS, rows)

    def page(self) -> Page:
        rows: list[Row] = []
        for find in self.finds:
            tempting, best = _contrast(find)
            figures = (find.averages[tempting], find.beliefs[tempting], find.beliefs[best])
            average, belief, better = (Cell.of(figure, ".1%") for figure in figures)
            rows.append((_name(find), card_symbol(tempting), average, belief, card_symbol(best), better))
        sentences = [f"Found {len(self.finds):,} of {self.wanted:,} in {self.tries:,} tries. All values are exact."]
        if self.cut_short and self.cancelled:
            sentences.append("The run was cancelled.")
        elif len(self.finds) < self.wanted and (self.cut_short or self.tries == self.allowed):
            cure = "Time ran out: allow a longer --time" if self.cut_short else "Allow more --tries"
            sentences.append(f"{cure}, or ask for a lower --least-cost.")
        header = ("Name", "Tempting", "Clairvoyant", "Belief", "Best", "Its belief")
        return Page([sheet("Endings in which the best average is the wrong card", header, rows, sentences)])


def _contrast(find: Find) -> tuple[Card, Card]:
    """The least bad of the cards with the best average, and the best card."""
    top = max(find.averages.values())
    tempting = (card for card, average in find.averages.items() if average > top - ROUNDING)
    return max(tempting, key=find.beliefs.__getitem__), max(find.beliefs, key=find.beliefs.__getitem__)


def _role(find: Find) -> str:
    return "declarer" if find.pattern.scenario().view().declaring else "defender"


def _name(find: Find) -> str:
    return f"{_role(find)}-{find.pattern.size}-{sha256(repr(tuple(find.pattern)).encode()).hexdigest()[:8]}"


def _row(find: Find) -> tuple[object, ...]:
    tempting, best = _contrast(find)
    values = (each for card in (tempting, best) for each in (card_name(card), find.averages[card], find.beliefs[card]))
    return _name(find), _role(find), find.pattern.size, *values, find.beliefs[best] - find.beliefs[tempting]


def _scenario(find: Find) -> Scenario:
    tempting, best = map(card_symbol, _contrast(find))
    return replace(find.pattern.scenario(), title=f"{tempting} or {best}?", source=_name(find))


def _comment(find: Find) -> str:
    tempting, best = _contrast(find)
    aim = "makes" if _role(find) == "declarer" else "beats"
    text = (
        f"The {card_symbol(tempting)} has the best average: double dummy it {aim} the contract "
        f"{find.averages[tempting]:.1%} of the time, against {find.averages[best]:.1%} for the {card_symbol(best)}. "
        f"But a player who cannot see the hidden hands gets {find.beliefs[tempting]:.1%} from it at best, "
        f"and {find.beliefs[best]:.1%} from the {card_symbol(best)}."
    )
    lines = ["The double-dummy average picks the wrong card.", "", *wrap(text, 100)]
    return "\n".join(f"# {line}".rstrip() for line in lines)
