"""How good and how quick the default run's card is: its regret by a large sample, and its time beside DDS's."""

import argparse
import hashlib
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from benchmarks import dds
from benchmarks.problems import problems
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.analysis.sampling import Batch, Draw, solve_batches
from cardsearch.core.position import Deals, Floats
from cardsearch.core.running.runner import Runner
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.view import View

REFERENCE_SEED = 5000
"""No run under test has this seed, so none shares its deals with the reference."""

USUAL_DEALS = 1000


def reference_deals(position: TrickPosition, count: int) -> Deals:
    return np.concatenate([deals for deals, _ in Draw(position, count, REFERENCE_SEED).batches(count)])


def reference(position: TrickPosition, count: int, folder: Path, jobs: int | None) -> Floats:
    """Every card's value on `count` deals, on `jobs` workers. The folder keeps them, and only the rest are solved."""
    view, every_card = position.view, tuple(range(len(position.actions)))
    question = repr((view.stakes, view.objective, view.layout.play, reference_deals(position, 20).tolist()))
    file = folder / f"{hashlib.sha256(question.encode()).hexdigest()[:16]}.npy"
    kept = np.load(file) if file.exists() else np.empty((0, len(every_card)))
    if len(kept) < count:
        rest = Draw(position, count, REFERENCE_SEED).batches(16, skip=len(kept))
        outcomes = solve_batches(position, (Batch(*each, every_card) for each in rest), Runner(jobs))
        kept = np.concatenate([kept, *(part.values for part, _ in outcomes)])
        np.save(part_file := file.with_suffix(".part.npy"), kept)
        part_file.replace(file)
    return kept[:count]


def dds_seconds(position: TrickPosition, count: int) -> float:
    """For every card on the usual number of deals, scaled from so many."""
    records = [dds.position(deal, position.view.layout.play) for deal in reference_deals(position, count).tolist()]
    start = time.perf_counter()
    for record in records:
        dds.solve(record)
    return (time.perf_counter() - start) * USUAL_DEALS / count


def default_run(view: View, seed: int, truth: Floats) -> tuple[float, float, float, bool, float]:
    """Its regret in margins, its deals, a card's mean deals, whether it settled, and its seconds with the dealing."""
    start = time.perf_counter()
    findings = analyze_position(TrickPosition(view), Runner(1), seed=seed, belief=False)
    averages, seconds = findings.averages, time.perf_counter() - start
    assert averages is not None
    # Where cards tie, the user may take any, so the worst one counts.
    regret = (truth.max() - truth[averages.best].min()) / findings.position.scale.margin
    return regret, findings.used, float(averages.deals.mean()), averages.settled, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="seeds for each problem")
    parser.add_argument("--reference-deals", type=int, default=5000)
    parser.add_argument("--references", type=Path, help="a folder that keeps the reference values between runs")
    parser.add_argument("--jobs", type=int, help="for the references only; one a core by default")
    parser.add_argument("--dds-deals", type=int, default=100, help="DDS is timed on so many, and its time scaled")
    parser.add_argument("--only", default="", help="the problems with this in their name")
    options = parser.parse_args()
    views = {name: view for name, view in problems().items() if options.only in name}
    if not views:
        parser.error(f"no problem has {options.only!r} in its name")

    print(f"Means of {options.runs} runs. Regret is in margins, by a reference of {options.reference_deals:,} deals.")
    print(
        f"One thread each. DDS values every card: its time on {options.dds_deals} deals is scaled to {USUAL_DEALS:,}."
    )
    heads = ("regret", "worst", "within", "settled", "deals", "a card", "seconds", "DDS", "speed")
    print(f"{'problem':25}{'objective':12}", *(f"{head:>8}" for head in heads), sep="")
    regrets, speeds = [], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.references or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name, view in views.items():
            position = TrickPosition(view)
            position.prepare(belief=False)
            truth = reference(position, options.reference_deals, folder, options.jobs).mean(axis=0)
            runs = np.array([default_run(view, seed, truth) for seed in range(options.runs)])
            regret, deals, a_card, settled, ours = runs.mean(axis=0)
            theirs = dds_seconds(position, options.dds_deals)
            regrets += runs[:, 0].tolist()
            speeds.append(theirs / ours)
            print(
                f"{name:25}{view.objective:12}{regret:8.2f}{runs[:, 0].max():8.2f}{np.mean(runs[:, 0] <= 1):8.0%}"
                f"{settled:8.0%}{deals:8.0f}{a_card:8.0f}{ours:8.2f}{theirs:8.1f}{speeds[-1]:7.1f}x",
                flush=True,
            )
    within = sum(regret <= 1 for regret in regrets)
    print(f"within the margin in {within} of {len(regrets)} runs ({within / len(regrets):.1%})")
    print(f"mean regret {np.mean(regrets):.3f} margins; geometric mean {geometric_mean(speeds):.1f}x DDS's speed")


if __name__ == "__main__":
    main()
