"""The result of `search --growth`: nodes against depth."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from cardsearch.core.errors import CardsearchError
from cardsearch.results.page import Page, sheet
from cardsearch.results.result import SCHEMA, Columns, Result, frame, records
from cardsearch.search.algorithms import EXPECTIMINIMAX
from cardsearch.search.method import Method

if TYPE_CHECKING:
    from pandas import DataFrame

_HEADINGS = {"depth": "Depth m", "b_m": "b^m", "plain": "Minimax", "pruned": "Alpha-beta"}
_HEADINGS |= {"ordered": "+ ordering", "table": "+ table", "b_half_m": "b^(m/2)"}


@dataclass(frozen=True, repr=False)
class Growth(Result):
    title: str
    chance: bool
    branching: float
    """The b for which b^m is the number of leaves of the deepest plain search."""
    counts: dict[str, list[int]]
    """Each search's nodes, from depth 1."""

    @property
    def depths(self) -> "DataFrame":
        return frame(self.columns())

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA, "branching": self.branching, "depths": records(self.columns())}

    def columns(self) -> Columns:
        depths = list(range(1, len(self.counts["plain"]) + 1))
        full, half = ([self.branching ** (depth / root) for depth in depths] for root in (1, 2))
        return {"depth": depths, "b_m": full, **self.counts, "b_half_m": half}

    def page(self) -> Page:
        columns = self.columns()
        headings = _HEADINGS | ({"plain": "Expectiminimax", "pruned": "+ pruning"} if self.chance else {})
        rows = [[f"{count:,.0f}" for count in row] for row in zip(*columns.values(), strict=True)]
        sentences = [
            f"Nodes visited, the root included. The branching factor b is {self.branching:.3g}. "
            "Without chance, the best possible ordering leaves about 2 b^(m/2) leaves to visit."
        ]
        if "ordered" not in columns:
            sentences.append("The scenario names no `ordering`, so there is no column for one.")
        return Page([sheet(self.title, [headings[name] for name in columns], rows, sentences)])


def measure_growth(title: str, method: Method, state: Any) -> Growth:
    if method.algorithm.plain is not EXPECTIMINIMAX.plain or method.depth is None:
        raise CardsearchError("growth is measured on a two-player zero-sum game, to a depth. Try connect-four.")
    chance, method = method.algorithm.chance, replace(method, algorithm=EXPECTIMINIMAX, table=False)
    variants = {"plain": replace(method, prune=False), "pruned": replace(method, ordering=None)}
    variants |= {"ordered": method} if method.ordering else {}
    variants["table"] = replace(method, table=True)
    counts: dict[str, list[int]] = {name: [] for name in variants}
    for depth in range(1, (method.depth or 0) + 1):
        found = {name: replace(variant, depth=depth).run(state) for name, variant in variants.items()}
        for name, each in found.items():
            counts[name].append(each.nodes)
        if not found["plain"].estimated:
            break
    return Growth(title, chance, found["plain"].leaves ** (1 / depth), counts)
