"""How long each kind of search takes to return once another thread has cancelled it."""

import argparse
import threading
import time
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np

import cardsearch
from benchmarks.endings import endings_in_doubt

TRICK_ONE = {"north": "AQ.AQ943.K2.K632", "south": "KT9732.52.A73.T4", "contract": "4S", "play": "D6"}
HEARTS = {"players": 3, "hands": ["SA S4 H5 HQ D9 C3"], "unseen": "SQ S8 S2 H9 H3 HK D7 D2 DJ C5 C9 CK"}


def long_runs():
    endings = islice(endings_in_doubt(8, np.random.default_rng([2026, 8])), 3)
    dealt = cardsearch.deal(**TRICK_ONE, deals=2000).to_pbn()
    west, east = (cardsearch.deal(**TRICK_ONE, deals=1).per_deal[seat][0] for seat in "WE")
    played = cardsearch.scenario(
        hands={"N": TRICK_ONE["north"], "S": TRICK_ONE["south"], "W": west, "E": east}, contract="4S", play="D6 DK"
    )
    return {
        "averages": partial(cardsearch.analyze, "opening-lead", deals=1_000_000),
        **{f"ending {number}": partial(cardsearch.analyze, ending) for number, ending in enumerate(endings, 1)},
        "full deal": partial(cardsearch.analyze, **TRICK_ONE, time=60),
        "another game": partial(cardsearch.analyze, cardsearch.scenario(game="hearts", options=HEARTS)),
        "review": partial(cardsearch.review, played, deals=1_000_000),
        "solve": partial(cardsearch.solve, dealt, table=True),
        "suit": partial(cardsearch.suit, "KJ975", "3", vacant=(13, 12)),
        "search": partial(cardsearch.search_game, "connect-four", depth=14),
        "search --growth": partial(cardsearch.search_growth, "connect-four", depth=12),
        "search --play": partial(cardsearch.play_game, "connect-four", depth=9),
        "evaluation": partial(cardsearch.check_evaluation, "connect-four", depth=6, games=10_000),
        "equilibrium": partial(cardsearch.equilibrium, "leduc", method="cfr", accuracy=1e-12, time=60),
        "match": partial(cardsearch.match, "leduc", "averaging:20", "random", deals=100_000),
        "mine": partial(cardsearch.mine, cards=6, count=1000),
        "study": partial(cardsearch.study, "endings"),
    }


def delay(run, seconds):
    """The seconds from the cancel to the return, or None if the run had ended by then."""
    cancel, moments = threading.Event(), []
    timer = threading.Timer(seconds, lambda: (moments.append(time.perf_counter()), cancel.set()))
    timer.start()
    with suppress(cardsearch.CardsearchError):  # It knew nothing yet.
        run(cancel=cancel)
    timer.cancel()
    return time.perf_counter() - moments[0] if moments else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--after", type=float, nargs="+", default=[0.3, 1.1, 3], help="the seconds before each cancel")
    parser.add_argument("--only", nargs="+", default=[""], help="the beginnings of the names of the runs")
    options = parser.parse_args()
    for name, run in long_runs().items():
        if name.startswith(tuple(options.only)):
            delay(run, 0.1)  # to load the code
            delays = (delay(run, seconds) for seconds in options.after)
            print(f"{name:16}", *("  ended" if each is None else f"{each:6.2f}s" for each in delays), flush=True)


if __name__ == "__main__":
    main()
