"""Time the exact belief values of all the leads of random endings whose contract is in doubt."""

import argparse
import time
from collections.abc import Iterator
from itertools import islice

import numpy as np

import cardsearch
from benchmarks.memory import peak_megabytes
from cardsearch.studies.endings.sources import from_top_cards, in_doubt
from cardsearch.tricks.scenario import Scenario

SECONDS = {5: 2, 6: 10, 7: 30, 8: 30}


def endings_in_doubt(size: int, rng: np.random.Generator) -> Iterator[Scenario]:
    """Dealt from the top cards of three or four suits. South leads; the best lead makes 20% to 98% double dummy."""
    while True:
        ending = from_top_cards(size, rng)
        if in_doubt(cardsearch.analyze(ending, deals=200, belief=False).actions.clairvoyant.max()):
            yield ending


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--endings", type=int, default=40, help="of each size")
    parser.add_argument("--sizes", type=int, nargs="+", default=list(SECONDS), choices=list(SECONDS))
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=2026)
    options = parser.parse_args()

    cardsearch.analyze("spade-or-diamond")
    print("cards  limit  closed   median   slowest  each open ending's bracket (and its widest bounds on one card)")
    for size in options.sizes:
        seconds, widths, brackets = [], [], []
        for ending in islice(endings_in_doubt(size, np.random.default_rng([options.seed, size])), options.endings):
            start = time.perf_counter()
            actions = cardsearch.analyze(ending, jobs=options.jobs, time=SECONDS[size]).actions
            seconds.append(time.perf_counter() - start)
            widths.append((actions.belief_high - actions.belief_low).fillna(1).max())
            brackets.append(actions.belief_high.fillna(1).max() - actions.belief_low.fillna(0).max())
        still_open = " ".join(
            f"{bracket:.1%} ({width:.1%})" for bracket, width in sorted(zip(brackets, widths, strict=True)) if width
        )
        print(
            f"{size:5}{SECONDS[size]:6}s{widths.count(0):5}/{len(widths):<3}"
            f"{np.median(seconds):7.2f}s{max(seconds):9.2f}s  {still_open}",
            flush=True,
        )
    print(f"peak memory {peak_megabytes()} MB")


if __name__ == "__main__":
    main()
