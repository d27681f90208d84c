"""Plain minimax: everyone sees everything, and all the other players are against `player`."""

from cardsearch.core.game import CHANCE, Action, Game, State


def minimax(game: Game[State, Action], state: State, player: int) -> float:
    """The utility that `player` can be sure of from `state`, on average over chance's moves."""
    if game.is_over(state):
        return game.utilities(state)[player]
    values = [minimax(game, game.result(state, action), player) for action in game.actions(state)]
    mover = game.mover(state)
    if mover == CHANCE:
        return sum(chance * value for chance, value in zip(game.probabilities(state), values, strict=True))
    return max(values) if mover == player else min(values)


def minimax_values(game: Game[State, Action], state: State, player: int) -> dict[Action, float]:
    """The minimax value for `player` of each action in `state`."""
    return {action: minimax(game, game.result(state, action), player) for action in game.actions(state)}
