"""Connect Four, written as a user's own game would be. Its seven moves a turn make nodes easy to count.

A player's discs are one integer: bit 7 * column + row, with the top bit of each column left clear.
"""

from collections.abc import Sequence
from typing import NamedTuple

COLUMNS, ROWS = 7, 6
DIRECTIONS = (1, ROWS, ROWS + 1, ROWS + 2)
CELLS = {(ROWS + 1) * column + row for column in range(COLUMNS) for row in range(ROWS)}
LINES = [
    sum(1 << cell for cell in line)
    for first in sorted(CELLS)
    for step in DIRECTIONS
    if (line := {first + step * along for along in range(4)}) <= CELLS
]


class State(NamedTuple):
    first: int = 0
    second: int = 0


class ConnectFour:
    players = 2

    def start(self) -> State:
        return State()

    def mover(self, state: State) -> int:
        return (state.first | state.second).bit_count() % 2

    def actions(self, state: State) -> Sequence[int]:
        return [column for column in range(1, COLUMNS + 1) if _height(state, column) < ROWS]

    def probabilities(self, state: State) -> Sequence[float]:
        return ()

    def result(self, state: State, action: int) -> State:
        disc = 1 << (ROWS + 1) * (action - 1) + _height(state, action)
        return State(state.first, state.second | disc) if self.mover(state) else State(state.first | disc, state.second)

    def is_over(self, state: State) -> bool:
        return any(map(_has_four, state)) or (state.first | state.second).bit_count() == len(CELLS)

    def utilities(self, state: State) -> Sequence[float]:
        outcome = _has_four(state.first) - _has_four(state.second)
        return outcome, -outcome

    def view(self, state: State, player: int) -> State:
        return state


def open_lines(state: State) -> Sequence[float]:
    """The share of all lines of four that the first player could still make, less the second's."""
    first, second = state
    lead = sum((not line & second) - (not line & first) for line in LINES) / len(LINES)
    return lead, -lead


def best_looking_first(state: State) -> Sequence[int]:
    game = ConnectFour()
    return sorted(game.actions(state), key=lambda column: -open_lines(game.result(state, column))[game.mover(state)])


def _height(state: State, column: int) -> int:
    return ((state.first | state.second) >> (ROWS + 1) * (column - 1) & (1 << ROWS) - 1).bit_count()


def _has_four(discs: int) -> bool:
    return any((pairs := discs & discs >> step) & pairs >> 2 * step for step in DIRECTIONS)
