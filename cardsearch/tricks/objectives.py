"""From tricks taken to values: the five objectives, always for the mover's side."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.errors import CardsearchError
from cardsearch.core.position import Floats, Scale
from cardsearch.tricks.scenario import NO_TARGET
from cardsearch.tricks.scoring import BOOK, imps
from cardsearch.tricks.view import Objective, View

SCALES = {
    Objective.CONTRACT: Scale("contract", step=1, margin=0.02, percent=True),
    Objective.TRICKS: Scale("tricks", step=1, margin=0.05),
    Objective.SCORE: Scale("score", step=100, margin=10),
    Objective.IMPS: Scale("imps", step=3, margin=0.25),
    Objective.MATCHPOINTS: Scale("matchpoints", step=0.5, margin=0.02, percent=True),
}

COMPARATIVE = (Objective.IMPS, Objective.MATCHPOINTS)
"""These value a card against the other legal cards, and so have no belief value."""


def target(view: View) -> int:
    """The tricks, out of those shown, with which the mover's side makes the contract or beats it."""
    return view.stakes.need if view.declaring else view.layout.size - view.stakes.need + 1


def is_scored(view: View) -> bool:
    """Whether each number of tricks has a duplicate score."""
    return view.stakes.contract is not None and view.stakes.need != NO_TARGET


def scale_of(view: View) -> Scale:
    """What the values measure. An objective that cannot be scored is refused, as is a utility undefined at a payoff."""
    scale, possible = SCALES[view.objective], _outcomes(view)
    if view.objective is Objective.SCORE and view.stakes.contract is None:
        scale = replace(SCALES[Objective.TRICKS], objective=scale.objective)  # Whist scores a point a trick.
    if view.objective in COMPARATIVE:
        possible = duels(view)
    if view.utility is not None:
        least, most = float(possible.min()), float(possible.max())
        view = replace(view, utility=(utility := view.utility.discerning(least, most)))
        gaps = np.diff(np.unique(_valued(view, possible)))
        scale = replace(scale.in_utility(utility, least, most), unit=float(gaps.min(initial=1)))
    valued = _valued(view, possible)
    swings = np.diagonal(valued, -1) - valued[0, 0] if view.objective in COMPARATIVE else np.diff(valued)
    # One trick may swing a game, and a sample in which it has not yet done so must allow for that.
    return replace(scale, step=max(scale.step, float(swings.max())))


def payoffs(view: View) -> Floats:
    """What it is worth to the mover's side to take 0, 1, ... of the tricks shown. It never falls."""
    return _valued(view, _outcomes(view))


def _valued(view: View, outcomes: Floats) -> Floats:
    return outcomes if view.utility is None else np.asarray(np.vectorize(view.utility, [np.float64])(outcomes))


def _outcomes(view: View) -> Floats:
    """The objective's own payoffs. A number of tricks that is out of reach has that of the nearest within it."""
    won = view.layout.play.won_by(view.mover.side)
    outcomes = _by_tricks(view)
    return np.clip(outcomes, float(outcomes[won]), float(outcomes[won + view.layout.tricks_left]))


def duels(view: View) -> Floats:
    """What a card that takes so many tricks (the row) gains on one that takes so many (the column)."""
    outcomes = _outcomes(view)
    lead = outcomes[:, None] - outcomes[None, :]
    return np.asarray(np.vectorize(imps)(lead) if view.objective is Objective.IMPS else (np.sign(lead) + 1) / 2, float)


def _by_tricks(view: View) -> Floats:
    """For IMPs and matchpoints, this is the figure that cards are compared by."""
    tricks = np.arange(view.layout.size + 1, dtype=np.float64)
    if view.objective is Objective.CONTRACT:
        return (tricks >= target(view)).astype(np.float64)
    if view.objective in (Objective.TRICKS, Objective.MATCHPOINTS):
        return tricks
    scores = np.array(_declarer_scores(view), dtype=np.float64)
    return scores if view.declaring else -scores[::-1]


def card_values(view: View, tricks: NDArray[np.int64]) -> Floats:
    """Values from the tricks that the mover's side takes in all: a row a deal, a column a legal card."""
    if view.objective not in COMPARATIVE:
        return payoffs(view)[tricks]
    duel = _valued(view, duels(view))
    draw = duel[0, 0]
    rivals = tricks.shape[1] - 1
    if not rivals:
        return np.full(tricks.shape, draw, dtype=np.float64)
    against_all = duel[tricks[:, :, None], tricks[:, None, :]].sum(axis=2)
    return np.asarray((against_all - draw) / rivals, np.float64)


def _declarer_scores(view: View) -> list[int]:
    stakes = view.stakes
    taken = range(view.layout.size + 1)
    if stakes.contract is not None:
        earlier = stakes.contract.tricks - stakes.need
        vulnerable = stakes.declarer.side in stakes.vulnerable
        return [stakes.contract.score(earlier + tricks, vulnerable) for tricks in taken]
    if stakes.whist:
        # The side with more tricks scores a point for each over six. In an ending, `need` is the seventh.
        earlier = BOOK + 1 - stakes.need if view.layout.size < 13 else 0
        return [earlier + tricks - BOOK - (earlier + tricks <= BOOK) for tricks in taken]
    raise CardsearchError(
        f"the objective '{view.objective}' needs a contract to score. "
        'Add one beside `need`, such as contract = "4S", or use the objective contract or tricks.'
    )
