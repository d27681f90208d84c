"""Time `suit`, for every target and the mean with their lines, on holdings that miss two to eight cards."""

import argparse
import time
from statistics import median

import numpy as np

import cardsearch
from cardsearch.tricks.cards import RANKS

HARD = ["KJ975-3", "KJ973-5", "KJ97-53", "K973-J5", "KJ7-953", "AT62-Q84", "A862-QT4", "AQT86-4", "KJ9753-", "QT864-"]
"""Declarer's cards alternate with the defenders', so that there are most lies and most false cards."""


def random_holdings(rng: np.random.Generator, interleaved: bool) -> tuple[str, str]:
    while True:
        held = np.sort(rng.choice(len(RANKS), len(RANKS) - rng.integers(2, 9), replace=False))
        if not interleaved or np.count_nonzero(np.diff(held) > 1) >= 4:
            north = rng.random(len(held)) < 0.5
            return "".join(RANKS[card] for card in held[north]), "".join(RANKS[card] for card in held[~north])


def seconds(north: str, south: str) -> float:
    start = time.perf_counter()
    cardsearch.suit(north, south)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=300, help="random holdings; a third as many are interleaved")
    parser.add_argument("--seed", type=int, default=2026)
    options = parser.parse_args()

    rng = np.random.default_rng(options.seed)
    sets = {
        "random": [random_holdings(rng, False) for _ in range(options.count)],
        "interleaved": [random_holdings(rng, True) for _ in range(max(1, options.count // 3))],
        "hardest known": [tuple(pair.split("-")) for pair in HARD],
    }
    seconds("AQ", "32")  # start-up
    timed = {name: [(seconds(*pair), pair) for pair in pairs] for name, pairs in sets.items()}
    timed["all"] = [each for times in timed.values() for each in times]
    print(f"{'holdings':16}{'count':>6}{'median ms':>11}{'worst ms':>10}")
    for name, times in timed.items():
        middle, (worst, (north, south)) = median(each for each, _ in times), max(times)
        print(f"{name:16}{len(times):6}{1000 * middle:11.1f}{1000 * worst:10.0f}  {north or '-'} {south or '-'}")


if __name__ == "__main__":
    main()
