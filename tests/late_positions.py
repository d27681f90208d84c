"""Late positions in OpenSpiel's games, reached by random play."""

import numpy as np

import cardsearch


def late_position(name, moves_left, seed=0, **options):
    """A scenario at least `moves_left` actions from the end, in which the mover has a choice."""
    game = cardsearch.scenario(game=f"openspiel:{name}", options=options).game
    rng, states, history = np.random.default_rng(seed), [game.start()], []
    while not game.is_over(states[-1]):
        actions = game.actions(states[-1])
        history.append(actions[rng.integers(len(actions))])
        states.append(game.result(states[-1], history[-1]))
    length = max(n for n in range(len(history) - moves_left + 1) if len(game.actions(states[n])) > 1)
    return cardsearch.scenario(game=f"openspiel:{name}", options=options, history=history[:length])
