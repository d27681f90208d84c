"""Whether practice is fair to the best line, how it treats a declarer who plays by the average, and how long it takes.

    python -m benchmarks.practice experts-test.jsonl.gz

The contracts are drawn at random from the tables with an opening lead, and practised from that lead.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from benchmarks.inference import scenario_of
from benchmarks.tables import read_tables
from cardsearch.analysis.practice import Practice
from cardsearch.api.practice import Game
from cardsearch.api.sitting import Sitting
from cardsearch.core.running.runner import Runner
from cardsearch.tricks.belief.lines.line import best_on_average

DECLARERS = {
    "the line": lambda game: game.promise.line.line.choose(game.play),
    "the average": lambda game: best_on_average(game.promise.view, game.play),
}


def played(start: Practice, promise, choose, rng: np.random.Generator, waits: dict[str, list[float]]) -> Practice:
    game = start.advanced(Runner(), rng, promise)
    while not game.closed:
        if game.awaits_declarer:
            game = game.then(choose(game))
        else:
            stage, began = "the lesson" if game.over else "a defender's card", time.perf_counter()
            game = game.advanced(Runner(), rng)
            waits.setdefault(stage, []).append(time.perf_counter() - began)
    return game


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--contracts", type=int, default=20)
    parser.add_argument("--games", type=int, nargs=2, default=(25, 2), help="of each contract, by each declarer")
    options, rng = parser.parse_args(), np.random.default_rng(0)
    tables = [table for table in read_tables(options.file) if table.lead is not None]
    games, waits, chances = {name: [] for name in DECLARERS}, {name: {} for name in DECLARERS}, []
    for number in rng.choice(len(tables), options.contracts, replace=False):
        start = Game(Sitting.at(scenario_of(tables[number], 1, infer=True), 1)).now
        if (promise := start.advanced(Runner(), rng).promise).line:
            chances.append(promise.chance.least)
            for (name, choose), count in zip(DECLARERS.items(), options.games, strict=True):
                games[name] += [played(start, promise, choose, rng, waits[name]) for _ in range(count)]
    print(f"{len(chances)} contracts have a line, with a mean chance of {np.mean(chances):.1%}.")
    for name, each in games.items():
        made = np.array([game.made for game in each]).reshape(len(chances), -1)
        error = np.sqrt(made.var(axis=1, ddof=1).sum() / made.shape[1]) / len(chances)
        falls = [game.fall for game in each if game.fall]
        print(f"By {name}: made {made.mean():.1%} ± {100 * error:.1f} of {len(each)} games.", end=" ")
        print(f"Punished in {sum(game.standing.slip is not None for game in each)};", end=" ")
        print(f"a card was blamed in {len(falls)}, with proof in {sum(fall.proved for fall in falls)}.")
        for stage, seconds in waits[name].items():
            median, high, most = np.percentile(seconds, [50, 95, 100])
            print(f"  Seconds for {stage}: median {median:.2f}, 95th percentile {high:.2f}, most {most:.1f}")


if __name__ == "__main__":
    main()
