"""The searches that visit every node. Everyone sees everything; they differ in what the other players want."""

from cardsearch.core.game import CHANCE
from cardsearch.search.traversal import Node, Search, tied_for_best


def minimax(search: Search, node: Node) -> Node:
    """The others are all against the player. With chance nodes, this is expectiminimax."""
    if search.is_leaf(node):
        return node
    children = [minimax(search, child) for child in search.children(node)]
    if node.mover == CHANCE:
        return node.average(children)
    choose = max if node.mover == search.player else min
    return node.take(choose(children, key=lambda child: child.worth(search.player)))


def expectimax(search: Search, node: Node) -> Node:
    """The others move uniformly at random."""
    if search.is_leaf(node):
        return node
    children = [expectimax(search, child) for child in search.children(node)]
    if node.mover == search.player:
        return node.take(max(children, key=lambda child: child.worth(search.player)))
    if node.mover != CHANCE:
        for child in children:
            child.chance = 1 / len(children)
    return node.average(children)


def max_n(search: Search, node: Node) -> Node:
    """Each player wants the most for themselves, and takes the first of equal actions."""
    if search.is_leaf(node):
        return node
    children = [max_n(search, child) for child in search.children(node)]
    if (mover := node.mover) is None or mover == CHANCE:
        return node.average(children)
    return node.take(tied_for_best(children, lambda child: child.worth(mover))[0])
