"""The scale of a game's payoffs: how much one state can change an average, and how little is worth sampling for."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from cardsearch.core.errors import CardsearchError
from cardsearch.core.position import Scale
from cardsearch.core.utility import Utility
from cardsearch.games.openspiel import OpenSpielGame
from cardsearch.games.scenario import GameScenario
from cardsearch.games.tree import Tree
from cardsearch.games.trick_taking import TrickTaking
from cardsearch.search.zero_sum import first_ends, random_ends

MARGIN = 0.02
"""Of a small difference between two payoffs: the lowest decile of those that random play shows."""


def scale_of(scenario: GameScenario, states: Sequence[Any], player: int, utility: Utility | None) -> Scale:
    """`states` fit the player's view, and are played out at random."""
    game = scenario.game
    seen = [float(end[player]) for end in random_ends(game, states)]
    ends = (min(seen, default=0.0), max(seen, default=0.0))
    bounds = _bounds(scenario, player)
    if utility is not None:
        utility = utility.discerning(*ends)
        seen, payoffs, bounds = list(map(utility, seen)), bounds, None
        with suppress(CardsearchError):  # A utility that is not defined at a bound gives none.
            bounds = payoffs and (utility(payoffs[0]), utility(payoffs[1]))
    gaps = np.abs(np.subtract.outer(seen, seen))
    step = max(gaps.max(initial=0), bounds[1] - bounds[0] if bounds else 0) or max(map(abs, seen), default=0) or 1.0
    gaps = gaps[gaps > 1e-12 * np.add.outer(np.abs(seen), np.abs(seen))]
    unit, small = np.quantile(gaps if len(gaps) else [step / 100], [0, 0.1], method="lower").tolist()
    return Scale("utility", float(step), MARGIN * small, utility=utility, bounded=bounds is not None, unit=unit)


def _bounds(scenario: GameScenario, player: int) -> tuple[float, float] | None:
    """Those stated, those that the rules give, or those of a game that is small enough to walk."""
    game = scenario.game
    if scenario.bounds:
        return scenario.bounds
    if isinstance(game, TrickTaking):
        return game.bounds
    if isinstance(game, OpenSpielGame):
        return game.raw.min_utility(), game.raw.max_utility()
    ends, every = (
        ([node.utilities for node in game.nodes if node.utilities], True)
        if isinstance(game, Tree)
        else first_ends(game, game.start())
    )
    return (min(end[player] for end in ends), max(end[player] for end in ends)) if every and ends else None
