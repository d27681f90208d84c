"""A census of endings: how often averaging over clairvoyance has a gap or picks the wrong card, and at what cost.

In its tables, whatever rests on a belief value has a low and a high column, which are equal where it is exact.
"""

import math
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, NamedTuple

import numpy as np
from pandas import DataFrame
from pydantic import Field

from cardsearch.core.errors import StoppedError
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.studies import StudyOptions, Tables, gather, interval_columns, mean_of, share_interval
from cardsearch.studies.endings.sources import cut, example_view, from_top_cards, in_doubt, played_deal, recorded_deals
from cardsearch.studies.endings.values import ROUNDING, Span, Valuation, prepare as prepare
from cardsearch.tricks.cards import card_names, hand_name
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.scoring import strain_name

TOP_CARDS, PLAYED, RECORDED = "top cards", "played", "recorded"
IN_DOUBT, ALL = "in doubt", "all"

BOUNDS = ("low", "high")
COUNTS = {"gaps": "gap", "wrong": "least_cost", "risky": "most_cost", "non_local": "non_locality"}
"""Each count is of the endings in which this measure is above zero."""
MEANS = ("gap", "cost", "non_locality")
EXAMPLES = ("finesse-or-exit", "spade-or-diamond")
"""The endings that the manual shows. The study says how unusual they are."""
_BATCH = 4
_UNMEASURED = Span(math.nan, math.nan)


class Options(StudyOptions):
    cards: list[Annotated[int, Field(ge=2, le=8)]] = Field([3, 4, 5, 6], min_length=1, description="Cards a hand.")
    endings: int = Field(
        400, ge=1, le=10**6, description="From the top cards, for each size. Each card above four halves it."
    )
    deals: int = Field(320, ge=0, le=10**6, description="Random deals to play down. Each is cut at every size.")
    record: str | None = Field(None, description="A PBN or LIN file, whose boards are cut at every size too.")
    steps: int = Field(10_000, ge=0, le=10**7, description="For each card's belief search, which then gives bounds.")
    local_cards: int = Field(4, ge=0, le=6, description="The largest size at which non-locality is measured.")


QUICK = {"endings": 24, "deals": 20, "steps": 1000}


class _Rules(NamedTuple):
    """What every outcome depends on, beside its task."""

    seed: int
    steps: int
    local_cards: int


class _Task(NamedTuple):
    source: str
    sizes: tuple[int, ...]
    numbers: tuple[int, ...]
    deal: Scenario | None = None
    """Only a record's task has one."""


def run(options: Options, seed: int, runner: Runner) -> Tables:
    rules, tasks = _Rules(seed, options.steps, options.local_cards), list(_tasks(options))
    found = gather(runner, "Valuing endings", partial(_value, rules), tasks, ("endings", rules))
    endings = DataFrame([row for rows in found for row in rows])
    examples = {name: Valuation(example_view(name), sys.maxsize, StopFlag()) for name in EXAMPLES}
    measures = [f"{name}_{side}" for name in ("gap", "cost") for side in BOUNDS]
    return {
        "summary": summary_of(endings),
        "faults": faults_of(endings),
        "examples": places_of(examples, endings),
        "endings": endings[["source", "cards", "number", "clairvoyant", *measures]].round(6),
    }


def _tasks(options: Options) -> Iterator[_Task]:
    sizes = tuple(sorted(set(options.cards)))
    for number, deal in enumerate(() if options.record is None else recorded_deals(options.record)):
        yield _Task(RECORDED, sizes, (number,), deal)
    yield from (_Task(PLAYED, sizes, numbers) for numbers in _batches(options.deals))
    for size in sizes:
        count = max(1, options.endings >> max(0, size - 4))
        yield from (_Task(TOP_CARDS, (size,), numbers) for numbers in _batches(count))


def _batches(count: int) -> Iterator[tuple[int, ...]]:
    return (tuple(range(start, min(start + _BATCH, count))) for start in range(0, count, _BATCH))


def _value(rules: _Rules, task: _Task, stop: StopFlag) -> list[dict[str, Any]]:
    rows = []
    with suppress(StoppedError):
        for number in task.numbers:
            for valued in _endings(rules, task, number, stop):
                local = valued.ending.view.layout.tricks_left <= rules.local_cards
                rows.append(row_of(task.source, number, valued, local))
    return rows


