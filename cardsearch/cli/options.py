"""The arguments and options that several commands take."""

from collections.abc import Callable
from dataclasses import fields
from inspect import Parameter, signature
from typing import Annotated, Any, TypeVar

from typer import Argument, Option

from cardsearch.cli.output import Format
from cardsearch.formats.request import AddedEvidence, InlinePosition

_SOURCE = "A scenario file, an example's name, a PBN, LIN or EFG file, a hand-viewer link, or - for standard input."
JOBS = "How many workers. The default is one a core."

Source = Annotated[str, Argument(metavar="SOURCE", help=_SOURCE)]
OptionalSource = Annotated[str | None, Argument(metavar="[SOURCE]", help=_SOURCE)]
Game = Annotated[
    str,
    Argument(
        metavar="SOURCE",
        help="A game's scenario, an example, kuhn, leduc, an EFG file, file.py:Class, openspiel:NAME, or -.",
    ),
]
Board = Annotated[str | None, Option(metavar="B", help="The board of a hand record. 3.2 is its second board 3.")]
After = Annotated[int | None, Option(metavar="K", help="The position after K cards of the recorded play.")]
Deals = Annotated[int | None, Option(metavar="N", help="Use N deals, or every deal where no more than N fit.")]
Seed = Annotated[int, Option(metavar="S", help="The same seed gives the same deals.")]
Jobs = Annotated[int | None, Option(metavar="J", help=JOBS)]
Form = Annotated[Format, Option("--format", help="For people, or for programs.")]
Objective = Annotated[str | None, Option(metavar="O", help="contract, tricks, score, imps or matchpoints.")]
Utility = Annotated[
    str | None, Option(metavar="U", help="linear, log, log2, exponential:RISK_TOLERANCE or table:AMOUNT=UTILITY,...")
]
Seconds = Annotated[float | None, Option(metavar="SECONDS", help="Stop after so long, and report what is known.")]
AllowCode = Annotated[bool, Option("--allow-code", help="Run the Python file that the source names.")]
Report = Annotated[str | None, Option(metavar="FILE.html", help="Also write a page, with its tables as CSV beside it.")]


Command = TypeVar("Command", bound=Callable[..., None])


def _group(heading: str, *options: tuple[str, type, str | None, str]) -> Callable[[Command], Command]:
    """A decorator that shows Typer these options in place of the command's `**shared`, which then receives them."""

    def decorate(command: Command) -> Command:
        shown = [each for each in signature(command).parameters.values() if each.kind is not Parameter.VAR_KEYWORD]
        for name, kind, metavar, meaning in options:
            option = Option("--" + name.replace("_", "-"), metavar=metavar, help=meaning, rich_help_panel=heading)
            accepted, default = (kind, False) if kind is bool else (kind | None, None)
            annotation: Any = Annotated[accepted, option]
            shown.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation))
        vars(command)["__signature__"] = signature(command).replace(parameters=shown)
        return command

    return decorate


def _options_of(group: type) -> list[tuple[str, type, str | None, str]]:
    return [
        (each.name, str if each.metadata["metavar"] else bool, each.metadata["metavar"], each.metadata["help"])
        for each in fields(group)
    ]


with_evidence = _group("Evidence", *_options_of(AddedEvidence))
with_inline_position = _group("A position with no file", *_options_of(InlinePosition))
with_running = _group(
    "How to run",
    ("jobs", int, "J", JOBS),
    ("cluster", str, "ADDRESS", "Solve the deals on a Dask cluster, such as tcp://10.0.0.5:8786."),
    ("checkpoint", str, "FILE", "Keep finished work in this file, and resume from it."),
)
