"""The commands on any game: `search`, `evaluation`, `equilibrium`, `check`, `export` and `decide`."""

from typing import Annotated, Any

from typer import Argument, Option

import cardsearch
from cardsearch.cli.options import AllowCode, Form, Game, Seconds, Utility
from cardsearch.cli.output import Format, emit, warn, write
from cardsearch.core.errors import CardsearchError
from cardsearch.results.result import Result

_ALGORITHM = "minimax, alphabeta, expectimax, expectiminimax or maxn. The default fits the game."
_BOUNDS = "What any leaf can be worth, which allows pruning at chance nodes."
_TRANSFORM = "linear:A,B, power:P, exp:K or table:1=1,2=20. It may be given several times."
_METHOD = "The linear programme, or CFR+. The default goes by size."
_ACCURACY = "The exploitability to reach. The default is 1e-6."
_POLICY = "Measure a policy instead: random, averaging, voting, belief, or a JSON file."
_SOURCE = "A decision file, a bundled example's name, or - for standard input."

Algorithm = Annotated[str | None, Option(metavar="A", help=_ALGORITHM)]
Depth = Annotated[int | None, Option(metavar="D", help="Use the evaluation after D moves by the players.")]
Seed = Annotated[int | None, Option(metavar="S", help="The same seed gives the same random moves.")]


def search(
    source: Game,
    algorithm: Algorithm = None,
    depth: Depth = None,
    time: Annotated[float | None, Option(metavar="SECONDS", help="Search deeper and deeper for so long.")] = None,
    trace: Annotated[bool, Option("--trace", help="Print the tree, its values and what was pruned.")] = False,
    prune: Annotated[bool, Option(help="Skip branches that cannot change the choice.")] = True,
    ordering: Annotated[bool, Option(help="When pruning, try actions in the scenario's order of promise.")] = True,
    table: Annotated[bool, Option(help="When pruning, keep a transposition table.")] = True,
    bounds: Annotated[tuple[float, float] | None, Option(metavar="LEAST MOST", help=_BOUNDS)] = None,
    growth: Annotated[bool, Option("--growth", help="Count nodes at each depth, with and without pruning.")] = False,
    play: Annotated[bool, Option("--play", help="Play the game out, searching at each move.")] = False,
    seed: Seed = None,
    allow_code: AllowCode = False,
    form: Form = Format.TABLE,
) -> None:
    """Search a game as if everyone saw everything: minimax, alpha-beta, expectimax, expectiminimax or max-n."""
    single = {"--time": time is not None, "--trace": trace}
    single |= {"--no-prune": not prune, "--no-ordering": not ordering, "--no-table": not table}
    result: Result
    if growth:
        _refuse("with --growth", single | {"--play": play, "--algorithm": bool(algorithm), "--seed": seed is not None})
        result = cardsearch.search_growth(source, depth=depth, bounds=bounds, allow_code=allow_code)
    elif play:
        _refuse("with --play", single | {"--bounds": bounds is not None})
        result = cardsearch.play_game(source, algorithm=algorithm, depth=depth, seed=seed or 0, allow_code=allow_code)
    else:
        _refuse("without --play", {"--seed": seed is not None})
        pruning: dict[str, Any] = {"prune": prune, "ordering": ordering, "table": table, "bounds": bounds}
        result = cardsearch.search_game(
            source, algorithm=algorithm, depth=depth, time=time, trace=trace, allow_code=allow_code, **pruning
        )
    emit(result, form)


def evaluation(
    source: Game,
    transform: Annotated[list[str] | None, Option(metavar="T", help=_TRANSFORM)] = None,
    algorithm: Algorithm = None,
    depth: Depth = None,
    games: Annotated[int, Option(metavar="N", help="How many random games to measure the evaluation on.")] = 200,
    seed: Seed = 0,
    allow_code: AllowCode = False,
    form: Form = Format.TABLE,
) -> None:
    """Check an evaluation: does a transform change the choice, and is it linear in the chance of winning?"""
    from cardsearch.api.search import DEFAULT_TRANSFORMS, check_evaluation

    transforms = transform or DEFAULT_TRANSFORMS
    check = check_evaluation(
        source, transforms, algorithm=algorithm, depth=depth, games=games, seed=seed or 0, allow_code=allow_code
    )
    emit(check, form)


def equilibrium(
    source: Game,
    method: Annotated[str | None, Option(metavar="lp|cfr", help=_METHOD)] = None,
    accuracy: Annotated[float | None, Option(metavar="E", help=_ACCURACY)] = None,
    time: Seconds = None,
    policy: Annotated[str | None, Option(metavar="P", help=_POLICY)] = None,
    allow_code: AllowCode = False,
    form: Form = Format.TABLE,
) -> None:
    """Solve a two-player zero-sum game, or measure how far a policy can be exploited."""
    from cardsearch.cli.status import Status

    with Status() as status:
        result = cardsearch.equilibrium(
            source, method=method, accuracy=accuracy, time=time, policy=policy, allow_code=allow_code, progress=status
        )
    emit(result, form)
    for note in result.notes if form is not Format.TABLE else ():
        warn(f"note: {note}")


def check(
    source: Game,
    playouts: Annotated[int, Option(metavar="N", help="How many games to play.")] = 200,
    seed: Annotated[int, Option(metavar="S", help="The same seed plays the same games.")] = 0,
    allow_code: AllowCode = False,
    form: Form = Format.TABLE,
) -> None:
    """Play a game at random, to find faults in its rules, chances and views."""
    emit(cardsearch.check(source, playouts=playouts, seed=seed, allow_code=allow_code), form)


def export(source: Game, allow_code: AllowCode = False) -> None:
    """Print a small game, whole, as a Gambit EFG file."""
    write(cardsearch.export(source, allow_code=allow_code))


def decide(
    source: Annotated[str, Argument(metavar="SOURCE", help=_SOURCE)],
    utility: Utility = None,
    wealth: Annotated[str | None, Option(metavar="W", help="What you have to start with. Below 0, a debt.")] = None,
    form: Form = Format.TABLE,
) -> None:
    """Choose among lotteries by expected utility, and check preferences against the axioms."""
    analysis = cardsearch.decide(source, utility=utility, wealth=wealth)
    emit(analysis, form)
    if form is Format.CSV and analysis.valuations and analysis.decision.chooser.preferences:
        warn("note: CSV holds the choices alone. --format json has the check of the preferences too.")


def _refuse(mode: str, options: dict[str, bool]) -> None:
    for name, given in options.items():
        if given:
            raise CardsearchError(f"{name} has no effect {mode}. Leave it out.")
