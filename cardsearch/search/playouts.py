"""Games played on from a state: at random, or by a search."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from numpy.random import Generator

from cardsearch.core.game import CHANCE, Game

LONGEST_PLAYOUT = 2_000


class Step(NamedTuple):
    mover: int
    action: Any
    chance: float
    """The probability of chance's action; 1 for a player's."""
    state: Any
    """After the action."""


def playout(
    game: Game[Any, Any], state: Any, rng: Generator, choose: Callable[[Any], Any] | None = None
) -> Iterator[Step]:
    """Until the game is over, or for `LONGEST_PLAYOUT` steps. Players move by `choose`, or uniformly at random."""
    for _ in range(LONGEST_PLAYOUT):
        if game.is_over(state):
            return
        mover, chance = game.mover(state), 1.0
        if mover == CHANCE:
            odds = game.probabilities(state)
            drawn = int(rng.choice(len(odds), p=[each / sum(odds) for each in odds]))
            action, chance = game.actions(state)[drawn], odds[drawn]
        else:
            action = choose(state) if choose else at_random(game, state, rng)
        state = game.result(state, action)
        yield Step(mover, action, chance, state)


def at_random(game: Game[Any, Any], state: Any, rng: Generator) -> Any:
    actions = game.actions(state)
    return actions[int(rng.integers(len(actions)))]
