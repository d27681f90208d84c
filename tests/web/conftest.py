import subprocess
import sys
from contextlib import contextmanager

import pytest


@contextmanager
def _serving(*arguments, folder=None):
    command = [sys.executable, "-m", "cardsearch", "serve", *arguments, "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, cwd=folder) as server:
        try:
            yield server, server.stdout.readline().strip().rstrip("/")
        finally:
            server.kill()


@pytest.fixture
def serving():
    """Starts a server of the test's own, and gives its process and its address."""
    return _serving


@pytest.fixture(scope="session")
def site():
    with _serving() as (_, address):
        yield address
