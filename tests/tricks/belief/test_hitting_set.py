import numpy as np
import pytest

from cardsearch.tricks.belief.endings.hitting_set import _FOR_PROOFS, HittingSet

ITEMS = 12
SUBSETS = np.arange(1 << ITEMS)[:, None] >> np.arange(ITEMS) & 1
WEIGHTS = {
    "whole and far apart": lambda rng: rng.choice([1, 10**9], ITEMS) + rng.integers(0, 3, ITEMS),
    "whole and nearly equal": lambda rng: 10**9 + rng.integers(0, 5, ITEMS),
    "tiny": lambda rng: 10 ** rng.uniform(-20, 0, ITEMS),
    "huge": lambda rng: 10 ** rng.uniform(10, 40, ITEMS),
}


@pytest.mark.parametrize("seconds", [-1, 1e-4, 60])
@pytest.mark.parametrize("kind", WEIGHTS)
def test_the_least_loss_is_never_overstated_however_unequal_the_weights_or_short_the_time(kind, seconds):
    for rng in map(np.random.default_rng, range(6)):
        weights = WEIGHTS[kind](rng).astype(float)
        sacrifice, allowed = HittingSet(weights), np.ones(len(SUBSETS), bool)
        for _ in range(20):
            conflict = np.sort(rng.choice(ITEMS, rng.integers(2, 4), replace=False))
            sacrifice.require(conflict, 1)
            allowed &= SUBSETS[:, conflict].any(axis=1)
        least, second = np.unique(SUBSETS[allowed] @ weights)[:2]
        sacrifice.solve(second, seconds)
        sacrifice.insist()
        finished = sacrifice.solve(second, seconds)
        assert sacrifice.surely <= least + 1e-12 * weights.sum()
        assert sacrifice.proves(least) or not finished


def test_highs_knows_every_option_that_it_is_given():
    sacrifice = HittingSet(np.ones(2))
    sacrifice.insist()
    assert {option: sacrifice._highs.getOptionValue(option)[1] for option in _FOR_PROOFS} == _FOR_PROOFS
