"""The lightest set of items to give up so that no known conflict is left whole: a hitting set, by HiGHS."""

import math

import highspy
import numpy as np
from numpy.typing import NDArray

from cardsearch.core.position import Floats
from cardsearch.search.highs import new_highs, run, set_options

SLACK = 1e-6
"""HiGHS meets its constraints to 1e-7 of the lightest item's weight, which is scaled to 1."""

MOST_UNITS = 10_000_000
"""Beyond this total, HiGHS cannot be trusted to tell one whole unit of weight."""
DWARFING = 10

# By the time the shares must be whole, the best strategy is nearly always known, and what is left is the proof.
_FOR_PROOFS = {
    "mip_heuristic_effort": 0.0,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_allow_restart": False,
    "mip_allow_cut_separation_at_nodes": False,
    "mip_pscost_minreliable": 0,
}


class HittingSet:
    """A linear programme, with a share between 0 and 1 for each item, until `insist` makes the shares whole."""

    def __init__(self, weights: Floats, stop: object = None) -> None:
        whole = np.all(weights == np.round(weights)) and weights.max() < 2**53
        self._unit = float(np.gcd.reduce(weights.astype(np.int64))) if whole else 0.0
        self._whole_weights = bool(weights.sum() <= MOST_UNITS * self._unit)
        self._rows: set[bytes] = set()
        self.shares: Floats = np.zeros(len(weights))
        self.least = 0.0
        """No strategy loses less weight than this."""
        self.whole = False

        self._highs = highs = new_highs(stop, mip_rel_gap=0.0, mip_abs_gap=SLACK / 100)
        highs.addVars(len(weights), np.zeros(len(weights)), np.ones(len(weights)))
        self._weigh(weights)

    def focus(self, loss: float) -> None:
        """Hear that some strategy loses so little. Far heavier items are then safe, and need not blur the others."""
        if not self._whole_weights and 0 < loss < self._weights.max() / DWARFING:
            self._weigh(np.minimum(self._weights, 2 * loss))
            self.least = 0.0

    def _weigh(self, weights: Floats) -> None:
        self._weights, self._tolerance = weights, 0.0
        if not self._whole_weights:
            self._unit = max(weights.min(), weights.max() * SLACK)
            self._tolerance = max(SLACK * self._unit, 1e-10 * float(weights.sum()))
        self._highs.changeColsCost(len(weights), np.arange(len(weights)), weights / self._unit)

    @property
    def surely(self) -> float:
        """`least`, without what the solver's tolerance may have added."""
        return max(self.least - self._tolerance, 0.0)

    def proves(self, loss: float) -> bool:
        """Whether no strategy loses less than `loss`."""
        return loss <= self.least + self._tolerance

    def require(self, items: NDArray[np.int64], lost: int) -> bool:
        """At least `lost` of these items must go. Says whether the present shares break that."""
        if (key := items.tobytes()) not in self._rows:
            self._rows.add(key)
            self._highs.addRow(lost, highspy.kHighsInf, len(items), items, np.ones(len(items)))
        return bool(self.shares[items].sum() < lost - SLACK)

    def chain(self, easier: NDArray[np.int64]) -> None:
        """Whoever gives up one of these items gives up the next too."""
        columns = np.column_stack([easier, easier + 1]).ravel()
        rows = len(easier)
        starts, signs = 2 * np.arange(rows), np.tile([-1.0, 1.0], rows)
        self._highs.addRows(rows, np.zeros(rows), np.full(rows, highspy.kHighsInf), 2 * rows, starts, columns, signs)

    def insist(self, most_nodes: int | None = None) -> None:
        if most_nodes is not None:
            self._highs.setOptionValue("mip_max_nodes", most_nodes)
        count = len(self.shares)
        self._highs.changeColsIntegrality(count, np.arange(count), np.ones(count, np.uint8))
        set_options(self._highs, **_FOR_PROOFS)
        self.whole = True

    def solve(self, known_loss: float, seconds: float) -> bool:
        """Raise `least`, and look for shares that lose less than `known_loss`. False if time ran out first."""
        highs, status = self._highs, highspy.HighsModelStatus
        # HiGHS passes over a negative limit, and would keep the last one.
        seconds = max(seconds, 0.0)
        # The clock of the linear solver runs on from one call to the next; that of the integer solver does not.
        highs.setOptionValue("time_limit", seconds + (0 if self.whole else highs.getRunTime()))
        ceiling = known_loss / self._unit
        if self.whole and self._whole_weights:
            highs.setOptionValue("objective_bound", ceiling - 0.5)
            highs.clearSolver()
        outcome, info = run(highs), highs.getInfo()
        if self.whole and self._whole_weights and outcome == status.kInfeasible:
            bound = ceiling
        elif self.whole and outcome in (status.kOptimal, status.kTimeLimit, status.kInterrupt, status.kSolutionLimit):
            bound = min(max(info.mip_dual_bound, 0), ceiling)
        else:
            bound = info.objective_function_value if outcome == status.kOptimal else 0
        self.least = max(self.least, self._unit * (math.ceil(bound - 1e-3) if self._whole_weights else bound))
        if info.primal_solution_status == highspy.kSolutionStatusFeasible:
            self.shares = np.array(highs.getSolution().col_value)
        return outcome in (status.kOptimal, status.kInfeasible)
