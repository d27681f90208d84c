"""Functions whose options become one typed request, and the options that several of them share."""

import inspect
import math
import os
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import wraps
from numbers import Real
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from cardsearch.api.running import Running
from cardsearch.core.errors import CardsearchError, suggest, whole_number
from cardsearch.formats.bridge.notation import parse_objective
from cardsearch.formats.request import InlinePosition
from cardsearch.formats.writing import check_writable
from cardsearch.games.scenario import GameScenario
from cardsearch.tricks.scenario import Scenario

MOST_DEALS = 1_000_000

Options = ParamSpec("Options")
Request = TypeVar("Request")
Answer = TypeVar("Answer")


def takes(request: Callable[Options, Request]) -> Callable[[Callable[[Request], Answer]], Callable[Options, Answer]]:
    """Give a function of one request the request's own arguments. `help` shows an inline position as `**case`."""
    options = inspect.signature(request).parameters
    inline = [each.name for each in fields(InlinePosition) if each.name in options]
    shown = [each for name, each in options.items() if name not in inline]
    shown += [inspect.Parameter("case", inspect.Parameter.VAR_KEYWORD)] if inline else []

    def decorate(work: Callable[[Request], Answer]) -> Callable[Options, Answer]:
        @wraps(work)
        def function(*arguments: Options.args, **keywords: Options.kwargs) -> Answer:
            for name in keywords.keys() - options.keys():
                raise CardsearchError(f"there is no argument {name!r}. {suggest(name, options)}")
            return work(request(*arguments, **keywords))

        vars(function)["__signature__"] = signature = inspect.signature(work).replace(parameters=shown)
        hints = {each.name: each.annotation for each in shown if each.annotation is not each.empty}
        function.__annotations__ = {**hints, "return": signature.return_annotation}
        return function

    return decorate


@dataclass(frozen=True, kw_only=True)
class Dealing:
    """Which deals to use."""

    deals: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.deals is not None:
            object.__setattr__(self, "deals", whole_number("deals", self.deals, 1, MOST_DEALS))
        object.__setattr__(self, "seed", whole_number("seed", self.seed, 0))


@dataclass(frozen=True, kw_only=True)
class Solving(Running, Dealing):
    """What to find out from the deals, and for how long."""

    objective: str | None = None
    belief: bool = True
    time: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "time", seconds_limit(self.time))

    @property
    def effort(self) -> dict[str, Any]:
        """The options that end a command which gives the same result."""
        return {"deals": self.deals, "seed": self.seed, "time": self.time, "no_belief": not self.belief}


def with_objective(loaded: Scenario | GameScenario, objective: str | None) -> Scenario | GameScenario:
    if objective is None:
        return loaded
    if isinstance(loaded, GameScenario):
        return loaded.with_objective(objective)
    return replace(loaded, objective=parse_objective(objective))


def of_tricks(loaded: Scenario | GameScenario, command: str) -> Scenario:
    if isinstance(loaded, GameScenario):
        raise CardsearchError(f"{loaded.source}: `{command}` is for bridge and whist. Use `analyze` or `search`.")
    return loaded


def out_folder(out: object) -> Path | None:
    """The folder for a run's files. One that cannot be written in is refused now, and not after the run."""
    if out is None:
        return None
    if not isinstance(out, str | os.PathLike) or "\0" in os.fspath(out):
        raise CardsearchError(f"out is {out!r}. Give the name of a folder.")
    try:
        check_writable(Path(out, "trial"))
    except CardsearchError:
        raise CardsearchError(
            f"--out {os.fspath(out)}: files cannot be written there. Check that it is a folder, "
            "its permissions and its free space."
        ) from None
    return Path(out)


def positive(name: str, number: object, cure: str) -> float | None:
    """An optional finite number above 0."""
    if number is None or (isinstance(number, Real) and not isinstance(number, bool) and 0 < float(number) < math.inf):
        return None if number is None else float(number)
    raise CardsearchError(f"{name} is {number!r}. {cure}")


def seconds_limit(time: object) -> float | None:
    return positive("time", time, "Use a number of seconds above 0, or leave it out for no limit.")
