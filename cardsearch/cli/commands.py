"""The program and its commands. Each imports the library as it runs, so that `--help` is quick."""

from typing import Annotated

from typer import Exit, Option, Typer

import cardsearch
from cardsearch.cli.analyze import analyze, review
from cardsearch.cli.bridge import boards, deal, examples, odds, position, solve, suit
from cardsearch.cli.games import check, decide, equilibrium, evaluation, export, search
from cardsearch.cli.help import Command, Program
from cardsearch.cli.output import write
from cardsearch.cli.research import match, mine, study

app = Typer(
    cls=Program,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        write(f"cardsearch {cardsearch.__version__}\n")
        raise Exit


@app.callback()
def options(
    version: Annotated[
        bool, Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Which card to play when some are hidden. Try: cardsearch analyze spade-or-diamond"""


for command in (
    *(analyze, review, odds, deal, solve, boards, position, suit),
    *(search, evaluation, equilibrium, decide, check, export),
    *(match, study, mine, examples),
):
    app.command(cls=Command)(command)
