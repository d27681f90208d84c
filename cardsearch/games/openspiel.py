"""OpenSpiel's games on the `Game` protocol, and drawing the states of one that fit a player's view.

OpenSpiel's own resampling cannot be taken on trust. In Hearts and euchre it ignores voids; in Oh Hell it only
reshuffles the cards that the others really hold, which gives them away. So it serves only for the games in which
it has been checked, and every draw is replayed, and thrown out unless it is legal and looks the same to the player.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from importlib import import_module
from itertools import islice
from typing import Any

from numpy.random import Generator

from cardsearch.core.errors import CardsearchError, missing_extra, suggest
from cardsearch.core.game import CHANCE

MOST_TRIES = 50_000

_RESAMPLED = ("hearts", "kuhn_poker", "leduc_poker")
_REDEALT = ("euchre", "oh_hell")
_NO_PASS, _PASS_ENDS = 0, 1 + 52 + 12
"""A history of Hearts opens with the direction of the pass, the deal, and the cards passed."""
_FAILURES = (RuntimeError, TypeError, IndexError, OverflowError, MemoryError, ValueError)
"""What OpenSpiel's own checks, and the C++ library's, become in Python."""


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

    def __reduce__(self) -> tuple[type["SpielState"], tuple[Any, tuple[int, ...]]]:
        """Leave out the cached moves, so that a checkpoint knows the state whether or not it has been searched."""
        return SpielState, (self.raw, self.history)

    def __str__(self) -> str:
        return " ".join(str(self.raw).split())

    @property
    def moves(self) -> dict[str, int]:
        """The legal actions' numbers, by label."""
        if self._moves is None:
            try:
                numbers = self.raw.legal_actions()
                labels = [self.raw.action_to_string(number).strip() for number in numbers]
            except _FAILURES as error:
                raise _cannot("list the actions", error) from None
            if len(set(labels)) < len(labels):
                labels = [f"{label} #{number}" for label, number in zip(labels, numbers, strict=True)]
            self._moves = dict(zip(labels, numbers, strict=True))
        return self._moves

    def label_of(self, number: object) -> str | None:
        """The label of the legal action with this number, if there is one."""
        return next((label for label, each in self.moves.items() if type(number) is int and each == number), None)


class OpenSpielGame:
    """An action is OpenSpiel's string for it, and a view is its information state."""

    def __init__(self, name: str, parameters: Mapping[str, Any]) -> None:
        self.raw = _load(name, parameters)
        kind = self.raw.get_type()
        self.name, self.title, self.players = str(kind.short_name), str(kind.long_name), int(self.raw.num_players())
        if kind.dynamics.name == "SIMULTANEOUS":
            raise CardsearchError(
                f"the players of {self.name} do not take turns. To have them move in turn, unseen, use "
                f"openspiel:turn_based_simultaneous_game(game={self.name}())."
            )
        if kind.dynamics.name != "SEQUENTIAL":
            raise CardsearchError(f"{self.name} is a mean-field game. Choose one in which players take turns.")
        if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
            raise CardsearchError(
                f"{self.name} does not list chance's moves, so it cannot be searched. Choose another."
            )
        self.open = kind.information.name == "PERFECT_INFORMATION"
        # Names that end in _ir are OpenSpiel's variants with imperfect recall, here or inside another game.
        self.recalls = kind.provides_information_state_string and "_ir(" not in str(self.raw)

    def start(self) -> SpielState:
        return SpielState(self.raw.new_initial_state(), ())

    def mover(self, state: SpielState) -> int:
        return max(int(state.raw.current_player()), CHANCE)

    def actions(self, state: SpielState) -> Sequence[str]:
        return tuple(state.moves)

    def result(self, state: SpielState, action: str) -> SpielState:
        number = state.moves[action]
        try:
            return SpielState(state.raw.child(number), (*state.history, number))
        except _FAILURES as error:
            raise _cannot(f"play {action!r}", error) from None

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
        if not self.recalls:
            raise CardsearchError(
                f"OpenSpiel does not say all that a player of {self.name} has seen, so nothing can be hidden from "
                "them soundly. Use `cardsearch search`, which shows everything."
            )
        try:
            return str(state.raw.information_state_string(player))
        except RuntimeError as error:
            raise CardsearchError(f"OpenSpiel gives no view of {self.name} here: {_cause(error)}.") from None

    def replay(self, history: Sequence[int]) -> SpielState | None:
        """The state after these actions, or None if one is illegal, which OpenSpiel itself does not check."""
        raw = self.raw.new_initial_state()
        for number in history:
            if number not in raw.legal_actions():
                return None
            raw.apply_action(number)
        return SpielState(raw, tuple(history))


