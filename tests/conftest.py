import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpus():
    """The folder of real files that other programs wrote."""
    folder = os.environ.get("CARDSEARCH_CORPUS")
    if not folder:
        pytest.skip("set CARDSEARCH_CORPUS to the folder of real files to run this test")
    return Path(folder)
