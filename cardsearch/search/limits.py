"""How a search is kept from running, growing or recursing for ever."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from cardsearch.core.errors import CardsearchError
from cardsearch.core.game import Game

MOST_NODES = 1_000_000
MOST_WAITING = 2_000_000
"""The actions of all the states on one line of play, which a search holds at once."""
PATIENCE = 20
"""Seconds for work that has no other end in sight: a slow game takes minutes to reach `MOST_NODES`."""
LONGEST_LINE = 300
"""In moves, chance's included. Each takes two of the thousand frames that Python allows."""
TOO_DEEP = f"the game is too deep to search: a line of play goes on past {LONGEST_LINE} moves."
LARGEST_TABLE, IDLE_TABLE = 500_000, 20_000
"""Entries; and entries while no state has come up twice, as none does where a state holds its history."""

PROBES, LONGEST_PROBE = 20, 5_000
HOPELESS = 100
"""No tree within a limit is estimated at this many times it more than once in this many times, since the estimate's
mean is the true size."""


class TooLargeError(CardsearchError):
    """The game is too large or too deep for the search that was asked for."""


def check_size(game: Game[Any, Any], root: Any) -> None:
    """Refuse a game too large for a search that prunes nothing, whose size can therefore be foreseen."""
    if next(islice(_random_widths(game, root, np.random.default_rng(0)), LONGEST_LINE + 1, None), None):
        raise TooLargeError(TOO_DEEP)
    if far_larger(game, root, MOST_NODES):
        raise TooLargeError(f"the game is too large to search: random play shows far more than {MOST_NODES:,} nodes.")


def far_larger(game: Game[Any, Any], root: Any, nodes: int) -> bool:
    """Whether a few random plays show that the tree below `root` has far more than so many nodes.

    This is Knuth's estimate: suppose that every node at a depth branches as the one met there does.
    """
    rng, estimate = np.random.default_rng(0), 0.0
    for _ in range(PROBES):
        for width in islice(_random_widths(game, root, rng), LONGEST_PROBE):
            if (estimate := estimate + width / PROBES) > HOPELESS * nodes:
                return True
    return False


def _random_widths(game: Game[Any, Any], state: Any, rng: np.random.Generator) -> Iterator[int]:
    """At each node of a random play, the product of the numbers of actions on the way there."""
    yield (width := 1)
    while not game.is_over(state) and (actions := game.actions(state)):
        state = game.result(state, actions[int(rng.integers(len(actions)))])
        yield (width := width * len(actions))
