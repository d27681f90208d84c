"""OpenSpiel's games on the `Game` protocol."""

from collections.abc import Hashable, Mapping, Sequence
from importlib import import_module
from typing import Any

from cardsearch.core.errors import CardsearchError, suggest
from cardsearch.core.game import CHANCE


class SpielState:
    """An OpenSpiel state that is never changed. It is known by the numbers of the actions that led to it."""

    __slots__ = ("_moves", "history", "raw")

    def __init__(self, raw: Any, history: tuple[int, ...]) -> None:
        self.raw, self.history = raw, history
        self._moves: dict[str, int] | None = None

    def __hash__(self) -> int:
        return hash(self.history)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SpielState) and self.history == other.history

    def __str__(self) -> str:
        return " ".join(str(self.raw).split())

    @property
    def moves(self) -> dict[str, int]:
        """The legal actions' numbers, by label."""
        if self._moves is None:
            numbers = self.raw.legal_actions()
            labels = [self.raw.action_to_string(number).strip() for number in numbers]
            if len(set(labels)) < len(labels):
                labels = [f"{label} #{number}" for label, number in zip(labels, numbers, strict=True)]
            self._moves = dict(zip(labels, numbers, strict=True))
        return self._moves

    def label_of(self, number: object) -> str | None:
        """None unless this is the number of a legal action."""
        return next((label for label, each in self.moves.items() if type(number) is int and each == number), None)


class OpenSpielGame:
    """An action is OpenSpiel's string for it, and a view is its information state."""

    def __init__(self, name: str, parameters: Mapping[str, Any]) -> None:
        self.raw = _load(name, parameters)
        kind = self.raw.get_type()
        self.name, self.title, self.players = str(kind.short_name), str(kind.long_name), int(self.raw.num_players())
        if kind.dynamics.name != "SEQUENTIAL":
            raise CardsearchError(f"the players of {self.name} do not take turns. Choose a game in which they do.")
        if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
            raise CardsearchError(f"{self.name} does not list chance's moves, so it cannot be searched. Choose another.")
        self.open = kind.information.name == "PERFECT_INFORMATION"
        self._has_string = kind.provides_information_state_string
        self._has_tensor = kind.provides_information_state_tensor

    def start(self) -> SpielState:
        return SpielState(self.raw.new_initial_state(), ())

    def mover(self, state: SpielState) -> int:
        return max(int(state.raw.current_player()), CHANCE)

    def actions(self, state: SpielState) -> Sequence[str]:
        return tuple(state.moves)

    def result(self, state: SpielState, action: str) -> SpielState:
        number = state.moves[action]
        return SpielState(state.raw.child(number), (*state.history, number))

    def probabilities(self, state: SpielState) -> Sequence[float]:
        chances = dict(state.raw.chance_outcomes())
        return [chances[number] for number in state.moves.values()]

    def is_over(self, state: SpielState) -> bool:
        return bool(state.raw.is_terminal())

    def utilities(self, state: SpielState) -> Sequence[float]:
        return tuple(state.raw.returns())

    def view(self, state: SpielState, player: int) -> Hashable:
        if self.open:
            return " ".join(map(str, state.history)) or "start"
        if self._has_string:
            return str(state.raw.information_state_string(player))
        return tuple(state.raw.information_state_tensor(player))


def _load(name: str, parameters: Mapping[str, Any]) -> Any:
    try:
        pyspiel = import_module("pyspiel")
    except ImportError:
        raise CardsearchError('OpenSpiel is not installed. Run: pip install "cardsearch[openspiel]"') from None
    return pyspiel.load_game(name, dict(parameters)) if parameters else pyspiel.load_game(name)
