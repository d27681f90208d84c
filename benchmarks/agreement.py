"""Compare every card's value with DDS, on random positions at any card of any trick."""

import argparse

import numpy as np

from benchmarks import dds
from benchmarks.workloads import Case, any_contract, play_on, with_voids
from cardsearch.tricks import solver


def disagreements(positions: int, seed: int) -> list[Case]:
    rng = np.random.default_rng(seed)
    cases = [
        play_on(with_voids(rng) if rng.random() < 0.2 else any_contract(rng), int(rng.integers(48)), rng)
        for _ in range(positions)
    ]
    return [
        case
        for case in cases
        if solver.card_tricks(np.array([case.deal]), case.play)[0].tolist()
        != dds.card_tricks(dds.solve(dds.position(case.deal, case.play)), case.play)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=2026)
    options = parser.parse_args()
    found = disagreements(options.positions, options.seed)
    print(*found, f"{len(found)} of {options.positions:,} positions disagree", sep="\n")
    raise SystemExit(bool(found))


if __name__ == "__main__":
    main()
