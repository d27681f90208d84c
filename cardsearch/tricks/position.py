"""Bridge and whist behind the pipeline's seam."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.errors import CardsearchError
from cardsearch.core.figures import Note
from cardsearch.core.position import Belief, Deals, Floats, Recount, Solved
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.tricks import belief as belief_search, solver
from cardsearch.tricks.cards import Card, Seat, card_name, card_symbol, cards_in, hand_name, hand_of
from cardsearch.tricks.dealing import Dealer
from cardsearch.tricks.objectives import COMPARATIVE, card_values, scale_of, target
from cardsearch.tricks.view import Layout, Objective, View

SMALL_ENDING = 8
"""With two hands hidden and this many cards a hand, there are at most 12,870 deals, each quick to solve."""

FEW_DEALS = 2000

MOST_RECOUNTED, MOST_RECOUNTED_IN_ENDING = 200, 2000
"""How many of a run's deals are solved again for their tricks, where the objective did not keep those."""


class TrickDeals:
    """The deals that fit a layout. A deal is a row of four hands, North first, before the play."""

    def __init__(self, layout: Layout, due: object = None) -> None:
        self.dealer = Dealer(layout, due)
        self.count: int | None = self.dealer.count
        ending = len(layout.hidden) <= 2 and layout.tricks_left <= SMALL_ENDING
        self.small = self.count is not None and (ending or self.count <= FEW_DEALS)

    def every_deal(self) -> tuple[Deals, Floats]:
        deals = self.dealer.every_deal()
        return deals, self.dealer.weigh(deals)

    def sample(self, seed: int) -> Iterator[Deals]:
        return self.dealer.sample(seed)

    def describe(self, deals: Deals) -> dict[str, list[str]]:
        return {seat.name: [hand_name(hand) for hand in deals[:, seat].tolist()] for seat in Seat}


class TrickPosition(TrickDeals):
    """The choice of a card. The actions are the legal cards, as a hand is written."""

    compiled = True
    equilibrium = None
    algorithm = "values"
    heats: Sequence[Sequence[int]] = ()

    def __init__(self, view: View, start: Sequence[Card] = (), due: object = None) -> None:
        """`start` is the beginning of a line of declarer's, to be priced beside the best. `due` is the dealer's."""
        self.start = _checked_start(view, tuple(start))
        self._value_as(view)
        super().__init__(view.layout, due)
        self.player = view.mover.name

        layout = view.layout
        self._cards = cards = list(cards_in(view.legal))
        self.actions = [card_name(card) for card in cards]
        self.labels = [card_symbol(card) for card in cards]
        self.equals = [[cards.index(card) for card in run] for run in layout.equals]

    def _value_as(self, view: View) -> None:
        self.scale = scale_of(view)
        self.view = replace(view, utility=self.scale.utility)
        # A comparative objective values a card against all the others, so none can be left out.
        self.separable = view.objective not in COMPARATIVE
        self._yes_or_no = view.objective is Objective.CONTRACT and view.utility is None
        # Each card more in a hand about doubles the work of solving a deal. Asking only whether it makes saves most.
        self.batch_size = min(512, 2 ** (15 - view.layout.tricks_left) * (8 if self._yes_or_no else 1))

    @property
    def subject(self) -> dict[str, object]:
        view, layout = self.view, self.view.layout
        return {
            "position": (layout.hands, layout.unseen, layout.play, view.stakes),
            "evidence": replace(layout.evidence, origins=()),
            "objective": view.objective,
            "utility": view.utility,
        }

    def as_stated(self, due: object = None) -> "TrickPosition":
        """The same choice, with nothing inferred from the auction or the lead."""
        return TrickPosition(replace(self.view, layout=self.view.layout.as_stated), self.start, due)

    def judged_by(self, objective: Objective) -> Self:
        """The same choice and the same deals, for another objective and with no utility."""
        other = copy(self)
        other._value_as(replace(self.view, objective=objective, utility=None))
        return other

    def without_dealing(self) -> Self:
        light = copy(self)
        del light.dealer
        return light

    def prepare(self, belief: bool, seconds: float | None = None) -> None:
        solver.prepare()
        if belief:
            belief_search.prepare(self.view, self, self.start, seconds)

    def values(self, deals: Deals, stop: StopFlag, wanted: Sequence[int] | None = None) -> Floats:
        view, play = self.view, self.view.layout.play
        columns = sorted(wanted if wanted and self.separable else range(len(self._cards)))
        among = hand_of(self._cards[column] for column in columns)
        if self._yes_or_no:
            found = solver.card_makes(deals, play, target(view), stop, among).astype(np.float64)
        else:
            found = card_values(view, solver.card_tricks(deals, play, stop, among))
        values = np.full((len(found), len(self._cards)), np.nan)
        values[:, columns] = found
        return values

    def doubts(self, solved: Solved, runner: Runner) -> Sequence[Note]:
        return ()

    def belief(self, solved: Solved, runner: Runner, seed: int) -> Belief:
        return belief_search.belief(self.view, self, solved, runner, seed, self.start)

    @property
    def recount(self) -> Recount:
        layout = self.view.layout

        def tricks(deals: Deals, stop: StopFlag, actions: Sequence[int]) -> NDArray[np.int64]:
            return solver.card_tricks(deals, layout.play, stop, hand_of(self._cards[action] for action in actions))

        return Recount(tricks, MOST_RECOUNTED_IN_ENDING if layout.tricks_left <= SMALL_ENDING else MOST_RECOUNTED)

    def whereabouts(self, deals: Deals) -> Iterator[tuple[Card, dict[str, NDArray[np.bool_]]]]:
        layout = self.view.layout
        for card in cards_in(layout.missing):
            yield card, {seat.word: deals[:, seat] >> card & 1 == 1 for seat in layout.hidden}


def _checked_start(view: View, start: tuple[Card, ...]) -> tuple[Card, ...]:
    if start and not belief_search.has_lines(view):
        raise CardsearchError("--start prices a line of declarer's for the contract, with no utility. Leave it out.")
    for place, card in enumerate(start):
        name = card_symbol(card)
        if card in start[:place]:
            raise CardsearchError(f"--start has {name} twice. Name each card once.")
        if not any(view.layout.held(seat) >> card & 1 for seat in view.controlled):
            raise CardsearchError(f"--start has {name}, which neither declarer nor dummy holds. Name only their cards.")
        if not (place or view.legal >> card & 1):
            legal = " ".join(map(card_symbol, cards_in(view.legal)))
            raise CardsearchError(f"--start begins with {name}, but {view.mover.word} is to play one of {legal}.")
    return start
