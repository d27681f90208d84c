"""The result of `deal`: deals that fit, for other programs or as a page to print."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from cardsearch.analysis.sampling import Draw
from cardsearch.core.errors import CardsearchError
from cardsearch.core.position import Deals, Floats
from cardsearch.formats.records.boards import VULNERABILITIES
from cardsearch.formats.records.writers import write_lin, write_pbn
from cardsearch.results.bridge.evidence_text import EvidenceText
from cardsearch.results.bridge.position_text import calls_text, compass, result_symbol, vulnerable_text
from cardsearch.results.page import Diagram, Page, Section, sheet
from cardsearch.results.result import SCHEMA, Columns, Command, MainFrame, Result, records
from cardsearch.tricks.board_set import Dealt, Terms, board_numbered, own_terms
from cardsearch.tricks.cards import Hand, Seat, points_of
from cardsearch.tricks.position import TrickDeals
from cardsearch.tricks.scenario import Scenario

MOST_SHOWN, MOST_PRINTED = 10, 256
"""At Python's prompt, and in a report."""

_TURNED = "The seats are named as they were given. On each board the hands have turned with the dealer."


class DealResult(Result, eq=False):
    """A draw's deals, with the hands as they were before the play."""

    scenario: Scenario
    draw: Draw
    deals: Deals
    weights: Floats
    numbers: range | None = None
    """Those of a set of boards, which has the usual round of dealers and vulnerability."""
    command: Command = ()

    per_deal = MainFrame()
    """One row a deal: its hands and its weight."""

    def to_pbn(self) -> str:
        """One board a deal."""
        return "".join(write_pbn(self._boards))

    def to_lin(self) -> str:
        """One board a line, as Bridge Base Online uploads them."""
        return "".join(write_lin(self._boards))

    def to_dict(self) -> dict[str, Any]:
        draw = self.draw
        deals = {"consistent": draw.source.count, "used": draw.size, "enumerated": draw.complete}
        return {"schema": SCHEMA, "seed": draw.seed, "deals": deals, "per_deal": records(self.columns())}

    def columns(self) -> Columns:
        columns: Columns = {**self.draw.source.describe(self._turned), "weight": self.weights.tolist()}
        if self.numbers:
            columns["board"] = [each.first for each in self._boards]
            columns["dealer"] = [each.terms.dealer.name for each in self._boards]
            columns["vulnerable"] = [VULNERABILITIES[each.terms.vulnerable] for each in self._boards]
        return columns

    def page(self) -> Page:
        first = self.draw.source.describe(self._turned[:MOST_SHOWN])
        more = [f"... and {self.draw.size - MOST_SHOWN:,} more."] if self.draw.size > MOST_SHOWN else []
        return Page([sheet(self.scenario.title, list(first), list(zip(*first.values(), strict=True)), more)])

    def printed(self) -> Page:
        """A hand record, with a diagram for each board."""
        if len(self.deals) > MOST_PRINTED:
            raise CardsearchError(f"a report prints at most {MOST_PRINTED} boards. Ask for fewer, as in --boards 16.")
        source, own = self.draw.source, own_terms(self.scenario)
        assert isinstance(source, TrickDeals)
        evidence = EvidenceText.in_view(self.scenario.layout(), source.dealer.portraits)
        turned = bool(own.auction) and any(each.terms.dealer != own.dealer for each in self._boards)
        diagrams = [
            _diagram(number, deal, terms)
            for first, deals, terms in self._boards
            for number, deal in enumerate(deals, first)
        ]
        sections = [
            Section("", diagrams),
            Section("How they were dealt", [evidence.block, _TURNED * turned] * evidence.stated),
        ]
        title = self.scenario.title or "Hand record"
        return Page(sections, title, "", lambda: {"deals": self.per_deal}, self.command, self.draw.seed)

    @cached_property
    def _boards(self) -> list[Dealt]:
        if self.numbers is None:
            return [Dealt(1, self.deals.tolist(), own_terms(self.scenario))]
        return [board_numbered(*each, self.scenario) for each in zip(self.numbers, self.deals.tolist(), strict=False)]

    @property
    def _turned(self) -> Deals:
        return np.array([each.deals[0] for each in self._boards]) if self.numbers else self.deals


def _diagram(number: int, deal: Sequence[Hand], terms: Terms) -> Diagram:
    lines = [f"{terms.dealer.word} deals, {vulnerable_text(terms.vulnerable)}."]
    if terms.auction:
        lines.append(f"Auction: {calls_text(terms.auction)}.")
    if terms.stakes and terms.stakes.contract:
        lines.append(f"Contract: {result_symbol(terms.stakes.contract, [terms.stakes.declarer])}.")
    names = [f"{seat.word}, {points_of(deal[seat])} HCP" for seat in Seat]
    return Diagram(compass(deal, names), f"Board {number}", lines)
