"""The program: its commands, and their help as plain text. Each imports the library as it runs, so `--help` is quick.

Typer's own help, set with Rich, takes longer to import than all the rest of `--help`.
"""

import re
from collections import Counter
from collections.abc import Callable
from copy import copy
from functools import partial
from inspect import signature
from typing import Annotated, Any, get_args

from typer import Exit, Option, Typer
from typer.core import TyperCommand, TyperGroup

import cardsearch
from cardsearch.cli.analyze import analyze, review
from cardsearch.cli.bridge import boards, contracts, deal, examples, odds, position, serve, solve, suit
from cardsearch.cli.games import check, decide, equilibrium, evaluation, export, search
from cardsearch.cli.output import warn, write, writing
from cardsearch.cli.research import match, mine, study


class _QuickHelp:
    def get_help_option(self, ctx: Any) -> Any:
        """Typer would import pydantic to convert this option's usual default, None."""
        if option := super().get_help_option(ctx):  # type: ignore[misc]
            option.default = False
        return option


class Program(_QuickHelp, TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with writing():  # Help is printed in here.
            return super().parse_args(ctx, args)


def _value(usual: Callable[[Any, Any], Any], kinds: tuple[Any, ...], ctx: Any, value: Any) -> Any:
    """Typer converts with pydantic, whose import is a sixth of a short run. Most values need no converting.

    This passes over an option's `min`, `max` and `callback`, so the library checks the values.
    """
    if value is None or type(value) in kinds:
        return value
    return int(value) if int in kinds and re.fullmatch("[0-9]{1,9}", str(value)) else usual(ctx, value)


class Command(_QuickHelp, TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        typed, declared = list(args), signature(self.callback or print).parameters
        for each in (each for each in self.params if hasattr(each, "get_runtime_param")):  # Older Typers need no help.
            kind = declared[each.name or ""].annotation.__origin__
            vars(each)["process_value"] = partial(
                _value, partial(type(each).process_value, each), (kind, *get_args(kind))
            )
        with writing():
            rest = super().parse_args(ctx, args)
        for each, times in Counter(self.make_parser(ctx).parse_args(typed)[2]).items():
            if times > 1 and not each.multiple:
                warn(f"warning: {each.opts[0]} is given {times} times, and only the last counts.")
        for each in self.params:  # `_value` lets None pass, as do some pairs of Typer and Click.
            if each.required and ctx.params.get(each.name or "") is None:
                ctx.fail(f"Missing {each.param_type_name} '{each.metavar or each.name}'.")
        return rest

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Each group of options under its own heading."""
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                usual = "Arguments" if parameter.param_type_name == "argument" else "Options"
                sections.setdefault(getattr(parameter, "rich_help_panel", None) or usual, []).append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records)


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
    *(analyze, serve, review, contracts, odds, deal, solve, boards, position, suit),
    *(search, evaluation, equilibrium, decide, check, export),
    *(match, study, mine, examples),
):
    app.command(cls=Command)(command)


def program_for(arguments: list[str]) -> Typer:
    """The program, with only the command that the arguments name if they name one. Typer would build them all."""
    named = [each for each in app.registered_commands if [getattr(each.callback, "__name__", "")] == arguments[:1]]
    program = copy(app)
    program.registered_commands = named or app.registered_commands
    return program
