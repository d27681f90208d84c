"""Runs on Dask clusters that these tests start on this computer."""

import itertools
import os
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from pandas.testing import assert_frame_equal

import cardsearch
from cardsearch import CardsearchError
from cardsearch.core.running.runner import Runner

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")

from cardsearch.core.running import cluster as clusters  # noqa: E402

HANDS = {"N": "AQ...", "S": "32...", "W": "K4...", "E": ".32.."}


def local_cluster(workers, processes=False):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=processes,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address="127.0.0.1:0",
        memory_limit=0,
        silence_logs=100,
    )


@pytest.fixture(scope="module")
def client():
    """Of two workers that are threads of this process, and so start at once."""
    with local_cluster(2) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


def on(client, work, tasks, seconds=600):
    return Runner(cluster=clusters.Cluster(client)).within(seconds).map_anywhere(work, tasks, key=None)


def assert_same(result, local):
    assert_frame_equal(result.per_deal, local.per_deal, check_exact=True)
    assert result.to_dict() == local.to_dict()


def test_worker_processes_give_the_local_table_even_if_one_is_killed():
    options = {"deals": 600, "belief": False}
    local = cardsearch.analyze("trick-two", **options)
    with local_cluster(2, processes=True) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        doomed, killed_at = [worker.process.process for worker in cluster.workers.values()][:1], []

        def kill_one(stage, done, total):
            if stage == "solving" and done and doomed:
                os.kill(doomed.pop().pid, 9)
                killed_at.append(done)

        assert_same(cardsearch.analyze("trick-two", cluster=client, progress=kill_one, **options), local)
    assert killed_at[0] < 300


@pytest.mark.parametrize("name", ["trick-two", "spade-or-diamond", "hearts-ending"])
def test_a_default_run_by_address_is_the_local_run(client, name, monkeypatch):
    monkeypatch.setattr("cardsearch.tricks.belief.full.upper_bound.DEFAULT_NODES", 200_000)
    assert_same(cardsearch.analyze(name, cluster=client.scheduler.address), cardsearch.analyze(name))


def test_a_review_is_solved_by_the_cluster_and_leaves_the_client_open(client):
    finesse = cardsearch.scenario(trump="NT", need=2, leader="S", hands=HANDS, play="S2 S4 SQ")
    clusters._loaded.cache_clear()
    assert cardsearch.review(finesse, cluster=client).to_dict() == cardsearch.review(finesse).to_dict()
    assert clusters._loaded.cache_info().currsize
    assert client.status == "running"


def test_a_clusters_checkpoint_resumes_on_one_computer(client, tmp_path, monkeypatch):
    first = cardsearch.analyze("spade-or-diamond", cluster=client, checkpoint=tmp_path / "run")
    monkeypatch.delattr("cardsearch.tricks.position.TrickPosition.values")
    assert_same(cardsearch.analyze("spade-or-diamond", checkpoint=tmp_path / "run"), first)


def test_large_work_is_sent_once_and_used_by_every_task(client):
    ballast = bytes(2 * clusters.LARGE_WORK)
    assert list(on(client, lambda task, stop: ballast[task], range(9))) == [(task, 0) for task in range(9)]


def test_the_deadline_and_a_closed_map_both_free_the_workers(client):
    def linger(task, stop):
        while task and not stop:
            time.sleep(0.001)
        return task

    assert list(on(client, linger, itertools.count(), seconds=0.3)) in ([], [(0, 0)], [(0, 0), (1, 1)])
    with closing(on(client, linger, itertools.count())) as outcomes:
        assert next(outcomes) == (0, 0)
    assert list(on(client, linger, [0])) == [(0, 0)]


