"""A position in any game, with the extras that its source offers to the algorithms that want them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from numpy.random import Generator

from cardsearch.core.game import WholeGame

Evaluation: TypeAlias = Callable[[Any], Sequence[float]]
"""An estimate of a state's utilities, one a player, for a search that stops short of the end."""

Ordering: TypeAlias = Callable[[Any], Sequence[Any]]
"""A state's actions, those likeliest to be best for its mover first."""

Sampler: TypeAlias = Callable[[Any, int, Generator], Any]
"""Draws a state that the given player cannot tell from the given one, in proportion to its chance."""

Policy: TypeAlias = Callable[[Any], Mapping[Any, float]]
"""The chance that a state's mover takes each action. An action that is left out has none."""


@dataclass(frozen=True)
class GameScenario:
    title: str
    source: str
    """Where this came from, for messages."""
    game: WholeGame[Any, Any]
    history: tuple[Any, ...] = ()
    """Legal actions from the start, chance's included. Analysis may use only the mover's view of them."""
    evaluation: Evaluation | None = None
    ordering: Ordering | None = None
    sampler: Sampler | None = None
    policy: Policy | None = None
    """How the other players chose their moves in `history`. Without one, those moves are no evidence."""
    bounds: tuple[float, float] | None = None
    """The least and the most that any utility or evaluation can be."""
    algorithm: str | None = None
    """What `search` uses unless it is told otherwise; so too `depth`."""
    depth: int | None = None

    @property
    def states(self) -> list[Any]:
        """The states from the start to the position itself."""
        states = [self.game.start()]
        for action in self.history:
            states.append(self.game.result(states[-1], action))
        return states

    @property
    def state(self) -> Any:
        return self.states[-1]
