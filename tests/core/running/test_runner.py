import ctypes
import itertools
import multiprocessing
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import joblib
import pytest

from cardsearch.core.running.runner import Runner


def wait_for_stop(task, stop):
    while not stop:
        time.sleep(0.001)
    return task


@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_outcomes_come_in_the_order_of_their_tasks(jobs):
    def square(task, stop):
        time.sleep(task % 3 / 1000)
        return task * task

    assert list(Runner(jobs).map(square, range(40))) == [task * task for task in range(40)]


def test_no_tasks_give_no_outcomes():
    assert list(Runner(2).map(wait_for_stop, [])) == []


@pytest.mark.parametrize("jobs", [1, 3])
def test_no_more_tasks_run_at_once_than_there_are_jobs(jobs):
    running = set()

    def count_company(task, stop):
        running.add(task)
        time.sleep(task % 2 / 1000)
        company = len(running)
        running.remove(task)
        return company

    assert max(Runner(jobs).map(count_company, range(60))) <= jobs


def test_all_the_jobs_run_at_once():
    meeting = threading.Barrier(3, timeout=60)
    assert sorted(Runner(3).map(lambda task, stop: meeting.wait(), range(3))) == [0, 1, 2]


def test_even_one_job_leaves_the_calling_thread_free_to_hear_ctrl_c():
    threads = set(Runner(1).map(lambda task, stop: threading.current_thread(), range(5)))
    assert threading.current_thread() not in threads


def test_the_deadline_stops_the_tasks_under_way_and_starts_no_more():
    assert list(Runner(2).within(0.2).map(wait_for_stop, itertools.count())) in ([0, 1], [0], [])


def test_a_runner_out_of_time_starts_nothing():
    assert list(Runner(2).within(0).within(60).map(wait_for_stop, range(3))) == []


def test_no_task_outlives_a_closed_map():
    running = set()

    def linger(task, stop):
        running.add(task)
        if task:
            wait_for_stop(task, stop)
            time.sleep(0.02)
        running.remove(task)

    outcomes = Runner(2).map(linger, itertools.count())
    next(outcomes)
    outcomes.close()
    assert not running


def test_an_error_in_a_task_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(Runner(2).map(lambda task, stop: 1 / (7 - task), range(20)))


@pytest.mark.parametrize("first", [0, 20])
def test_an_error_in_making_tasks_reaches_the_caller(first):
    with pytest.raises(ZeroDivisionError):
        list(Runner(2).map(lambda task, stop: task, (1 / task for task in itertools.count(-first))))


def test_threads_run_whatever_back_end_the_caller_has_chosen_for_joblib():
    with joblib.parallel_config("sequential"):
        assert list(Runner(2).map(lambda task, stop: task, range(100))) == list(range(100))


def test_tasks_are_done_where_joblib_has_no_threads():
    program = f"from {Runner.__module__} import Runner; print(sum(Runner(2).map(lambda n, stop: n, range(100))))"
    without = os.environ | {"JOBLIB_MULTIPROCESSING": "0"}
    assert subprocess.check_output([sys.executable, "-c", program], env=without, text=True, timeout=600) == "4950\n"


@pytest.fixture
def eager(monkeypatch):
    """Only the first task of `map_python` is done in this process."""
    monkeypatch.setattr("cardsearch.core.running.runner.SECONDS_BEFORE_PROCESSES", -1)


@pytest.mark.parametrize("method", [Runner.map, Runner.map_python])
def test_a_cancel_reaches_the_word_that_compiled_code_polls(method):
    started, cancel = threading.Event(), threading.Event()

    def search(task, stop):
        started.set()
        while not ctypes.c_int64.from_address(stop.address).value:
            time.sleep(0.001)
        return "cut off"

    with ThreadPoolExecutor(1) as host:
        run = host.submit(list, method(Runner(1, cancel=cancel), search, itertools.count()))
        started.wait()
        cancel.set()
        assert run.result() == ["cut off"]


@pytest.mark.filterwarnings("error")
def test_a_cancel_keeps_the_finished_outcomes_and_leaves_no_process_busy(eager, tmp_path):
    def work(task, stop):
        if task >= 3:
            (tmp_path / str(os.getpid())).touch()
            threading.Event().wait()
        return task

    cancel = threading.Event()
    with ThreadPoolExecutor(1) as host:
        run = host.submit(list, Runner(2, cancel=cancel).map_python(work, itertools.count()))
        while len(busy := {int(path.name) for path in tmp_path.iterdir()}) < 2 and not run.done():
            time.sleep(0.01)
        cancel.set()
        assert run.result() == [0, 1, 2]
    assert not busy & {child.pid for child in multiprocessing.active_children()}
    assert list(Runner(2).map_python(lambda task, stop: task, range(4))) == [0, 1, 2, 3]


@pytest.mark.filterwarnings("error")
def test_a_run_that_ends_early_does_not_kill_the_processes_under_another(eager):
    first, second = (Runner(2).map_python(lambda task, stop: task, itertools.count()) for _ in range(2))
    assert [next(run) for run in (first, first, second, second)] == [0, 1, 0, 1]
    first.close()
    assert list(itertools.islice(second, 30)) == list(range(2, 32))
    second.close()


def test_processes_are_used_whatever_backend_joblib_is_set_to(monkeypatch):
    monkeypatch.setattr("cardsearch.core.running.runner.SECONDS_BEFORE_PROCESSES", 0)
    with pytest.importorskip("joblib").parallel_config("multiprocessing"):
        assert list(Runner(2).map_python(lambda task, stop: -task, range(4))) == [0, -1, -2, -3]


def test_a_run_that_is_closed_while_a_task_is_being_handed_over_ends_quietly(monkeypatch):
    def slow_submit(backend, *arguments, **keywords):
        if threading.current_thread() is not caller:
            handing.set()
            time.sleep(0.2)
        return submit(backend, *arguments, **keywords)

    caller, handing, failures = threading.current_thread(), threading.Event(), []
    submit = joblib.parallel.ThreadingBackend.submit
    monkeypatch.setattr(joblib.parallel.ThreadingBackend, "submit", slow_submit)
    monkeypatch.setattr(threading, "excepthook", failures.append)
    with closing(Runner(2).map(lambda task, _: time.sleep(0.02) or task, itertools.count())) as outcomes:
        assert next(outcomes) == 0
        assert handing.wait(5)
    assert not failures
