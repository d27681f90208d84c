"""The chance that a line is proved to have on full deals, the bracket round it, and a check by play.

A file has a JSON object a line, with `north`, `south`, `contract`, `lead` and perhaps `where`. South is declarer.
Its `low` or `chance`, if it has one, is a figure to compare with.
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np

import cardsearch
from benchmarks.memory import peak_megabytes
from cardsearch.tricks.belief.lines.line import Line
from cardsearch.tricks.cards import cards_in
from cardsearch.tricks.objectives import target
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.rules import legal_cards
from cardsearch.tricks.solver import card_makes


def is_beaten(line: Line, deal: np.ndarray, rng: np.random.Generator) -> bool:
    """The defenders play double dummy, and at random among their best cards."""
    view, play = line.view, line.view.layout.play
    while play.won_by(view.mover.side) < target(view) and len(play.cards) < view.layout.pack.bit_count():
        if play.mover in view.controlled:
            play = play.then(line.choose(play))
        else:
            cards = np.array(list(cards_in(legal_cards(int(deal[play.mover]) & ~play.played, play.trick))))
            [beats] = card_makes(deal[None], play, view.layout.size - target(view) + 1)
            play = play.then(int(rng.choice(cards[beats == beats.max()])))
    return play.won_by(view.mover.side) < target(view)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hands", type=Path)
    parser.add_argument("--time", type=float, help="seconds a hand; by default, the budget of a run without --time")
    parser.add_argument("--play", type=int, default=0, help="how many of its proved deals each line is played on")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()

    rng, rows, played, beaten = np.random.default_rng(0), [], 0, 0
    cardsearch.analyze("two-way-finesse", time=0.5)
    print("hand  seconds  proved   given  sampled  bracket")
    for number, hand in enumerate(map(json.loads, options.hands.read_text(encoding="utf-8").splitlines()), 1):
        case = {name: hand.get(name) for name in ("north", "south", "contract", "where")}
        start = time.perf_counter()
        result = cardsearch.analyze(**case, play=hand["lead"], time=options.time, jobs=options.jobs)
        seconds, actions, low, sampled = time.perf_counter() - start, result.actions, 0.0, 0.0
        if result.line:
            line = result.line.account.line
            deals = next(TrickPosition(line.view).sample(1))
            proved = deals[line.proof.wins(deals)]
            low, sampled = line.chance, len(proved) / len(deals)
            played += len(proved[: options.play])
            beaten += sum(is_beaten(line, deal, rng) for deal in proved[: options.play])
        width = actions.belief_high.fillna(actions.clairvoyant).max() - low
        rows.append((seconds, low, hand.get("low", hand.get("chance", np.nan)), sampled, width))
        print(f"{number:4}{seconds:9.1f}", *(f"{each:7.1%}" for each in rows[-1][1:]), flush=True)
    for name, (seconds, *shares) in ("mean", np.mean(rows, axis=0)), ("median", np.median(rows, axis=0)):
        print(f"{name:6}{seconds:7.1f}", *(f"{each:7.1%}" for each in shares))
    print(f"beaten on {beaten} of {played:,} proved deals; peak memory {peak_megabytes()} MB")


if __name__ == "__main__":
    main()
