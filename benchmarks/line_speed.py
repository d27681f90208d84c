"""How soon the line search reaches known chances, beside another checkout. They take turns on each hand.

The file is as for `benchmarks.lines`. A run reports its line after each round, and is timed from the call.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np

NEAR = 0.01

_SERVER = """
import json, sys, time
import cardsearch

def watch(update):
    belief = update.result and update.result.findings.belief
    if belief:
        curve.append((time.perf_counter() - start, max(each.least for each in belief.bounds)))

for line in sys.stdin:
    curve, start = [(0, 0)], time.perf_counter()
    chance = cardsearch.analyze(**json.loads(line), watch=watch).actions.belief_low.fillna(0).max()
    print(json.dumps([*curve, (time.perf_counter() - start, chance)]), flush=True)
"""


def curve_of(server: subprocess.Popen, **request: object) -> np.ndarray:
    """A row for each report: the seconds so far, and the chance proved."""
    print(json.dumps(request), file=server.stdin, flush=True)
    return np.array(json.loads(server.stdout.readline()))


def mean_after(curves: list[np.ndarray], seconds: float) -> float:
    return float(np.mean([curve[curve[:, 0] <= seconds, 1].max() for curve in curves]))


def seconds_to(curves: list[np.ndarray], chance: float) -> float:
    """Until the mean of the curves has that chance."""
    times = sorted(np.concatenate(curves)[:, 0])
    return next((each for each in times if mean_after(curves, each) >= chance), np.inf)


def show(name: str, figures: list[float], form: str = "10.1f") -> None:
    print(f"{name:44}", *(format(each, form) for each in figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hands", type=Path)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--time", type=float, default=24, help="seconds a hand")
    options = parser.parse_args()

    if not (options.checkout / "cardsearch").is_dir():
        parser.error(f"{options.checkout} is not a checkout")
    hands = list(map(json.loads, options.hands.read_text(encoding="utf-8").splitlines()))
    command, pipes = (
        [sys.executable, "-c", _SERVER],
        {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True},
    )
    sides: tuple[list[np.ndarray], ...] = [], []
    with (
        subprocess.Popen(command, cwd=Path(__file__).parent.parent, **pipes) as ours,
        subprocess.Popen(command, cwd=options.checkout, **pipes) as theirs,
    ):
        for server in (ours, theirs):
            curve_of(server, source="two-way-finesse")  # to compile
        print(f"{'':44}{'here':>11}{'the other':>11}")
        for number, hand in enumerate(hands, 1):
            case = {name: hand.get(name) for name in ("north", "south", "contract", "where")}
            for server, curves in zip((ours, theirs), sides, strict=True):
                curves.append(curve_of(server, **case, play=hand["lead"], time=options.time))
            near = [seconds_to(curves[-1:], hand["low"] - NEAR) for curves in sides]
            show(f"hand {number}: seconds to within a point", near)

    known = float(np.mean([hand["low"] for hand in hands]))
    for chance in (known - 2 * NEAR, known - NEAR, known):
        show(f"seconds to a mean of {chance:.1%}", [seconds_to(curves, chance) for curves in sides])
    for seconds in options.time / 2.0 ** np.arange(3, -1, -1):
        show(f"mean chance after {seconds:g} s", [mean_after(curves, seconds) for curves in sides], "10.1%")


if __name__ == "__main__":
    main()
