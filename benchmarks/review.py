"""Time the review of a recorded play: by default declarer's, in lin/bbo_single.lin under CARDSEARCH_CORPUS."""

import argparse
import os
import time
from importlib import import_module
from pathlib import Path

import cardsearch
from benchmarks.memory import peak_megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", default="lin/bbo_single.lin", help="under CARDSEARCH_CORPUS")
    parser.add_argument("--board")
    parser.add_argument("--player")
    parser.add_argument("--seats", nargs="+", default=["declarer", "all"])
    parser.add_argument("--objective")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    if not (corpus := os.environ.get("CARDSEARCH_CORPUS")):
        parser.error("set CARDSEARCH_CORPUS to the folder of real files")

    cardsearch.analyze("spade-or-diamond")  # so that compiling is not timed
    import_module("cardsearch.analysis.bracketing")
    print("seat       cards  choices  in belief  bounded    deals  seconds")
    for seat in options.seats:
        start = time.perf_counter()
        chosen = {name: getattr(options, name) for name in ("board", "player", "objective", "jobs")}
        cards = cardsearch.review(Path(corpus, options.file), seat=seat, **chosen).cards
        print(
            f"{seat:10}{len(cards):6}{cards.judged_by.count():9}{(cards.judged_by == 'belief').sum():11}"
            f"{cards.belief_low.count():9}{cards.deals.sum():9,.0f}{time.perf_counter() - start:9.1f}",
            flush=True,
        )
    print(f"peak memory {peak_megabytes()} MB")


if __name__ == "__main__":
    main()
