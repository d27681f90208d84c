"""The result of `match`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from cardsearch.core.figures import Figure
from cardsearch.core.position import Floats
from cardsearch.core.statistics import standard_error
from cardsearch.players.referee import Game
from cardsearch.results.charts import CHOICES, label, measured
from cardsearch.results.page import REPORT, Cell, Frames, Only, Page, Plot, Section, Strong, Table
from cardsearch.results.result import SCHEMA, Columns, Command, Result, frame, records

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

_CAPTION = (
    "Each policy's mean. Lines reach one standard error each way. "
    "To compare two policies, use their difference below, whose error allows for the deals that they share."
)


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

    def page(self) -> Page:
        seats = "from every seat" if len(self.seats) > 1 else f"in seat {next(iter(self.seats.values()))}"
        opponents = f" against {self.against}" if self.against else " against each of the others" * self._league
        basis = (
            f"Each policy played the same {len(self.payoffs):,} deals (seed {self.seed}) {seats}{opponents}. "
            "Means are payoffs a game, ± one standard error."
        )
        scores = records(self.columns())
        tables = [self._means(scores, ("policy", "mean"), [basis, *self.notes])]
        if self._league and len(scores) > 2:
            tables.append(self._means(records(self._pairings()), ("policy", "against", "mean")))
        if rows := records(self._differences()):
            paired = "Differences are taken deal by deal, so the luck that two policies share cancels."
            tables.append(self._means(rows, ("policy", "minus", "difference"), [paired]))
        best = max(scores, key=lambda row: row["mean"])
        summary = (
            f"Over {len(self.payoffs):,} deals the highest mean was that of {best['policy']}: "
            f"{self._figure(best['mean'], best['stderr'])} a game."
        )
        plot = Plot("scores", _CAPTION, self._draw, 1.1 + 0.36 * len(scores))
        sections = [Section("The results", [Only(~REPORT, Strong(self.title)), plot, *tables])]
        return Page(sections, f"A match: {self.title}", summary, self._frames, self.command, self.seed)

    def _means(self, rows: list[dict[str, Any]], names: Sequence[str], notes: Sequence[str] = ()) -> Table:
        """The last of `names` is the column that has an error."""
        *labels, mean = names
        cells = [[*(row[name] for name in labels), self._figure(row[mean], row["stderr"])] for row in rows]
        return Table("", [name.capitalize() for name in names], cells, notes)

    def _frames(self) -> Frames:
        tables = {"scores": self.scores, "differences": self.differences, "pairings": self.pairings}
        return tables | {"by-seat": self.by_seat, "deals": self.per_deal}

    def _draw(self, axes: "Axes") -> None:
        scores = self.scores
        places = range(len(scores))
        axes.errorbar(scores["mean"], places, xerr=scores["stderr"], fmt="o", color=CHOICES[0], elinewidth=1.2)
        axes.set_yticks(places, list(map(label, scores["policy"])))
        axes.set_ylim(len(scores) - 0.5, -0.5)
        measured(axes.xaxis, "Mean payoff a game", percent=False)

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

    def _figure(self, mean: float, stderr: float) -> Cell:
        digits = max(0, 3 - math.floor(math.log10(self._step)))
        return Cell(Figure(mean, stderr), f"{mean:+z.{digits}f} ± {stderr:.{digits}f}")
