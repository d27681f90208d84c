"""Numbers that know what they are: exact, a proved bound, or an estimate with its error. Also notes on them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum


@dataclass(frozen=True)
class Figure:
    value: float
    stderr: float | None = None
    """The standard error of an estimate. None where the value is proved."""

    @classmethod
    def measured(cls, value: float, stderr: float) -> "Figure":
        """A figure from statistics in which an error of 0 means that every case was counted."""
        return cls(float(value), float(stderr) or None)

    @property
    def proved(self) -> bool:
        return self.stderr is None


@dataclass(frozen=True)
class Bounds:
    """What is known of a value. A bound that was not computed is None. Draw conclusions from `least` and `most`."""

    low: Figure | None = None
    high: Figure | None = None

    @classmethod
    def between(cls, low: float | None, high: float | None) -> "Bounds":
        """Bounds that are proved."""
        return cls(*(None if end is None else Figure(float(end)) for end in (low, high)))

    @property
    def least(self) -> float:
        """What the value is proved to reach. An estimated bound proves nothing."""
        return self.low.value if self.low and self.low.proved else -math.inf

    @property
    def most(self) -> float:
        """What the value is proved not to exceed."""
        return self.high.value if self.high and self.high.proved else math.inf

    @property
    def exact(self) -> bool:
        return self.least == self.most


@dataclass(frozen=True)
class Note:
    """What some values assume, where their evidence came from, or why they are missing.

    `results` has a sentence for each kind.
    """

    kind: Enum
    figures: Mapping[str, object] = field(default_factory=dict, hash=False)
    """By the names that the sentence uses."""
