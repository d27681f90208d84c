import numpy as np
import pytest

from cardsearch.core.errors import CardsearchError
from cardsearch.players.pimc import averaging
from cardsearch.search.equilibrium.sequence_form import sequence_form
from cardsearch.search.equilibrium.strategy import Strategy, from_policy, from_table, to_table
from tests.search.equilibrium import twins
from tests.search.equilibrium.twins import Matrix, RandomGame


def random_strategy(seed):
    form, rng = sequence_form(RandomGame(seed)), np.random.default_rng(seed)
    return Strategy.in_proportion(form, *(rng.random(side.sequences) for side in form.sides))


@pytest.mark.parametrize("seed", range(25))
def test_a_best_response_is_the_best_of_all_pure_strategies(seed):
    strategy = random_strategy(seed)
    game, response = strategy.form.game, strategy.best_response()
    best = [twins.best_response_value(game, player, strategy) for player in (0, 1)]
    assert strategy.value == pytest.approx(twins.expected(game, game.start(), [strategy] * 2))
    assert strategy.best_response_values == pytest.approx(best)
    assert [response.against(strategy)[0], strategy.against(response)[1]] == pytest.approx(best)
    assert strategy.exploitability == pytest.approx((sum(best) - game.total) / 2)


@pytest.mark.parametrize("seed", range(25))
def test_the_averaging_player_takes_the_best_mean_of_minimax_values(seed):
    game = RandomGame(seed, depth=5)
    strategy = averaging(sequence_form(game))
    for state in game.nodes:
        if game.mover(state) in (0, 1):
            assert strategy(state) == pytest.approx(twins.averaging_choice(game, state))


def test_the_averaging_player_shares_ties():
    assert averaging(sequence_form(Matrix([[1, 0], [0, 5], [-1, 9]])))(()) == {0: 0.5, 1: 0.5, 2: 0}


@pytest.mark.parametrize("seed", range(10))
def test_a_strategy_survives_as_a_table_and_as_a_policy(seed):
    strategy = random_strategy(seed)
    for copy in from_table(strategy.form, to_table(strategy)), from_policy(strategy.form, strategy):
        assert np.concatenate(copy.behaviours) == pytest.approx(np.concatenate(strategy.behaviours))


def test_a_table_may_leave_out_what_its_own_moves_rule_out():
    form = sequence_form(RandomGame(3, depth=6))
    strategy = averaging(form)
    table = to_table(strategy)
    for rows, side, plan in zip(table.values(), form.sides, strategy.plans, strict=True):
        for label, parent in zip(side.labels, side.parents, strict=True):
            if not plan[parent]:
                del rows[label]
    assert table != to_table(strategy)
    assert from_table(form, table).exploitability == pytest.approx(strategy.exploitability)


def test_a_policy_that_peeks_is_refused():
    with pytest.raises(CardsearchError, match="player 2 at 'start': it differs between states that look alike"):
        from_policy(sequence_form(Matrix(np.eye(2))), lambda state: {sum(state): 1})


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"start": {"0": 0.5, "1": 0.6}}, "player 2: at 'start': the chances add up to 1.1"),
        ({"start": {"0": -1, "1": 2}}, "the chance of '0' is -1"),
        ({"start": {"0": float("nan")}}, "the chance of '0' is nan"),
        ({"start": {"0": "1"}}, "Use a number from 0 to 1"),
        ({"start": {"2": 1}}, "'2' is not an action here. Use one of: 0, 1"),
        ({"start": [1, 0]}, "give a chance for each action"),
        ({"strat": {"0": 1}}, "Did you mean 'start'"),
        ({}, "at 'start': the chances are missing"),
        ([], "this is not a table"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(rows, message):
    with pytest.raises(CardsearchError, match=message):
        from_table(sequence_form(Matrix(np.eye(2))), {"1": {"start": {"0": 1}}, "2": rows})
