"""Whether one player's gain is the other's loss, which decides between minimax and max-n."""

from collections.abc import Sequence
from itertools import cycle, islice

import numpy as np

from cardsearch.core.game import CHANCE, Action, Game, State
from cardsearch.search.limits import LONGEST_LINE

TOLERANCE = 1e-9
EVERY_STATE = 20_000
PLAYOUTS, PLAYOUT_MOVES = 50, 20_000
PLAYOUT_ACTIONS = 50_000
"""Once so many have been listed, no playout begins: listing them is what makes a game slow."""


def constant_sum(game: Game[State, Action], state: State) -> float | None:
    """What the two players' utilities always add up to from `state` on; None if it varies or they are not two.

    A small game is checked whole. A large one is judged by random playouts, which can miss a rare exception.
    """
    ends, whole = first_ends(game, state)
    if not whole:
        ends += random_ends(game, [state])
    if not ends or len(ends[0]) != 2:
        return None
    totals = [sum(utilities) for utilities in ends]
    scale = max(abs(utilities[0]) for utilities in ends)
    return totals[0] if max(totals) - min(totals) <= TOLERANCE * scale else None


def first_ends(game: Game[State, Action], state: State) -> tuple[list[Sequence[float]], bool]:
    """The utilities at the ends that a bounded walk meets, and whether those are all the ends."""
    ends, seen, waiting = [], {state}, [(state, 0)]
    while waiting:
        here, moves = waiting.pop()
        if game.is_over(here):
            ends.append(game.utilities(here))
            continue
        if len(seen) > EVERY_STATE or moves > LONGEST_LINE:
            return ends, False
        for action in islice(game.actions(here), EVERY_STATE + 1):
            if (child := game.result(here, action)) not in seen:
                seen.add(child)
                waiting.append((child, moves + 1))
    return ends, len(seen) <= EVERY_STATE


def random_ends(game: Game[State, Action], states: Sequence[State]) -> list[Sequence[float]]:
    """The utilities at the ends of random playouts, from the states in turn."""
    rng, ends, moves, listed = np.random.default_rng(0), [], 0, 0
    for here in islice(cycle(states), PLAYOUTS):
        while not game.is_over(here) and (moves := moves + 1) <= PLAYOUT_MOVES:
            actions = game.actions(here)
            listed += len(actions) * (game.mover(here) != CHANCE)
            here = game.result(here, actions[int(rng.integers(len(actions)))])
        if game.is_over(here):
            ends.append(game.utilities(here))
        if listed > PLAYOUT_ACTIONS:
            break
    return ends
