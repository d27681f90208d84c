"""What a run found: both values for each action, and which actions they make best."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cardsearch.core.figures import Bounds, Note
from cardsearch.core.position import Belief, Caveat, Equilibrium, Plan, Position, Solved
from cardsearch.core.statistics import CLOSE, Averages, average

_OF_TIME = (
    *(Caveat.BOUNDS_FOR_TIME, Caveat.NO_DEAL_IN_TIME, Caveat.OUT_OF_TIME),
    *(Caveat.EQUILIBRIUM_CUT_SHORT, Caveat.EQUILIBRIUM_NOT_BEGUN),
)
"""These blame the time limit, and so are left out of a run that was cancelled."""

MOST_OF_A_HEAT = 8


class Case(Enum):
    NO_CHOICE, NO_DEAL, DISAGREEMENT, AGREEMENT, AVERAGE_ALONE, LINE, EQUILIBRIUM = range(7)


class Verdict(NamedTuple):
    case: Case
    play: Sequence[int] = ()
    """The actions to recommend."""
    rivals: Sequence[int] = ()
    """Those best on average but with a worse value or line; or, by the average alone, too close to call."""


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
    cancelled: bool = False
    """Whether that is what cut it short, and not the time limit."""
    doubts: tuple[Note, ...] = ()
    by_objective: "Mapping[str, Findings]" = field(default_factory=dict)
    """The averages of the same choice by each objective, where those were asked for."""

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
    def finalists(self) -> list[int]:
        """The best action of each heat, of those that lasted longest."""
        return [self._ranked(heat)[0] for heat in self.position.heats]

    @property
    def shortlist(self) -> Sequence[int]:
        """The actions that are worth naming."""
        heats = self.position.heats
        if not heats:
            return range(len(self.position.actions))
        return self.finalists if len(heats) > 1 else self._ranked(heats[0])[:MOST_OF_A_HEAT]

    def _ranked(self, heat: Sequence[int]) -> list[int]:
        averages = self.averages
        return sorted(heat, key=lambda each: (-averages.deals[each], -averages.mean[each])) if averages else list(heat)

    @property
    def bounds(self) -> tuple[Bounds, ...]:
        return self.belief.bounds if self.belief else (Bounds(),) * len(self.position.actions)

    @property
    def floor(self) -> float:
        """The most that some strategy is proved to achieve, or minus infinity."""
        return max(bounds.least for bounds in self.bounds)

    @property
    def near_floor(self) -> float:
        """The least that differs from it only by rounding."""
        return self.floor - self.position.scale.tolerance_at(self.floor)

    @property
    def contenders(self) -> list[int]:
        """The actions that the proved bounds leave as possibly best in belief."""
        floor = self.near_floor
        return [action for action, bounds in enumerate(self.bounds) if bounds.most >= floor]

    @property
    def best_in_belief(self) -> list[int] | None:
        """The contenders, once they are known to tie, being equal by the rules or exactly valued; or None.

        Where some line is certain, they are the actions known to begin one.
        """
        if self.floor == -math.inf:
            return None
        contenders = self.contenders
        if self.certain:
            return [action for action in contenders if self.bounds[action].exact]
        equal = any(map(set(contenders).issubset, self.position.equals))
        return contenders if equal or all(self.bounds[action].exact for action in contenders) else None

    @property
    def plan(self) -> Plan | None:
        """The plan of an action that is best in belief, and if possible on average too, if its value is exact."""
        if self.belief is None or self.averages is None:
            return None
        exact = [action for action in self.best_in_belief or () if action in self.belief.plans]
        also_on_average = [action for action in exact if action in self.averages.best]
        return self.belief.plans[(also_on_average or exact)[0]] if exact else None

    @property
    def line_action(self) -> int | None:
        """The action whose line achieves the highest lower bound, if one does; of several, the best on average."""
        averages, floor = self.averages, self.near_floor
        if self.belief is None or averages is None:
            return None
        tied = [action for action in self.belief.lines if self.bounds[action].least >= floor]
        return min(tied, key=lambda action: averages.behind[action] * (action not in averages.best), default=None)

    @property
    def line(self) -> Plan | None:
        return None if self.belief is None or self.line_action is None else self.belief.lines[self.line_action]

    @property
    def certain(self) -> bool:
        """Whether some line always succeeds."""
        return self.line_action is not None and self.bounds[self.line_action].least == 1

    @property
    def verdict(self) -> Verdict:
        """Where equilibrium values were asked for, they overrule advice that assumes an opponent who sees all."""
        seen = self._against_clairvoyance
        values = [each for each in self.equilibrium.values if each is not None] if self.equilibrium else []
        if len(values) == len(self.position.actions):
            good = [action for action, value in enumerate(values) if value >= max(values) - self.position.scale.margin]
            if worse := [action for action in seen.play if action not in good]:
                return Verdict(Case.EQUILIBRIUM, [action for action in seen.play if action in good] or good, worse)
        return seen

    @property
    def _against_clairvoyance(self) -> Verdict:
        averages, contenders, in_belief = self.averages, self.contenders, self.best_in_belief
        if len(self.position.equals) == 1:
            return Verdict(Case.NO_CHOICE, self.position.equals[0])
        if averages is None:
            return Verdict(Case.NO_DEAL)
        best = [action for action in averages.best if action in contenders]
        if not best:
            proved = [action for action, bounds in enumerate(self.bounds) if bounds.least == self.floor]
            return Verdict(Case.DISAGREEMENT, in_belief or proved, averages.best)
        open_ = not self.plan or (self.certain and not all(self.bounds[action].exact for action in contenders))
        if (first := self.line_action) is not None and open_ and self.floor > 0:
            floor = self.near_floor
            group = next(group for group in self.position.equals if first in group)
            return Verdict(Case.LINE, group, [action for action in averages.best if self.bounds[action].least < floor])
        if in_belief:
            return Verdict(Case.AGREEMENT, best, [action for action in averages.best if action not in best])
        close = np.flatnonzero(averages.behind < CLOSE * averages.behind_stderr).tolist()
        rivals, named = (action for action in close if action not in averages.best), self.shortlist.__contains__
        return Verdict(Case.AVERAGE_ALONE, list(filter(named, best)), list(filter(named, rivals)))

    def may_reach(self, action: int) -> bool:
        """Whether the action's upper bound, with its error, leaves room for it to be as good as the best proved."""
        high = self.bounds[action].high
        return high is None or high.value + CLOSE * (high.stderr or 0) >= self.near_floor

    def overstated(self, action: int) -> bool:
        """Whether the bound on belief is below the average by more than either one's error explains."""
        averages, high = self.averages, self.bounds[action].high
        if averages is None or high is None:
            return False
        error = math.hypot(averages.stderr[action], high.stderr or 0)
        return bool(averages.mean[action] - high.value > CLOSE * error + self.position.scale.tolerance_at(high.value))

    @property
    def notes(self) -> list[Note]:
        """What the reader should know before relying on the verdict."""
        scale = self.position.scale
        notes = [Note(Caveat.CANCELLED if self.cancelled else Caveat.CUT_SHORT)] if self.cut_short else []
        if self.averages and not self.averages.settled:
            notes.append(Note(Caveat.UNSETTLED if scale.bounded else Caveat.UNBOUNDED, {"scale": scale}))
        notes += self.doubts
        if scale.utility:
            notes.append(Note(Caveat.UTILITY, {"utility": scale.utility}))
        notes += [self.equilibrium.note] if self.equilibrium else []
        notes += self.belief.notes if self.belief else ()
        return [note for note in notes if not (self.cancelled and note.kind in _OF_TIME)]
