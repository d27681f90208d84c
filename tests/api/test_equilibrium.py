import json

import pytest
from typer.testing import CliRunner

from cardsearch.api.equilibrium import equilibrium
from cardsearch.cli.commands import app
from cardsearch.core.errors import CardsearchError
from tests.search.equilibrium.twins import Matrix

KUHN, LEDUC = -1 / 18, -0.08560642


@pytest.mark.parametrize(("game", "value", "sets"), [("kuhn", KUHN, 12), ("leduc", LEDUC, 936)])
def test_poker_has_its_known_value(game, value, sets):
    found = json.loads(CliRunner().invoke(app, ["equilibrium", game, "--format", "json"]).stdout)
    assert found["value"] == pytest.approx([value, -value], abs=1e-8)
    assert found["exploitability"] < 1e-6
    assert sum(map(len, found["strategy"].values())) == sets


def test_cfr_plus_brackets_the_value_of_leduc_on_one_page():
    result = equilibrium("leduc", method="cfr", accuracy=1e-4)
    high, minus_low = result.policy.best_response_values
    assert -minus_low < LEDUC < high <= -minus_low + 2e-4
    assert "is between" in repr(result)
    assert len(repr(result).splitlines()) < 40
    assert result.strategy.groupby(["player", "information_set"]).probability.sum().tolist() == pytest.approx([1] * 936)


@pytest.mark.parametrize(("name", "value"), [("kuhn_poker", KUHN), ("guess_the_ace", 0), ("leduc_poker", LEDUC)])
def test_files_written_by_others_are_solved(corpus, name, value):
    result = equilibrium(corpus / "efg" / f"{name}.efg")
    assert result.value[0] == pytest.approx(value, abs=1e-8)
    assert result.exploitability < 1e-6


@pytest.mark.parametrize("name", ["kuhn", "leduc"])
def test_openspiel_agrees_on_exploitability(name):
    pyspiel = pytest.importorskip("pyspiel")
    game = pyspiel.load_game(f"{name}_poker")
    theirs = pyspiel.exploitability(game, pyspiel.UniformRandomPolicy(game))
    assert equilibrium(name, policy="uniform").exploitability == pytest.approx(theirs)


def test_openspiel_agrees_on_how_far_the_averaging_player_can_be_exploited():
    pyspiel = pytest.importorskip("pyspiel")
    game, ours = pyspiel.load_game("leduc_poker"), equilibrium("openspiel:leduc_poker", policy="averaging")
    rows = {label: row for table in ours.to_dict()["strategy"].values() for label, row in table.items()}
    numbers = {"Fold": 0, "Call": 1, "Raise": 2}
    table = {
        seen: [(numbers[action], chance) for action, chance in rows[" ".join(seen.split())].items()]
        for seen in pyspiel.UniformRandomPolicy(game).policy_table()
    }
    theirs = pyspiel.exploitability(game, pyspiel.TabularPolicy(table))
    assert [ours.exploitability, equilibrium("leduc", policy="averaging").exploitability] == pytest.approx([theirs] * 2)


def test_openspiel_agrees_on_a_hundred_iterations_of_cfr_plus():
    pyspiel = pytest.importorskip("pyspiel")
    game = pyspiel.load_game("kuhn_poker")
    solver, ours = pyspiel.CFRPlusSolver(game), equilibrium("kuhn", method="cfr", accuracy=1)
    for _ in range(ours.to_dict()["iterations"]):
        solver.evaluate_and_update_policy()
    assert ours.exploitability == pytest.approx(pyspiel.exploitability(game, solver.average_policy()))


def test_a_saved_strategy_is_as_exploitable_as_it_was(tmp_path):
    first = equilibrium("kuhn", policy="averaging")
    (path := tmp_path / "mine.json").write_text(json.dumps(first.to_dict()))
    assert first.exploitability > 0.01
    for policy in path, first.to_dict()["strategy"], first.policy:
        assert equilibrium("kuhn", policy=policy).exploitability == pytest.approx(first.exploitability)


def test_a_run_cut_short_says_so():
    result = equilibrium(Matrix([[3, -1], [-2, 1]]), method="cfr", accuracy=1e-30, time=0.3)
    assert not result.to_dict()["converged"]
    assert "The time ran out" in repr(result)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "simplex"}, "Use one of: lp, cfr"),
        ({"accuracy": 0}, "accuracy is 0"),
        ({"accuracy": float("nan")}, "accuracy is nan"),
        ({"policy": "bold"}, "Use random, averaging"),
        ({"policy": "uniform", "method": "lp"}, "measured, not solved"),
        ({"time": 1e-9}, "kuhn: the time ran out"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(CardsearchError, match=message):
        equilibrium("kuhn", **options)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"0": ', "line 2: this is not JSON"),
        pytest.param("[" * 100_000, "it is nested too deeply", id="deep"),
        ('{"0": {}, "0": {}}', "'0' is given twice"),
        ("[]", "a strategy has a table for each player"),
    ],
)
def test_a_bad_strategy_file_is_named(tmp_path, text, message):
    (path := tmp_path / "mine.json").write_text(text)
    with pytest.raises(CardsearchError, match=f"mine.json: {message}"):
        equilibrium("kuhn", policy=path)
