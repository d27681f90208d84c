"""Error and regret against the number of deals: more deals cure the noise, and not the bias."""

import math
import sys
from collections.abc import Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pandas import DataFrame
from pydantic import Field

from cardsearch.analysis.sampling import Batch, Draw, solve_batches
from cardsearch.core.position import Floats
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.core.statistics import standard_error
from cardsearch.studies import StudyOptions, Tables, clustered_interval, gather, interval_columns, mean_of
from cardsearch.studies.endings.sources import example_view, from_top_cards, in_doubt
from cardsearch.studies.endings.values import ROUNDING, Valuation, prepare as prepare
from cardsearch.tricks.cards import Seat, card_name, hand_name
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.scenario import Scenario

EVERY_ENDING = "random endings"
RIGHT, TIED, WRONG = "average right", "average tied", "average wrong"
REACH = 2
"""A figure covers the truth if that lies within so many of its standard errors."""
SHARES = ("covered", "chosen_covered", "belief_covered")
MEASURES = ("error", "belief_error", "regret", "belief_regret", *SHARES)
EXAMPLES = ("spade-or-diamond", "finesse-first")
FULL_DEALS = ("trick-two", "opening-lead")


class Options(StudyOptions):
    endings: int = Field(400, ge=1, le=20_000, description="how many random endings in doubt")
    cards: int = Field(5, ge=3, le=5, description="their cards a hand")
    most_deals: int = Field(2000, ge=1, le=10_000, description="the largest sample; the others are 1, 2, 5, 10, ...")
    repeats: int = Field(1000, ge=2, le=100_000, description="samples of each size from each position")
    reference: int = Field(5000, ge=0, le=100_000, description="deals solved for each full deal; 0 leaves them out")


QUICK = {"endings": 60, "cards": 4, "repeats": 200, "reference": 100}


class Truth(NamedTuple):
    """A position's solved deals. Equal cards count as one, the lowest."""

    name: str
    cards: list[str]
    made: Floats
    """Double dummy, 1 or 0: a row a deal, and a column a card."""
    weights: Floats
    belief: Floats
    """Each card's exact value, or NaN."""


def run(options: Options, seed: int, runner: Runner) -> Tables:
    examples = gather(runner, "Valuing examples", _example_ending, EXAMPLES, "sample-size examples")
    work, key = partial(_random_ending, options.cards, seed), ("sample-size endings", options.cards, seed)
    dealt = [Truth(*each) for each in gather(runner, "Valuing endings", work, range(options.endings), key)]
    named = [Truth(*each) for each in examples]
    named += [full_deal(name, options.reference, seed, runner) for name in FULL_DEALS if options.reference]

    def samples(truth: Truth, *stream: int) -> Iterator[tuple[int, dict[str, Any]]]:
        for deals in sample_sizes(options.most_deals):
            runner.raise_if_stopped()
            rng = np.random.default_rng([seed, *stream, deals])
            yield deals, resample(truth.made, truth.weights, truth.belief, deals, options.repeats, rng)

    endings, means = DataFrame(map(_facts, dealt)), []
    for index, (truth, verdict) in enumerate(zip(dealt, endings.verdict, strict=True)):
        for deals, found in samples(truth, index, 1):
            means.append({"verdict": verdict, "deals": deals, **{name: found[name].mean() for name in MEASURES}})
        runner.progress("Resampling", index + 1, len(dealt))
    each = DataFrame(means)
    groups = {EVERY_ENDING: each, **{verdict: each[each.verdict == verdict] for verdict in (RIGHT, TIED, WRONG)}}
    summary = [
        {"group": group, "deals": deals, "endings": len(rows), **_means({name: rows[name] for name in MEASURES})}
        for group, table in groups.items()
        for deals, rows in table.groupby("deals")
    ]
    curves = [
        {"position": truth.name, "deals": deals, "repeats": options.repeats, **_means(found)}
        for index, truth in enumerate(named)
        for deals, found in samples(truth, index, 2)
    ]
    return {
        "summary": DataFrame(summary),
        "curves": DataFrame(curves),
        "positions": DataFrame(map(_facts, named)),
        "endings": endings,
    }


