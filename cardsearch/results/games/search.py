"""The results of `search`: one search, nodes against depth (`--growth`), and a whole game (`--play`)."""

from collections.abc import Iterator, Sequence
from math import isfinite
from typing import Any

from cardsearch.analysis.games import Move
from cardsearch.core.figures import Bounds
from cardsearch.core.game import CHANCE
from cardsearch.results.numbers import counted
from cardsearch.results.page import Cell, Page, Row, Section, sheet
from cardsearch.results.result import SCHEMA, Columns, MainFrame, Result, cancelled_mark, columns_of, records
from cardsearch.search.method import EXPECTIMAX, MAX_N, Found, Method
from cardsearch.search.traversal import Basis, Node

LONGEST_LINE_SHOWN = 20
_REMARKS = {Basis.PRUNED: "pruned", Basis.EVALUATION: "estimate", Basis.TABLE: "from the table"}
_HEADINGS = {"depth": "Depth m", "b_m": "b^m", "plain": "Minimax", "pruned": "Alpha-beta"}
_HEADINGS |= {"ordered": "+ ordering", "table": "+ table", "b_half_m": "b^(m/2)"}


def number(value: float) -> Cell:
    return Cell(value, f"{round(value, 12) + 0.0:.6g}")


def _mover_name(mover: int) -> int | str:
    """Players count from 1 in all output."""
    return "chance" if mover == CHANCE else mover + 1


def _vector(values: Sequence[float]) -> Cell:
    return Cell(values, f"({', '.join(number(value).text for value in values)})")


class SearchResult(Result):
    title: str
    method: Method
    found: Found
    cut_short: bool = False
    """Whether the search ended short of its depth and of the end of the game."""
    cancelled: bool = False

    @property
    def value(self) -> list[float]:
        """Each player's value. The list is empty where the search did not finish."""
        return [each + 0.0 for each in self.found.root.value or ()]

    @property
    def best(self) -> list[str]:
        return [str(child.action) for child in self.found.best]

    @property
    def line(self) -> list[str]:
        """The principal line. At a random move it follows the likeliest outcome, or the first of equals."""
        return [str(node.action) for node in self.found.root.line()]

    @property
    def nodes(self) -> int:
        return self.found.nodes

    actions = MainFrame()

    def to_dict(self) -> dict[str, Any]:
        found, traced = self.found, self.method.trace and self.found.whole
        actions = zip(records(self.columns()), found.root.children, strict=True)
        return {
            "schema": SCHEMA,
            "algorithm": self.method.algorithm.name,
            "player": found.player + 1,
            "depth": found.depth,
            "exact": found.whole and not found.estimated,
            "cut_short": self.cut_short,
            "value": self.value,
            "best": self.best,
            "actions": [{**row, "values": child.value and [x + 0.0 for x in child.value]} for row, child in actions],
            "line": self.line,
            "nodes": found.nodes,
            "all_nodes": found.all_nodes,
            "notes": self.notes,
            **({"trace": [self._traced(node) for _, node in _outline(found.root)]} if traced else {}),
        }

    def columns(self) -> Columns:
        children = self.found.root.children
        return {
            "action": [str(child.action) for child in children],
            "value": list(map(self._worth, children)),
            "at_most": [_bound(child, child.high) for child in children],
        }

    def page(self) -> Page:
        found, best = self.found, self.found.best
        rows = [(str(child.action), self._cell(child).marked(child in best)) for child in found.root.children]
        whose = "each player" if self.method.algorithm is MAX_N else f"player {found.player + 1}"
        header = ["Outcome" if found.root.mover == CHANCE else "Action"]
        header.append(f"{'Estimate' if found.estimated else 'Value'} for {whose}")
        trace = [self._trace()] if self.method.trace and found.whole else []
        return Page([sheet(self.title, header, rows, [self._verdict(), self._effort(), *self._cautions()]), *trace])

    def _verdict(self) -> str:
        if not self.found.whole:
            return "The search has not finished, so the best action is not known. These are the ones valued so far."
        worth = f"{'The estimate' if self.found.estimated else 'The value'} is {self._cell(self.found.root)}."
        if not self.line:
            return f"The game is over. {worth}"
        line = ", ".join(self.line[:LONGEST_LINE_SHOWN]) + ", ..." * (len(self.line) > LONGEST_LINE_SHOWN)
        choice = f"Best: {' or '.join(self.best)}." if self.best else "Chance moves first."
        return f"{choice} {worth} Principal line: {line}."

    def _effort(self) -> str:
        found = self.found
        reach = f"to depth {found.depth}" if found.estimated else "to the end of the game"
        effort = f"{self.method.algorithm.title} visited {counted(found.nodes, 'node')}" + f", {reach}" * found.whole
        if found.all_nodes > found.nodes:
            effort += f" ({found.all_nodes:,} over all the depths tried)"
        effort += ", with nothing hidden from any player."
        cause = "The run was cancelled." if self.cancelled else "No deeper search finished within the limits."
        return f"{effort} {cause}" if self.cut_short else effort

    @property
    def notes(self) -> list[str]:
        """What could change the best action."""
        rule, rivals = "Max-n's tie rule takes the first of a player's equal actions.", self.found.tie_rivals
        if rivals:
            return [
                f"{rule} The advice depends on that: {' or '.join(str(each.action) for each in rivals)} may be better."
            ]
        return [f"{rule} Another rule may change the advice."] * (
            self.found.ties and rivals is None and bool(self.best)
        )

    def _cautions(self) -> Iterator[str]:
        yield from self.notes
        if any(child.value is None for child in self.found.root.children):
            yield "'At most' marks an action that was dropped once it was proved worse. --no-prune finds its value."
        if self.method.algorithm is EXPECTIMAX and self.method.game.players > 1:
            yield "The other players are taken to move uniformly at random."

    def _trace(self) -> Section:
        rows: list[Row] = []
        for branches, node in _outline(self.found.root):
            label = f"{branches}{node.action}" if node.ply else "root"
            label += "" if node.chance is None else f" (p = {node.chance:.3g})"
            rows.append([label, self._mover(node), self._cell(node), _REMARKS.get(node.basis, "")])
        return sheet("The tree, in the order searched", ["Node", "To move", "Backed-up value", ""], rows)

    def _traced(self, node: Node) -> dict[str, Any]:
        return {
            "ply": node.ply,
            "action": str(node.action) if node.ply else None,
            "chance": node.chance,
            "mover": None if node.mover is None else _mover_name(node.mover),
            "basis": node.basis.value,
            "value": self._worth(node),
            "at_least": _bound(node, node.low),
            "at_most": _bound(node, node.high),
        }

    def _mover(self, node: Node) -> str:
        if node.mover is None or node.mover == CHANCE:
            return "" if node.mover is None else "chance"
        if self.method.algorithm is MAX_N:
            return f"player {node.mover + 1}"
        if node.mover == self.found.player:
            return "MAX"
        return "at random" if self.method.algorithm is EXPECTIMAX else "MIN"

    def _worth(self, node: Node) -> float | None:
        return None if node.value is None else node.worth(self.found.player) + 0.0

    def _cell(self, node: Node) -> Cell:
        if node.value is not None:
            return _vector(node.value) if self.method.algorithm is MAX_N else number(node.worth(self.found.player))
        least, most = self.method.bounds or (None, None)
        ends = [("at least", node.low, least), ("at most", node.high, most)][node.ply == 1 :]
        known = (f"{words} {number(end)}" for words, end, widest in ends if isfinite(end) and end != widest)
        return Cell(Bounds.between(node.low, node.high), ", ".join(known))


