"""Whether one player's gain is the other's loss, which decides between minimax and max-n."""

import numpy as np

from cardsearch.core.game import Action, Game, State

TOLERANCE = 1e-9
EVERY_STATE = 20_000
PLAYOUTS, PLAYOUT_MOVES = 50, 20_000


def constant_sum(game: Game[State, Action], state: State) -> float | None:
    """What the two players' utilities always add up to from `state` on; None if it varies or they are not two.

    A small game is checked whole. A large one is judged by random playouts, which can miss a rare exception.
    """
    ends, seen, waiting = [], {state}, [state]
    while waiting and len(seen) <= EVERY_STATE:
        if game.is_over(here := waiting.pop()):
            ends.append(game.utilities(here))
        else:
            fresh = [game.result(here, action) for action in game.actions(here)]
            waiting += [child for child in fresh if child not in seen]
            seen.update(fresh)
    rng, moves = np.random.default_rng(0), 0
    for _ in range(PLAYOUTS if waiting else 0):
        here = state
        while not game.is_over(here) and (moves := moves + 1) <= PLAYOUT_MOVES:
            actions = game.actions(here)
            here = game.result(here, actions[int(rng.integers(len(actions)))])
        if game.is_over(here):
            ends.append(game.utilities(here))
    if not ends or len(ends[0]) != 2:
        return None
    totals = [sum(utilities) for utilities in ends]
    scale = max(1.0, *(abs(utilities[0]) for utilities in ends))
    return totals[0] if max(totals) - min(totals) <= TOLERANCE * scale else None
