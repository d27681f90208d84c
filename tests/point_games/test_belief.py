from functools import cache

import numpy as np
import pytest

from cardsearch.analysis.pipeline import analyze_position
from cardsearch.core.running.runner import Runner
from cardsearch.point_games.game import PointGame
from cardsearch.point_games.position import PointPosition
from cardsearch.search import prospects
from cardsearch.tricks.cards import card_name
from tests.point_games.endings import plain_search, random_position
from tests.twins import belief_values


class WithPartner(PointGame):
    """The viewer's partner plays the lowest of the cards that do best with every card in view."""

    def __init__(self, setting):
        super().__init__(setting)
        self.viewer, self.makers = setting.table.mover, setting.goal.makers
        self.search = cache(lambda deal: plain_search(setting, deal[:-1]))

    def actions(self, state):
        seat, table = self.mover(state), state.table
        if seat in (-1, self.viewer) or (seat in self.makers) != (self.viewer in self.makers):
            return super().actions(state)
        cards = (card for card in table.rules.low_first if card_name(card) in super(WithPartner, self).actions(state))
        return [card_name(max(cards, key=lambda card: self.search(state.deal)(table.then(card))[seat]))]


def states_of(game, position):
    for deal in position.every_deal()[0].tolist():
        state = game.start()
        for action in (*game.dealing(deal), *map(card_name, position.setting.history)):
            state = game.result(state, action)
        yield state


def with_a_gap(game, size, most_deals, count):
    """The first random endings in which belief is below the average."""
    for seed in range(3000):
        position = PointPosition(random_position(game, size, seed, 2 if size > 3 else 3)[0])
        if position.count <= most_deals and (found := analyze_position(position, Runner(1))).belief.reason:
            yield position, found
            if not (count := count - 1):
                return
    raise AssertionError("too few endings have a gap")


CASES = [
    ("skat", 3, 200, 4),
    ("skat", 4, 70, 2),
    ("null", 3, 200, 2),
    ("euchre", 3, 90, 4),
    ("spades", 3, 90, 3),
    ("nil", 3, 90, 3),
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_belief_is_that_of_the_general_search(case):
    for position, found in with_a_gap(*case):
        game = WithPartner(position.setting)
        states = list(states_of(game, position))
        plain = belief_values(game, states, [1] * len(states), key=lambda state: (state.deal, state.table))
        assert dict(zip(position.actions, (each.least for each in found.bounds), strict=True)) == pytest.approx(plain)


@pytest.mark.parametrize("case", [CASES[0], CASES[3]], ids=str)
def test_a_plan_takes_its_value_against_every_defence(case):
    for position, found in with_a_gap(*case[:3], 2):
        game, plan = WithPartner(position.setting), found.plan

        def worst(state, since, game=game, plan=plan):
            if game.is_over(state):
                return game.utilities(state)[game.viewer]
            actions = [plan.card(since)] if game.mover(state) == game.viewer else game.actions(state)
            return min(worst(game.result(state, action), (*since, action)) for action in actions)

        assert np.mean([worst(state, ()) for state in states_of(game, position)]) == pytest.approx(found.floor)


def test_the_deals_of_a_reason_can_each_be_won_but_not_together():
    for position, found in with_a_gap("skat", 3, 600, 4):
        reason, game = found.belief.reason, WithPartner(position.setting)
        by_deal = {state.deal[:-1]: state for state in states_of(game, position)}
        states, first = [by_deal[tuple(deal)] for deal in reason.deals.tolist()], card_name(reason.first)
        assert all(
            belief_values(game, [state], [1])[first] >= aim for state, aim in zip(states, reason.payoffs, strict=True)
        )
        if len(position.setting.goal.needs) == 1:
            assert belief_values(game, states, [1] * len(states))[first] < 1


def test_the_programme_finds_what_the_fronts_do(monkeypatch):
    for position, found in with_a_gap("skat", 4, 70, 3):
        with monkeypatch.context() as patch:
            patch.setattr(prospects, "LONGEST_FRONT", 0)
            patch.setattr("cardsearch.point_games.belief.SHORT_FRONT", 0)
            assert analyze_position(position, Runner(1)).bounds == found.bounds
