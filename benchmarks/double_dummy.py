"""Time every card's double-dummy value beside DDS: the same deals, one thread each, the answers compared."""

import argparse
import resource
import time
from statistics import geometric_mean

import numpy as np

from benchmarks import dds
from benchmarks.workloads import WORKLOADS, Case
from cardsearch.tricks import solver


def nodes_so_far() -> int:
    with solver.search_state(None) as state:
        return int(state["nodes"])


def run_cardsearch(cases: list[Case]) -> tuple[float, int, list[list[int]]]:
    deals = [np.array([case.deal]) for case in cases]
    nodes, start = nodes_so_far(), time.process_time()
    answers = [solver.card_tricks(deal, case.play) for deal, case in zip(deals, cases, strict=True)]
    return time.process_time() - start, nodes_so_far() - nodes, [answer[0].tolist() for answer in answers]


def run_dds(cases: list[Case]) -> tuple[float, list[list[int]]]:
    records = [dds.position(case.deal, case.play) for case in cases]
    start = time.process_time()
    answers = [dds.solve(record) for record in records]
    seconds = time.process_time() - start
    return seconds, [dds.card_tricks(answer, case.play) for answer, case in zip(answers, cases, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=200, help="for each workload")
    parser.add_argument("--seed", type=int, default=2026)
    options = parser.parse_args()

    solver.prepare()
    workloads = {}
    for number, (name, draw) in enumerate(WORKLOADS.items()):
        rng = np.random.default_rng([options.seed, number])
        workloads[name] = [draw(rng) for _ in range(options.deals)]
    ours = {name: run_cardsearch(cases) for name, cases in workloads.items()}
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # before DDS adds its own

    print(f"{'workload':26}{'ms a deal':>10}{'DDS':>10}{'speed':>8}{'nodes a deal':>14}")
    ratios = []
    for name, cases in workloads.items():
        seconds, nodes, answers = ours[name]
        peer_seconds, peer_answers = run_dds(cases)
        if answers != peer_answers:
            raise SystemExit(f"{name}: cardsearch and DDS disagree")
        ratios.append(peer_seconds / seconds)
        each = 1000 / len(cases)
        print(
            f"{name:26}{seconds * each:10.2f}{peer_seconds * each:10.2f}{ratios[-1]:7.2f}x{nodes // len(cases):14,}"
        )
    print(f"geometric mean {geometric_mean(ratios):.2f}x DDS; peak memory of the process {megabytes:.0f} MB")
    print(f"node signature {sum(nodes for _, nodes, _ in ours.values())}")


if __name__ == "__main__":
    main()