def sample_sizes(most: int) -> list[int]:
    ladder = (step * 10**power for power in range(len(str(most))) for step in (1, 2, 5))
    return [*(deals for deals in ladder if deals < most), most]


def _means(samples: dict[str, ArrayLike]) -> dict[str, float]:
    row: dict[str, float] = {}
    means = {name: mean_of(sample) for name, sample in samples.items()}
    for name, mean in means.items():
        row[name], row[f"{name}_stderr"], _ = mean
    for name in SHARES:
        row |= interval_columns(name, clustered_interval(*means[name]))
    return row


def _facts(truth: Truth) -> dict[str, Any]:
    averages, cards = truth.weights @ truth.made / truth.weights.sum(), np.array(truth.cards)
    tempting, regrets = averages > averages.max() - ROUNDING, truth.belief.max() - truth.belief
    exact, sound = not np.isnan(regrets).any(), regrets < ROUNDING
    verdict = RIGHT if sound[tempting].all() else TIED if sound[tempting].any() else WRONG
    return {
        "position": truth.name,
        "solved": len(truth.made),
        "clairvoyant": averages.max(),
        "clairvoyant_stderr": 0.0 if exact else mean_of(truth.made[:, averages.argmax()]).stderr,
        "best_by_average": " ".join(cards[tempting]),
        "belief": truth.belief.max(),
        "best_by_belief": " ".join(cards[sound]),
        "cost": regrets[tempting].mean(),
        "verdict": verdict if exact else "",
    }


def resample(
    made: Floats, weights: Floats, belief: Floats, deals: int, repeats: int, rng: np.random.Generator
) -> dict[str, Floats]:
    """Each of the `MEASURES`, for each of `repeats` samples drawn with replacement.

    `made` holds 1 or 0, a row a deal and a column a card. `belief` is NaN where it is unknown. Cards that tie in a
    sample share the choice equally.
    """
    rows, kinds = np.unique(made, axis=0, return_inverse=True)
    chances = np.bincount(kinds.ravel(), weights) / weights.sum()
    truth = chances @ rows
    makes = rng.multinomial(deals, chances, repeats) @ rows.astype(np.int64)
    estimate, reach = makes / deals, REACH * _printed_errors(deals)[makes]
    tied = makes == makes.max(axis=1, keepdims=True)

    def chosen(measure: Floats) -> Floats:
        return np.asarray((tied * measure).sum(axis=1) / tied.sum(axis=1))

    error, belief_error = np.abs(estimate - truth), np.abs(estimate - belief)
    covered = np.heaviside(reach - error, 1)
    return {
        "error": chosen(error),
        "belief_error": chosen(belief_error),
        "regret": chosen(truth.max() - truth),
        "belief_regret": chosen(belief.max() - belief),
        "covered": covered.mean(axis=1),
        "chosen_covered": chosen(covered),
        "belief_covered": chosen(np.heaviside(reach - belief_error, 1)),
    }


@cache
def _printed_errors(deals: int) -> Floats:
    """The standard error that `analyze` prints, by the number of deals that a card makes."""
    order, weights = np.arange(deals), np.ones(deals)
    return np.array([standard_error((order < makes).astype(np.float64), weights, step=1) for makes in range(deals + 1)])


def full_deal(name: str, reference: int, seed: int, runner: Runner) -> Truth:
    position = TrickPosition(example_view(name))
    columns = sorted(run[-1] for run in position.equals)
    batches = (Batch(*batch, tuple(columns)) for batch in Draw(position, reference, seed).batches(position.batch_size))
    made = np.empty((0, len(columns)))
    for solved, _ in solve_batches(position, batches, runner):
        made = np.concatenate([made, solved.values[:, columns]])
        runner.progress(name, len(made), reference)
    cards = [position.actions[column] for column in columns]
    return Truth(name, cards, made, np.ones(len(made)), np.full(len(cards), math.nan))


def _example_ending(name: str, stop: StopFlag) -> tuple[Any, ...]:
    return _solved(name, Valuation(example_view(name), sys.maxsize, stop), stop)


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
