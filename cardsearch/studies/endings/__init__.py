"""A census of endings: how often averaging over clairvoyance has a gap or picks the wrong card, and at what cost."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, NamedTuple

import numpy as np
from pandas import DataFrame
from pydantic import Field

from cardsearch.core.errors import StoppedError
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.studies.design import StudyOptions, Tables, gather
from cardsearch.studies.endings.census import PLAYED, RECORDED, TOP_CARDS, faults_of, row_of, summary_of
from cardsearch.studies.endings.sources import cut, from_top_cards, in_doubt, played_deal, recorded_deals
from cardsearch.studies.endings.values import Valuation, prepare as prepare
from cardsearch.tricks.scenario import Scenario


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

_BATCH = 4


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
    return {"summary": summary_of(endings), "faults": faults_of(endings)}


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
