"""A small game tree, written in a scenario as nested lists and tables."""

from collections.abc import Mapping
from string import ascii_lowercase
from typing import Any

from cardsearch.core.errors import CardsearchError, located
from cardsearch.core.game import CHANCE
from cardsearch.formats.games.numbers import parse_chances, parse_number
from cardsearch.formats.text import brief, quoted
from cardsearch.games.tree import Node, Tree

DEEPEST = 100
_KEYS = ("mover", "chances", "information", "moves", "payoffs")
_MOVERS = {"max": 0, "min": 1, "chance": CHANCE}


def read_tree(root: object, players: int) -> Tree:
    reader = _Reader(players)
    reader.add(root, ("tree",), turn=0)
    return Tree(reader.nodes, players)


class _Reader:
    def __init__(self, players: int) -> None:
        self.players = players
        self.nodes: list[Node] = []
        self.sets: dict[str, tuple[int, tuple[str, ...]]] = {}

    def add(self, written: Any, path: tuple[str, ...], turn: int) -> int:
        """Add a node and all below it, and return its number. `turn` moves unless the node names another mover."""
        if len(path) > DEEPEST + 1:  # The path begins with the root.
            raise CardsearchError(f"the tree is more than {DEEPEST} moves deep. Write it as an EFG file.")
        number = len(self.nodes)
        self.nodes.append(Node())
        with located(brief(".".join(path))):
            if (payoffs := self.payoffs(written)) is not None:
                self.nodes[number] = Node(utilities=payoffs)
                return number
            table = written if isinstance(written, Mapping) else {"moves": written}
            branches, mover = _branches(table), self.mover(table, turn)
            chances = _chances(table, len(branches)) if mover == CHANCE else ()
            information = self.information(table, mover, tuple(branches))
        turn = turn if mover == CHANCE else (mover + 1) % self.players
        children = tuple(self.add(child, (*path, label), turn) for label, child in branches.items())
        self.nodes[number] = Node(mover, tuple(branches), children, chances, (), information)
        return number

    def payoffs(self, written: Any) -> tuple[float, ...] | None:
        """A leaf's payoffs, or None for a node that is not a leaf."""
        if isinstance(written, Mapping):
            if "payoffs" not in written:
                return None
            if len(written) > 1:
                raise CardsearchError("a node with `payoffs` ends the game. Remove its other keys.")
            written = written["payoffs"]
        elif isinstance(written, list | tuple):
            if self.players <= 2 or not written or any(isinstance(each, Mapping | list | tuple) for each in written):
                return None
        elif self.players == 2:
            return parse_number(written), 0.0 - parse_number(written)
        payoffs = tuple(map(parse_number, written if isinstance(written, list | tuple) else [written]))
        if len(payoffs) != self.players:
            raise CardsearchError(
                f"a leaf needs a list of {self.players} payoffs, one a player. It has {len(payoffs)}."
            )
        return payoffs

    def mover(self, table: Mapping[str, Any], turn: int) -> int:
        if "mover" not in table:
            return CHANCE if "chances" in table else turn
        name = str(table["mover"]).strip().lower()
        mover = ({str(player + 1): player for player in range(self.players)} | _MOVERS).get(name)
        if mover is None or mover >= self.players:
            raise CardsearchError(
                f'the mover {quoted(name)} is unknown. Use "max", "min", "chance" or 1 to {self.players}.'
            )
        if mover != CHANCE and "chances" in table:
            raise CardsearchError("only chance has `chances`. Remove them, or remove `mover`.")
        return mover

    def information(self, table: Mapping[str, Any], mover: int, actions: tuple[str, ...]) -> str | None:
        if "information" not in table:
            return None
        if mover == CHANCE:
            raise CardsearchError("chance has no information. Put `information` on the nodes where a player moves.")
        label = str(table["information"])
        if self.sets.setdefault(label, (mover, actions)) != (mover, actions):
            raise CardsearchError(
                f"the nodes with information {quoted(label)} differ. Give them one mover and the same moves."
            )
        return label


def _branches(table: Mapping[str, Any]) -> dict[str, Any]:
    named = {str(label): child for label, child in table.items() if label not in _KEYS}
    moves = table.get("moves", ())
    if not isinstance(moves, list | tuple) or bool(moves) == bool(named):
        found = f" {quoted(next(iter(named)))} is taken for a move's label." if named else ""
        raise CardsearchError(f"give a node its moves either as a list, or as one key each: left = 3.{found}")
    labels = ascii_lowercase if len(moves) <= len(ascii_lowercase) else [str(n + 1) for n in range(len(moves))]
    return named or dict(zip(labels, moves, strict=False))


def _chances(table: Mapping[str, Any], moves: int) -> tuple[float, ...]:
    chances = table.get("chances", [1 / moves] * moves)
    if not isinstance(chances, list | tuple) or len(chances) != moves:
        raise CardsearchError(f"there are {moves} moves, so `chances` must be a list of {moves} numbers.")
    return parse_chances(chances)
