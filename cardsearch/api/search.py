"""Perfect-information search of any game, and checks on its evaluation."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import isfinite
from numbers import Real

from numpy.random import default_rng

from cardsearch.api.arguments import seconds_limit
from cardsearch.api.games import GameSource, game_of
from cardsearch.core.errors import CardsearchError, located, whole_number
from cardsearch.core.running.runner import Deadline
from cardsearch.formats.games.transform_text import parse_transform
from cardsearch.games.scenario import GameScenario
from cardsearch.results.games import evaluation
from cardsearch.results.games.growth import Growth, measure_growth
from cardsearch.results.games.play import Played, play
from cardsearch.results.games.search import Searched
from cardsearch.search.algorithms import algorithm_named
from cardsearch.search.limits import LONGEST_LINE
from cardsearch.search.method import Method
from cardsearch.search.transform import Transform

DEFAULT_TRANSFORMS = ("linear:2,1", "power:3")
MOST_GAMES = 10_000


def search_game(
    source: GameSource,
    *,
    algorithm: str | None = None,
    depth: int | None = None,
    time: float | None = None,
    prune: bool = True,
    ordering: bool = True,
    table: bool = True,
    bounds: tuple[float, float] | None = None,
    trace: bool = False,
    allow_code: bool = False,
) -> Searched:
    """Search a game in which everyone sees everything. With `time`, deepen for that many seconds, up to `depth`."""
    seconds, scenario = seconds_limit(time), game_of(source, allow_code)
    if seconds is None:
        with located(scenario.source):
            method = _method(scenario, algorithm, depth, bounds, prune, ordering, table)
            method = replace(method, trace=trace)
            return Searched(scenario.title, method, method.run(scenario.state))
    deadline, hurry = Deadline.after(seconds), Deadline.after(seconds / 4)
    with located(scenario.source):
        method = _method(replace(scenario, depth=None), algorithm, depth, bounds, prune, ordering, table, hurry)
        method = replace(method, trace=trace)
        found = method.deepen(scenario.state, deadline)
    return Searched(scenario.title, method, found, cut_short=found.estimated and found.depth != method.depth)


def search_growth(
    source: GameSource, *, depth: int | None = None, bounds: tuple[float, float] | None = None, allow_code: bool = False
) -> Growth:
    """Count nodes at each depth up to `depth`: plain, pruned, with the ordering, and with the table too."""
    scenario = game_of(source, allow_code)
    with located(scenario.source):
        method = _method(replace(scenario, algorithm=None), None, depth, bounds)
        return measure_growth(scenario.title, method, scenario.state)


def play_game(
    source: GameSource,
    *,
    algorithm: str | None = None,
    depth: int | None = None,
    seed: int = 0,
    allow_code: bool = False,
) -> Played:
    """Play the game out, with a fresh search for each move. `seed` decides the random moves."""
    rng, scenario = default_rng(whole_number("seed", seed, 0)), game_of(source, allow_code)
    with located(scenario.source):
        return play(scenario.title, _method(scenario, algorithm, depth), scenario.state, rng)


def check_evaluation(
    source: GameSource,
    transforms: Sequence[str | Callable[[float], float]] | str | Callable[[float], float] = DEFAULT_TRANSFORMS,
    *,
    algorithm: str | None = None,
    depth: int | None = None,
    games: int = 200,
    seed: int = 0,
    allow_code: bool = False,
) -> evaluation.EvaluationCheck:
    """Whether each transform of the leaves changes the choice, and how the evaluation fares in random `games`."""
    listed = transforms if isinstance(transforms, list | tuple) else [transforms]
    parsed = [_transform(each, number) for number, each in enumerate(listed, 1)]
    games, rng = whole_number("games", games, 10, MOST_GAMES), default_rng(whole_number("seed", seed, 0))
    scenario = game_of(source, allow_code)
    with located(scenario.source):
        method = _method(scenario, algorithm, depth, prune=False)
        return evaluation.check_evaluation(scenario.title, method, scenario.state, parsed, games, rng)


def _method(
    scenario: GameScenario,
    algorithm: str | None,
    depth: int | None,
    bounds: tuple[float, float] | None = None,
    prune: bool = True,
    ordering: bool = True,
    table: bool = True,
    stop: object = None,
) -> Method:
    """The scenario's own settings fill in for those that are not given."""
    name, depth = scenario.algorithm if algorithm is None else algorithm, scenario.depth if depth is None else depth
    method = Method(
        scenario.game,
        depth=None if depth is None else whole_number("depth", depth, 1, LONGEST_LINE),
        evaluation=scenario.evaluation,
        ordering=scenario.ordering if ordering else None,
        bounds=scenario.bounds if bounds is None else _bounds(bounds),
        prune=prune,
        table=table,
    )
    return method.fitted(scenario.state, None if name is None else algorithm_named(name), stop)


def _bounds(bounds: object) -> tuple[float, float]:
    match bounds:
        case [Real() as least, Real() as most] if float(least) < float(most) and isfinite(float(most) - float(least)):
            return float(least), float(most)
    raise CardsearchError(f"bounds is {bounds!r}. Give two finite numbers, the smaller first.")


def _transform(transform: object, number: int) -> Transform:
    return Transform(f"function {number}", transform) if callable(transform) else parse_transform(str(transform))
