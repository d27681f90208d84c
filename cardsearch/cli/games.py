"""The commands that take a game alone."""

from typing import Annotated

from typer import Argument, Option

from cardsearch.cli.options import AllowCode, Form
from cardsearch.cli.output import Format, emit, write

Game = Annotated[
    str,
    Argument(
        metavar="SOURCE", help="A scenario, an example, kuhn, leduc, an EFG file, file.py:Class or openspiel:NAME."
    ),
]


def check(
    source: Game,
    playouts: Annotated[int, Option(metavar="N", help="How many games to play.")] = 200,
    seed: Annotated[int, Option(metavar="S", help="The same seed plays the same games.")] = 0,
    allow_code: AllowCode = False,
    form: Form = Format.TABLE,
) -> None:
    """Play a game at random, to find faults in its rules, chances and views."""
    from cardsearch.api import games

    emit(games.check(source, playouts=playouts, seed=seed, allow_code=allow_code), form)


def export(source: Game, allow_code: AllowCode = False) -> None:
    """Print a small game, whole, as a Gambit EFG file."""
    from cardsearch.api import games

    write(games.export(source, allow_code=allow_code))
