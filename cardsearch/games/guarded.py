"""A user's game and functions, wrapped so that a fault in them becomes one message.

Search calls these millions of times, so they make only the cheap checks. `conformance` makes the rest.
"""

import math
import sysconfig
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import wraps
from itertools import islice
from numbers import Real
from pathlib import Path
from traceback import extract_tb
from typing import Any

from numpy.random import Generator

from cardsearch.core.errors import CardsearchError
from cardsearch.core.game import CHANCE, WholeGame
from cardsearch.games.scenario import Evaluation, Ordering, Policy, Sampler

TOLERANCE = 1e-6
MOST_ACTIONS = 1_000_000
_METHODS = ("start", "mover", "actions", "result", "is_over", "utilities")
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


class _FaultError(Exception):
    """What a user's function returned cannot be used."""


def guard(game: Any) -> WholeGame[Any, Any]:
    """The game itself if it is one of the package's own."""
    return game if type(game).__module__.startswith("cardsearch.") and hasattr(game, "start") else Guarded(game)


def failure(name: str, error: BaseException, function: object = None) -> CardsearchError:
    """Names the last line of the user's own that ran; or else where `function` begins."""
    frames = [(frame.filename, frame.lineno) for frame in extract_tb(error.__traceback__)]
    frames = [frame for frame in frames if Path(frame[0]).name not in ("guarded.py", "named_games.py")]
    frames = [frame for frame in frames if not frame[0].startswith((*_LIBRARIES, "<frozen", "<string"))] or frames
    if not frames and (code := getattr(function, "__code__", None)):
        frames = [(code.co_filename, code.co_firstlineno)]
    place = "{}, line {}: ".format(*frames[-1]) if frames else ""
    if isinstance(error, _FaultError):
        return CardsearchError(f"{place}{name} {error}")
    cause = f"{type(error).__name__}: {error}"[:300].rstrip(".: ")
    return CardsearchError(f"{place}{name} raised {cause}. Correct the game's code.")


def guarded_call(
    function: Callable[..., Any], name: str, check: Callable[..., Any] | None = None
) -> Callable[..., Any]:
    """`check` is given the function's result and then its arguments, and returns the result to pass on."""

    @wraps(function, updated=())
    def call(*arguments: Any, **options: Any) -> Any:
        try:
            answer = function(*arguments, **options)
            return answer if check is None else check(answer, *arguments)
        except CardsearchError:
            raise
        except (Exception, SystemExit) as error:
            raise failure(name, error, function) from error

    return call


class Guarded:
    """A game without chance may leave out `probabilities`; one that is only searched may leave out `view`."""

    def __init__(self, game: Any) -> None:
        self.game, self._name = game, type(game).__name__
        if missing := [f"{name}()" for name in _METHODS if not callable(getattr(game, name, None))]:
            raise CardsearchError(
                f"this {self._name} is not a game: it lacks {', '.join(missing)}. Add what is missing."
            )
        players = guarded_call(lambda: getattr(game, "players", None), f"{self._name}.players")()
        if not isinstance(players, int) or players < 1:
            raise CardsearchError(f"{self._name} does not say how many play. Give the class a line like players = 2.")
        self.players = players
        self._movers = frozenset(range(CHANCE, players))

    def start(self) -> Any:
        try:
            return _hashable(self.game.start())
        except (Exception, SystemExit) as error:
            raise self._failure("start", error) from error

    def mover(self, state: Any) -> int:
        try:
            if (mover := self.game.mover(state)) in self._movers:
                return int(mover)
            raise _FaultError(f"returned {_short(mover)}. Return CHANCE, or a player from 0 to {self.players - 1}.")
        except (Exception, SystemExit) as error:
            raise self._failure("mover", error) from error

    def actions(self, state: Any) -> Sequence[Any]:
        try:
            if actions := _hashable(_listed(self.game.actions(state))):
                return actions  # type: ignore[no-any-return]
            raise _FaultError(
                f"returned nothing for {_short(state)}. Offer a move such as a pass, or end the game there."
            )
        except (Exception, SystemExit) as error:
            raise self._failure("actions", error) from error

    def result(self, state: Any, action: Any) -> Any:
        try:
            if (after := self.game.result(state, action)) is None:
                raise _FaultError("returned None. Return the new state.")
            return _hashable(after)
        except (Exception, SystemExit) as error:
            raise self._failure("result", error) from error

    def probabilities(self, state: Any) -> Sequence[float]:
        try:
            return _chances(_listed(self.game.probabilities(state)), len(_listed(self.game.actions(state))))
        except (Exception, SystemExit) as error:
            raise self._failure("probabilities", error) from error

    def is_over(self, state: Any) -> bool:
        try:
            return bool(self.game.is_over(state))
        except (Exception, SystemExit) as error:
            raise self._failure("is_over", error) from error

    def utilities(self, state: Any) -> Sequence[float]:
        try:
            return _one_each(self.game.utilities(state), self.players)
        except (Exception, SystemExit) as error:
            raise self._failure("utilities", error) from error

    def view(self, state: Any, player: int) -> Hashable:
        try:
            return _hashable(self.game.view(state, player))  # type: ignore[no-any-return]
        except (Exception, SystemExit) as error:
            raise self._failure("view", error) from error

    def _failure(self, method: str, error: BaseException) -> CardsearchError:
        if isinstance(error, CardsearchError):
            return CardsearchError(str(error))
        if not hasattr(self.game, method):
            return CardsearchError(f"{self._name} has no method {method}(), which this needs. Add it.")
        return failure(f"{self._name}.{method}()", error, getattr(self.game, method))