@pytest.mark.parametrize("heeds", [True, False], ids=["a task that stops", "a task that does not"])
def test_a_cancel_keeps_the_finished_outcomes_and_frees_the_workers(client, tmp_path, heeds):
    def linger(task, stop):
        if task:
            (tmp_path / "started").touch()
            while not (stop and (heeds or (tmp_path / "returned").exists())):
                time.sleep(0.001)
        return task

    cancel = threading.Event()
    outcomes = Runner(cancel=cancel, cluster=clusters.Cluster(client)).map_anywhere(linger, range(2), key=None)
    assert next(outcomes) == (0, 0)
    with ThreadPoolExecutor(1) as host:
        rest = host.submit(list, outcomes)
        while not (tmp_path / "started").exists():
            time.sleep(0.001)
        cancel.set()
        assert rest.result() in ([], [(1, 1)] * heeds)
    (tmp_path / "returned").touch()
    assert list(on(client, linger, [0])) == [(0, 0)]


def test_quick_tasks_go_in_bundles_and_come_back_in_order(client):
    with distributed.get_task_stream(client) as stream:
        assert list(on(client, lambda task, stop: -task, range(2000))) == [(task, -task) for task in range(2000)]
    assert len(stream.data) < 500


def test_a_cluster_whose_workers_have_all_gone_ends_the_run_with_a_message(monkeypatch):
    monkeypatch.setattr(clusters, "ABSENCE_SECONDS", 0.2)
    with local_cluster(1) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        outcomes = on(client, lambda task, stop: task, itertools.count())
        next(outcomes)
        cluster.scale(0)
        with pytest.raises(CardsearchError, match="no worker has answered"):
            list(outcomes)


def test_an_error_in_a_task_reaches_the_caller(client):
    with pytest.raises(ZeroDivisionError):
        list(on(client, lambda task, stop: 1 / (7 - task), range(20)))


def test_a_game_that_cannot_be_sent_is_refused(client):
    lock = threading.Lock()
    with pytest.raises(CardsearchError, match="cannot be sent to a cluster"):
        list(on(client, lambda task, stop: lock.locked(), [0]))


def test_workers_of_another_release_are_refused(client, monkeypatch):
    monkeypatch.setattr(clusters, "VERSION", "0.0.0")
    with pytest.raises(CardsearchError, match=r"Install cardsearch 0\.0\.0 on the scheduler and on every worker"):
        cardsearch.analyze("spade-or-diamond", cluster=client)


def test_a_cluster_that_shuts_down_ends_the_run_with_a_message():
    with local_cluster(1) as cluster, distributed.Client(cluster, set_as_default=False, timeout=1) as client:
        outcomes = on(client, lambda task, stop: task, itertools.count())
        next(outcomes)
        cluster.close()
        with pytest.raises(CardsearchError, match="the cluster failed"):
            list(outcomes)


def test_a_scheduler_without_workers_is_refused(monkeypatch):
    with local_cluster(0) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        monkeypatch.setattr(clusters, "ANSWER_SECONDS", 0.2)
        with pytest.raises(CardsearchError, match="it has no workers"):
            cardsearch.analyze("spade-or-diamond", cluster=client)


@pytest.mark.parametrize("listening", [False, True])
def test_a_port_with_no_scheduler_is_refused(monkeypatch, listening):
    monkeypatch.setattr(clusters, "ANSWER_SECONDS", 0.2)
    with socket.socket() as mute:
        mute.bind(("127.0.0.1", 0))
        if listening:
            mute.listen()
        with pytest.raises(CardsearchError, match="no Dask scheduler answers"):
            cardsearch.analyze("spade-or-diamond", cluster=f"127.0.0.1:{mute.getsockname()[1]}")


@pytest.mark.parametrize("address", ["", "no port", "tcp://", "127.0.0.1:99999", 8786])
def test_what_is_not_an_address_is_refused(address):
    with pytest.raises(CardsearchError, match="Give a Dask scheduler's address"):
        cardsearch.analyze("spade-or-diamond", cluster=address)


def test_a_cluster_that_adapts_from_no_workers_is_given_time_to_start_one():
    with local_cluster(0) as cluster, cluster.get_client() as client:
        cluster.adapt(minimum=0, maximum=1, interval="100ms")
        assert_same(cardsearch.analyze("kuhn-call", cluster=client), cardsearch.analyze("kuhn-call"))
