"""The result of `match`."""

import math
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame

from cardsearch.core.position import Floats
from cardsearch.core.statistics import standard_error
from cardsearch.players.referee import Game
from cardsearch.results.charts import CHOICES, label, measured
from cardsearch.results.page import Block, Document, Plot, Section, Sheet
from cardsearch.results.result import SCHEMA, Columns, Command, Result, frame, records

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Match(Result):
    title: str
    seed: int
    against: str | None
    """None where each policy met each of the others."""
    seats: Mapping[int, str]
    games: Sequence[Game]
    payoffs: Floats
    """A row a deal, and a column for each of `games`."""
    hands: Mapping[str, list[str]]
    notes: Sequence[str]
    command: Command = ()

    @property
    def scores(self) -> "DataFrame":
        return frame(self.columns())

    @property
    def differences(self) -> "DataFrame":
        return frame(self._differences())

    @property
    def pairings(self) -> "DataFrame":
        return frame(self._pairings())

    @property
    def by_seat(self) -> "DataFrame":
        return frame(self._by_seat())

    @property
    def per_deal(self) -> "DataFrame":
        return frame({**self.hands, **self._scores})

    def columns(self) -> Columns:
        return self._table(("policy",), "mean", {(name,): scores for name, scores in self._scores.items()})

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "deals": len(self.payoffs),
            "seed": self.seed,
            "against": self.against,
            "scores": records(self.columns()),
            "differences": records(self._differences()),
            "pairings": records(self._pairings()),
            "by_seat": records(self._by_seat()),
            "notes": list(self.notes),
        }

    def sheet(self) -> Sheet:
        seats = "from every seat" if len(self.seats) > 1 else f"in seat {next(iter(self.seats.values()))}"
        opponents = f" against {self.against}" if self.against else " against each of the others" * self._league
        basis = (
            f"Each policy played the same {len(self.payoffs):,} deals (seed {self.seed}) {seats}{opponents}. "
            "Means are payoffs a game, ± one standard error."
        )
        sequel = None
        if rows := records(self._differences()):
            paired = "Differences are taken deal by deal, so the luck that two policies share cancels."
            cells = [[row["policy"], row["minus"], self._figure(row["difference"], row["stderr"])] for row in rows]
            sequel = Sheet("", ["Policy", "Minus", "Difference"], cells, [paired])
        if self._league and len(self._scores) > 2:
            rows = records(self._pairings())
            cells = [[row["policy"], row["against"], self._figure(row["mean"], row["stderr"])] for row in rows]
            sequel = Sheet("", ["Policy", "Against", "Mean"], cells, sequel=sequel)
        cells = [[row["policy"], self._figure(row["mean"], row["stderr"])] for row in records(self.columns())]
        return Sheet(self.title, ["Policy", "Mean"], cells, [basis, *self.notes], sequel)

    @property
    def _league(self) -> bool:
        return self.against is None and any(game.policy != game.against for game in self.games)

    @cached_property
    def _scores(self) -> dict[str, Floats]:
        return {policy: scores for (policy,), scores in self._grouped("policy").items()}

    def _differences(self) -> Columns:
        scores = self._scores
        gaps = {(first, second): scores[first] - scores[second] for first, second in combinations(scores, 2)}
        return self._table(("policy", "minus"), "difference", gaps)

    def _pairings(self) -> Columns:
        return self._table(("policy", "against"), "mean", self._grouped("policy", "against"))

    def _by_seat(self) -> Columns:
        table = self._table(Game._fields, "mean", self._grouped(*Game._fields))
        return table | {"seat": [self.seats[seat] for seat in table["seat"]]}

    def _grouped(self, *names: str) -> dict[tuple[Any, ...], Floats]:
        """Deal by deal, the mean of the games that agree in these fields."""
        keys = [tuple(getattr(game, name) for name in names) for game in self.games]
        return {key: self.payoffs[:, [each == key for each in keys]].mean(axis=1) for key in dict.fromkeys(keys)}

    def _table(self, names: Sequence[str], quantity: str, samples: Mapping[Any, Floats]) -> Columns:
        alike = np.ones(len(self.payoffs))
        return {
            **{name: [key[place] for key in samples] for place, name in enumerate(names)},
            quantity: [float(sample.mean()) for sample in samples.values()],
            "stderr": [standard_error(sample, alike, self._step) for sample in samples.values()],
        }

    @cached_property
    def _step(self) -> float:
        """How far one more deal might differ: the range of the payoffs, in one seat's game."""
        return (float(np.ptp(self.payoffs)) or 1.0) / len(self.seats)

    def _figure(self, mean: float, stderr: float) -> str:
        digits = max(0, 3 - math.floor(math.log10(self._step)))
        return f"{mean:+z.{digits}f} ± {stderr:.{digits}f}"


_CAPTION = (
    "Each policy's mean. Lines reach one standard error each way. "
    "To compare two policies, use their difference below, whose error allows for the deals that they share."
)


def match_document(match: Match) -> Document:
    scores, first = match.scores, match.sheet()
    blocks: list[Block] = [Plot("scores", _CAPTION, partial(_draw, scores), 1.1 + 0.36 * len(scores))]
    sheet: Sheet | None = replace(first, title="")
    while sheet:
        blocks.append(replace(sheet, sequel=None))
        sheet = sheet.sequel
    best, mean = first.rows[int(scores["mean"].argmax())]
    summary = f"Over {len(match.payoffs):,} deals the highest mean was that of {best}: {mean} a game."
    tables = {
        "scores": scores,
        "differences": match.differences,
        "pairings": match.pairings,
        "by-seat": match.by_seat,
        "deals": match.per_deal,
    }
    sections = [Section("The results", blocks)]
    return Document(f"A match: {match.title}", summary, sections, tables, shlex.join(match.command), match.seed)


def _draw(scores: DataFrame, axes: Axes) -> None:
    places = range(len(scores))
    axes.errorbar(scores["mean"], places, xerr=scores["stderr"], fmt="o", color=CHOICES[0], elinewidth=1.2)
    axes.set_yticks(places, list(map(label, scores["policy"])))
    axes.set_ylim(len(scores) - 0.5, -0.5)
    measured(axes.xaxis, "Mean payoff a game", percent=False)
