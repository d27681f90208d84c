"""Checkpoints at the runner's level, and their file. tests/test_long_runs.py has whole commands."""

import itertools
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from cardsearch import CardsearchError
from cardsearch.core.running.checkpoint import FORMAT, Checkpoint
from cardsearch.core.running.runner import Runner

SUBJECT = {"study": "squares", "seed": 1}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.checkpoint"


def opened(path, subject):
    return Checkpoint(path, subject, {}, lambda key: [key])


def squares(path, tasks, key="squares", subject=SUBJECT):
    """The outcomes, and the tasks that had to be done for them."""
    done = []

    def square(task, stop):
        done.append(task)
        return task * task

    with closing(opened(path, subject)) as checkpoint:
        outcomes = list(Runner(2, checkpoint=checkpoint).map_anywhere(square, tasks, key=key, compiled=True))
    return outcomes, sorted(done)


def refusal(path, subject=SUBJECT):
    before = path.read_bytes()
    with pytest.raises(CardsearchError) as raised:
        opened(path, subject)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
    assert str(raised.value).startswith(f"{path}: ")
    return str(raised.value)


def test_only_the_missing_tasks_are_done_and_all_come_in_order(path):
    squares(path, [0, 1, 4, 5, 8, 9])
    assert squares(path, range(10)) == ([(task, task * task) for task in range(10)], [2, 3, 6, 7])
    assert squares(path, range(10))[1] == []


def test_the_same_task_of_other_work_is_not_mistaken_for_it(path):
    squares(path, range(3))
    assert squares(path, range(3), key="other")[1] == [0, 1, 2]


def test_a_task_that_was_cut_short_is_not_remembered(path):
    def give_up(task, stop):
        while task and not stop:
            time.sleep(0.001)
        return 0

    with closing(opened(path, SUBJECT)) as checkpoint:
        runner = Runner(1, checkpoint=checkpoint).within(0.1)
        list(runner.map_anywhere(give_up, itertools.count(), key="squares", compiled=True))
    assert squares(path, [1, 2]) == ([(1, 1), (2, 4)], [1, 2])


@pytest.mark.parametrize("compiled", [False, True])
def test_a_task_that_a_cancel_cut_short_comes_last_and_is_not_remembered(path, compiled):
    cancel = threading.Event()

    def give_up(task, stop):
        if task == 2:
            cancel.set()
            while not stop:
                time.sleep(0.001)
        return -1 if stop else task * task

    with closing(opened(path, SUBJECT)) as checkpoint:
        runner = Runner(1, cancel=cancel, checkpoint=checkpoint)
        outcomes = list(runner.map_anywhere(give_up, range(3), key="squares", compiled=compiled))
    assert outcomes == [(0, 0), (1, 1), (2, -1)][: len(outcomes)]
    assert 2 in squares(path, range(3))[1]


def test_an_outcome_comes_back_exactly(path):
    table = np.array([[0.1 + 0.2, np.nan], [-np.inf, 5e-324]])
    plain = {"text": "♠", (1, 2): [None, True, 2**70, (0.1,)]}
    with closing(opened(path, SUBJECT)) as checkpoint:
        checkpoint.remember("all", (table, np.zeros((0, 3), np.int8), plain))
    with closing(opened(path, SUBJECT)) as checkpoint:
        [(full, empty, rest)] = checkpoint.recall("all")
    np.testing.assert_array_equal(full, table, strict=True)
    assert (empty.shape, empty.dtype, rest) == ((0, 3), np.int8, plain)


def test_another_runs_checkpoint_is_refused_by_what_differs(path):
    squares(path, range(3))
    assert "the seed is not the same" in refusal(path, {**SUBJECT, "seed": 2})


def test_a_truncated_checkpoint_is_refused_wherever_it_ends(path):
    squares(path, range(300))
    whole = path.read_bytes()
    for size in {1, 16, 71, 72, 100, len(whole) - 1, *range(512, len(whole), 512)}:
        path.write_bytes(whole[:size])
        assert "Name a new file" in refusal(path)


def test_a_changed_digit_is_noticed(path):
    squares(path, [111_111])
    path.write_bytes(path.read_bytes().replace(b"12345654321", b"12345654320"))
    assert "is damaged" in refusal(path)


def test_no_damaged_byte_changes_an_answer(path):
    right, _ = squares(path, range(300))
    whole, rng, refused = path.read_bytes(), np.random.default_rng(0), 0
    for place in [*range(100), *rng.integers(len(whole), size=100)]:
        damaged = bytearray(whole)
        damaged[place] ^= 1 << int(rng.integers(8))
        path.write_bytes(damaged)
        try:
            assert squares(path, range(20))[0] == right[:20]
        except CardsearchError:
            refused += 1
            assert path.read_bytes() == damaged
    assert refused > 50


def test_other_files_are_refused(path):
    path.write_text('contract = "3NT"\n')
    assert "not a checkpoint" in refusal(path)
    path.unlink()
    with closing(sqlite3.connect(path)) as other:
        other.execute("CREATE TABLE outcomes (name)")
    assert "not a checkpoint" in refusal(path)


def test_a_newer_format_asks_for_an_upgrade(path):
    squares(path, range(3))
    with closing(sqlite3.connect(path)) as file:
        file.execute(f"PRAGMA user_version = {FORMAT + 1}")
    assert "Upgrade cardsearch" in refusal(path)


def test_two_runs_cannot_share_a_checkpoint(path):
    with closing(opened(path, SUBJECT)), pytest.raises(CardsearchError, match="another run is using"):
        opened(path, SUBJECT)


@pytest.mark.parametrize(("name", "why"), [(".", "not an ordinary file"), ("missing/run", "Check the folder")])
def test_a_place_that_cannot_hold_a_checkpoint_is_refused(tmp_path, name, why):
    with pytest.raises(CardsearchError, match=why):
        opened(tmp_path / name, SUBJECT)


def test_a_copy_taken_during_a_run_has_what_was_saved(path):
    with closing(opened(path, SUBJECT)) as checkpoint:
        checkpoint.remember("first", 1)
        copy = Path(shutil.copy(path, path.with_name("copy")))
    with closing(opened(copy, SUBJECT)) as checkpoint:
        assert checkpoint.recall("first") == [1]


def test_a_second_open_in_one_process_leaves_the_lock_in_place(path):
    probe = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('SELECT * FROM run')"
    with closing(opened(path, SUBJECT)):
        with pytest.raises(CardsearchError, match="another run is using"):
            opened(path, SUBJECT)
        assert b"locked" in subprocess.run([sys.executable, "-c", probe, path], capture_output=True).stderr
