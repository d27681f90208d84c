from collections import Counter
from dataclasses import replace
from itertools import islice
from math import comb, sqrt

import numpy as np
import pytest

import cardsearch
from cardsearch.core.errors import CardsearchError
from cardsearch.formats.bridge.conditions import parse_condition
from cardsearch.tricks.cards import Seat, card_name, cards_in, hand_of, place_of, points_of, suit_of
from cardsearch.tricks.dealing import Dealer, likelihood
from cardsearch.tricks.evidence import Evidence, Weight
from cardsearch.tricks.rules import equal_cards
from tests.positions import card, layout_of, random_deal, random_play
from tests.tricks.test_dealing import NORTH, SOUTH, assert_frequency, brute_force, full_layout, sampled

NINE_TRUMPS = {
    "contract": "7S",
    "hands": {"N": "KT987.AKQ.AKQ.32", "S": "A654.432.432.AKQ"},
    "play": "H5 HA H6 H2 C2 C4 CA C5 SA S2 S7 SQ S4 S3",
}
"""East drops the queen under the ace. West follows twice, and North must finesse or play the king."""


def weighted(layout, *weights):
    stated = tuple(Weight(parse_condition(when), factor) for when, factor in weights)
    return replace(layout, evidence=replace(layout.evidence, weights=stated))


