"""The exact players, against brute force on tiny trees and against values known by hand."""

from itertools import product

import numpy as np
import pytest

from cardsearch.api.games import game_of
from cardsearch.core.game import CHANCE
from cardsearch.games.kuhn import Kuhn
from cardsearch.games.leduc import Leduc
from cardsearch.players.best_defence import belief
from cardsearch.players.pimc import Rule, averaging, by_rule, head_to_head, peeking
from cardsearch.search.equilibrium.sequence_form import sequence_form
from cardsearch.search.equilibrium.strategy import uniform
from tests.search.equilibrium.twins import (
    RandomGame,
    best_response_value,
    expected,
    information_sets,
    minimax,
    pure_policies,
)

SEEDS = range(12)


def top(scores):
    best = [action for action, score in scores.items() if score > max(scores.values()) - 1e-9]
    return {action: (action in best) / len(best) for action in scores}


def face_up(game, state):
    return {action: minimax(game, game.result(state, action), game.mover(state)) for action in game.actions(state)}


def against_best_defence(game, state, player, policy):
    if game.is_over(state):
        return game.utilities(state)[player]
    values = {
        each: against_best_defence(game, game.result(state, each), player, policy) for each in game.actions(state)
    }
    if game.mover(state) == CHANCE:
        return np.dot(game.probabilities(state), list(values.values()))
    if game.mover(state) == player:
        return sum(chance * values[action] for action, chance in policy(state).items())
    return min(values.values())


@pytest.mark.parametrize("game", [Kuhn(), Leduc(), *map(RandomGame, SEEDS)])
def test_averaging_set_by_set_is_averaging_on_arrays(game):
    form = sequence_form(game)
    for fast, plain in zip(averaging(form).behaviours, by_rule(form, Rule.AVERAGING).behaviours, strict=True):
        assert fast == pytest.approx(plain)


@pytest.mark.parametrize("rule", Rule)
@pytest.mark.parametrize("game", [Kuhn(), *map(RandomGame, SEEDS)])
def test_a_sampled_policy_plays_as_often_as_all_the_ways_to_draw_three_states_say(game, rule):
    strategy = by_rule(sequence_form(game), rule, 3)
    for fitting in (*information_sets(game, 0).values(), *information_sets(game, 1).values()):
        state, total = fitting[0][0], sum(reach for _, reach in fitting)
        scores = [(face_up(game, each), reach / total) for each, reach in fitting]
        scores = [(top(values) if rule is Rule.VOTING else values, share) for values, share in scores]
        chances = dict.fromkeys(game.actions(state), 0.0)
        for drawn in product(scores, repeat=3):
            for action, chance in top({each: sum(values[each] for values, _ in drawn) for each in chances}).items():
                chances[action] += chance * np.prod([share for _, share in drawn])
        assert strategy(state) == pytest.approx(chances)


@pytest.mark.parametrize("game", [Kuhn(), game_of("non-locality").game, *map(RandomGame, SEEDS)])
def test_no_pure_strategy_beats_belief_against_the_best_defence_or_breaks_the_tie_better(game):
    form = sequence_form(game)
    strategy, random = belief(form), uniform(form)

    def merits(player, policy):
        pair = (random, policy) if player else (policy, random)
        guaranteed = against_best_defence(game, game.start(), player, policy)
        return round(guaranteed, 9), expected(game, game.start(), pair)[player]

    for player in (0, 1):
        best = max(merits(player, policy) for policy in pure_policies(game, player))
        assert merits(player, strategy) == pytest.approx(best)


@pytest.mark.parametrize("game", [Kuhn(), *map(RandomGame, SEEDS)])
def test_peeking_scores_what_a_walk_of_the_tree_gives(game):
    form = sequence_form(game)
    peeker, random = peeking(form), uniform(form)

    def plain(state):
        return top(face_up(game, state))

    assert head_to_head(peeker, random) == pytest.approx(expected(game, game.start(), (plain, random)))
    assert head_to_head(random, peeker) == pytest.approx(expected(game, game.start(), (random, plain)))
    assert head_to_head(peeker, peeker)[0] == pytest.approx(minimax(game, game.start(), 0))
    responses = sum(best_response_value(game, player, plain) for player in (0, 1))
    assert peeker.exploitability == pytest.approx(responses / 2 - form.share)
