"""What players and matches ask of a game. `game_arena` and `trick_arena` implement it."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

from numpy.random import Generator

from cardsearch.core.game import Game
from cardsearch.core.position import Floats
from cardsearch.core.running.runner import Runner

Chances: TypeAlias = Sequence[float] | Floats
"""One for each of a turn's actions."""


@dataclass(frozen=True)
class Turn:
    """All that a player who does not peek is told. It is equal in states that they cannot tell apart."""

    player: int
    view: Hashable
    actions: tuple[Any, ...]
    """In an order that gives nothing away."""
    recall: Any
    """The same knowledge as `view`, in the form from which the arena finds the states that fit."""
    redeal: Callable[[Generator], Any] | None = field(default=None, compare=False)
    """Draws a state that fits, with the game's own sampler, where there are too many to list."""


Plan: TypeAlias = Callable[[Turn], Chances | None]
"""A strategy worked out before the match. None where it leaves the choice open."""


class Arena(Protocol):
    @property
    def game(self) -> Game[Any, Any]: ...

    @property
    def players(self) -> int: ...

    @property
    def seats(self) -> Mapping[int, str]:
        """The players whose places the policies take in turn, and their names. Any other sees everything."""

    @property
    def batch_size(self) -> int:
        """How many deals are worth one task."""

    @property
    def subject(self) -> Mapping[str, object]:
        """What a checkpoint must match."""

    @property
    def notes(self) -> Sequence[str]: ...

    def deals(self, seed: int, count: int) -> Iterator[Any]:
        """What is settled of each deal before the game's own chance moves."""

    def describe(self, deals: Sequence[Any]) -> dict[str, list[str]]: ...

    def start(self, deal: Any) -> Any: ...

    def actions(self, state: Any) -> tuple[Any, ...]:
        """A player's actions, in the order of a `Turn`."""

    def turn(self, states: Sequence[Any], history: Sequence[Any]) -> Turn: ...

    def values(self, state: Any) -> Floats:
        """What each action is worth to a mover who sees everything."""

    def every_value(self, turn: Turn) -> tuple[Floats, Floats]:
        """The values in each state that fits, a row each, and the states' weights."""

    def drawn_values(self, turn: Turn, draws: int, rng: Generator) -> Floats:
        """The values in so many states that fit, drawn with replacement."""

    def check_values(self) -> None:
        """This and the next raise `CardsearchError` where the game is too large."""

    def check_states(self, every: bool) -> None:
        """That the states which fit can all be solved, or at least that they can be drawn."""

    def belief(self, runner: Runner) -> Plan: ...

    def equilibrium(self, runner: Runner) -> Plan: ...
