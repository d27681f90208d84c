"""A game written out as a tree, as in a textbook's figure or an EFG file."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from cardsearch.core.game import CHANCE


@dataclass(frozen=True)
class Node:
    """A leaf has `utilities` and no actions. Any other node has an action and a child for each branch."""

    mover: int = CHANCE
    actions: tuple[str, ...] = ()
    children: tuple[int, ...] = ()
    """Numbers in the tree's list of nodes, each larger than this node's own."""
    probabilities: tuple[float, ...] = ()
    utilities: tuple[float, ...] = ()
    information: Hashable | None = None
    """Equal for the nodes that their mover cannot tell apart; None for a node that its mover knows for certain."""


class Tree:
    """A state is a node's number, and the root is 0."""

    def __init__(self, nodes: Sequence[Node], players: int) -> None:
        self.nodes, self.players = tuple(nodes), players
        # A player sees nothing between their own turns: their view is their last information set and move.
        views: dict[int, tuple[Hashable, ...]] = {0: (None,) * players}
        for number, node in enumerate(self.nodes):
            for action, child in zip(node.actions, node.children, strict=True):
                moved = (self._information(number), action)
                views[child] = tuple(moved if each == node.mover else seen for each, seen in enumerate(views[number]))
        self._last_moves = views

    def start(self) -> int:
        return 0

    def mover(self, state: int) -> int:
        return self.nodes[state].mover

    def actions(self, state: int) -> Sequence[str]:
        return self.nodes[state].actions

    def result(self, state: int, action: str) -> int:
        node = self.nodes[state]
        return node.children[node.actions.index(action)]

    def probabilities(self, state: int) -> Sequence[float]:
        return self.nodes[state].probabilities

    def is_over(self, state: int) -> bool:
        return not self.nodes[state].actions

    def utilities(self, state: int) -> Sequence[float]:
        return self.nodes[state].utilities

    def view(self, state: int, player: int) -> Hashable:
        return self._information(state) if self.mover(state) == player else self._last_moves[state][player]

    def _information(self, state: int) -> Hashable:
        information = self.nodes[state].information
        return f"node {state}" if information is None else information