class GrowthResult(Result):
    title: str
    chance: bool
    counts: dict[str, list[int]]
    branching: float | None
    cut_short: bool

    depths = MainFrame()

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "branching": self.branching,
            "depths": records(self.columns()),
            **cancelled_mark(self.cut_short),
        }

    def columns(self) -> Columns:
        depths = list(range(1, len(self.counts["plain"]) + 1))
        full, half = ([(self.branching or 0.0) ** (depth / root) for depth in depths] for root in (1, 2))
        return {"depth": depths, "b_m": full, **self.counts, "b_half_m": half}

    def page(self) -> Page:
        columns, sentences = self.columns(), []
        headings = _HEADINGS | ({"plain": "Expectiminimax", "pruned": "+ pruning"} if self.chance else {})
        rows = [[Cell.of(count, ",.0f") for count in row] for row in zip(*columns.values(), strict=True)]
        if rows:
            sentences.append(
                f"Nodes visited, the root included. The branching factor b is {self.branching:.3g}. "
                "Without chance, the best possible ordering leaves about 2 b^(m/2) leaves to visit."
            )
        sentences += ["The scenario names no `ordering`, so there is no column for one."] * ("ordered" not in columns)
        sentences += [f"The run was cancelled at depth {len(rows) + 1}."] * self.cut_short
        return Page([sheet(self.title, [headings[name] for name in columns], rows, sentences)])


class PlayResult(Result):
    title: str
    moves: list[Move]
    state: Any
    utilities: list[float] | None
    cut_short: bool

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "moves": records(self.columns()),
            "utilities": self.utilities,
            **cancelled_mark(self.cut_short),
        }

    def columns(self) -> Columns:
        rows = [(_mover_name(mover), action, value) for mover, action, value in self.moves]
        return columns_of(Move._fields, rows)

    def page(self) -> Page:
        rows: list[list[str | Cell]] = []
        for mover, action, value in self.moves:
            if value is not None:
                rows.append([str(_mover_name(mover)), action, number(value), ""])
                continue
            rows = rows or [["", "", "", ""]]
            rows[-1][-1] = f"{rows[-1][-1]}, {action}" if rows[-1][-1] else action
        ending = "The run was cancelled" if self.cut_short else "The game was still going on"
        ending += f" after {counted(len(self.moves), 'move')}."
        if self.utilities is not None:
            ending = f"The game ended with utilities {_vector(self.utilities)}."
        return Page([sheet(self.title, ["Player", "Move", "Search's value", "Then, at random"], rows, [ending])])


def _bound(node: Node, end: float) -> float | None:
    return end if node.value is None and node.basis is not Basis.PRUNED and isfinite(end) else None


def _outline(root: Node) -> Iterator[tuple[str, Node]]:
    """Each node in the order searched, with the branches drawn to its left."""
    waiting = [("", "", root)]
    while waiting:
        branches, indent, node = waiting.pop()
        yield branches, node
        for child in reversed(node.children):
            last = child is node.children[-1]
            waiting.append((indent + ("`- " if last else "|- "), indent + ("   " if last else "|  "), child))
