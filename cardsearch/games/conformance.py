"""Random playouts that check a game against the protocol: in full for `check`, and briefly before any other run."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from cardsearch.core.errors import CardsearchError
from cardsearch.core.game import CHANCE, WholeGame
from cardsearch.core.running.stop import Deadline
from cardsearch.games.guarded import Guarded
from cardsearch.games.openspiel import OpenSpielGame
from cardsearch.games.scenario import GameScenario
from cardsearch.search.limits import PATIENCE

LONGEST_PLAYOUT = 1000
MOST_MOVES = 100_000
_STARTS, _MOVES = 8, 40
"""For `check_repeatable`. A small pack often deals the same cards twice running, so one start is too few."""
_SHOWN = 30


@dataclass
class Coverage:
    playouts: int = 0
    unfinished: int = 0
    """Playouts that were stopped at `LONGEST_PLAYOUT` moves."""
    moves: int = 0
    information_sets: int | None = None
    """How many were met; None for a game without views."""
    totals: set[float] = field(default_factory=set)
    """What the players' utilities added up to."""


class _Memory(NamedTuple):
    """A player's view, the different view before it, and their choices since that one."""

    view: Hashable
    before: Hashable
    choices: tuple[Any, ...]


def check_game(scenario: GameScenario, playouts: int, rng: Generator) -> Coverage:
    """Raises `CardsearchError` at the first fault, with the moves that lead to it. A slow game gets fewer playouts."""
    checker, late = _Checker(scenario, rng), Deadline.after(PATIENCE)
    while checker.tally.playouts < playouts and checker.tally.moves < MOST_MOVES:
        history: list[Any] = []
        try:
            checker.play(history)
        except CardsearchError as error:
            raise CardsearchError(f"{error} This came {_after(history)}.") from error
        if late:
            break
    return checker.tally


def check_repeatable(game: WholeGame[Any, Any]) -> None:
    """Raises where the game shuffles for itself, or its states change in place or do not compare by value."""
    if isinstance(game, Guarded) and (method := _unrepeatable(game)):
        raise CardsearchError(
            f"{method}() gave two states that are not equal. Build each state anew as a tuple or a frozen dataclass, "
            "and leave shuffles and dice to moves of CHANCE."
        )


class _Checker:
    def __init__(self, scenario: GameScenario, rng: Generator) -> None:
        self.scenario, self.rng, self.tally = scenario, rng, Coverage()
        self.game = scenario.game if isinstance(scenario.game, Guarded) else Guarded(scenario.game)
        rules = self.game.game
        has_views = rules.open or rules.recalls if isinstance(rules, OpenSpielGame) else hasattr(rules, "view")
        self.viewers = range(self.game.players if has_views else 0)
        self.memories: dict[tuple[int, Hashable], tuple[_Memory, list[Any], int]] = {}
        self.choices: dict[tuple[int, Hashable], frozenset[Any]] = {}

    def play(self, history: list[Any]) -> None:
        game, state = self.game, self.game.start()
        if game.start() != state:
            raise CardsearchError("start() gave two states that are not equal. Use tuples, and let chance deal.")
        memories = [_Memory(game.view(state, player), None, ()) for player in self.viewers]
        own: list[list[Any]] = [[] for _ in self.viewers]  # each player's choices since their view last changed
        while not game.is_over(state) and len(history) < LONGEST_PLAYOUT:
            mover, actions = game.mover(state), game.actions(state)
            self.check_moves(state, mover, actions)
            self.check_extras(state, mover)
            action = actions[int(self.rng.integers(len(actions)))]
            if (state := _repeated_result(game, state, action)) is None:
                raise CardsearchError(
                    f"result() gave two states that are not equal for the action {action}. It must build a new state "
                    "that compares by value, such as a tuple, and leave all randomness to chance's moves."
                )
            history.append(action)
            for player in self.viewers:
                own[player] += [action] if player == mover and len(actions) > 1 else []
                if (view := game.view(state, player)) != memories[player].view:
                    memories[player], own[player] = _Memory(view, memories[player].view, tuple(own[player])), []
                # A player who sees the whole state has no need to recall the way to it.
                if view != state and not game.is_over(state) and game.mover(state) == player:
                    self.check_recall(player, memories[player], own[player], history)
        self.tally.playouts += 1
        self.tally.moves += len(history)
        self.tally.information_sets = len(self.choices) if self.viewers else None
        if game.is_over(state):
            self.check_bounds("utilities", game.utilities(state))
            self.tally.totals.add(round(sum(game.utilities(state)), 9))
        else:
            self.tally.unfinished += 1

    def check_moves(self, state: Any, mover: int, actions: Sequence[Any]) -> None:
        if len(set(map(str, actions))) < len(actions):
            raise CardsearchError("two actions have the same label. List each once, with its own str().")
        if mover == CHANCE:
            self.game.probabilities(state)
        elif self.viewers:
            view = self.game.view(state, mover)
            if self.choices.setdefault((mover, view), frozenset(actions)) != frozenset(actions):
                raise CardsearchError(
                    f"player {mover + 1} has the view {_shown(view)} in states with different actions. "
                    "Put in the view all that decides them."
                )

    def check_recall(self, player: int, memory: _Memory, since: list[Any], history: list[Any]) -> None:
        known, other, length = self.memories.setdefault((player, memory.view), (memory, history, len(history)))
        if since or known != memory:
            also = "before their own move" if since else _after(other[:length])
            raise CardsearchError(
                f"player {player + 1} forgets: they also have the view {_shown(memory.view)} {also}. "
                "A view must keep all that its player has seen and done."
            )

    def check_extras(self, state: Any, mover: int) -> None:
        scenario = self.scenario
        if scenario.evaluation:
            self.check_bounds("evaluation", scenario.evaluation(state))
        if scenario.ordering and mover != CHANCE:
            scenario.ordering(state)
        # The package's own samplers check what they draw, and some are slow.
        if scenario.sampler and mover != CHANCE and scenario.game is self.game:
            scenario.sampler(state, mover, self.rng)

    def check_bounds(self, name: str, values: Sequence[float]) -> None:
        if (bounds := self.scenario.bounds) and not bounds[0] <= min(values) <= max(values) <= bounds[1]:
            raise CardsearchError(f"the {name} gave {list(values)}, outside the bounds {list(bounds)}. Widen them.")


def _after(history: Sequence[Any]) -> str:
    if not history:
        return "at the start"
    return f"after {'... ' if len(history) > _SHOWN else ''}{[str(action) for action in history[-_SHOWN:]]}"


def _shown(view: Hashable) -> str:
    return repr(str(view)[:100])


def _unrepeatable(game: Guarded) -> str | None:
    rng, state = np.random.default_rng(0), game.start()
    if any(game.start() != state for _ in range(_STARTS)):
        return "start"
    with suppress(CardsearchError):  # Any other fault is reported by the run that meets it, if one comes this way.
        for _ in range(_MOVES):
            if game.is_over(state):
                break
            actions = game.actions(state)
            if (state := _repeated_result(game, state, actions[int(rng.integers(len(actions)))])) is None:
                return "result"
    return None


def _repeated_result(game: Guarded, state: Any, action: Any) -> Any:
    """The next state; or None, which no guarded game returns, if playing the action twice gives two results."""
    before, after = hash(state), game.result(state, action)
    return None if hash(state) != before or game.result(state, action) != after else after
