"""Solve Leduc poker beside OpenSpiel: CFR+ to one exploitability, then the linear programme.

Our times include walking the tree and measuring exploitability. OpenSpiel is not charged for measuring it, nor for
the iterations since the last check that fell short. Imports and compiling are not timed.
"""

import argparse
import time
from collections.abc import Callable

import pyspiel
from open_spiel.python.algorithms import sequence_form_lp

import cardsearch.api.equilibrium as ours

CHECK_EVERY = 10


def our_run(repeats: int, **options: object) -> tuple[float, dict]:
    ours.equilibrium("kuhn", **options)  # start-up
    seconds, result = best_of(repeats, lambda: ours.equilibrium("leduc", **options))
    return seconds, result.to_dict()


def their_cfr(accuracy: float) -> tuple[float, int, float]:
    """The seconds that are known to fall short; then the iterations and the exploitability that suffice."""
    game = pyspiel.load_game("leduc_poker")
    seconds, solver = best_of(1, lambda: pyspiel.CFRPlusSolver(game))
    iterations = 0
    while True:
        more, _ = best_of(1, lambda: [solver.evaluate_and_update_policy() for _ in range(CHECK_EVERY)])
        iterations += CHECK_EVERY
        if (reached := pyspiel.exploitability(game, solver.average_policy())) <= accuracy:
            return seconds, iterations, reached
        seconds += more


def best_of(repeats: int, work: Callable[[], object]) -> tuple[float, object]:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        outcome = work()
        times.append(time.perf_counter() - start)
    return min(times), outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accuracy", type=float, default=1e-4, help="the exploitability for CFR+ to reach")
    parser.add_argument("--repeats", type=int, default=3, help="of each linear programme; the fastest counts")
    options = parser.parse_args()

    def report(name: str, mine: float, theirs: float, remark: str) -> None:
        print(f"{name:18}{mine:10.3f}{theirs:11.3f}{theirs / mine:8.1f}x  {remark}", flush=True)

    print(f"{'Leduc poker':18}{'seconds':>10}{'OpenSpiel':>11}{'speed':>9}")
    mine, found = our_run(1, method="cfr", accuracy=options.accuracy)
    theirs, iterations, reached = their_cfr(options.accuracy)
    remark = f"{found['exploitability']:.2g} in {found['iterations']} iterations; theirs {reached:.2g} in {iterations}"
    report(f"CFR+ to {options.accuracy:g}", mine, theirs, remark)

    mine, found = our_run(options.repeats, method="lp")
    sequence_form_lp.solve_zero_sum_game(pyspiel.load_game("kuhn_poker"))  # start-up
    leduc = pyspiel.load_game("leduc_poker")
    theirs, (value, *_) = best_of(options.repeats, lambda: sequence_form_lp.solve_zero_sum_game(leduc))
    if abs(value - found["value"][0]) > 1e-5:
        raise SystemExit(f"cardsearch and OpenSpiel disagree: {found['value'][0]} against {value}")
    report("linear programme", mine, theirs, f"value {found['value'][0]:.8f}; theirs {value:.8f}")


if __name__ == "__main__":
    main()
