"""A player who may act differently in states that look alike, and exact results for any two players."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cardsearch.search.equilibrium.sequence_form import PLAYERS, SEQUENCE, Floats, SequenceForm
from cardsearch.search.equilibrium.strategy import Strategy


@dataclass(frozen=True, eq=False, repr=False)
class Peeker:
    form: SequenceForm
    chances: Floats
    """For each node, the chance that a player makes the move that leads to it."""

    @cached_property
    def reaches(self) -> Floats:
        """For each player and node, the chance of all that player's moves on the way."""
        movers, parents = self.form.nodes["mover"].tolist(), self.form.nodes["parent"].tolist()
        reaches = [[1.0] * len(parents) for _ in PLAYERS]
        for node, chance in enumerate(self.chances.tolist()[1:], 1):
            for player, reach in enumerate(reaches):
                reach[node] = reach[parents[node]] * (chance if movers[parents[node]] == player else 1)
        return np.array(reaches)

    @property
    def exploitability(self) -> float:
        """What the best response that does not peek gains, on average over the two seats. It may be negative."""
        nodes, total = self.form.nodes, 0.0
        for player, side, sign in zip(PLAYERS, self.form.sides, (1, -1), strict=True):
            payoffs = sign * nodes["chance"] * nodes["payoff"] * self.reaches[1 - player]
            total += side.best_worth(np.bincount(nodes[SEQUENCE[player]], payoffs, side.sequences).astype(float))[0]
        return float(total) / 2


def head_to_head(first: Strategy | Peeker, second: Strategy | Peeker) -> tuple[float, float]:
    """Each player's expected utility."""
    form = first.form
    payoff = float((form.nodes["chance"] * form.nodes["payoff"]) @ (_reach(first, 0) * _reach(second, 1)))
    return form.share + payoff, form.share - payoff


def _reach(play: Strategy | Peeker, player: int) -> Floats:
    if isinstance(play, Peeker):
        return np.asarray(play.reaches[player])
    return np.asarray(play.plans[player][play.form.nodes[SEQUENCE[player]]])
