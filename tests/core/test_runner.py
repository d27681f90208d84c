import itertools
import os
import subprocess
import sys
import threading
import time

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
    program = "from cardsearch.core.runner import Runner; print(sum(Runner(2).map(lambda n, stop: n, range(100))))"
    without = os.environ | {"JOBLIB_MULTIPROCESSING": "0"}
    assert subprocess.check_output([sys.executable, "-c", program], env=without, text=True, timeout=600) == "4950\n"
