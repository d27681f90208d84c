"""Time every card's double-dummy value beside DDS: the same deals, one thread each, the answers compared."""

import argparse
import time
from statistics import geometric_mean

import numpy as np

from benchmarks import dds
from benchmarks.memory import peak_megabytes
from benchmarks.workloads import WORKLOADS, Case
from cardsearch.tricks import solver
from cardsearch.tricks.kernel.state import STATE


def race(cases: list[Case]) -> tuple[float, float, int]:
    """The seconds of cardsearch and of DDS, and our nodes. They take turns, so a busy spell slows both."""
    ours = theirs = 0.0
    nodes = nodes_so_far()
    for case in cases:
        deal, record = np.array([case.deal]), dds.position(case.deal, case.play)
        start = time.process_time()
        tricks = solver.card_tricks(deal, case.play)
        middle = time.process_time()
        answer = dds.solve(record)
        ours, theirs = ours + middle - start, theirs + time.process_time() - middle
        if tricks[0].tolist() != dds.card_tricks(answer, case.play):
            raise SystemExit(f"cardsearch and DDS disagree on {case}")
    return ours, theirs, nodes_so_far() - nodes


def nodes_so_far() -> int:
    with solver.search_state(None) as state:
        return int(state["nodes"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=200, help="for each workload")
    parser.add_argument("--seed", type=int, default=2026)
    options = parser.parse_args()

    solver.prepare()
    print(f"{'workload':26}{'ms a deal':>10}{'DDS':>10}{'speed':>8}{'nodes a deal':>14}")
    ratios, signature = [], 0
    for number, (name, draw) in enumerate(WORKLOADS.items()):
        rng = np.random.default_rng([options.seed, number])
        ours, theirs, nodes = race([draw(rng) for _ in range(options.deals)])
        ratios.append(theirs / ours)
        signature += nodes
        each = 1000 / options.deals
        print(f"{name:26}{ours * each:10.2f}{theirs * each:10.2f}{ratios[-1]:7.2f}x{nodes // options.deals:14,}")
    print(f"geometric mean {geometric_mean(ratios):.2f}x DDS; node signature {signature}")
    print(f"a worker holds at most {STATE.itemsize // 10**6} MB; the process, with DDS, took {peak_megabytes()} MB")


if __name__ == "__main__":
    main()
