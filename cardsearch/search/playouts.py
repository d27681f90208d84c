"""Games played on from a state, and what random ones say of an evaluation and of the chance of a deep node."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest
from statistics import median_low
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from cardsearch.core.game import CHANCE, Game
from cardsearch.core.running.runner import Runner

LONGEST_PLAYOUT = 2_000
BANDS = 8
DEEPEST_REACH = 8
MOST_UNFINISHED = 10


class Step(NamedTuple):
    mover: int
    action: Any
    chance: float
    """The probability of chance's action; 1 for a player's."""
    state: Any
    """After the action."""


def playout(
    game: Game[Any, Any], state: Any, rng: Generator, choose: Callable[[Any], Any] | None = None
) -> Iterator[Step]:
    """The steps of one game, up to `LONGEST_PLAYOUT`. Players move by `choose`, or uniformly at random."""
    for _ in range(LONGEST_PLAYOUT):
        if game.is_over(state):
            return
        mover, chance = game.mover(state), 1.0
        if mover == CHANCE:
            odds = game.probabilities(state)
            drawn = int(rng.choice(len(odds), p=[each / sum(odds) for each in odds]))
            action, chance = game.actions(state)[drawn], odds[drawn]
        else:
            action = choose(state) if choose else at_random(game, state, rng)
        state = game.result(state, action)
        yield Step(mover, action, chance, state)


def at_random(game: Game[Any, Any], state: Any, rng: Generator) -> Any:
    actions = game.actions(state)
    return actions[int(rng.integers(len(actions)))]


class Band(NamedTuple):
    """Positions with neighbouring evaluations."""

    evaluation: float
    positions: int
    wins: float
    """The share of them that the player went on to win. A shared first place counts in part."""
    stderr: float
    line: float
    """What the best straight line makes of this evaluation."""
    corrected: float
    """What the best rising curve makes of it."""


class Reach(NamedTuple):
    """The chance that the dice lead to a node, once the players have chosen the moves that lead there."""

    depth: int
    median: float
    least: float
    most: float


@dataclass(frozen=True)
class Calibration:
    games: int
    bands: list[Band]
    slope: float
    intercept: float

    @property
    def distance(self) -> float:
        """The root mean square of the bands' distances from the line, as a chance."""
        return self._root_mean_square([band.wins - band.line for band in self.bands])

    @property
    def noise(self) -> float:
        """The root mean square of their standard errors: about the most that sampling alone adds to `distance`."""
        return self._root_mean_square([band.stderr for band in self.bands])

    def _root_mean_square(self, sizes: list[float]) -> float:
        return float(np.average(np.square(sizes), weights=[band.positions for band in self.bands]) ** 0.5)


@dataclass(frozen=True)
class Trial:
    reach: list[Reach]
    calibration: Calibration | None
    games: int
    unfinished: int


def try_at_random(
    game: Game[Any, Any],
    state: Any,
    player: int,
    evaluation: Callable[[Any], Sequence[float]] | None,
    games: int,
    rng: np.random.Generator,
    runner: Runner,
) -> Trial:
    """Play random games from `state`, and give up early on a game that will not end."""
    chances: list[list[float]] = []
    samples: list[tuple[int, float, float]] = []
    unfinished = 0
    while len(chances) < games and unfinished < MOST_UNFINISHED:
        runner.progress("playing", len(chances), games)
        steps = list(takewhile(lambda _: not (runner.cancel and runner.stopped), playout(game, state, rng)))
        if runner.stopped:
            break
        chances.append(_chances_by_depth(steps))
        *states, last = [state, *(step.state for step in steps)]
        if not game.is_over(last):
            unfinished += 1
        elif evaluation and len(utilities := list(game.utilities(last))) > 1:
            won = (utilities[player] == max(utilities)) / utilities.count(max(utilities))
            # Every position counts: a fixed number from each game would favour those that ended soon.
            samples += [(len(chances), evaluation(each)[player], won) for each in states]
    by_depth = [[chance for chance in met if chance is not None] for met in zip_longest(*chances)]
    reach = [Reach(depth, median_low(met), min(met), max(met)) for depth, met in enumerate(by_depth, 1)]
    return Trial(reach, calibrate(samples), len(chances), unfinished)


def calibrate(samples: Sequence[tuple[int, float, float]]) -> Calibration | None:
    """Fit to (game, evaluation, win) for each position. There is no fit where the evaluations do not differ."""
    if not samples:
        return None
    games, values, wins = map(np.array, zip(*samples, strict=True))
    edges = np.unique(values)
    if len(edges) > BANDS:
        edges = np.unique(np.quantile(values, np.arange(BANDS) / BANDS, method="lower"))
    if len(edges) < 2:
        return None
    band_of = np.searchsorted(edges, values, side="right") - 1
    sizes = np.bincount(band_of)
    centres, rates = np.bincount(band_of, values) / sizes, np.bincount(band_of, wins) / sizes
    # One game's positions share its result, so the errors are taken over games.
    surprises = np.zeros((len(sizes), games.max() + 1))
    np.add.at(surprises, (band_of, games), wins - rates[band_of])
    errors = np.sqrt(np.square(surprises).sum(axis=1)) / sizes
    slope, intercept = np.polyfit(centres, rates, 1, w=np.sqrt(sizes))
    columns = centres, sizes, rates, errors, slope * centres + intercept
    rows = zip(*(column.tolist() for column in columns), rising(rates.tolist(), sizes.tolist()), strict=True)
    return Calibration(len(set(games)), [Band(*row) for row in rows], float(slope), float(intercept))


def rising(values: Sequence[float], weights: Sequence[float]) -> list[float]:
    """The nearest series that never falls, found by pooling neighbours that are out of order."""
    pools: list[tuple[float, float, int]] = []
    for mean, weight in zip(values, weights, strict=True):
        length = 1
        while pools and pools[-1][0] > mean:
            last_mean, last_weight, last_length = pools.pop()
            mean = (mean * weight + last_mean * last_weight) / (weight + last_weight)
            weight, length = weight + last_weight, length + last_length
        pools.append((mean, weight, length))
    return [mean for mean, _, length in pools for _ in range(length)]


def _chances_by_depth(steps: list[Step]) -> list[float]:
    """The node at depth d comes after d moves by the players, and whatever chance does next."""
    chances, chance = [], 1.0
    for step in steps:
        if step.mover != CHANCE:
            chances.append(chance)
        chance *= step.chance
    return [*chances, chance][1 : DEEPEST_REACH + 1]
