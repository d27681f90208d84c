"""A program that calls cardsearch from several threads keeps its own warning filters and plot settings."""

import subprocess
import sys
import warnings
from pathlib import Path

import cardsearch
from cardsearch.report import plots

HOST = """
import warnings
from concurrent.futures import ThreadPoolExecutor

import matplotlib  # NumPy, which this imports, adds filters of its own to any program.

import cardsearch

matplotlib.rcParams["font.size"] = 31
filters, settings = list(warnings.filters), dict(matplotlib.rcParams.copy())

def draw(axes):
    axes.set_xticks([0, 1], ["\\u6a4b", "\\U0001f642"])  # letters that the font lacks

def work(number):
    from cardsearch.report.plots import svg_of
    from cardsearch.results.page import Plot

    name = ("spade-or-diamond", "kuhn-call", "safety-play", "hearts-ending", "trick-two")[number % 5]
    result = cardsearch.analyze(name, jobs=2, **({"belief": False, "deals": 16} if name == "trick-two" else {}))
    return str(result), result.to_dict(), svg_of(Plot("name", "caption", draw))

with ThreadPoolExecutor(6) as pool:
    results = list(pool.map(work, range(30)))
assert len({svg for _, _, svg in results}) == 1
assert warnings.filters == filters
assert dict(matplotlib.rcParams.copy()) == settings
"""


def test_thirty_analyses_and_plots_on_six_threads_change_no_setting_and_print_no_warning():
    run = subprocess.run([sys.executable, "-c", HOST], capture_output=True, text=True, timeout=600)
    assert (run.returncode, run.stderr) == (0, "")


def test_the_package_never_swaps_the_warning_filters():
    sources = Path(cardsearch.__file__).parent.rglob("*.py")
    assert not [path for path in sources if "catch_warnings" in path.read_text("utf-8")]


def test_libraries_swap_the_warning_filters_for_a_report_only_while_no_other_thread_can(tmp_path, monkeypatch):
    """Two threads that overlap in `catch_warnings` leave the first one's filters in force for good."""
    unlocked, enter = [], warnings.catch_warnings.__enter__

    def spy(catcher):
        if not plots._drawing._is_owned():
            unlocked.append(sys._getframe(1).f_code.co_qualname)
        return enter(catcher)

    def report():
        for name in ("spade-or-diamond", "kuhn-call"):
            cardsearch.write_report(cardsearch.analyze(name, jobs=1), tmp_path / f"{name}.html")

    report()  # All that it needs is now imported and compiled.
    with monkeypatch.context() as patch:
        patch.setattr(warnings.catch_warnings, "__enter__", spy)
        report()
    assert not unlocked
