"""What a run found: both values for each action, and which actions they make best."""

import math
from dataclasses import dataclass
from functools import cached_property

from cardsearch.core.figures import Bounds
from cardsearch.core.position import Belief, Plan, Position, Solved
from cardsearch.core.statistics import Averages, average


@dataclass(frozen=True)
class Equilibrium:
    """Each action's value when both sides play an equilibrium, in the dark."""

    values: tuple[float | None, ...]
    note: str


@dataclass(frozen=True)
class Findings:
    """Actions are numbered as in `position.actions`."""

    position: Position
    seed: int
    solved: Solved | None
    """None where time ran out before the first deal."""
    cut_short: bool = False
    belief: Belief | None = None
    equilibrium: Equilibrium | None = None
    """None unless it was asked for."""

    @property
    def used(self) -> int:
        return len(self.solved.values) if self.solved else 0

    @property
    def enumerated(self) -> bool:
        return self.solved is not None and self.solved.enumerated

    @property
    def raced(self) -> bool:
        """Whether some action was solved on fewer deals than the best."""
        return self.averages is not None and bool(self.averages.deals.min() < self.used)

    @property
    def evenly_weighted(self) -> bool:
        return self.solved is None or self.solved.weights.min() == self.solved.weights.max()

    @cached_property
    def averages(self) -> Averages | None:
        return average(self.solved, self.position.scale, self.position.equals) if self.solved else None

    @property
    def bounds(self) -> tuple[Bounds, ...]:
        return self.belief.bounds if self.belief else (Bounds(),) * len(self.position.actions)

    @property
    def floor(self) -> float:
        """The most that some strategy is proved to achieve, or minus infinity."""
        return max(bounds.least for bounds in self.bounds)

    @property
    def contenders(self) -> list[int]:
        """The actions that the proved bounds leave as possibly best in belief."""
        floor = self.floor - self.position.scale.tolerance
        return [action for action, bounds in enumerate(self.bounds) if bounds.most >= floor]

    @property
    def best_in_belief(self) -> list[int] | None:
        """None until the contenders are known to tie, being equal by the rules or exactly valued."""
        if self.floor == -math.inf:
            return None
        contenders = self.contenders
        equal = any(map(set(contenders).issubset, self.position.equals))
        return contenders if equal or all(self.bounds[action].exact for action in contenders) else None

    @property
    def plan(self) -> Plan | None:
        """For an action that is best in belief, and if possible on average too. None unless its value is exact."""
        if self.belief is None or self.averages is None:
            return None
        exact = [action for action in self.best_in_belief or () if action in self.belief.plans]
        also_on_average = [action for action in exact if action in self.averages.best]
        return self.belief.plans[(also_on_average or exact)[0]] if exact else None
