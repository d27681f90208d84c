"""Positions with their deals solved once: every deal of an ending, or a large sample of a full deal."""

import math
import sys
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from cardsearch.analysis.draw import Draw
from cardsearch.analysis.sampling import Batch, solve_batches
from cardsearch.core.position import Floats
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.formats.bridge.scenario_file import build_scenario
from cardsearch.formats.sources import example_text
from cardsearch.formats.toml import read_toml
from cardsearch.studies.design import gather
from cardsearch.studies.endings.sources import from_top_cards, in_doubt
from cardsearch.studies.endings.values import Valuation
from cardsearch.tricks.cards import Seat, card_name, hand_name
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.view import View

EXAMPLES = ("spade-or-diamond", "finesse-first")
FULL_DEALS = ("trick-two", "opening-lead")


class Truth(NamedTuple):
    """A position's solved deals. Equal cards count as one, the lowest."""

    name: str
    cards: list[str]
    made: Floats
    """Double dummy, 1 or 0: a row a deal, and a column a card."""
    weights: Floats
    belief: Floats
    """Each card's exact value, or NaN."""


def example_endings(runner: Runner) -> list[Truth]:
    found = gather(runner, "Valuing examples", _example_ending, EXAMPLES, "sample-size examples")
    return [Truth(*fields) for fields in found]


def random_endings(number: int, size: int, seed: int, runner: Runner) -> list[Truth]:
    work, key = partial(_random_ending, size, seed), ("sample-size endings", size, seed)
    return [Truth(*fields) for fields in gather(runner, "Valuing endings", work, range(number), key)]


def full_deal(name: str, reference: int, seed: int, runner: Runner) -> Truth:
    position = TrickPosition(_example(name))
    columns = sorted(run[-1] for run in position.equals)
    batches = (Batch(*batch, tuple(columns)) for batch in Draw(position, reference, seed).batches(position.batch_size))
    made = np.empty((0, len(columns)))
    for solved, _ in solve_batches(position, batches, runner):
        made = np.concatenate([made, solved.values[:, columns]])
        runner.progress(name, len(made), reference)
    cards = [position.actions[column] for column in columns]
    return Truth(name, cards, made, np.ones(len(made)), np.full(len(cards), math.nan))


def _example(name: str) -> View:
    """Read the bundled example, even where a file has its name."""
    return build_scenario(read_toml(example_text(name)), name).view()


def _example_ending(name: str, stop: StopFlag) -> tuple[Any, ...]:
    return _solved(name, Valuation(_example(name), sys.maxsize, stop), stop)


def _random_ending(size: int, seed: int, index: int, stop: StopFlag) -> tuple[Any, ...]:
    """Solve the first ending in doubt of this index's own stream."""
    rng = np.random.default_rng([seed, index])
    while True:
        ending = from_top_cards(size, rng)
        valuation = Valuation(ending.view(), sys.maxsize, stop)
        if in_doubt(valuation.clairvoyant):
            return _solved(_name(ending), valuation, stop)


def _name(ending: Scenario) -> str:
    north, south = (hand_name(ending.hands[seat] or 0) for seat in (Seat.N, Seat.S))
    trump, need = "NT" if ending.play.trump is None else ending.play.trump.name, ending.view().stakes.need
    return f"N {north} S {south} unseen {hand_name(ending.unseen)} need {need} in {trump}"


def _solved(name: str, valuation: Valuation, stop: StopFlag) -> tuple[Any, ...]:
    """A `Truth` as a plain tuple, which a checkpoint can hold."""
    ending, cards = valuation.ending, sorted(valuation.averages)
    position, names = TrickPosition(ending.view), list(map(card_name, cards))
    columns = list(map(position.actions.index, names))
    belief = np.array([valuation.belief_of(card).low for card in cards])
    return name, names, position.values(ending.deals, stop, columns)[:, columns], ending.weights, belief