def guard_evaluation(function: Callable[..., Any], game: WholeGame[Any, Any]) -> Evaluation:
    """With two players, one number stands for the first's utility and its negative for the second's."""

    def check(value: Any, state: Any) -> Sequence[float]:
        if isinstance(value, Real) and game.players <= 2:
            value = (value, -value)[: game.players]
        return _one_each(value, game.players)

    return guarded_call(function, "the evaluation", check)


def guard_ordering(function: Callable[..., Any], game: WholeGame[Any, Any]) -> Ordering:
    def check(ordered: Any, state: Any) -> Sequence[Any]:
        actions, legal = tuple(ordered), game.actions(state)
        if len(actions) != len(legal) or set(actions) != set(legal):
            raise _FaultError(f"returned {_short(actions)}. Return each legal action once: {_short(legal)}.")
        return actions

    return guarded_call(function, "the ordering", check)


def guard_sampler(function: Callable[..., Any], game: WholeGame[Any, Any]) -> Sampler:
    def check(drawn: Any, state: Any, player: int, rng: Generator) -> Any:
        if game.view(_hashable(drawn), player) != game.view(state, player):
            raise _FaultError(
                f"drew {_short(drawn)}, which contradicts the player's view. Keep all that they have seen."
            )
        return drawn

    return guarded_call(function, "the sampler", check)


def guard_policy(function: Callable[..., Any], game: WholeGame[Any, Any]) -> Policy:
    def check(chances: Any, state: Any) -> Mapping[Any, float]:
        legal = game.actions(state)
        if not isinstance(chances, Mapping) or not set(chances) <= set(legal):
            raise _FaultError(f"returned {_short(chances)}. Return a dict of chances for actions in {_short(legal)}.")
        return dict(zip(chances, _chances(tuple(chances.values()), len(chances)), strict=True))

    return guarded_call(function, "the policy", check)


def _listed(items: Any) -> tuple[Any, ...]:
    """A range may be vast, and a generator endless."""
    listed = items if type(items) is tuple else tuple(islice(items, MOST_ACTIONS + 1))
    if len(listed) > MOST_ACTIONS:
        raise _FaultError(f"returned more than {MOST_ACTIONS:,} items. Split the move into smaller ones.")
    return listed


def _hashable(value: Any) -> Any:
    try:
        hash(value)
    except TypeError:
        raise _FaultError(
            f"returned {_short(value)}, which can change. Use tuples and frozensets, not lists, sets or dicts."
        ) from None
    return value


def _chances(written: Sequence[Any], actions: int) -> Sequence[float]:
    chances = tuple(map(float, written))
    if len(chances) != actions:
        raise _FaultError(f"returned {len(chances)} chances for {actions} actions. Return one for each.")
    if not abs(sum(chances) - 1) <= TOLERANCE:
        raise _FaultError(f"returned chances that add up to {sum(chances):.7g}. They must add up to 1.")
    if min(chances) < 0:
        raise _FaultError(f"returned a chance of {min(chances):g}. None may be negative.")
    return chances


def _one_each(written: Any, players: int) -> Sequence[float]:
    try:
        values = tuple(map(float, written))
    except (TypeError, ValueError):
        values = ()
    if len(values) != players or not math.isfinite(sum(values)):
        raise _FaultError(f"returned {_short(written)}. Return {players} finite numbers, one a player.")
    return values


def _short(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 100 else text[:97] + "..."