def chance_of_the_play(layout, deal):
    """The definition: replay the cards, and count the honours that each one was picked from."""
    play, chance = layout.play, 1.0
    for turn, (seat, played) in enumerate(zip(play.seats, play.cards, strict=True)):
        if turn % 4 and seat in layout.hidden and place_of(played) < 5:
            live = layout.pack & ~hand_of(play.cards[: turn // 4 * 4])
            run = next(run for run in equal_cards(deal[seat] & live, live) if played in run)
            chance /= sum(place_of(each) < 5 for each in run)
    return chance


def test_each_deal_weighs_the_chance_that_its_holders_picked_the_honours_seen():
    rng, uneven = np.random.default_rng(0), 0
    for _ in range(100):
        deal = random_deal(rng, 4)
        layout = layout_of(deal, rng.permutation(4)[:2].tolist(), random_play(rng, deal, rng.integers(2, 12)))
        dealer = Dealer(layout)
        deals = dealer.every_deal()
        expected = np.array([chance_of_the_play(layout, each) for each in deals.tolist()])
        weights = dealer.weigh(deals)
        assert likelihood(layout, deals) == pytest.approx(expected)
        assert weights / weights.sum() == pytest.approx(expected / expected.sum())
        assert np.gcd.reduce(weights.astype(int)) == 1
        assert (weights == weights.round()).all()
        uneven += np.ptp(weights) > 0
    assert uneven > 10


@pytest.mark.parametrize(("restricted", "finesse"), [(True, 9 / 14), (False, 9 / 19)])
def test_after_the_queen_drops_only_restricted_choice_favours_the_finesse(restricted, finesse):
    """West has 9 vacant places for the jack, and East 10, which count half."""
    scenario = cardsearch.scenario(**NINE_TRUMPS, restricted_choice=restricted)
    found = cardsearch.analyze(scenario, deals=1500, belief=False).actions.set_index("action")
    assert found.clairvoyant["ST"] == pytest.approx(finesse, abs=4 * found.stderr["ST"])
    assert found.clairvoyant["SK"] == pytest.approx(1 - finesse, abs=4 * found.stderr["SK"])
    assert (found.clairvoyant["ST"] > found.clairvoyant["SK"]) == restricted


def test_in_an_ending_restricted_choice_gives_exact_belief_values():
    hands = {"N": "KT9...A", "S": "A54...2"}
    ending = cardsearch.scenario(
        trump="S", need=4, leader="S", unseen="QJ32.5432..", hands=hands, play="SA S2 S9 SQ S4 S3"
    )
    found = cardsearch.analyze(ending).actions.set_index("action")
    # Four deals give West the jack and one heart. Six give East the jack, and count half.
    assert found.belief_low["ST"] == found.belief_high["ST"] == pytest.approx(4 / 7)
    assert found.belief_low["SK"] == found.belief_high["SK"] == pytest.approx(3 / 7)


def test_a_queen_led_does_not_make_the_jack_less_likely():
    keys = {"contract": "4S", "hands": {"N": NORTH, "S": SOUTH}, "play": "HQ"}
    deals = cardsearch.deal(cardsearch.scenario(**keys), deals=4000).per_deal
    assert_frequency(sum("J" in west.split(".")[1] for west in deals.W), 4000, 12 / 25)
    on, off = (
        cardsearch.analyze(cardsearch.scenario(**keys, restricted_choice=each), deals=20, belief=False)
        for each in (True, False)
    )
    assert on.per_deal.equals(off.per_deal)


@pytest.mark.parametrize("listable", [0, 50_000])
@pytest.mark.parametrize("hidden", [2, 3, 4])
def test_deals_are_drawn_in_proportion_to_their_weights(hidden, listable, monkeypatch):
    monkeypatch.setattr("cardsearch.tricks.dealing.LISTABLE", listable)
    monkeypatch.setattr("cardsearch.tricks.dealing.strata.GOOD_YIELD", 0.9)
    rng = np.random.default_rng(hidden)
    deal = random_deal(rng, (4, 2, 2)[hidden - 2])
    layout = layout_of(deal, [Seat.N, Seat.S][: 4 - hidden], random_play(rng, deal, hidden - 2))
    last, other = (card_name(next(cards_in(deal[seat] & ~hand_of(layout.play.cards)))) for seat in (Seat.W, Seat.E))
    suit = suit_of(card(last)).word
    layout = weighted(
        layout,
        (f"hascard(west, {last[::-1]}) and hcp(east) >= {points_of(deal[Seat.E])}", 4),
        (f"{suit}(west) + hcp(east) > 4", 0.4),
        (f"not hascard(east, {last[::-1]})", 0.5),
        (f"hascard(east, {other[::-1]})", 2),
        (f"hascard(west, {other[::-1]}) and {suit}(east) == 0", 0),
    )
    deals = brute_force(layout)
    weights = likelihood(layout, np.array(deals))
    fitting = {deal: weight for deal, weight in zip(deals, weights, strict=True) if weight}
    dealer = Dealer(layout)
    assert dealer.count == len(fitting)
    seen = Counter(sampled(dealer, trials := 60 * len(fitting)))
    assert set(seen) <= set(fitting)
    expected = {deal: trials * weight / weights.sum() for deal, weight in fitting.items()}
    chi_square = sum((seen[deal] - times) ** 2 / times for deal, times in expected.items())
    assert abs(chi_square - len(fitting)) < 4.5 * sqrt(2 * len(fitting))


def test_a_huge_factor_on_a_rare_hand_is_dealt_at_once():
    dealer = Dealer(weighted(full_layout(NORTH, SOUTH), ("hearts(west) == 8 and hcp(west) == 13", 100_000)))
    rare = Dealer(
        replace(
            full_layout(NORTH, SOUTH), evidence=Evidence(where=parse_condition("hearts(west) == 8 and hcp(west) == 13"))
        )
    )
    chance = 100_000 * rare.count / (comb(26, 13) + 99_999 * rare.count)
    heavy = sum(points_of(west) == 13 and (west >> 16 & 0x1FFF).bit_count() == 8 for *_, west in sampled(dealer, 3000))
    assert_frequency(heavy, 3000, chance)
    assert dealer.reach(100) >= 10


@pytest.mark.parametrize("factor", [3, 1000])
def test_a_factor_on_every_unseen_card_needs_no_rejection(factor):
    layout = full_layout(NORTH, SOUTH)
    unseen = list(cards_in(layout.unseen))
    weights = (
        (f"hascard({('west', 'east')[at % 2]}, {card_name(each)[::-1]})", factor) for at, each in enumerate(unseen)
    )
    dealer = Dealer(weighted(layout, *weights))
    assert dealer.reach(100) == 100
    # Where West has n of the 13 cards that favour West, East has n of East's.
    masses = [comb(13, n) ** 2 * float(factor) ** (2 * n) for n in range(14)]
    seen = Counter((west & hand_of(unseen[::2])).bit_count() for *_, west in sampled(dealer, 4000))
    for n in range(7, 14):
        assert_frequency(seen[n], 4000, masses[n] / sum(masses))


def test_a_factor_for_each_number_of_points_is_dealt_at_once():
    dealer = Dealer(weighted(full_layout(NORTH, SOUTH), *((f"hcp(west) == {points}", 50) for points in range(3, 14))))
    assert dealer.reach(100) >= 5


def test_a_factor_of_zero_takes_its_deals_out_of_the_count():
    layout = full_layout(NORTH, SOUTH)
    assert Dealer(weighted(layout, ("hascard(west, QH)", 0))).count == comb(25, 13)
    assert Dealer(weighted(layout, ("hcp(west) + spades(west) > 9", 0))).count is None
    with pytest.raises(CardsearchError, match=r"no deal in which `hcp\(west\) < 15` is false \(its factor is 0\)"):
        Dealer(weighted(layout, ("hcp(west) < 15", 0)))


@pytest.mark.parametrize(("factor", "weights"), [(3, {1, 3}), (0.4, {2, 5}), (1 / 3, {1, 3}), (1e300, {1e-300, 1})])
def test_enumerated_weights_are_whole_numbers_where_they_can_be(factor, weights):
    dealer = Dealer(weighted(cardsearch.load("spade-or-diamond").layout(), ("hascard(west, AS)", factor)))
    assert np.unique(dealer.weigh(dealer.every_deal())) == pytest.approx(sorted(weights), abs=0, rel=1e-9)


def test_a_dealer_whose_set_up_is_cut_short_still_deals_in_proportion():
    weights = [{"when": "hcp(west) >= 11", "factor": 3}, {"when": "spades(west) >= 2", "factor": 0.5}]
    hands = {"N": "K742.A62.952.K63", "S": "AQJ85.K4.A73.Q92"}
    layout = cardsearch.scenario(contract="4S", play="HQ", hands=hands, weights=weights).layout()
    blocks = (np.concatenate(list(islice(Dealer(layout, due).sample(0), 12))) for due in (False, True))
    usual, hurried = (layout.evidence.weights[0].when.holds(deals).mean() for deals in blocks)
    assert hurried == pytest.approx(usual, abs=0.04)


def test_a_time_limit_reaches_the_dealers_set_up(monkeypatch):
    monkeypatch.setattr("cardsearch.tricks.dealing.strata.Strata._cut", lambda *_: pytest.fail("it cut past the limit"))
    weights = [{"when": f"hcp(west) >= {points} and clubs(west) > 2", "factor": 3} for points in range(5, 15)]
    lead = cardsearch.scenario(contract="4S", hands={"E": "K742.A62.952.K63"}, declarer="N", weights=weights)
    assert cardsearch.analyze(lead, time=1e-6).to_dict()["cut_short"]
