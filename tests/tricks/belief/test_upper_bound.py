from functools import partial

import numpy as np
import pytest

import cardsearch
from cardsearch.core.position import Caveat, Solved
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.tricks.belief.endings.cards import search_ending
from cardsearch.tricks.belief.endings.items import Ending
from cardsearch.tricks.belief.full import upper_bound as sampled
from cardsearch.tricks.belief.full.pairs import Loss, conflicts, swapped, swaps_of
from cardsearch.tricks.cards import Seat, hand_of
from cardsearch.tricks.dealing import Dealer, likelihood
from cardsearch.tricks.kernel.pair_search import CONFLICT
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.solver import search_state
from tests.known_endings import KNOWN_ENDINGS
from tests.positions import card, random_view
from tests.twins import plain_belief


def swapped_pairs(rng, size):
    """Declarer's view, a deal that makes, its swaps, the deals that they give, and the kernel's outcomes."""
    while True:
        view = random_view(rng, size, int(rng.integers(4)), "contract", "declarer")
        position, play = TrickPosition(view), view.layout.play
        deal = next(position.sample(0))[0]
        makes = position.values(next(position.sample(0))[:20], StopFlag()).any(axis=1)
        if not makes[0] or makes.all():
            continue
        swaps = swaps_of(view.layout.unseen & ~hand_of(play.cards))
        swaps = swaps[np.bitwise_count(swaps & deal[view.layout.hidden[0]]) == 1]
        rivals = swapped(view, deal, swaps)
        fit = likelihood(view.layout, rivals) > 0
        with search_state(play.trump) as state:
            outcomes = conflicts(state, view, play, deal, swaps[fit])
        for rival, outcome in zip(rivals[fit], outcomes, strict=True):
            yield view, position, np.array([deal, rival]), outcome == CONFLICT


@pytest.mark.parametrize(("size", "enough"), [(3, 2), (6, 6), (8, 3)])
def test_two_deals_conflict_when_each_makes_but_no_strategy_wins_both(size, enough):
    for view, position, deals, conflict in swapped_pairs(np.random.default_rng(size), size):
        values = position.values(deals, StopFlag())
        if size == 3:
            best = max(plain_belief(view, deals, np.ones(2)).values())
        else:
            best = max(
                each.bounds.least for each in search_ending(Ending(view, deals, np.ones(2)), values, Now()).values()
            )
        assert conflict == (values.any(axis=1).all() and best < 1)
        enough -= conflict
        if not enough:
            break


class Now(Runner):
    """Thousands of tiny searches would spend their time starting threads."""

    def map(self, work, tasks):
        return (work(task, StopFlag()) for task in tasks)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_sampled_bound_is_never_significantly_below_the_truth_and_finds_most_of_the_gap(weighted, monkeypatch):
    monkeypatch.setattr(sampled, "DEFAULT_ERROR", 0.01)
    rng = np.random.default_rng(1)
    found = true = 0
    for known in (known for known in KNOWN_ENDINGS if known.deals in (252, 924)):
        position = TrickPosition(known.scenario.view())
        view, deals = position.view, position.every_deal()[0]
        weigh = partial(by_key_cards, rng.choice(np.flatnonzero(view.layout.unseen >> np.arange(62) & 1), 2 * weighted))
        weights = weigh(deals)
        values = position.values(deals, StopFlag())
        truth = max(each.bounds.least for each in search_ending(Ending(view, deals, weights), values, Now(1)).values())
        makes = np.average(values.max(axis=1), weights=weights)
        blocks = iter([rng.choice(deals, 20_000, p=weights / weights.sum())])
        shares = sampled.sample_losses(view, blocks, weigh, Now(1), seed=0).shares
        assert makes - shares.mean() >= truth - 3.5 * shares.std() / np.sqrt(len(shares)) - 1e-9
        found, true = found + shares.mean(), true + makes - truth
    assert found >= 0.6 * true


def by_key_cards(cards, deals):
    return np.prod([np.ones(len(deals))] + [1 + 2 * (deals[:, Seat.W] >> each & 1) for each in cards], axis=0)


def test_a_neighbour_must_fit_the_constraints_and_the_voids():
    keys = {"trump": "NT", "need": 2, "leader": "S", "unseen": "AQ4.Q5.KQ8.", "hands": {"N": "32.A.A.", "S": "KJ.K.T."}}
    free = Dealer(cardsearch.scenario(**keys).layout()).every_deal()
    layout = cardsearch.scenario(**keys, play="DT H5 DA D8", constraints={"E": {"hcp": "6-9"}}).layout()
    placed = free[(free[:, Seat.W] >> card("H5") & free[:, Seat.E] >> card("D8") & 1) == 1]
    fitting = placed[likelihood(layout, placed) > 0]
    assert 0 < len(fitting) < len(placed)
    assert sorted(fitting.tolist()) == sorted(Dealer(layout).every_deal().tolist())


def test_a_grand_slam_on_a_two_way_finesse_is_not_certain_whatever_the_workers(monkeypatch):
    monkeypatch.setattr(sampled, "DEFAULT_NODES", 4_000_000)
    one, two = (cardsearch.analyze("two-way-finesse", deals=50, jobs=jobs) for jobs in (1, 2))
    assert one.to_dict() == two.to_dict()
    for row in one.to_dict()["actions"]:
        assert row["clairvoyant"] == 1
        assert (row["belief_low"] or 0) < row["belief_high"]
        assert 0.5 < row["belief_high"] < 0.66 + 2 * row["belief_stderr"] < 0.7
    assert "♠Q" in repr(one)


def test_the_ceiling_counts_no_deal_on_which_a_dropped_card_might_have_made():
    values = np.array([[1, 0], [0, 1]] * 16 + [[1, np.nan], [0, np.nan]] * 34)
    solved = Solved(np.arange(100), np.ones(100), values, enumerated=False)
    sample = sampled.Sample([None] * 4, [True] * 4, [Loss(share=0.25)] * 4)
    assert sampled.ceiling_of(sample, solved).value == 0.75


def test_thirteen_top_tricks_are_certain():
    hands = {"N": "432.AKQ.AKQ.5432", "S": "AKQ.J32.J32.AKQJ"}
    result = cardsearch.analyze(cardsearch.scenario(contract="7NT", hands=hands, play="H4"), deals=50)
    assert {row["belief_high"] for row in result.to_dict()["actions"]} == {1}
    assert result.line.chance == 1


def test_where_no_conflict_is_found_that_is_not_taken_for_proof():
    view = cardsearch.load("two-way-finesse").view()
    position, solved = TrickPosition(view), cardsearch.analyze("two-way-finesse", deals=4, belief=False).findings.solved
    belief = sampled.bounded(position, solved, sampled.Sample([None] * 4, [True] * 4, [Loss()] * 4))
    assert [note.kind for note in belief.notes] == [Caveat.NO_GAP_FOUND]
    assert not any(bounds.exact for bounds in belief.bounds)
