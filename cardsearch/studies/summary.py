"""The statistics of a study's sample."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_NORMAL_95 = 1.959964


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


def share_interval(hits: int, cases: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest where no case or every case is a hit."""
    if not cases:
        return 0.0, 1.0
    pull = _NORMAL_95**2
    middle, half = hits + pull / 2, _NORMAL_95 * math.sqrt(hits * (cases - hits) / cases + pull / 4)
    return max(0.0, (middle - half) / (cases + pull)), min(1.0, (middle + half) / (cases + pull))
