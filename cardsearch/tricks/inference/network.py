"""The small neural networks behind the inference, and their weights. `benchmarks.fit_inference` fits them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.position import Floats

WEIGHTS = Path(__file__).with_name("weights.npz")

Rows = NDArray[np.float32]


class Network(NamedTuple):
    """Dense layers, with a rectifier between each and the next."""

    layers: Sequence[Floats]
    """Each is a matrix whose last row is the bias."""

    def __call__(self, inputs: Rows) -> Floats:
        first, *later = self.layers
        outputs = inputs @ first[:-1] + first[-1]
        for layer in later:
            outputs = np.maximum(outputs, 0, out=outputs) @ layer[:-1] + layer[-1]
        return np.asarray(outputs, np.float64)


@cache
def fitted(name: str) -> Network:
    """In double precision: in single, one machine's rounding would now and then give a seed another deal."""
    with np.load(WEIGHTS) as file:
        return Network([file[key].astype(np.float64) for key in sorted(file) if key.startswith(f"{name}.")])


def one_hot(numbers: NDArray[np.int64], size: int) -> Rows:
    """A row for each number. The last column is for that number or more."""
    return np.eye(size, dtype=np.float32)[np.minimum(numbers, size - 1)]
