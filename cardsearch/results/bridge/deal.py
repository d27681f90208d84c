"""The result of `deal`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cardsearch.analysis.draw import Draw
from cardsearch.core.position import Deals, Floats
from cardsearch.formats.records.pbn import write_deals
from cardsearch.results.page import Page, sheet
from cardsearch.results.result import SCHEMA, Columns, Result, frame, records
from cardsearch.tricks.scenario import Scenario

if TYPE_CHECKING:
    from pandas import DataFrame

_SHOWN = 10


@dataclass(frozen=True, eq=False, repr=False)
class DealResult(Result):
    """A draw's deals, with the hands as they were before the play."""

    scenario: Scenario
    draw: Draw
    deals: Deals
    weights: Floats

    @property
    def per_deal(self) -> "DataFrame":
        """One row a deal: its hands and its weight."""
        return frame(self.columns())

    def to_pbn(self) -> str:
        """One board a deal, numbered from 1."""
        return "".join(write_deals(self.deals.tolist(), self.scenario.stakes, self.scenario.play))

    def to_dict(self) -> dict[str, Any]:
        draw = self.draw
        deals = {"consistent": draw.source.count, "used": draw.size, "enumerated": draw.complete}
        return {"schema": SCHEMA, "seed": draw.seed, "deals": deals, "per_deal": records(self.columns())}

    def columns(self) -> Columns:
        return {**self.draw.source.describe(self.deals), "weight": self.weights.tolist()}

    def page(self) -> Page:
        first = self.draw.source.describe(self.deals[:_SHOWN])
        more = [f"... and {self.draw.size - _SHOWN:,} more."] if self.draw.size > _SHOWN else []
        return Page([sheet(self.scenario.title, list(first), list(zip(*first.values(), strict=True)), more)])
