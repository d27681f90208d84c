import gc
import os
from pathlib import Path

import pytest


def pytest_collection_finish():
    """The libraries hold a million objects, which every full collection of garbage would go through again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def corpus():
    """The folder of real files that other programs wrote."""
    folder = os.environ.get("CARDSEARCH_CORPUS")
    if not folder:
        pytest.skip("set CARDSEARCH_CORPUS to the folder of real files to run this test")
    return Path(folder)


@pytest.fixture(autouse=True)
def _short_hunts(monkeypatch, request):
    """The hunt for a line on a full deal would take many seconds in each test that analyzes one."""
    if request.path.name == "test_limits.py":
        return
    monkeypatch.setattr("cardsearch.tricks.belief.full.bracket.DEFAULT_NODES", 300_000)
    monkeypatch.setattr("cardsearch.tricks.belief.full.bracket.SCRIPTS_NODES", 150_000)
    monkeypatch.setattr("cardsearch.tricks.belief.full.upper_bound.DEFAULT_NODES", 500_000)
    if not any(word in request.path.stem for word in ("line", "story", "kinds", "manual")):
        monkeypatch.setattr("cardsearch.tricks.belief.lines.telling.playouts.FAIR_DEALS", 4)
    monkeypatch.setattr("cardsearch.analysis.replay.LINE_NODES", 1)
    monkeypatch.setattr("cardsearch.analysis.replay.LINE_NODES_A_BOARD", 0)
    for name in ("SURE_NODES", "ROUND_NODES", "SCRIPT_NODES"):
        monkeypatch.setattr(f"cardsearch.analysis.bracketing.{name}", 50_000)
