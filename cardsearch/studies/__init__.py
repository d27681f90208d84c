"""What the studies share: their design, how they run their tasks, and the statistics of a sample.

A study is a module with `Options`, `QUICK`, `prepare()` and `run(options, seed, runner)`.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pandas import DataFrame
from pydantic import BaseModel, ConfigDict

from cardsearch.core.running.runner import Runner
from cardsearch.core.running.stop import Outcome, Task, Work

Tables: TypeAlias = dict[str, DataFrame]
"""Each table has a name that is fit for a file."""
_NORMAL_95 = 1.959964
_NO_SPREAD = 1e-9


class StudyOptions(BaseModel):
    """What a user may change in a study. Each field has a default, limits and a description."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Study(Protocol):
    Options: type[StudyOptions]
    QUICK: Mapping[str, Any]
    """The options that `--quick` changes."""

    def prepare(self) -> None:
        """Import the searches that `run` uses."""

    def run(self, options: Any, seed: int, runner: Runner) -> Tables:
        """The same options and seed give the same tables, whatever the workers."""


def gather(runner: Runner, stage: str, work: Work[Task, Outcome], tasks: Sequence[Task], key: object) -> list[Outcome]:
    """Each task's outcome, in order. `stage` names the progress, and `key` is all else that the outcomes depend on.

    Raises `StoppedError` if the run is cancelled, since the tasks that were quick to finish are no fair sample.
    """
    outcomes: list[Outcome] = []
    runner.progress(stage, 0, len(tasks))
    with closing(runner.map_anywhere(work, tasks, key=key)) as finished:
        for _, outcome in finished:
            outcomes.append(outcome)
            runner.progress(stage, len(outcomes), len(tasks))
    runner.raise_if_stopped()
    return outcomes


class Mean(NamedTuple):
    value: float
    stderr: float
    """It is NaN where there are fewer than two cases."""
    cases: int


def mean_of(sample: ArrayLike) -> Mean:
    values = np.asarray(sample, float)
    cases = len(values)
    stderr = float(values.std(ddof=1)) / math.sqrt(cases) if cases > 1 else math.nan
    return Mean(float(values.mean()) if cases else math.nan, stderr, cases)


def share_interval(hits: float, cases: float) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest where no case or every case is a hit."""
    if not cases:
        return 0.0, 1.0
    pull = _NORMAL_95**2
    middle, half = hits + pull / 2, _NORMAL_95 * math.sqrt(hits * (cases - hits) / cases + pull / 4)
    return max(0.0, (middle - half) / (cases + pull)), min(1.0, (middle + half) / (cases + pull))


def clustered_interval(share: float, stderr: float, clusters: int) -> tuple[float, float]:
    """A 95% interval for a share whose cases come in independent clusters, given an error that allows for them.

    It is Wilson's, for the number of independent cases that would have that error. Where the clusters do not differ,
    the error says nothing, and each cluster counts as one case.
    """
    if math.isnan(share):
        return math.nan, math.nan
    cases = share * (1 - share) / stderr**2 if stderr > _NO_SPREAD else clusters
    return share_interval(share * cases, cases)


def interval_columns(name: str, interval: tuple[float, float]) -> dict[str, float]:
    """The ends of a 95% interval. A plain `_low` or `_high` is a proved bound instead."""
    return {f"{name}_ci_low": interval[0], f"{name}_ci_high": interval[1]}
