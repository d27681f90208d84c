"""Time the exact belief values of all the leads of random endings whose contract is in doubt."""

import argparse
import time
from collections.abc import Iterator
from itertools import islice

import numpy as np

import cardsearch
from benchmarks.memory import peak_megabytes
from cardsearch.tricks.cards import RANKS, Suit, card_of, hand_name, hand_of
from cardsearch.tricks.scenario import Scenario

SECONDS = {5: 2, 6: 10, 7: 30, 8: 30}


def endings_in_doubt(size: int, rng: np.random.Generator) -> Iterator[Scenario]:
    """Dealt from the top cards of three or four suits. South leads; the best lead makes 20% to 98% double dummy."""
    while True:
        suits = int(rng.integers(3, 5))
        lengths = 1 + rng.multinomial(4 * size - suits, [1 / suits] * suits)
        pack = [card_of(suit, rank) for suit, length in zip(Suit, lengths, strict=False) for rank in RANKS[:length]]
        if len(pack) < 4 * size:
            continue
        north, south, *hidden = (hand_of(hand) for hand in rng.permutation(pack).reshape(4, size).tolist())
        ending = cardsearch.scenario(
            hands={"N": hand_name(north), "S": hand_name(south)},
            unseen=hand_name(sum(hidden)),
            trump=str(rng.choice(["S", "NT"])),
            need=int(rng.integers(2, size + 1)),
            leader="S",
        )
        if 0.2 <= cardsearch.analyze(ending, deals=200, belief=False).actions.clairvoyant.max() <= 0.98:
            yield ending


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--endings", type=int, default=40, help="of each size")
    parser.add_argument("--sizes", type=int, nargs="+", default=list(SECONDS), choices=list(SECONDS))
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=2026)
    options = parser.parse_args()

    cardsearch.analyze("spade-or-diamond")
    print("cards  limit  closed   median   slowest  widest bounds of each open ending")
    for size in options.sizes:
        seconds, widths = [], []
        for ending in islice(endings_in_doubt(size, np.random.default_rng([options.seed, size])), options.endings):
            start = time.perf_counter()
            actions = cardsearch.analyze(ending, jobs=options.jobs, time=SECONDS[size]).actions
            seconds.append(time.perf_counter() - start)
            widths.append((actions.belief_high - actions.belief_low).fillna(1).max())
        still_open = " ".join(f"{width:.1%}" for width in sorted(widths) if width)
        print(
            f"{size:5}{SECONDS[size]:6}s{widths.count(0):5}/{len(widths):<3}"
            f"{np.median(seconds):7.2f}s{max(seconds):9.2f}s  {still_open}",
            flush=True,
        )
    print(f"peak memory {peak_megabytes()} MB")


if __name__ == "__main__":
    main()