def _endings(rules: _Rules, task: _Task, number: int, stop: StopFlag) -> Iterator[Valuation]:
    if task.source == TOP_CARDS:
        for size in task.sizes:
            rng = np.random.default_rng([rules.seed, size, number])
            while not in_doubt((valued := Valuation(from_top_cards(size, rng).view(), rules.steps, stop)).clairvoyant):
                pass
            yield valued
    else:
        deal = task.deal or played_deal(np.random.default_rng([rules.seed, 0, number]), stop)
        cuts = (cut(deal, size) for size in task.sizes)
        yield from (Valuation(ending.view(), rules.steps, stop) for ending in cuts if ending)


def row_of(source: str, number: int, valued: Valuation, local: bool) -> dict[str, Any]:
    """One ending: enough to set it up again with `analyze`, and its measures."""
    view = valued.ending.view
    layout, play, declarer = view.layout, view.layout.play, view.stakes.declarer
    spans = {
        "belief": valued.belief,
        "gap": valued.gap,
        "cost": valued.cost,
        "least_cost": valued.least_cost,
        "most_cost": valued.most_cost,
        "non_locality": valued.non_locality if local else _UNMEASURED,
    }
    return {
        "source": source,
        "cards": layout.tricks_left,
        "number": number,
        "declarer": declarer.name,
        "hand": hand_name(layout.hands[declarer] or 0),
        "dummy": hand_name(layout.hands[declarer.partner] or 0),
        "unseen": hand_name(layout.unseen),
        "trump": strain_name(play.trump),
        "need": view.stakes.need,
        "leader": play.first_leader.name,
        "play": card_names(play.cards),
        "tempting": card_names(valued.tempting),
        "finished": all(spans[name].exact for name in ("belief", "cost")),
        "clairvoyant": valued.clairvoyant,
        **{f"{name}_{side}": bound for name, span in spans.items() for side, bound in zip(BOUNDS, span, strict=True)},
    }


def summary_of(endings: DataFrame) -> DataFrame:
    """A row for each source, scope and size that has any ending."""
    doubtful = endings.clairvoyant.map(in_doubt)
    scopes = [(TOP_CARDS, IN_DOUBT), *((source, scope) for source in (PLAYED, RECORDED) for scope in (IN_DOUBT, ALL))]
    return DataFrame(
        {"source": source, "scope": scope, "cards": cards, **_totals(group)}
        for source, scope in scopes
        for cards, group in endings[(endings.source == source) & (doubtful | (scope == ALL))].groupby("cards")
    )


def faults_of(endings: DataFrame) -> DataFrame:
    """The endings in which the average is, or may be, plainly wrong, and those left unfinished: the dearest first."""
    faults = endings[(endings.least_cost_high > 0) | ~endings.finished]
    return faults.sort_values("least_cost_low", ascending=False, kind="stable", ignore_index=True).round(6)


def places_of(examples: Mapping[str, Valuation], endings: DataFrame) -> DataFrame:
    """How many unfiltered endings of each source and size have a gap, or a cost, as large as each example's."""
    rows = []
    for name, valued in examples.items():
        for (source, cards), group in endings[endings.source != TOP_CARDS].groupby(["source", "cards"]):
            row = {"example": name, "example_cards": valued.ending.view.layout.tricks_left}
            row |= {"source": source, "cards": cards, "endings": len(group)}
            for measure, own in (("gap", valued.gap.low), ("cost", valued.cost.low)):
                low, high = (int((group[f"{measure}_{side}"] > own - ROUNDING).sum()) for side in BOUNDS)
                counts = {f"as_large_{measure}_low": low, f"as_large_{measure}_high": high}
                row |= {measure: own, **counts, **_share_columns(f"as_large_{measure}", low, high, len(group))}
            rows.append(row)
    return DataFrame(rows, columns=None if rows else ["example"])


def _share_columns(name: str, fewest: float, most: float, endings: int) -> dict[str, float]:
    """A 95% interval for a share, which holds whatever the unfinished endings are worth."""
    known = not math.isnan(fewest)
    ends = (share_interval(fewest, endings)[0], share_interval(most, endings)[1]) if known else _UNMEASURED
    return interval_columns(f"{name}_share", ends)


def _totals(group: DataFrame) -> dict[str, float]:
    totals: dict[str, float] = {"endings": len(group), "unfinished": int((~group.finished).sum())}
    for name, measure in COUNTS.items():
        for side in BOUNDS:
            column = group[f"{measure}_{side}"]
            totals[f"{name}_{side}"] = int((column > 0).sum()) if column.notna().all() else math.nan
    for measure in MEANS:
        for side in BOUNDS:
            mean = mean_of(group[f"{measure}_{side}"])
            totals |= {f"{measure}_{side}": mean.value, f"{measure}_{side}_stderr": mean.stderr}
    for name in COUNTS:
        totals |= _share_columns(name, totals[f"{name}_low"], totals[f"{name}_high"], len(group))
    return totals
