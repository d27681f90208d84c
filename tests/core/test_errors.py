import shlex
import sys
import tomllib
from pathlib import Path

import pytest

from cardsearch.core import VERSION, errors

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.mark.parametrize("extra", errors.EXTRAS)
@pytest.mark.parametrize("pip", [True, None])
def test_the_command_for_a_missing_extra_installs_all_that_it_requires_into_this_python(extra, pip, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/my games/python")
    monkeypatch.setattr(errors, "find_spec", lambda name: pip)
    command = shlex.split(str(errors.missing_extra("It", extra)).partition("run: ")[2])
    install = [sys.executable, "-m", "pip", "install"] if pip else ["uv", "pip", "install", "--python", sys.executable]
    assert command == install + PROJECT["optional-dependencies"][extra]


def test_the_package_knows_its_own_release():
    assert PROJECT["version"] == VERSION
