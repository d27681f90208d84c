"""Time `contracts` beside DDS on the same deals and compare their tricks; then time a comparison of two games."""

import argparse
from importlib import import_module
from time import perf_counter

import cardsearch
from benchmarks import dds
from cardsearch.formats.bridge.notation import parse_strain, sketch_hand
from cardsearch.tricks.cards import Seat, hand_of
from cardsearch.tricks.rules import FULL_HAND, Play

PAIRS = (
    ("KJ73.Q82.A54.K92", "A5.KJT93.K87.QJ5", "3NT 4H"),
    ("K742.A62.952.K63", "AQJ85.K4.A73.Q92", "3NT 4S"),
    ("A4.J72.KQT85.J63", "KQ3.A6.J9743.KQ2", "3NT 5D"),
)


def against_dds(north: str, south: str, deals: int, jobs: int) -> str:
    start = perf_counter()
    table = cardsearch.contracts(north=north, south=south, deals=deals, jobs=jobs).per_deal
    ours, theirs, differences = perf_counter() - start, 0.0, 0
    for row in table.to_dict("records"):
        deal = [hand_of(sketch_hand(row[seat.name])) for seat in Seat]
        for name in (name for name in row if "_" in name):
            strain, declarer = name.split("_")
            play = Play(parse_strain(strain), Seat[declarer].after())
            record, start = dds.position(deal, play), perf_counter()
            answer = dds.solve(record, best_only=True)
            theirs += perf_counter() - start
            differences += row[name] != FULL_HAND - answer.score[0]
    return f"{ours:.1f} s; DDS on one thread {theirs:.1f} s, {theirs / ours:.1f} times; {differences} results differ"


def compared(north: str, south: str, games: str, jobs: int) -> str:
    start = perf_counter()
    rows = cardsearch.contracts(north=north, south=south, compare=games, jobs=jobs).to_dict()["contracts"]
    each = (f"{row['contract']} {row['makes']:.0%}, line {row['belief_low']:.0%}" for row in rows)
    return f"{perf_counter() - start:.1f} s; {'; '.join(each)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    cardsearch.analyze("spade-or-diamond")  # so that compiling is not timed
    import_module("cardsearch.tricks.belief.full.any_lead")
    for north, south, games in PAIRS:
        print(north, south, "all 70:", against_dds(north, south, options.deals, options.jobs), flush=True)
        print(north, south, "compared:", compared(north, south, games, options.jobs), flush=True)


if __name__ == "__main__":
    main()
