"""Conflicts in groups of deals, against the exact search of endings."""

import numpy as np
import pytest

from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.tricks.belief.endings.cards import search_ending
from cardsearch.tricks.belief.endings.items import Ending
from cardsearch.tricks.belief.full import tightening, upper_bound
from cardsearch.tricks.belief.full.groups import Group, _packed
from cardsearch.tricks.belief.lines.cutting import Cuts
from cardsearch.tricks.belief.lines.layouts import counted_seat
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.solver import search_state
from tests.known_endings import KNOWN_ENDINGS
from tests.positions import random_view
from tests.tricks.belief.test_upper_bound import Now


def most_won(view, deals):
    values = TrickPosition(view).values(deals, StopFlag())
    found = search_ending(Ending(view, deals, np.ones(len(deals))), values, Now(1))
    return round(len(deals) * max(each.bounds.least for each in found.values()))


@pytest.mark.parametrize("size", [4, 5, 6])
def test_no_strategy_wins_all_the_deals_of_a_conflict_though_each_makes(size):
    rng, checked, found, gap = np.random.default_rng(size), 0, 0, 0
    while checked < 30:
        view = random_view(rng, size, int(rng.integers(4)), "contract", "declarer")
        position = TrickPosition(view)
        deals = rng.permutation(position.every_deal()[0])[:40]
        makes = position.values(deals, StopFlag()).any(axis=1)
        with search_state(view.layout.play.trump) as state:
            group = Group(view, deals[:, counted_seat(view)] & view.layout.missing, state)
            conflicts = group.conflicts(np.ones(len(deals)))
        for conflict in conflicts[:10]:
            assert makes[conflict].all()
            assert most_won(view, deals[conflict]) < len(conflict)
            checked += 1
        loss, truth = _packed(conflicts, np.ones(len(deals))).sum(), makes.sum() - most_won(view, deals)
        assert loss <= truth + 1e-6
        found, gap = found + loss, gap + truth
    assert found >= 0.7 * gap


def test_three_deals_that_conflict_in_pairs_lose_one_and_a_half():
    assert _packed([np.array(each) for each in ([0, 1], [1, 2], [0, 2])], np.ones(3)).sum() == pytest.approx(1.5)


def test_groups_tighten_the_bound_of_pairs_and_never_take_it_significantly_below_the_truth(monkeypatch):
    monkeypatch.setattr(upper_bound, "DEFAULT_ERROR", 0.008)
    monkeypatch.setattr(tightening, "SMALLEST_ERROR", 0.012)
    gains = []
    for known in [each for each in KNOWN_ENDINGS if each.deals == 252][:3]:
        position = TrickPosition(view := known.scenario.view())
        deals = position.every_deal()[0]
        with search_state(view.layout.play.trump) as state:
            cuts = Cuts.valued(view, deals, state)
        sample = upper_bound.sample_losses(view, position.sample(0), lambda deals: np.ones(len(deals)), Now(1), 0)
        if further := tightening.further_loss(cuts, position.sample(1), sample, Runner(1).within(600), 0):
            gap = position.values(deals, StopFlag()).any(axis=1).mean() - max(known.belief.values()) / known.deals
            error = np.hypot(further.stderr, sample.shares.std() / np.sqrt(len(sample.deals)))
            assert sample.shares.mean() + further.value <= gap + 3.5 * error
            gains.append(further.value)
    assert gains
