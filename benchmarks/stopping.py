"""How often a race settles on a wrong card where that is likeliest: rivals just over the margin below the best."""

import argparse
from types import SimpleNamespace
from typing import cast

import numpy as np

from cardsearch.analysis.sampling import race
from cardsearch.core.position import Floats, Position, Solved
from cardsearch.core.statistics import LOOKS, average
from cardsearch.tricks.objectives import SCALES
from cardsearch.tricks.view import Objective

SCALE = SCALES[Objective.CONTRACT]


def replayed(position: Position, values: Floats) -> Solved:
    """What a default run keeps, where these are every action's values on its deals. It solves nothing."""
    rule, table = race(position), Solved(np.arange(len(values)), np.ones(len(values)), values.copy(), False)
    for look in rule.looks:
        if not (wanted := rule.wanted(table.first(look))):
            break
        table.values[look:, [action for action in range(len(position.actions)) if action not in wanted]] = np.nan
    return table.first(look)


def hardest_race(cards: int, chance: float, runs: int, rng: np.random.Generator) -> tuple[float, float]:
    """The shares of runs that pick a wrong card and say that it is settled, and that pick one but say it is not.

    The cards make independently, so no luck cancels. The last is the best, which loses it every tie.
    """
    chances = [chance] * (cards - 1) + [chance + 1.001 * SCALE.margin]
    equals = [[card] for card in range(cards)]
    position = cast(Position, SimpleNamespace(actions=equals, equals=equals, scale=SCALE, separable=True, heats=()))
    samples = (replayed(position, 1.0 * (rng.random((LOOKS[-1], cards)) < chances)) for _ in range(runs))
    wrong = [found.settled for each in samples if (found := average(each, SCALE, equals)).best != [cards - 1]]
    return wrong.count(True) / runs, wrong.count(False) / runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500, help="for each race")
    options = parser.parse_args()
    rng = np.random.default_rng(2026)
    print("cards  rivals make  wrong and settled  wrong and not settled")
    for cards in (2, 4, 13):
        for chance in (0.02, 0.1, 0.5, 0.97):
            settled, unsettled = hardest_race(cards, chance, options.runs, rng)
            print(f"{cards:5}{chance:13.0%}{settled:19.1%}{unsettled:23.1%}", flush=True)


if __name__ == "__main__":
    main()
