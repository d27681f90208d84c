"""The result of `search --play`: a game in which the search chooses the moves."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from numpy.random import Generator

from cardsearch.results.games.search import mover_name, number, vector
from cardsearch.results.page import Page, sheet
from cardsearch.results.result import SCHEMA, Columns, Result, records
from cardsearch.search.algorithms import EXPECTIMAX
from cardsearch.search.method import Method
from cardsearch.search.playouts import at_random, playout

MOST_MOVES = 500


@dataclass(frozen=True)
class Move:
    mover: int
    action: str
    value: float | None
    """What the mover's search made of it. None for a move made at random."""


@dataclass(frozen=True, repr=False)
class Played(Result):
    title: str
    moves: list[Move]
    state: Any
    """After the last move."""
    utilities: list[float] | None
    """None where the game was still going on after `MOST_MOVES`."""

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA, "moves": records(self.columns()), "utilities": self.utilities}

    def columns(self) -> Columns:
        return {
            "mover": [mover_name(move.mover) for move in self.moves],
            "action": [move.action for move in self.moves],
            "value": [move.value for move in self.moves],
        }

    def page(self) -> Page:
        rows: list[list[str]] = []
        for move in self.moves:
            if move.value is not None:
                rows.append([str(mover_name(move.mover)), move.action, number(move.value), ""])
                continue
            rows = rows or [["", "", "", ""]]
            rows[-1][-1] += f", {move.action}" if rows[-1][-1] else move.action
        if self.utilities is None:
            ending = f"The game was still going on after {len(self.moves)} moves."
        else:
            ending = f"The game ended with utilities {vector(self.utilities)}."
        return Page([sheet(self.title, ["Player", "Move", "Search's value", "Then, at random"], rows, [ending])])


def play(title: str, method: Method, state: Any, rng: Generator) -> Played:
    """Each player takes the first best action of a fresh search. Under expectimax, the others move at random."""
    game, player = method.game, method.search(state).player
    values: list[float] = []

    def choose(state: Any) -> Any:
        if method.algorithm is EXPECTIMAX and game.mover(state) != player:
            return at_random(game, state, rng)
        found = method.run(state)
        values.append(found.root.worth(found.player))
        return found.best[0].action

    moves = []
    for step in islice(playout(game, state, rng, choose), MOST_MOVES):
        moves.append(Move(step.mover, str(step.action), values.pop() if values else None))
        state = step.state
    return Played(title, moves, state, list(game.utilities(state)) if game.is_over(state) else None)
