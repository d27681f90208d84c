"""One walk of a game's tree, which gives its sequence form or the reason why it has none."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from cardsearch.core.errors import CardsearchError, StoppedError
from cardsearch.core.game import CHANCE, WholeGame
from cardsearch.search.equilibrium.sequence_form import LEAF, NODE, SequenceForm, Side, view_label
from cardsearch.search.limits import MOST_NODES, TooLargeError, far_larger
from cardsearch.search.zero_sum import TOLERANCE

MOST_MOVES = 5_000
"""In one play of the game."""

_SMALLER = "Use fewer cards or rounds, or `analyze` one position without an equilibrium."


def sequence_form(game: WholeGame[Any, Any], stop: object = None) -> SequenceForm:
    """Raises `StoppedError` once `stop` is true."""
    if game.players != 2:
        raise CardsearchError(
            f"an equilibrium needs two players, and this game has {game.players}. Use `analyze` or `search`."
        )
    if far_larger(game, game.start(), MOST_NODES):
        raise _too_large("random play shows far more")
    sides = _GrowingSide(0), _GrowingSide(1)
    nodes: list[tuple[int, int, int, int, int, float, float]] = []
    totals: list[float] = []
    waiting = [(game.start(), -1, 0, 0, 1.0, 0)]
    while waiting:
        state, parent, first, second, chance, moves = waiting.pop()
        if stop:
            raise StoppedError
        if (here := len(nodes)) + len(waiting) >= MOST_NODES:
            raise _too_large("it has more")
        if game.is_over(state):
            ours, theirs = game.utilities(state)
            totals.append(ours + theirs)
            nodes.append((parent, LEAF, 0, first, second, chance, (ours - theirs) / 2))
            continue
        if moves >= MOST_MOVES:
            raise TooLargeError(
                f"the game can go on for more than {MOST_MOVES:,} moves, which is too long for an equilibrium. "
                "End it sooner."
            )
        mover, actions, number = game.mover(state), game.actions(state), 0
        if mover == CHANCE:
            branches = [(first, second, chance * each) for each in game.probabilities(state)]
        else:
            side = sides[mover]
            number = side.meet(game.view(state, mover), actions, second if mover else first)
            actions, sequences = side.actions[number], range(*side.starts[number : number + 2])
            branches = [(first, each, chance) if mover else (each, second, chance) for each in sequences]
        nodes.append((parent, mover, number, first, second, chance, 0.0))
        for action, branch in zip(reversed(actions), reversed(branches), strict=True):
            waiting.append((game.result(state, action), here, *branch, moves + 1))
    form = SequenceForm(game, (sides[0].grown(), sides[1].grown()), np.array(nodes, NODE), totals[0] / 2)
    if max(totals) - min(totals) > TOLERANCE * max(form.stake, abs(form.share)):
        raise CardsearchError(
            f"an equilibrium needs a zero-sum or constant-sum game, but the utilities add up to {min(totals):.10g} at "
            f"one end of this one and to {max(totals):.10g} at another. Use `analyze` or `search`."
        )
    return form


class _GrowingSide:
    def __init__(self, player: int) -> None:
        self.player = player
        self.numbers: dict[Hashable, int] = {}
        self.actions: list[tuple[Any, ...]] = []
        self.parents: list[int] = []
        self.starts = [1]

    def meet(self, view: Hashable, actions: Sequence[Any], sequence: int) -> int:
        """The number of the information set with this view, to which the player has come by `sequence`."""
        number = self.numbers.setdefault(view, len(self.numbers))
        if number == len(self.parents):
            self.actions.append(tuple(actions))
            self.parents.append(sequence)
            self.starts.append(self.starts[-1] + len(actions))
        elif sequence != self.parents[number]:
            raise CardsearchError(
                f"an equilibrium needs perfect recall, but player {self.player + 1} at {view_label(view)!r} has "
                "forgotten something that they saw or did. Split that information set, or keep more in the view."
            )
        elif tuple(actions) != self.actions[number] and set(actions) != set(self.actions[number]):
            raise CardsearchError(
                f"player {self.player + 1} has different actions in two states that both look like "
                f"{view_label(view)!r}. Put whatever decides the actions in the view."
            )
        return number

    def grown(self) -> Side:
        return Side(self.numbers, self.actions, np.array(self.parents, np.int64), np.array(self.starts, np.int64))


def _too_large(evidence: str) -> TooLargeError:
    return TooLargeError(
        f"the game is too large for an equilibrium: the limit is {MOST_NODES:,} nodes, and {evidence}. {_SMALLER}"
    )
