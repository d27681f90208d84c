"""Skat, Euchre, Spades and Hearts behind the pipeline's seam."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from copy import copy
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.errors import StoppedError
from cardsearch.core.figures import Bounds, Note
from cardsearch.core.position import Belief, Caveat, Deals, Floats, Scale, Solved
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.core.statistics import average
from cardsearch.point_games import solver
from cardsearch.point_games.dealing import Dealer
from cardsearch.point_games.setting import Setting
from cardsearch.point_games.solver import Method
from cardsearch.tricks.cards import Card, card_name, card_names, card_symbol, cards_in

if TYPE_CHECKING:
    from cardsearch.point_games.belief import Guess

FEW_DEALS, MOST_ITEMS, LONGEST_ENDING = 2000, 40_000, 5
"""Every deal is used if there are few. Belief needs an ending, and no more deals times payoff levels than this."""
BELIEF_SECONDS = 20
SLOW_SKAT = 9
"""With so many tricks left a deal of Skat is slow to solve, and so the margin is doubled."""

SCALES = {
    ("Skat", "points"): Scale("points", step=40, margin=0.5),
    ("Euchre", "score"): Scale("score", step=4, margin=0.05),
    ("Euchre", "tricks"): Scale("tricks", step=1, margin=0.05),
    ("Spades", "tricks"): Scale("tricks", step=1, margin=0.05),
    ("Hearts", "points"): Scale("points", step=26, margin=0.25),
}
"""Any other objective is a chance."""
_ESTIMATES = {Method.PLAYED_ON: Caveat.PLAYED_ON, Method.AS_IF_BROKEN: Caveat.AS_IF_BROKEN}


class _Decision:
    """What the choice of a card shares with a choice before the play."""

    compiled = separable = True
    equilibrium = recount = None
    algorithm = "points"
    heats: Sequence[Sequence[int]] = ()

    def __init__(self, setting: Setting, seat: int, method: Method) -> None:
        self.setting, self.seat, self.method = setting, seat, method
        self.dealer, self.player = Dealer(setting), str(seat + 1)
        self.count: int | None = self.dealer.count
        self.small = self.dealer.count <= FEW_DEALS
        chance = Scale(setting.objective, step=1, margin=0.02, percent=True)
        scale = SCALES.get((setting.rules.game, setting.objective), chance)
        slow = bool(setting.goal and setting.rules.points and setting.tricks_left >= SLOW_SKAT)
        self.scale = replace(scale, margin=scale.margin * (2 if slow else 1), estimated=method.estimates)

    def every_deal(self) -> tuple[Deals, Floats]:
        deals = self.dealer.every_deal()
        return deals, np.ones(len(deals))

    def sample(self, seed: int) -> Iterator[Deals]:
        return self.dealer.sample(seed)

    def describe(self, deals: Deals) -> dict[str, list[str]]:
        rules = self.setting.rules
        return {
            f"player {seat + 1}": [card_names(rules.sorted(hand)) for hand in deals[:, seat].tolist()]
            for seat in rules.seats
        }

    def without_dealing(self) -> Self:
        light = copy(self)
        del light.dealer
        return light

    def whereabouts(self, deals: Deals) -> Iterator[tuple[Card, dict[str, NDArray[np.bool_]]]]:
        for card in cards_in(self.setting.hidden):
            held = {f"player {seat + 1}": deals[:, seat] >> card & 1 == 1 for seat in self.setting.rules.seats}
            yield card, {**held, "nobody": ~np.any(list(held.values()), axis=0)}


class PointPosition(_Decision):
    """The choice of a card."""

    def __init__(self, setting: Setting) -> None:
        setting.check_turn()
        super().__init__(setting, setting.table.mover, solver.method_for(setting))
        rules, legal, goal = setting.rules, setting.table.legal(setting.held), setting.goal
        self.cards = rules.sorted(legal)
        self.actions, self.labels = list(map(card_name, self.cards)), list(map(card_symbol, self.cards))
        self.equals = [list(map(self.cards.index, run)) for run in rules.equals(legal, setting.live)]
        self.batch_size = max(2, 2 ** (12 - setting.tricks_left) // (1 if goal else 16))
        ending = setting.tricks_left <= LONGEST_ENDING
        self._has_belief = goal is not None and ending and self.dealer.count * len(goal.needs) <= MOST_ITEMS
        self.small |= self._has_belief

    @property
    def subject(self) -> dict[str, object]:
        return {"position": self.setting.key, "objective": self.setting.objective}

    def prepare(self, belief: bool, seconds: float | None = None) -> None:
        solver.prepare(self.setting)
        if belief and self._has_belief:
            import_module("cardsearch.point_games.plan")

    def values(self, deals: Deals, stop: StopFlag, wanted: Sequence[int] | None = None) -> Floats:
        groups = [group for group in self.equals if wanted is None or not set(group).isdisjoint(wanted)]
        found = solver.card_values(self.setting, deals, [self.cards[group[0]] for group in groups], stop)
        values = np.full((len(found), len(self.cards)), np.nan)
        for group, column in zip(groups, found.T, strict=True):
            values[:, group] = column[:, None]
        return values

    def doubts(self, solved: Solved, runner: Runner) -> Sequence[Note]:
        notes = [Note(Caveat.EACH_ALONE)] * (self.setting.goal is None)
        if kind := _ESTIMATES.get(self.method):
            ending = solver.SPADES_ENDING if self.setting.goal else solver.HEARTS_ENDING
            notes.append(Note(kind, {"cards": str(ending)}))
        return notes

    def belief(self, solved: Solved, runner: Runner, seed: int) -> Belief:
        bounds, goal = [Bounds()] * len(self.cards), self.setting.goal
        if not self._has_belief or goal is None:
            late = goal is not None and self.setting.tricks_left < min(LONGEST_ENDING, self.setting.rules.full_hand)
            return Belief(tuple(bounds), (Note(Caveat.NO_BELIEF_YET),) * late)
        from cardsearch.point_games.belief import Ending
        from cardsearch.point_games.plan import PointPlan

        ending, plans = Ending(self.setting, self.dealer.every_deal()), dict[int, PointPlan]()
        runner = runner if math.isfinite(runner.deadline) else runner.within(BELIEF_SECONDS)
        behind = average(solved, self.scale, self.equals).behind
        groups = sorted(self.equals, key=lambda group: behind[group[0]])

        def best(group: list[int], stop: StopFlag) -> "PointPlan | None":
            with suppress(StoppedError), ending.search(stop) as search:
                return PointPlan(ending, self.cards[group[0]], search.best_after(self.cards[group[0]]))
            return None

        def reason(action: int, stop: StopFlag) -> "Guess | None":
            with suppress(StoppedError), ending.search(stop) as search:
                return search.guess_after(self.cards[action])
            return None

        with closing(runner.map(best, groups)) as found:
            for group, plan in zip(groups, found, strict=False):
                for action in group if plan else ():
                    assert plan
                    plans[action] = replace(plan, first=self.cards[action])
                    bounds[action] = Bounds.between(*[ending.value(plan.won)] * 2)
                runner.progress("belief", len(plans), len(bounds), Belief(tuple(bounds)))
        side = [seat for seat in self.setting.rules.seats if (seat in goal.makers) == (self.seat in goal.makers)]
        notes = [Note(Caveat.PARTNER_PLAYS_BEST)] * (len(side) > 1)
        notes += [Note(Caveat.OUT_OF_TIME)] * (len(plans) < len(bounds))
        tempting = [group[0] for group in groups if behind[group[0]] <= self.scale.tolerance and group[0] in plans]
        worst = sorted(tempting, key=lambda action: bounds[action].least)[:1]
        return Belief(tuple(bounds), tuple(notes), plans, next(iter(list(runner.map(reason, worst))), None))


class Option(NamedTuple):
    """A way to begin the play: a game, or some cards to put away."""

    game: str
    away: tuple[Card, ...]
    setting: Setting


class ChoicePosition(_Decision):
    """A choice before the play. The options have the same unseen cards, and so the same deals."""

    batch_size = 2

    def __init__(self, options: Sequence[Option], seat: int) -> None:
        super().__init__(options[0].setting, seat, Method.EXACT)
        self.options, self.equals = options, [[action] for action in range(len(options))]
        names = [each.game for each in options]
        self.heats = [[at for at, each in enumerate(names) if each == name] for name in dict.fromkeys(names) if name]
        self.actions = [" ".join(filter(None, [game, *map(card_name, away)])) for game, away, _ in options]
        cards = (" ".join(map(card_symbol, each.away)) for each in options)
        self.labels = [
            (f"{game} (skat {away})" if away else game) if game else f"without the {away}"
            for game, away in zip(names, cards, strict=True)
        ]

    @property
    def subject(self) -> dict[str, object]:
        return {"position": [each.setting.key for each in self.options], "objective": self.setting.objective}

    def describe(self, deals: Deals) -> dict[str, list[str]]:
        return {name: hands for name, hands in super().describe(deals).items() if name != f"player {self.player}"}

    def prepare(self, belief: bool, seconds: float | None = None) -> None:
        solver.prepare(self.setting)

    def values(self, deals: Deals, stop: StopFlag, wanted: Sequence[int] | None = None) -> Floats:
        values, deals = np.full((len(deals), len(self.options)), np.nan), deals.copy()
        for action in range(len(self.options)) if wanted is None else wanted:
            setting = self.options[action].setting
            deals[:, self.seat] = setting.hands[self.seat]
            found = solver.deal_values(setting, deals, self.seat, stop)
            values, deals = values[: len(found)], deals[: len(found)]
            values[:, action] = found
        return values

    def doubts(self, solved: Solved, runner: Runner) -> Sequence[Note]:
        return ()

    def belief(self, solved: Solved, runner: Runner, seed: int) -> Belief:
        return Belief((Bounds(),) * len(self.options))
