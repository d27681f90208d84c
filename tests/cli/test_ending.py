"""However a run ends, it leaves no worker, no traceback and no partial file."""

import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

PATIENCE = 100
WORKERS = """
import signal, time
from cardsearch import cli
from cardsearch.core.running import runner

def work(task, stop):
    if task == {announcing}:
        print("begun", flush=True)
    time.sleep(0.05)

signal.signal(signal.SIGINT, signal.default_int_handler)
runner.SECONDS_BEFORE_PROCESSES = 0
cli._run = lambda: list(runner.Runner(2).map_python(work, range(10**6)))
cli.main()
"""
WRITING = """
import os, pathlib, signal
from cardsearch import cli
from cardsearch.formats.writing import write_files

def interrupted(step):
    def call(*arguments):
        calls.append(step(*arguments))
        if len(calls) == 2:
            os.kill(os.getpid(), signal.SIGTERM)
    calls = []
    return call

os.{step} = interrupted(os.{step})
cli._run = lambda: write_files({{pathlib.Path(name): "new" for name in "abc"}})
cli.main()
"""


@pytest.mark.parametrize(
    ("name", "whole_group", "announcing", "status"),
    [("SIGTERM", False, 3, 143), ("SIGKILL", False, 3, -9), ("SIGINT", True, 3, 130), ("SIGINT", True, 0, 130)],
)
def test_no_worker_outlives_the_command_or_prints_a_traceback(name, whole_group, announcing, status):
    command, pipe = [sys.executable, "-c", WORKERS.format(announcing=announcing)], subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, start_new_session=True) as run:
        assert run.stdout.readline() == "begun\n"
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(0.2)  # After the first task, the workers are by now loading.
        (os.killpg if whole_group else os.kill)(run.pid, getattr(signal, name))
        errors = run.communicate(timeout=PATIENCE)[1]  # A worker would hold the pipes open.
    assert (run.returncode, "Traceback" in errors) == (status, False), errors


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_files_that_are_being_written_stay_as_they_were(step, tmp_path):
    for name in "bc":
        (tmp_path / name).write_text("old")
    command = [sys.executable, "-c", WRITING.format(step=step)]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE)
    assert (run.returncode, run.stderr) == (143, "")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"b": "old", "c": "old"}
