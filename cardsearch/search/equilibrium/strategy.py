"""A way to play both sides of a game, what it is worth, and the best response to it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cardsearch.search.equilibrium.sequence_form import PLAYERS, Floats, SequenceForm


@dataclass(frozen=True, eq=False, repr=False)
class Strategy:
    """It is also a policy: call it with a state for the chance of each of the mover's actions."""

    form: SequenceForm
    behaviours: tuple[Floats, Floats]

    @classmethod
    def in_proportion(cls, form: SequenceForm, first: Floats, second: Floats) -> "Strategy":
        """From a weight for each sequence of each player."""
        return cls(form, (form.sides[0].behaviour(first), form.sides[1].behaviour(second)))

    def __call__(self, state: Any) -> dict[Any, float]:
        player = self.form.game.mover(state)
        side = self.form.sides[player]
        number = side.numbers[self.form.game.view(state, player)]
        _, start, end = side.spans[number]
        return dict(zip(side.actions[number], self.behaviours[player][start:end].tolist(), strict=True))

    @cached_property
    def plans(self) -> tuple[Floats, Floats]:
        return self.form.sides[0].plan(self.behaviours[0]), self.form.sides[1].plan(self.behaviours[1])

    @cached_property
    def worths(self) -> list[Floats]:
        """For each player, the most that each of their sequences can collect against the other's half of this."""
        form = self.form
        return [form.sides[player].best_worth(form.payoffs(player, self.plans[1 - player])) for player in PLAYERS]

    @property
    def value(self) -> tuple[float, float]:
        """Each player's expected utility when both play this."""
        return self.against(self)

    def against(self, second: "Strategy") -> tuple[float, float]:
        """Each player's expected utility when the first plays this and the other plays `second`."""
        payoff = float(self.plans[0] @ self.form.payoffs(0, second.plans[1]))
        return self.form.share + payoff, self.form.share - payoff

    @property
    def best_response_values(self) -> tuple[float, float]:
        """The most that each player can expect while the other keeps to this."""
        return self.form.share + float(self.worths[0][0]), self.form.share + float(self.worths[1][0])

    @property
    def exploitability(self) -> float:
        """What a best response gains, on average over the two seats: NashConv / 2. It is 0 at an equilibrium."""
        return max(0.0, float(self.worths[0][0] + self.worths[1][0]) / 2)

    def best_response(self) -> "Strategy":
        """In each seat, a pure strategy that does best against this in the other."""
        chosen = [np.zeros(side.sequences) for side in self.form.sides]
        for side, worth, weights in zip(self.form.sides, self.worths, chosen, strict=True):
            weights[[start + worth[start:end].argmax() for _, start, end in side.spans]] = 1
        return Strategy.in_proportion(self.form, *chosen)


def uniform(form: SequenceForm) -> Strategy:
    """Every legal action alike."""
    return Strategy.in_proportion(form, *(np.ones(side.sequences) for side in form.sides))
