"""Games written out as trees, and random ones with hidden moves."""

from dataclasses import dataclass

from cardsearch.core.game import CHANCE
from cardsearch.search.minimax import minimax
from cardsearch.search.traversal import Node as SearchNode, Search

MAX, MIN = 0, 1


@dataclass(frozen=True, eq=False)
class Node:
    """A child is a node, or MAX's utility. `seen` is MAX's view."""

    mover: int
    children: tuple
    odds: tuple = ()
    seen: object = None


def best(*children, seen=None):
    return Node(MAX, children, seen=seen)


def worst(*children):
    return Node(MIN, children)


def lottery(*children, odds=None):
    return Node(CHANCE, children, odds or (1 / len(children),) * len(children))


class TreeGame:
    def mover(self, node):
        return node.mover

    def actions(self, node):
        return range(len(node.children))

    def result(self, node, action):
        return node.children[action]

    def probabilities(self, node):
        return node.odds

    def is_over(self, node):
        return not isinstance(node, Node)

    def utilities(self, node):
        return node, -node

    def view(self, node, player):
        return node.seen if player == MAX else node


def random_tree(rng, depth, seen=(), mover=None):
    """Turns are irregular, there are two opponents, and MAX sees only a hint of some of the others' moves."""
    if mover is None:
        if not depth or rng.random() < 0.1:
            return int(rng.integers(-3, 4))
        mover = int(rng.choice([MAX, MAX, MAX, MIN, MIN + 1, CHANCE, CHANCE]))
    if mover == MAX:
        return best(*(random_tree(rng, depth - 1, (*seen, move)) for move in ("left", "right")), seen=seen)
    hints = [() if rng.random() < 0.6 else (int(rng.integers(2)),) for _ in range(rng.integers(1, 4))]
    children = tuple(random_tree(rng, depth - 1, seen + hint) for hint in hints)
    return Node(mover, children, tuple(rng.dirichlet([1] * len(hints))) if mover == CHANCE else (), seen)


def minimax_values(game, state, player):
    """The minimax value for `player` of each action in `state`."""
    root = minimax(Search(game, player), SearchNode(state))
    return {child.action: child.worth(player) for child in root.children}
