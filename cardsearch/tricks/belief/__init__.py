"""Belief values for bridge and whist: which search suits a position, and what its answer assumes."""

import math
from importlib import import_module

import numpy as np

from cardsearch.core.figures import Bounds
from cardsearch.core.position import Belief, Position, Solved
from cardsearch.core.running.runner import Runner
from cardsearch.tricks.belief.endings.items import Ending
from cardsearch.tricks.belief.plan import CardPlan
from cardsearch.tricks.objectives import COMPARATIVE
from cardsearch.tricks.view import Objective, View

ENDING_SECONDS = 30
"""For the search of an ending, where the user sets no time limit."""

PARTNER_NOTE = "Belief assumes that partner plays the lowest card that takes the most tricks double dummy."


def prepare(view: View, position: Position) -> None:
    """Load or compile the search that `belief` will use."""
    if view.objective not in COMPARATIVE and position.small:
        import_module("cardsearch.tricks.belief.endings.cards")
    elif _can_be_sampled(view):
        import_module("cardsearch.tricks.belief.full.upper_bound")


def belief(view: View, position: Position, solved: Solved, runner: Runner, seed: int) -> Belief:
    unknown = (Bounds(),) * len(position.actions)
    if view.objective in COMPARATIVE:
        return Belief(unknown, (f"The objective {view.objective} compares cards, and has no belief value.",))
    if solved.enumerated or position.small:
        limited = runner if math.isfinite(runner.deadline) else runner.within(ENDING_SECONDS)
        found = _in_ending(view, position, solved, limited)
        if found is not None:
            return found
    if _can_be_sampled(view):
        from cardsearch.tricks.belief.full.upper_bound import sampled_belief

        return sampled_belief(view, position, solved, runner, seed)
    return Belief(unknown, ("This position is too large for a belief value.",))


def _can_be_sampled(view: View) -> bool:
    return view.objective is Objective.CONTRACT and view.utility is None and len(view.controlled) == 2


def _in_ending(view: View, position: Position, solved: Solved, runner: Runner) -> Belief | None:
    """None where the ending is too large for the search, or there is no time to solve all its deals."""
    from cardsearch.tricks.belief.endings.cards import search_ending
    from cardsearch.tricks.belief.endings.conflicts import explain_ending

    ending = Ending(view, *((solved.deals, solved.weights) if solved.enumerated else position.every_deal()))
    if not ending.searchable:
        return None
    values = solved.values
    if not solved.enumerated:
        batches = np.array_split(ending.deals, -(-len(ending.deals) // position.batch_size))
        values = np.concatenate([values[:0], *runner.map(position.values, batches)])
        if len(values) < len(ending.deals):
            return None
    found = search_ending(ending, values, runner)
    bounds = tuple(found[card].bounds for card in sorted(found))
    notes = [PARTNER_NOTE] if len(view.controlled) == 1 else []
    if any(each.out_of_memory for each in found.values()) and runner.seconds_left > 0:
        notes.append("The belief search ran out of memory, and stopped at true bounds.")
    elif not all(each.exact for each in bounds):
        notes.append("The belief search stopped at true bounds. A longer --time may narrow them.")
    plans = {
        action: CardPlan(ending, card, each.strategy, np.unique(each.items.deal[each.won]).tolist())
        for action, (card, each) in enumerate(sorted(found.items()))
        if each.strategy is not None
    }
    return Belief(bounds, tuple(notes), plans, explain_ending(ending, found))
