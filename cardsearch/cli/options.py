"""The arguments and options that several commands take."""

from collections.abc import Callable
from inspect import Parameter, signature
from typing import Annotated, Any, TypeVar

from typer import Argument, Option

from cardsearch.cli.output import Format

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
            option = Option(f"--{name}", metavar=metavar, help=meaning, rich_help_panel=heading)
            accepted, default = (kind, False) if kind is bool else (kind | None, None)
            annotation: Any = Annotated[accepted, option]
            shown.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation))
        vars(command)["__signature__"] = signature(command).replace(parameters=shown)
        return command

    return decorate


with_evidence = _group(
    "Evidence",
    ("evidence", str, "FILE", "Add the constraints, where and weights of a TOML file."),
    ("where", str, "TEXT", 'Add a condition, such as "hcp(south) >= 15".'),
    ("explanations", bool, None, "Add the lengths and HCP that a LIN record's calls promise."),
)

with_running = _group(
    "How to run",
    ("jobs", int, "J", JOBS),
    ("cluster", str, "ADDRESS", "Solve the deals on a Dask cluster, such as tcp://10.0.0.5:8786."),
    ("checkpoint", str, "FILE", "Keep finished work in this file, and resume from it."),
)

with_quick_case = _group(
    "A position with no file",
    ("north", str, "HAND", "North's hand before the play, spades first: K83.QJ72.T94.A65."),
    ("east", str, "HAND", "East's hand."),
    ("south", str, "HAND", "South's hand."),
    ("west", str, "HAND", "West's hand."),
    ("contract", str, "C", "Such as 3NT or 4SX. This and the next three also replace a board's."),
    ("declarer", str, "SEAT", "South by default."),
    ("vulnerable", str, "V", "none, ns, ew or all."),
    ("play", str, "CARDS", 'The cards played so far, in order: "HQ H2 H5 HK".'),
    ("trump", str, "SUIT", "In an ending: S, H, D, C or NT."),
    ("need", str, "N", "In an ending: the tricks that declarer needs."),
    ("leader", str, "SEAT", "In an ending: who leads."),
    ("unseen", str, "CARDS", "In an ending: the cards that the hidden hands share."),
)
