"""The result of `evaluation`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from numpy.random import Generator

from cardsearch.core.errors import CardsearchError
from cardsearch.results.games.search import number
from cardsearch.results.page import Cell, Page, Section, sheet
from cardsearch.results.result import SCHEMA, Columns, Result, frame
from cardsearch.search.calibration import Calibration, Trial, try_at_random
from cardsearch.search.method import Found, Method
from cardsearch.search.transform import Shape, Transform, transformed

if TYPE_CHECKING:
    from pandas import DataFrame

_RULE = (
    "Without chance or random moves, no monotone transform can change the choice. "
    "With them, only a positive linear one is sure to keep it."
)


@dataclass(frozen=True)
class Rescaled:
    name: str
    shape: Shape
    found: Found


@dataclass(frozen=True, repr=False)
class EvaluationCheck(Result):
    title: str
    method: Method
    found: Found
    rescaled: list[Rescaled]
    trial: Trial

    @property
    def actions(self) -> "DataFrame":
        return frame(self.columns())

    @property
    def correction(self) -> str | None:
        """The transform that turns the evaluation into a chance of winning, in the form that `--transform` takes."""
        if (calibration := self.trial.calibration) is None:
            return None
        bands = calibration.bands
        digits = next(n for n in range(3, 18) if len({f"{band.evaluation:.{n}g}" for band in bands}) == len(bands))
        return "table:" + ", ".join(f"{band.evaluation:.{digits}g}={band.corrected:.2g}" for band in bands)

    def to_dict(self) -> dict[str, Any]:
        trial, calibration = self.trial, self.trial.calibration
        transforms = [
            {"transform": each.name, "shape": each.shape.value, "changed": self._changes(each), **_choice(each.found)}
            for each in self.rescaled
        ]
        return {
            "schema": SCHEMA,
            "algorithm": self.method.algorithm.name,
            "depth": self.found.depth,
            **_choice(self.found),
            "transforms": transforms,
            "games": trial.games,
            "unfinished": trial.unfinished,
            "calibration": calibration
            and {
                "distance": calibration.distance,
                "noise": calibration.noise,
                "slope": calibration.slope,
                "intercept": calibration.intercept,
                "correction": self.correction,
                "bands": [band._asdict() for band in calibration.bands],
            },
            "reach": [reach._asdict() for reach in trial.reach],
        }

    def columns(self) -> Columns:
        actions = [str(child.action) for child in self.found.root.children]
        rescaled = {each.name: _values(each.found) for each in self.rescaled}
        return {"action": actions, "value": _values(self.found), **rescaled}

    def page(self) -> Page:
        founds = [self.found, *(each.found for each in self.rescaled)]
        cells = [[Cell(w := c.worth(f.player), number(w), c in f.best) for c in f.root.children] for f in founds]
        rows = list(zip(self.columns()["action"], *cells, strict=True))
        reach = f"to depth {self.found.depth}" if self.found.estimated else "to the end of the game"
        sentences = [f"{self.method.algorithm.title}, {reach}, chooses {' or '.join(_best(self.found))}."]
        for each in self.rescaled:
            effect = f"changes to {' or '.join(_best(each.found))}" if self._changes(each) else "stays"
            sentences.append(f"{each.name} is {each.shape} on these leaves, and the choice {effect}.")
        more = [depths] if (depths := self._reach()) else []
        if self.trial.calibration:
            more.insert(0, self._calibration(self.trial.calibration))
        elif self.method.evaluation:
            sentences.append("Random games did not give winners and varied evaluations, so nothing was fitted.")
        header = ["Action", "As given", *(each.name for each in self.rescaled)]
        return Page([sheet(self.title, header, rows, [*sentences, _RULE]), *more])

    def _changes(self, rescaled: Rescaled) -> bool:
        return _best(rescaled.found) != _best(self.found)

    def _calibration(self, calibration: Calibration) -> Section:
        rows = [
            [f"{value:.3g}", f"{positions:,}", f"{wins:.1%} ± {100 * error:.1f}", f"{line:.1%}", f"{corrected:.1%}"]
            for value, positions, wins, error, line, corrected in calibration.bands
        ]
        sentences = [
            f"The chance of winning lies {100 * calibration.distance:.1f} points from the best straight line (root "
            f"mean square), where sampling alone could give about {100 * calibration.noise:.1f}. "
            "These are chances under random play, which good play need not share.",
            f'The fitted correction: --transform "{self.correction}"',
        ]
        if calibration.slope <= 0:
            sentences.insert(0, "A higher evaluation did not bring more wins. Check whose view it takes.")
        if self.trial.unfinished:
            sentences.append(f"{self.trial.unfinished} more games did not end, and are left out.")
        title = f"The evaluation against player {self.found.player + 1}'s wins, in {calibration.games:,} random games"
        return sheet(title, ["Evaluation", "Positions", "Won", "Straight line", "Corrected"], rows, sentences)

    def _reach(self) -> Section | None:
        if all(reach.least == 1 for reach in self.trial.reach):
            return None
        rows = [[str(depth), *(f"{chance:.3g}" for chance in chances)] for depth, *chances in self.trial.reach]
        title = f"The chance of reaching a node, over {self.trial.games:,} random games"
        moral = "The players' moves are taken as given. The less likely a node, the less is gained by searching it."
        return sheet(title, ["Depth", "Median", "Least met", "Most met"], rows, [moral])


def check_evaluation(
    title: str, method: Method, state: Any, transforms: Sequence[Transform], games: int, rng: Generator
) -> EvaluationCheck:
    found = replace(method, prune=False).run(state)
    if not found.best:
        raise CardsearchError("no player has a choice here. Give a `history` that ends at a player's turn.")
    rescaled = []
    for transform in transforms:
        after, shape = transformed(method, state, transform)
        rescaled.append(Rescaled(transform.name, shape, after))
    trial = try_at_random(method.game, state, found.player, method.evaluation, games, rng)
    return EvaluationCheck(title, method, found, rescaled, trial)


def _values(found: Found) -> list[float]:
    return [child.worth(found.player) for child in found.root.children]


def _best(found: Found) -> list[str]:
    return [str(child.action) for child in found.best]


def _choice(found: Found) -> dict[str, Any]:
    actions = [{"action": str(child.action), "value": child.worth(found.player)} for child in found.root.children]
    return {"best": _best(found), "actions": actions}
