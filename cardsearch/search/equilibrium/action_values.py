"""What each action is worth at one position, when both players are in the dark and know it."""

import numpy as np

from cardsearch.core.errors import StoppedError
from cardsearch.core.figures import Note
from cardsearch.core.game import Action, State, WholeGame
from cardsearch.core.position import Caveat
from cardsearch.search.equilibrium import Solver, solve
from cardsearch.search.equilibrium.sequence_form import SEQUENCE, sequence_form
from cardsearch.search.equilibrium.strategy import Strategy

NEVER = 1e-9
"""Players who come to a position less often than this, of the times that chance lets them, do so by rounding."""


def equilibrium_values(
    game: WholeGame[State, Action], state: State, stop: object = None
) -> tuple[dict[Action, float] | None, Note]:
    """The mover's expected utility for each action, or None; and a note on what that means, or on why not.

    The opponent plays an equilibrium of the whole game, so their earlier moves are evidence. After the action the
    mover plays as well as possible against it: after one that the equilibrium takes, that is the equilibrium's value.
    A game that has no such equilibrium, or is too large, raises `CardsearchError`.
    """
    try:
        form = sequence_form(game, stop)
    except StoppedError:
        return None, Note(Caveat.EQUILIBRIUM_CUT_SHORT)
    solution = solve(form, stop=stop)
    if solution.stopped and not solution.converged:
        return None, Note(Caveat.EQUILIBRIUM_CUT_SHORT)
    strategy, player = solution.strategy, game.mover(state)
    side = form.sides[player]
    number = side.numbers[game.view(state, player)]
    exact = solution.method is Solver.LP and solution.converged

    if exact and not _reach(strategy, player, number):
        strategy = _steered(strategy, player, number, stop)
        exact = strategy.exploitability <= solution.accuracy
    if not (reached := _reach(strategy, player, number)):
        return None, Note(Caveat.EQUILIBRIUM_CUT_SHORT if stop else Caveat.OFF_EQUILIBRIUM)
    parent, start, end = side.spans[number]
    values = form.share + strategy.worths[player][start:end] * strategy.plans[player][parent] / reached
    note = Note(
        Caveat.ONE_EQUILIBRIUM if exact else Caveat.NEAR_EQUILIBRIUM, {"exploitability": strategy.exploitability}
    )
    return dict(zip(side.actions[number], values.tolist(), strict=True)), note


def _reach(strategy: Strategy, player: int, number: int) -> float:
    """The chance of coming to an information set, or 0 where that is within the strategy's error."""
    form = strategy.form
    reached = form.reach(player, *strategy.plans)[number]
    dealt = form.reach(player, *(np.ones(side.sequences) for side in form.sides))[number]
    # An approximate equilibrium plays every bad move a little, about as often as its exploitability.
    return float(reached) if reached > dealt * max(NEVER, strategy.exploitability / (form.stake or 1)) else 0.0


def _steered(strategy: Strategy, player: int, number: int, stop: object) -> Strategy:
    """An equilibrium that comes to an information set, if any does. Any mixture of equilibrium plans is one."""
    from cardsearch.search.equilibrium.linear_programme import favourite_plan  # HiGHS is slow to import

    form, plans = strategy.form, []
    nodes = form.nodes[(form.nodes["mover"] == player) & (form.nodes["information"] == number)]
    for each, plan in enumerate(strategy.plans):
        prizes = np.bincount(nodes[SEQUENCE[each]], nodes["chance"], len(plan)).astype(np.float64)
        favourite = favourite_plan(form, each, prizes, stop)
        plans.append(plan if favourite is None else plan + favourite)
    return Strategy.in_proportion(form, *plans)
