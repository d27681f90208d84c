"""The arguments and options that several commands take."""

from typing import Annotated

from typer import Argument, Option

from cardsearch.cli.output import Format

Source = Annotated[
    str,
    Argument(
        metavar="SOURCE",
        help="A scenario file, a bundled example's name, a PBN or EFG file, or - for standard input.",
    ),
]
Board = Annotated[str | None, Option(metavar="B", help="The board of a PBN file. 3.2 is its second board 3.")]
After = Annotated[int | None, Option(metavar="K", help="The position after K cards of the recorded play.")]
Deals = Annotated[int | None, Option(metavar="N", help="Use N deals, or every deal where no more than N fit.")]
Seed = Annotated[int, Option(metavar="S", help="The same seed gives the same deals.")]
Jobs = Annotated[int | None, Option(metavar="J", help="How many workers. The default is one a core.")]
Form = Annotated[Format, Option("--format", help="For people, or for programs.")]
Seconds = Annotated[float | None, Option(metavar="SECONDS", help="Stop after so long, and report what is known.")]
AllowCode = Annotated[bool, Option("--allow-code", help="Run the Python file that the source names.")]