class OpenSpielSampler:
    def __init__(self, game: OpenSpielGame) -> None:
        self._game = game

    def __call__(self, state: SpielState, player: int, rng: Generator) -> SpielState:
        game = self._game
        if game.open:
            return state
        if game.name not in (*_RESAMPLED, *_REDEALT):
            raise CardsearchError(
                f"too many states of {game.name} fit the view to list them, and there is no sound way to draw them. "
                f"There is for {', '.join(sorted((*_RESAMPLED, *_REDEALT)))}. `cardsearch search` needs none."
            )
        if game.name == "hearts" and state.history[0] != _NO_PASS and len(state.history) < _PASS_ENDS:
            raise CardsearchError("during the pass, OpenSpiel gives away the cards on their way. Try a later position.")
        histories = self._redealt(state, player, rng) if game.name in _REDEALT else _resampled(state, player, rng)
        view = game.view(state, player)
        for history in islice(histories, MOST_TRIES):
            if (drawn := game.replay(history)) and game.view(drawn, player) == view:
                return drawn
        raise CardsearchError(f"none of {MOST_TRIES:,} random deals fits the play so far. Try a later position.")

    def _redealt(self, state: SpielState, player: int, rng: Generator) -> Iterator[Sequence[int]]:
        """The same history, with the cards that the player has not seen shuffled among themselves.

        Both games choose a dealer, deal a card at a time and turn one up. A card is one number, dealt or played.
        """
        raw, history, players = state.raw, state.history, self._game.players
        if self._game.name == "euchre":
            first, pack, size, first_served, discard = 1, 24, 5, history[0], raw.discard()
        else:
            rules = self._game.raw.get_parameters()
            pack = rules["num_suits"] * rules["num_cards_per_suit"]
            first, size, first_served, discard = 2, history[0], 0, -1
        turned_up = first + size * players
        holders = {card: (first_served + turn) % players for turn, card in enumerate(history[first:turned_up])}
        seen = {card for card, holder in holders.items() if holder == player} | set(history[turned_up:]) - {discard}
        unseen = [card for card in range(pack) if card not in seen]
        # In this order, a seed gives each player the same cards whatever they really hold.
        hidden = sorted(holders.keys() - seen, key=lambda card: (card == discard, holders[card]))
        while True:
            stand_ins = dict(zip(hidden, rng.permutation(unseen).tolist(), strict=False))
            yield [*history[:first], *(stand_ins.get(action, action) for action in history[first:])]


def pyspiel() -> Any:
    try:
        return import_module("pyspiel")
    except ImportError:
        raise missing_extra("OpenSpiel", "openspiel") from None


def _load(name: str, options: Mapping[str, Any]) -> Any:
    """`name` may carry parameters too: `oh_hell(players=4)`."""
    spiel = pyspiel()
    kinds = {kind.short_name: kind for kind in spiel.registered_games()}
    # OpenSpiel prints each error as well as raising it, so the usual ones are caught before it sees them.
    if (short := name.partition("(")[0].strip()) not in kinds:
        raise CardsearchError(f"OpenSpiel has no game {short[:80]!r}. {suggest(short[:80], kinds)}")
    try:
        parameters = {**spiel.game_parameters_from_string(name), **options}
        del parameters["name"]
        defaults = kinds[short].parameter_specification
        for key, value in parameters.items():
            if key not in defaults:
                cure = suggest(key[:80], defaults) if defaults else "It takes none."
                raise CardsearchError(f"{short} has no parameter {key[:80]!r}. {cure}")
            if type(defaults[key]) is float and type(value) is int:
                parameters[key] = float(value)
            elif type(value) is not type(defaults[key]):
                raise CardsearchError(
                    f"{short}'s {key} is {value!r}. Give a value like its default, {defaults[key]!r}."
                )
        game = spiel.load_game(short, parameters)
        game.new_initial_state()
    except CardsearchError:
        raise
    except _FAILURES as error:
        raise CardsearchError(f"OpenSpiel cannot load {short}: {_cause(error)}. Check its parameters.") from None
    return game


def _cannot(task: str, error: Exception) -> CardsearchError:
    return CardsearchError(
        f"OpenSpiel cannot {task} here: {_cause(error)}. Check the parameters, or choose another game."
    )


def _cause(error: Exception) -> str:
    return " ".join(str(error).split())[:200].rstrip(".")


def _resampled(state: SpielState, player: int, rng: Generator) -> Iterator[Sequence[int]]:
    uniform = pyspiel().UniformProbabilitySampler(int(rng.integers(2**31)), 0.0, 1.0)
    while True:
        yield state.raw.resample_from_infostate(player, uniform).history()
