import numpy as np
import pytest

from cardsearch.core.errors import CardsearchError
from cardsearch.core.position import Caveat
from cardsearch.games.kuhn import Kuhn
from cardsearch.search import equilibrium as solver
from cardsearch.search.equilibrium import Solver, cfr_plus, solve
from cardsearch.search.equilibrium.action_values import equilibrium_values
from cardsearch.search.equilibrium.sequence_form import sequence_form
from cardsearch.search.equilibrium.strategy import from_policy, uniform
from tests.search.equilibrium import twins
from tests.search.equilibrium.twins import Matrix, RandomGame

LOPSIDED = np.array([[3, -1], [-2, 1]])


@pytest.mark.parametrize("seed", range(30))
def test_no_pure_strategy_gains_against_the_linear_programme(seed):
    game = RandomGame(seed)
    strategy = solve(sequence_form(game), Solver.LP).strategy
    assert strategy.exploitability < 1e-9
    assert [twins.best_response_value(game, player, strategy) for player in (0, 1)] == pytest.approx(strategy.value)


@pytest.mark.parametrize("seed", range(8))
def test_the_compiled_cfr_plus_equals_the_plain_one(seed):
    form = sequence_form(RandomGame(seed, depth=5))
    iterations, compiled = next(cfr_plus(form))
    plain = from_policy(form, twins.plain_cfr_plus(form.game, iterations))
    assert np.concatenate(compiled.plans) == pytest.approx(np.concatenate(plain.plans), abs=1e-7)


@pytest.mark.parametrize("seed", range(8))
def test_cfr_plus_comes_as_near_to_the_value_as_it_says(seed):
    form = sequence_form(RandomGame(seed, depth=7))
    found = solve(form, Solver.CFR, accuracy=1e-4)
    assert found.converged
    assert found.strategy.value == pytest.approx(
        solve(form).strategy.value, abs=2 * found.strategy.exploitability + 1e-9
    )


@pytest.mark.parametrize("method", Solver)
@pytest.mark.parametrize("scale", [1e-12, 1, 1e9])
def test_the_size_of_the_stakes_does_not_change_the_strategy(method, scale):
    strategy = solve(sequence_form(Matrix(scale * LOPSIDED)), method, 1e-6 * scale).strategy
    assert strategy(()) == pytest.approx({0: 3 / 7, 1: 4 / 7}, abs=1e-5)
    assert strategy((0,)) == pytest.approx({0: 2 / 7, 1: 5 / 7}, abs=1e-5)
    assert strategy.value[0] / scale == pytest.approx(1 / 7, abs=1e-5)


@pytest.mark.parametrize("method", Solver)
def test_a_game_with_nothing_at_stake_is_solved(method):
    found = solve(sequence_form(Matrix([[2, 2]], total=4)), method)
    assert found.converged
    assert found.strategy.value == (2, 2)


@pytest.mark.parametrize("method", Solver)
def test_a_solver_that_is_stopped_says_so_and_measures_what_it_has(method):
    game = Matrix(np.random.default_rng(0).normal(size=(12, 12)))
    found = solve(sequence_form(game), method, stop=True)
    assert found.stopped
    assert not found.converged
    gains = sum(twins.best_response_value(game, player, found.strategy) for player in (0, 1))
    assert found.strategy.exploitability == pytest.approx(gains / 2)


def test_cfr_plus_gives_up_on_an_accuracy_out_of_reach(monkeypatch):
    monkeypatch.setattr(solver, "PATIENCE", 10_000)
    form = sequence_form(Matrix(LOPSIDED))
    found = solve(form, Solver.CFR, accuracy=1e-30)
    assert not found.converged
    assert not found.stopped
    assert found.strategy.exploitability < uniform(form).exploitability / 10


def test_the_method_goes_by_size(monkeypatch):
    form = sequence_form(Matrix(LOPSIDED))
    assert solve(form).method is Solver.LP
    monkeypatch.setattr(solver, "LP_BY_DEFAULT", 5)
    monkeypatch.setattr(solver, "LP_AT_MOST", 5)
    assert solve(form).method is Solver.CFR
    with pytest.raises(CardsearchError, match=r"has 6 sequences.*Use --method cfr"):
        solve(form, Solver.LP)


@pytest.mark.parametrize("seed", range(12))
def test_an_action_that_the_equilibrium_takes_is_worth_what_playing_on_gives(seed):
    game = RandomGame(seed)
    strategy = solve(sequence_form(game)).strategy
    for player in (0, 1):
        for states in twins.information_sets(game, player, [strategy] * 2).values():
            values, _ = equilibrium_values(game, states[0][0])
            if (reach := sum(chance for _, chance in states)) < 1e-12:
                continue
            worth = sum(chance * twins.expected(game, state, [strategy] * 2)[player] for state, chance in states)
            assert max(values.values()) == pytest.approx(worth / reach)
            taken = [action for action, chance in strategy(states[0][0]).items() if chance > 1e-9]
            assert [values[action] for action in taken] == pytest.approx([worth / reach] * len(taken))


def test_a_bad_action_is_valued_against_the_equilibrium():
    values, _ = equilibrium_values(Matrix([*LOPSIDED, [-7, 0]], total=10), ())
    assert values == pytest.approx({0: 1 / 7, 1: 1 / 7, 2: -2})


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        ("K Q bet", {"fold": -1, "call": -1}),  # One bet in four is a bluff, in every equilibrium that bets at all.
        ("Q K bet", {"fold": -1, "call": 2}),
        ("K J check bet", {"fold": -1, "call": 2}),
        ("Q J check bet", {"fold": -1, "call": -1}),
    ],
)
def test_a_position_has_values_if_any_equilibrium_comes_to_it(history, expected):
    assert equilibrium_values(Kuhn(), tuple(history.split()))[0] == pytest.approx(expected)


def test_a_position_after_a_blunder_has_no_values():
    game = Kuhn()
    game.view = lambda state, player: state  # With the cards face up, nobody bets the jack into the king.
    values, note = equilibrium_values(game, ("J", "K", "bet"))
    assert values is None
    assert note.kind is Caveat.OFF_EQUILIBRIUM


def test_there_are_no_values_once_the_time_is_up():
    values, note = equilibrium_values(Matrix(LOPSIDED), (), stop=True)
    assert values is None
    assert note.kind is Caveat.EQUILIBRIUM_CUT_SHORT
