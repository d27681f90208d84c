"""What docs/long-runs.md promises of checkpoints, on whole analyses and reviews."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

import cardsearch
from cardsearch import CardsearchError
from cardsearch.games.position import GamePosition
from cardsearch.tricks.position import TrickPosition

SAMPLE = Path(__file__).with_name("format-1.checkpoint")
"""Written by `cardsearch analyze spade-or-diamond --checkpoint`. Every release must resume from it."""

KILLED = """
import os, signal
import cardsearch
from cardsearch.core.running import checkpoint

def kill_part_way(stage, done, total):
    if stage == "solving" and done >= 48:
        os.kill(os.getpid(), signal.SIGKILL)

checkpoint.SAVE_SECONDS = 0
cardsearch.analyze("trick-two", checkpoint={path!r}, progress=kill_part_way, jobs=1, **{options!r})
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.checkpoint"


@pytest.fixture
def solved(monkeypatch):
    """The deals that reach the solver."""
    deals = []
    for kind in (TrickPosition, GamePosition):

        def values(position, batch, *rest, solve=kind.values):
            deals.extend(batch.tolist())
            return solve(position, batch, *rest)

        monkeypatch.setattr(kind, "values", values)
    return deals


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
@pytest.mark.parametrize("deals", [90, None])
def test_a_killed_run_resumes_to_the_identical_table(path, solved, deals):
    options = {"deals": deals, "belief": False, "where": "hcp(west) < 14"}
    unbroken = cardsearch.analyze("trick-two", jobs=1, **options)
    saved, solved[:] = solved[:48], []
    program = KILLED.format(path=str(path), options=options)
    assert subprocess.run([sys.executable, "-c", program], timeout=600).returncode == -signal.SIGKILL

    left = path.read_bytes()
    with pytest.raises(CardsearchError, match="the seed is not the same"):
        cardsearch.analyze("trick-two", checkpoint=path, seed=1, **options)
    assert path.read_bytes() == left

    resumed = cardsearch.analyze("trick-two", checkpoint=path, jobs=2, **options)
    assert_frame_equal(resumed.per_deal, unbroken.per_deal, check_exact=True)
    assert resumed.to_dict() == unbroken.to_dict()
    assert solved
    assert not [deal for deal in solved if deal in saved]
    assert list(path.parent.iterdir()) == [path]


def test_a_checkpoint_of_format_1_still_resumes(path, solved):
    resumed = cardsearch.analyze("spade-or-diamond", checkpoint=shutil.copy(SAMPLE, path))
    assert not solved
    assert resumed.to_dict() == cardsearch.analyze("spade-or-diamond").to_dict()


@pytest.mark.parametrize(
    ("source", "options", "differs"),
    [
        ("safety-play", {}, "position"),
        ("kuhn-call", {}, "game"),
        ("spade-or-diamond", {"seed": 1}, "seed"),
        ("spade-or-diamond", {"objective": "tricks"}, "objective"),
        ("spade-or-diamond", {"where": "hcp(west) > 2"}, "evidence"),
        ("spade-or-diamond", {"utility": "exponential:2"}, "utility"),
    ],
)
def test_another_runs_checkpoint_is_refused_and_left_alone(path, source, options, differs):
    with pytest.raises(CardsearchError, match=f"the {differs} is not the same"):
        cardsearch.analyze(source, checkpoint=shutil.copy(SAMPLE, path), **options)
    assert path.read_bytes() == SAMPLE.read_bytes()


def test_a_longer_run_builds_on_a_shorter(path, solved):
    cardsearch.analyze("trick-two", deals=48, belief=False, checkpoint=path)
    solved.clear()
    longer = cardsearch.analyze("trick-two", deals=64, belief=False, checkpoint=path)
    assert 16 <= len(solved) < 64
    assert longer.to_dict() == cardsearch.analyze("trick-two", deals=64, belief=False).to_dict()


@pytest.mark.parametrize("name", ["kuhn-call", "hearts-ending", "non-locality"])
def test_other_games_resume_too(path, solved, name):
    first = cardsearch.analyze(name, checkpoint=path, jobs=1).to_dict()
    solved.clear()
    assert (cardsearch.analyze(name, checkpoint=path, jobs=1).to_dict(), solved) == (first, [])


def test_a_review_resumes(path, solved):
    hands = {"N": "AQ...", "S": "32...", "W": "K4...", "E": ".32.."}
    finesse = cardsearch.scenario(trump="NT", need=2, leader="S", hands=hands, play="S2 S4 SQ")
    first = cardsearch.review(finesse, checkpoint=path).to_dict()
    assert solved
    solved.clear()
    assert (cardsearch.review(finesse, checkpoint=path).to_dict(), solved) == (first, [])
    with pytest.raises(CardsearchError, match="the seed is not the same"):
        cardsearch.review(finesse, checkpoint=path, seed=1)


@pytest.mark.parametrize("name", ["", "-", 3, b"run"])
def test_a_checkpoint_needs_the_name_of_a_file(name):
    with pytest.raises(CardsearchError, match="Give the name of a file"):
        cardsearch.analyze("spade-or-diamond", checkpoint=name)


def test_a_cluster_without_dask_gets_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(CardsearchError, match=r"\[cluster\].* pip install .*dask"):
        cardsearch.analyze("spade-or-diamond", cluster="127.0.0.1:8786")
