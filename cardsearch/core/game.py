"""What the search algorithms ask of a game."""

from collections.abc import Hashable, Sequence
from typing import Final, Protocol, TypeVar

State = TypeVar("State", bound=Hashable)
Action = TypeVar("Action", bound=Hashable)

CHANCE: Final = -1
"""The mover at a shuffle or a roll of dice. Players are numbered from 0."""


class Game(Protocol[State, Action]):
    """A finite game. A state is immutable and holds everything, hidden cards included.

    Players need not alternate. Only `utilities` and `view` are asked of a state in which the game is over.
    """

    def mover(self, state: State) -> int:
        """The player to move, or `CHANCE`."""

    def actions(self, state: State) -> Sequence[Action]:
        """The legal moves, or chance's outcomes. States that look alike to their mover have the same ones."""

    def result(self, state: State, action: Action) -> State: ...

    def probabilities(self, state: State) -> Sequence[float]:
        """Where chance moves, a probability for each of `actions(state)`, in that order."""

    def is_over(self, state: State) -> bool: ...

    def utilities(self, state: State) -> Sequence[float]:
        """Where the game is over, a utility for each player."""

    def view(self, state: State, player: int) -> Hashable:
        """All that `player` has seen and done so far. It is equal in states that they cannot tell apart.

        Recall is perfect: where two states give a player equal views, the ways to them gave that player the same
        series of different views, and the player made the same choices.
        """


class WholeGame(Game[State, Action], Protocol[State, Action]):
    """A game that can be played from its beginning. An action's label is `str(action)`."""

    @property
    def players(self) -> int: ...

    def start(self) -> State:
        """The state before anything has happened, the deal included."""
