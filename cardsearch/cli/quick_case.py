"""The options that state a position with no file."""

from collections.abc import Callable
from inspect import Parameter, signature
from typing import Annotated, TypeVar

from typer import Option

Command = TypeVar("Command", bound=Callable[..., None])

_OPTIONS = (
    ("north", "HAND", "North's hand before the play, spades first: K83.QJ72.T94.A65."),
    ("east", "HAND", "East's hand."),
    ("south", "HAND", "South's hand."),
    ("west", "HAND", "West's hand."),
    ("contract", "C", "Such as 3NT or 4SX. This and the next three also replace a board's."),
    ("declarer", "SEAT", "South by default."),
    ("vulnerable", "V", "none, ns, ew or all."),
    ("play", "CARDS", 'The cards played so far, in order: "HQ H2 H5 HK".'),
    ("trump", "SUIT", "In an ending: S, H, D, C or NT."),
    ("need", "N", "In an ending: the tricks that declarer needs."),
    ("leader", "SEAT", "In an ending: who leads."),
    ("unseen", "CARDS", "In an ending: the cards that the hidden hands share."),
)


def with_quick_case(command: Command) -> Command:
    """Show Typer these options in place of the command's last parameter, `**case`, which then receives them."""
    *own, _ = signature(command).parameters.values()
    for name, metavar, meaning in _OPTIONS:
        option = Option(f"--{name}", metavar=metavar, help=meaning, rich_help_panel="A position with no file")
        own.append(Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[str | None, option]))
    vars(command)["__signature__"] = signature(command).replace(parameters=own)
    return command
