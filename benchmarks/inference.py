"""What the auction and the lead tell, on real tables: how well `odds` finds the hidden hands, and what leads cost.

    python -m benchmarks.inference odds experts-test.jsonl.gz --tables 2000
    python -m benchmarks.inference leads experts-test.jsonl.gz --tables 2000
    python -m benchmarks.inference time experts-test.jsonl.gz --tables 30

The tables are drawn at random from those with an opening lead, one for each deal where there are enough deals.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from time import perf_counter

import numpy as np
from joblib import Parallel, delayed

import cardsearch
from benchmarks.tables import Table, read_tables
from cardsearch.analysis.odds import find_odds
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.core.running.runner import Runner
from cardsearch.tricks import solver
from cardsearch.tricks.cards import Suit, card_name, cards_in, points_of, shape_of
from cardsearch.tricks.evidence import Evidence
from cardsearch.tricks.inference import rare_calls
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.rules import Play
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.view import Objective, Stakes

FLOOR = 1e-4


def scenario_of(table: Table, after: int, infer: bool) -> Scenario:
    contract, declarer = table.auction.contract, table.auction.declarer
    play = Play(contract.trump, declarer.after(), (table.lead,)[:after])
    stakes = Stakes(declarer, contract.tricks, contract, table.vulnerable)
    return Scenario(
        "", table.hands, 0, play, stakes, Objective.CONTRACT, Evidence(), "", auction=table.auction, infer=infer
    )


def scores(table: Table, after: int, infer: bool) -> list[float]:
    """Bits lost on a length and on points, and how often the central 90% ranges hold them."""
    layout = scenario_of(table, after, infer).layout()
    chances = find_odds(layout, None, 0)
    lengths = [
        (chances.lengths(seat, suit), shape_of(table.hands[seat])[suit]) for seat in layout.hidden for suit in Suit
    ]
    points = [(chances.tally.points[seat], points_of(table.hands[seat])) for seat in layout.hidden]
    return np.transpose([np.mean([_score(*each) for each in kind], axis=0) for kind in (lengths, points)]).ravel()


def _score(masses: np.ndarray, truth: int) -> tuple[float, bool]:
    chances = masses / masses.sum()
    low, high = chances.cumsum().searchsorted([0.05, 0.95])
    return -np.log2(chances[truth] + FLOOR), low <= truth <= high


def odds(tables: list[Table], options: argparse.Namespace) -> None:
    print("seat, inference: bits on lengths, on points; central 90% ranges hold lengths, points")
    for after, name in enumerate(("leader", "declarer")):
        for infer in (True, False)[: 1 + options.plain]:
            rows = np.array(Parallel(options.jobs)(delayed(scores)(table, after, infer) for table in tables))
            print(f"{name}, {infer}:", *(_mean(column) for column in rows.T), flush=True)
    rare = np.mean([bool(rare_calls(scenario_of(table, 0, True).inference)) for table in tables])
    print(f"{rare:.1%} of the auctions are called unlike those that the model knows.")


def lead_costs(table: Table, deals: int, objective: str) -> list[float]:
    """The tricks that the advised lead costs with the auction and without, and that the real one cost.

    Of cards that tie, the first is led.
    """
    start = scenario_of(table, 0, True)
    names = list(map(card_name, cards_in(table.hands[start.play.first_leader])))
    [tricks] = solver.card_tricks(np.array([table.hands]), start.play)
    advised = [advice(scenario_of(table, 0, infer), deals, objective) for infer in (True, False)]
    return [tricks.max() - tricks[names.index(card)] for card in (*advised, card_name(table.lead))]


def advice(scenario: Scenario, deals: int, objective: str) -> str:
    """The card that `analyze` advises with these options. Its look at the advice without the auction is skipped."""
    position = TrickPosition(replace(scenario, objective=Objective(objective)).view())
    return position.actions[analyze_position(position, Runner(1), deals=deals, belief=False).verdict.play[0]]


def leads(tables: list[Table], options: argparse.Namespace) -> None:
    work = (delayed(lead_costs)(table, options.deals, options.objective) for table in tables)
    rows = []
    for row in Parallel(options.jobs, return_as="generator")(work):
        rows.append(row)
        if len(rows) % 250 == 0 or len(rows) == len(tables):
            with_auction, without, real = np.array(rows).T
            print(
                f"{len(rows)} tables: with {_mean(with_auction)}, without {_mean(without)}, real {_mean(real)};",
                f"gain on without {_mean(without - with_auction)}, on the table {_mean(real - with_auction)}",
                flush=True,
            )


def time(tables: list[Table], options: argparse.Namespace) -> None:
    cardsearch.analyze(scenario_of(tables[0], 0, False), deals=1)
    for deals in (100, None):
        seconds = [
            [_seconds(scenario_of(table, 0, infer), deals, options) for infer in (True, False)] for table in tables
        ]
        with_auction, without = np.array(seconds).T
        for name, each in (("with", with_auction), ("without", without), ("added", with_auction - without)):
            print(
                f"deals={deals}, {name}: median {np.median(each):.2f} s, mean {each.mean():.2f}, most {each.max():.2f}"
            )


def _seconds(scenario: Scenario, deals: int | None, options: argparse.Namespace) -> float:
    start = perf_counter()
    cardsearch.analyze(scenario, deals=deals, jobs=options.jobs).to_dict()
    return perf_counter() - start


def _mean(values: np.ndarray) -> str:
    return f"{values.mean():.3f} ± {values.std(ddof=1) / np.sqrt(len(values)):.3f}"


def main() -> None:
    jobs = {"odds": odds, "leads": leads, "time": time}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=jobs)
    parser.add_argument("file", type=Path)
    parser.add_argument("--tables", type=int, default=2000)
    parser.add_argument("--deals", type=int, default=32, help="for each advised lead")
    parser.add_argument("--objective", default="tricks")
    parser.add_argument("--plain", action="store_true", help="give the odds without inference too")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    tables = [table for table in read_tables(options.file) if table.lead is not None]
    tables = [tables[row] for row in np.random.default_rng(0).permutation(len(tables))]
    apart = list({table.hands: table for table in tables}.values())
    jobs[options.what]((apart if len(apart) >= options.tables else tables)[: options.tables], options)


if __name__ == "__main__":
    main()
