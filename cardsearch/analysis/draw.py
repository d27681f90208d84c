"""Which deals a run uses. `analyze` and `deal` both ask here, so they cannot disagree."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cardsearch.core.position import Deals, DealSource, Floats
from cardsearch.core.statistics import LOOKS


@dataclass(frozen=True)
class Draw:
    """The deals that `--deals` and `--seed` choose from a source, in the order in which they are solved."""

    source: DealSource
    asked: int | None
    seed: int

    @property
    def complete(self) -> bool:
        """Whether this is every deal once, rather than a sample."""
        count = self.source.count
        return count is not None and (self.source.small if self.asked is None else count <= self.asked)

    @property
    def open_ended(self) -> bool:
        """Whether the run may stop short of `size`, once the choice is settled."""
        return self.asked is None and not self.complete

    @property
    def size(self) -> int:
        return (self.source.count if self.complete else self.asked) or LOOKS[-1]

    def batches(self, most: int, skip: int = 0) -> Iterator[tuple[Deals, Floats]]:
        """The deals after the first `skip`, and their weights, at `most` so many at a time."""
        drawn = 0
        for deals, weights in self._blocks():
            end = min(len(deals), self.size - drawn)
            for start in range(max(0, skip - drawn), end, most):
                batch = slice(start, min(start + most, end))
                yield deals[batch], weights[batch]
            drawn += end
            if drawn == self.size:
                return

    def _blocks(self) -> Iterator[tuple[Deals, Floats]]:
        if self.complete:
            deals, weights = self.source.every_deal()
            # Shuffled, so that a run cut short has still solved a fair sample.
            order = np.random.default_rng(self.seed).permutation(len(deals))
            yield deals[order], weights[order]
        else:
            for deals in self.source.sample(self.seed):
                yield deals, np.ones(len(deals))
