"""The algorithms by name, what each assumes of a game, and which of them fits."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from math import isclose

from cardsearch.core.errors import CardsearchError, StoppedError, suggest
from cardsearch.core.game import CHANCE
from cardsearch.search.alpha_beta import alpha_beta
from cardsearch.search.limits import TooLargeError
from cardsearch.search.minimax import expectimax, max_n, minimax
from cardsearch.search.traversal import Node, Search, Value

SURVEYED_NODES = 3_000


@dataclass(frozen=True)
class Algorithm:
    name: str
    title: str
    plain: Callable[[Search, Node], Node]
    pruned: Callable[[Search, Node], Node] | None = None
    zero_sum: bool = False
    """Whether it needs two players, of whom one loses what the other gains."""
    chance: bool = True
    """Whether it can value a chance node."""


MINIMAX = Algorithm("minimax", "Minimax", minimax, zero_sum=True, chance=False)
ALPHA_BETA = Algorithm("alphabeta", "Alpha-beta", minimax, alpha_beta, zero_sum=True, chance=False)
EXPECTIMAX = Algorithm("expectimax", "Expectimax", expectimax)
EXPECTIMINIMAX = Algorithm("expectiminimax", "Expectiminimax", minimax, alpha_beta, zero_sum=True)
MAX_N = Algorithm("maxn", "Max-n", max_n)
ALGORITHMS = {each.name: each for each in (MINIMAX, ALPHA_BETA, EXPECTIMAX, EXPECTIMINIMAX, MAX_N)}
BY_PREFERENCE = (ALPHA_BETA, EXPECTIMINIMAX, MAX_N)
"""Each assumes less than the one before, and prunes less."""


class MisfitError(CardsearchError):
    """The game breaks an assumption of the algorithm."""


def algorithm_named(name: object) -> Algorithm:
    key = str(name).lower().replace("-", "").replace("_", "")
    if key not in ALGORITHMS:
        raise CardsearchError(f"there is no algorithm named {str(name)[:40]!r}. {suggest(key, ALGORITHMS)}")
    return ALGORITHMS[key]


class Assumptions:
    """Called with each node of a search, to refuse the first that breaks what the algorithm assumes."""

    def __init__(self, algorithm: Algorithm, players: int, player: int, bounds: tuple[float, float] | None) -> None:
        if algorithm.zero_sum and players != 2:
            raise MisfitError(f"{algorithm.name} is for two players, and this game has {players}. Use maxn.")
        self.algorithm, self.player, self.bounds = algorithm, player, bounds
        self.first_leaf: Value | None = None

    def __call__(self, node: Node) -> None:
        name, value = self.algorithm.name, node.value
        if node.mover == CHANCE and not self.algorithm.chance:
            raise MisfitError(f"{name} cannot value a chance node, and this game has one. Use expectiminimax.")
        if value is None:
            return
        first = self.first_leaf = self.first_leaf or value
        scale = max(1.0, abs(value[0]), abs(first[0]))
        if self.algorithm.zero_sum and not isclose(sum(value), sum(first), abs_tol=1e-9 * scale):
            raise MisfitError(
                f"{name} needs a zero-sum game, but the players' values add up to {sum(first):g} at one leaf "
                f"and to {sum(value):g} at another. Use maxn."
            )
        if self.bounds and not self.bounds[0] <= value[self.player] <= self.bounds[1]:
            span = f"{self.bounds[0]:g} to {self.bounds[1]:g}"
            raise CardsearchError(f"a leaf is worth {value[self.player]:g}, outside the bounds {span}. Widen them.")


def survey(search: Search, root: Node) -> None:
    """Visit the nodes nearest the root, since pruning may skip the very one that makes pruning wrong."""
    waiting, listed = deque([(root, root)]), 1
    with suppress(TooLargeError, StoppedError):
        while waiting:
            parent, node = waiting.popleft()
            if node is not root:
                node.state = search.game.result(parent.state, node.action)
            if not search.is_leaf(node) and listed < SURVEYED_NODES:
                children = search.expand(node)[:SURVEYED_NODES]
                waiting.extend((node, child) for child in children)
                listed += len(children)
