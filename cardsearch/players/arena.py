"""What players and matches ask of a game. `game_arena` and `trick_arena` implement it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Protocol, TypeAlias

from numpy.random import Generator

from cardsearch.core.figures import Note
from cardsearch.core.game import Game
from cardsearch.core.position import Floats
from cardsearch.core.running.runner import Runner, StopFlag

Chances: TypeAlias = Sequence[float] | Floats
"""It has a chance for each of the mover's actions."""

NEVER = StopFlag()


@dataclass(frozen=True)
class Observation:
    """All that a player who does not peek is told. It is equal in states that they cannot tell apart."""

    player: int
    view: Hashable
    actions: tuple[Any, ...]
    """They come in an order that gives nothing away."""
    recall: Any
    """The same knowledge as `view`, in the form from which the arena finds the states that fit."""
    redeal: Callable[[Generator], Any] | None = field(default=None, compare=False)
    """Draws a state that fits, with the game's own sampler, where there are too many to list."""
    stop: StopFlag = field(default=NEVER, compare=False)
    """Once this is set, the arena may raise `StoppedError` and not finish its values."""


class Remark(Enum):
    """The kinds of note on a match."""

    FROM_START, NEAR_EQUILIBRIUM, OBJECTIVE, PARTNER_PLAYS_LOW, BELIEF_VALUE, INFERRED, BEGAN_UNINFERRED = range(7)


Plan: TypeAlias = Callable[[Observation], Chances | None]
"""A strategy worked out before the match. None where it leaves the choice open."""


class Arena(Protocol):
    players: int
    seats: dict[int, str]
    """The players whose places the policies take in turn, and their names. Any other sees everything."""
    batch_size: int
    """How many deals are worth one task."""
    subject: dict[str, Any]
    """What a checkpoint must match."""
    notes: list[Note]

    @property
    def game(self) -> Game[Any, Any]: ...

    def deals(self, seed: int, count: int) -> Iterator[Any]:
        """What is settled of each deal before the game's own chance moves."""

    def start(self, deal: Any) -> Any: ...

    def actions(self, state: Any) -> tuple[Any, ...]:
        """A player's actions, in the order of an `Observation`."""

    def turn(self, states: Sequence[Any], history: Sequence[Any], stop: StopFlag = NEVER) -> Observation: ...

    def values(self, state: Any, stop: StopFlag) -> Floats:
        """What each action is worth to a mover who sees everything."""

    def every_value(self, turn: Observation) -> tuple[Floats, Floats]:
        """The values in each state that fits, a row each, and the states' weights."""

    def drawn_values(self, turn: Observation, draws: int, rng: Generator) -> Floats:
        """The values in so many states that fit, drawn with replacement."""

    def check_values(self) -> None:
        """Raise `CardsearchError` unless a state is small enough to solve."""

    def check_states(self, every: bool) -> None:
        """Raise `CardsearchError` unless the states that fit can be drawn, or with `every` can all be solved."""

    def belief(self, runner: Runner) -> Plan: ...

    def equilibrium(self, runner: Runner) -> Plan: ...
