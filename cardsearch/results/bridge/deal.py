"""The result of `deal`."""

from typing import TYPE_CHECKING, Any

import numpy as np

from cardsearch.analysis.draw import Draw
from cardsearch.formats.records.pbn import write_deals
from cardsearch.results.page import Page, sheet
from cardsearch.results.result import SCHEMA, Columns, Result, frame, records
from cardsearch.tricks.position import TrickDeals
from cardsearch.tricks.scenario import Scenario

if TYPE_CHECKING:
    from pandas import DataFrame

_SHOWN = 10


class Dealt(Result):
    """A draw's deals, with the hands as they were before the play."""

    def __init__(self, scenario: Scenario, draw: Draw) -> None:
        self._scenario, self._draw = scenario, draw
        if isinstance(draw.source, TrickDeals):
            draw.source.dealer.check_reach(draw.size)
        self._deals, self._weights = map(np.concatenate, zip(*draw.batches(draw.size), strict=True))

    @property
    def per_deal(self) -> "DataFrame":
        """One row a deal: its hands and its weight."""
        return frame(self.columns())

    def to_pbn(self) -> str:
        """One board a deal, numbered from 1."""
        scenario = self._scenario
        return "".join(write_deals(self._deals.tolist(), scenario.stakes, scenario.play))

    def to_dict(self) -> dict[str, Any]:
        draw = self._draw
        deals = {"consistent": draw.source.count, "used": draw.size, "enumerated": draw.complete}
        return {"schema": SCHEMA, "seed": draw.seed, "deals": deals, "per_deal": records(self.columns())}

    def columns(self) -> Columns:
        return {**self._draw.source.describe(self._deals), "weight": self._weights.tolist()}

    def page(self) -> Page:
        first = self._draw.source.describe(self._deals[:_SHOWN])
        more = [f"... and {self._draw.size - _SHOWN:,} more."] if self._draw.size > _SHOWN else []
        return Page([sheet(self._scenario.title, list(first), list(zip(*first.values(), strict=True)), more)])
