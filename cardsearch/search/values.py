"""What each action is worth in one state, to a mover who sees everything."""

from cardsearch.core.game import Action, Game, State
from cardsearch.search.limits import MOST_NODES
from cardsearch.search.minimax import alpha_beta, max_n
from cardsearch.search.traversal import Node, Search


def action_values(
    game: Game[State, Action], state: State, zero_sum: bool, stop: object = None, most_nodes: int = MOST_NODES
) -> list[float]:
    """The mover's exact value of each action: by expectiminimax where `zero_sum`, and otherwise by max-n.

    Raises `StoppedError` once `stop` is true, and `TooLargeError` past the limits on nodes and length.
    """
    mover = game.mover(state)
    search = Search(game, mover, table={}, stop=stop, most_nodes=most_nodes)
    algorithm = alpha_beta if zero_sum else max_n
    return [algorithm(search, child).worth(mover) for child in search.children(Node(state, mover=mover))]
