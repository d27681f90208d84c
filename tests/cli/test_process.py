"""What shows only in a process of its own: signals, pipes, encodings and imports."""

import os
import signal
import subprocess
import sys
import threading

import pytest

COMMAND = [sys.executable, "-m", "cardsearch"]
PATIENCE = 600
LEAD = b'contract = "3NT"\n[hands]\nW = "K83.QJ72.T94.A65"\n'
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def imported(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "cardsearch", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


@pytest.mark.parametrize("command", ["--help", "analyze --help"])
def test_help_imports_nothing_heavy(command):
    modules = imported(*command.split())
    assert "typer" in modules
    assert not modules & {"numpy", "numba", "pandas", "pydantic", "rich"}


def test_analyze_imports_neither_pandas_nor_what_long_runs_need():
    assert not imported("analyze", "spade-or-diamond", "--format", "csv") & {
        "pandas",
        "sqlite3",
        "cardsearch.api.keys",
        "cardsearch.core.running.cluster",
    }


def test_an_ascii_pipe_gets_letters_for_suits_and_no_progress_bar():
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    command = [*COMMAND, "analyze", "spade-or-diamond", "--deals", "20", "--no-belief"]
    done = subprocess.run(command, capture_output=True, env=ascii_only, timeout=PATIENCE, check=True)
    assert "D10" in done.stdout.decode("ascii")
    assert b"+/-" in done.stdout
    assert b"Solving" not in done.stderr


@posix
def test_a_pipe_closed_early_brings_no_traceback():
    with subprocess.Popen(
        [*COMMAND, "deal", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stdout.close()
        assert run.communicate(LEAD, timeout=PATIENCE)[1] == b""


@posix
@pytest.mark.parametrize("stage", [b"Solving", b"Compiling"])
def test_ctrl_c_exits_with_130_and_gives_the_terminal_its_cursor_back(stage, tmp_path):
    (tmp_path / "lead.toml").write_bytes(LEAD)
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    if stage == b"Compiling":
        environment["NUMBA_CACHE_DIR"] = str(tmp_path)
    screen, terminal = os.openpty()
    run = subprocess.Popen(
        [*COMMAND, "analyze", tmp_path / "lead.toml", "--deals", "1000000", "--jobs", "1"],
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # Background jobs ignore Ctrl-C.
    )
    os.close(terminal)
    shown, give_up = b"", threading.Timer(PATIENCE, run.kill)
    give_up.start()
    try:
        while stage not in shown and (more := read(screen)):
            shown += more
        run.send_signal(signal.SIGINT)
        shown += b"".join(iter(lambda: read(screen), b""))
        assert run.wait() == 130
    finally:
        give_up.cancel()
        run.kill()
        os.close(screen)
    assert b"Traceback" not in shown
    assert shown.rindex(b"\x1b[?25h") > shown.rindex(b"\x1b[?25l")


def read(screen):
    """Linux reports the far end's closing as an error."""
    try:
        return os.read(screen, 4096)
    except OSError:
        return b""


def test_ctrl_c_leaves_no_worker_process_holding_the_output_open():
    program = """
from cardsearch import cli
from cardsearch.core.running import runner

def interrupted_run():
    runner.SECONDS_BEFORE_PROCESSES = 0
    list(runner.Runner(2).map_python(lambda task, stop: task, range(4)))
    raise KeyboardInterrupt

cli._run = interrupted_run
cli.main()
"""
    # An abandoned worker would keep the pipes open for five minutes, and then be reported on standard error.
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=PATIENCE)
    assert (run.returncode, run.stderr) == (130, "")


@posix
def test_bad_input_exits_with_2_though_nobody_reads_the_message():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        assert subprocess.run([*COMMAND, "examples", "no-such"], stderr=closed, timeout=PATIENCE).returncode == 2


@posix
def test_ctrl_c_leaves_no_semaphore_behind_where_processes_are_spawned():
    program = """
import multiprocessing, os, signal, time
from cardsearch import cli
from cardsearch.core.running.runner import Runner

def interrupt(task, stop):
    time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(600)

multiprocessing.set_start_method("spawn")
signal.signal(signal.SIGINT, signal.default_int_handler)
cli._run = lambda: list(Runner(1).map(interrupt, [None]))
cli.main()
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=PATIENCE)
    assert (run.returncode, run.stderr) == (130, "")
