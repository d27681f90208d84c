"""The sequence-form linear programme of Koller, Megiddo and von Stengel.

The first player picks a plan x. Each information set of the second has a value v, as has the whole game:

    maximize    v[game]
    so that     v[the set of t] <= payoff(x, t) + the sum of v[the sets that follow t]    for each sequence t of theirs
                the sum of x[the sequences of a set] = x[its parent]                      for each set of ours
                x[no move] = 1,  x >= 0

The dual of row t is the second player's plan for t, so one solve gives both strategies.
"""

from typing import Any, TypeAlias

import highspy
import numpy as np

from cardsearch.search.equilibrium.sequence_form import Floats, Integers, SequenceForm, Side
from cardsearch.search.equilibrium.strategy import Strategy, uniform
from cardsearch.search.highs import new_highs, run

Sparse: TypeAlias = tuple[Integers, Integers, Floats]
"""A matrix as the row, the column and the value of each entry."""

_OPTIONS = {
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
    "small_matrix_value": 1e-12,  # A rare deal's payoff is small, but must not be dropped.
}


def solve_programme(form: SequenceForm, stop: object) -> Strategy:
    """An equilibrium; or, once `stop` is true, whatever HiGHS has so far."""
    found, (first, second) = solved(_programme(form, 0), stop).getSolution(), form.sides
    if not (found.value_valid and found.dual_valid):
        return uniform(form)
    plans = np.array(found.col_value[: first.sequences]), np.array(found.row_dual[: second.sequences])
    return Strategy.in_proportion(form, *plans)


def favourite_plan(form: SequenceForm, player: int, prizes: Floats, stop: object) -> Floats | None:
    """Of all `player`'s equilibrium plans, the one that collects most of the sequences' `prizes`. None if unsolved."""
    highs, value_column = solved(_programme(form, player), stop), len(prizes)
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    highs.changeColBounds(value_column, highs.getObjectiveValue(), np.inf)
    highs.changeColsCost(len(prizes) + 1, np.arange(len(prizes) + 1), np.append(prizes / (prizes.max() or 1), 0))
    if run(highs) != highspy.HighsModelStatus.kOptimal:
        return None
    return np.array(highs.getSolution().col_value[:value_column])


def solved(programme: Any, stop: object, **options: float) -> Any:
    highs = new_highs(stop, **_OPTIONS, **options)
    highs.passModel(programme)
    run(highs)
    return highs


def _programme(form: SequenceForm, player: int) -> Any:
    """The programme with `player` as the first."""
    sets, sequences, signs = _flow(form.sides[1 - player])
    return maximin(form.sides[player], form.matrix_for(player), (sequences, sets, signs))


def maximin(side: Side, payoffs: Sparse, values: Sparse) -> Any:
    """Maximize v[0] over the side's plans x, so that `values` @ v <= x @ `payoffs`.

    The columns are x, then v. The rows are those bounds, then the side's information sets.
    """
    (ours, paid, amounts), (bounds, valued, signs) = payoffs, values
    our_sets, our_sequences, our_signs = _flow(side)
    height, width = int(bounds.max()) + 1, int(valued.max()) + 1
    rows = np.concatenate([paid, bounds, height + our_sets])
    columns = np.concatenate([ours, side.sequences + valued, our_sequences])
    # HiGHS's tolerances are absolute, so the payoffs are brought to one scale.
    entries = np.concatenate([-amounts / np.abs(amounts).max(initial=0), signs, our_signs])
    flows = np.append(1.0, np.zeros(len(side.parents)))

    lp = highspy.HighsLp()
    lp.num_col_, lp.num_row_ = side.sequences + width, height + len(flows)
    lp.sense_ = highspy.ObjSense.kMaximize
    lp.col_cost_ = (np.arange(lp.num_col_) == side.sequences).astype(float)
    lp.col_lower_ = np.append(np.zeros(side.sequences), np.full(width, -np.inf))
    lp.col_upper_ = np.full(lp.num_col_, np.inf)
    lp.row_lower_ = np.append(np.full(height, -np.inf), flows)
    lp.row_upper_ = np.append(np.zeros(height), flows)
    by_column = np.argsort(columns, kind="stable")
    lp.a_matrix_.start_ = np.searchsorted(columns[by_column], np.arange(lp.num_col_ + 1))
    lp.a_matrix_.index_, lp.a_matrix_.value_ = rows[by_column], entries[by_column]
    return lp


def _flow(side: Side) -> Sparse:
    """A sparse matrix with a row for the start and one for each set: +1 for its sequences, -1 for its parent."""
    sets = len(side.parents)
    rows = np.concatenate([[0], 1 + side.owners, 1 + np.arange(sets)])
    columns = np.concatenate([np.arange(side.sequences), side.parents])
    return rows, columns, np.append(np.ones(side.sequences), -np.ones(sets))
