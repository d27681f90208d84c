"""Each way of dealing by the model, beside the plain one: list every deal, and weigh it."""

from dataclasses import replace
from itertools import chain, islice

import numpy as np
import pytest

from cardsearch import scenario
from cardsearch.tricks.auction import BIDS, CALLS, Auction
from cardsearch.tricks.belief.lines.layouts import Blocks, Layouts
from cardsearch.tricks.cards import PACK, Seat, Suit, card_name, cards_in, hand_of
from cardsearch.tricks.dealing import Dealer, likelihood
from cardsearch.tricks.dealing.demands import Demand
from cardsearch.tricks.dealing.shapes_first import ShapesFirst
from cardsearch.tricks.dealing.tally import Tally
from cardsearch.tricks.evidence import Constraint, Evidence, Inference
from cardsearch.tricks.inference import expert_lead, leaning_of, rare_calls
from cardsearch.tricks.inference.network import WEIGHTS
from cardsearch.tricks.rules import Play
from cardsearch.tricks.view import Layout

LEADER = {"W": "K83.QJ72.T94.A65"}
DECLARER = {"S": "AQ4.K93.KJ85.K72", "N": "K83.A72.QT94.J65"}
PLAY = "H4 H2 HJ HK D5 D2 DQ D3 D4 D6 DK DA H5 H7 HT H3 C3 C2 CT CJ"
FIXED = {"S": {"has": "SA SQ HA HK H3 DK DJ CK C2"}, "N": {"has": "S2 S4 H4 H5 DA D2 D3 CQ C3 C4"}}
FIXED["E"] = {"has": "S5 S6 S7 H6 H8 D5 D6 C7 C8 C9"}

SMALL = {
    "declarer": {"hands": DECLARER, "play": PLAY},
    "declarer, with stated evidence": {
        "hands": DECLARER,
        "play": PLAY,
        "shown": "E: 5-9, 4+ spades",
        "weights": [{"when": "hascard(west, JS)", "factor": 3}, {"when": "clubs(east) > 3", "factor": 0.2}],
    },
    "leader": {"hands": LEADER, "constraints": FIXED},
    "third hand before dummy": {"hands": {"E": "K83.QJ72.T94.A65"}, "play": "H6"},
}
SMALL["third hand before dummy"]["constraints"] = {"S": FIXED["S"], "N": FIXED["N"], "W": FIXED["E"]}


def layout_of(auction="1NT-3NT", **keys):
    return scenario(auction=auction, **keys).layout()


def drawn(dealer):
    return np.array(list(islice(chain.from_iterable(dealer.sample(1)), 2000)))


def tally_of(deals, weights=None):
    tally = Tally()
    tally.add(deals, np.ones(len(deals)) if weights is None else weights)
    return tally


def shares(tally):
    lengths = [tally.splits.sum(axis=tuple(1 + other for other in Seat if other != seat)) for seat in Seat]
    return np.concatenate([np.ravel(each) for each in (tally.cards, tally.points, lengths)]) / tally.total


def assert_alike(deals, exact):
    """No chance is further from the exact one than five standard errors."""
    chances = shares(exact).clip(0, 1)
    errors = np.sqrt(chances * (1 - chances) / len(deals)) + 1 / len(deals)
    assert len(deals) > 1000
    assert (np.abs(shares(tally_of(deals)) - chances) / errors).max() < 5


@pytest.mark.parametrize("name", SMALL)
def test_counting_and_drawing_agree_with_weighing_every_deal(name, monkeypatch):
    layout = layout_of(**SMALL[name])
    listed = Dealer(layout)
    deals = listed.every_deal()
    weights = likelihood(layout, deals)
    assert np.ptp(np.log(weights)) > 2
    assert listed.weigh(deals) == pytest.approx(weights / weights.max())
    monkeypatch.setattr("cardsearch.tricks.dealing.LISTABLE", 0)
    dealer, exact = Dealer(layout), tally_of(deals, weights)
    assert dealer.count == len(deals) == Dealer(layout.as_stated).count
    if len(layout.hidden) == 2 or not layout.play.cards:
        assert shares(dealer.tally()) == pytest.approx(shares(exact), abs=1e-9)
    assert_alike(drawn(dealer), exact)


def test_dealing_shapes_first_agrees_with_counting():
    layout = layout_of("1S (2H) 4S", hands=LEADER, constraints={"N": {"hcp": "6-9", "shape": "any 5431, any 4432"}})
    leaning, west = leaning_of(layout), layout.hands[Seat.W]
    constraints = (*layout.evidence.constraints[:3], Constraint(has=west, lacks=PACK & ~west))
    source = ShapesFirst([Demand.of(each, 13) for each in constraints], leaning.holdings, leaning.points, leaning.cards)
    assert_alike(source.draw(np.random.default_rng(0), 40_000), Dealer(layout).tally())


def test_with_no_hand_in_view_strata_of_different_weights_keep_their_proportions(monkeypatch):
    plain = drawn(Dealer(layout_of()))
    monkeypatch.setattr("cardsearch.tricks.dealing.strata.GOOD_YIELD", 1)
    layout = layout_of(weights=[{"when": "hcp(south) >= 16", "factor": 4}])
    weighted = drawn(Dealer(layout))
    before, after = (layout.evidence.weights[0].when.holds(deals).mean() for deals in (plain, weighted))
    assert after == pytest.approx(4 * before / (1 + 3 * before), abs=0.05)


@pytest.mark.parametrize("name", ["declarer", "declarer, with stated evidence"])
def test_a_layout_weighs_as_much_as_its_deals(name):
    view = scenario(auction="1NT-3NT", **SMALL[name]).view()
    cards = [list(cards_in(view.layout.missing & suit.cards)) for suit in Suit]
    blocks = [hand_of(part) for suit in cards for part in (suit[:2], suit[2:]) if part]
    layouts, deals = Layouts(Blocks(view, tuple(blocks))), Dealer(view.layout).every_deal()
    plain = np.bincount(layouts.of_deals(deals), likelihood(view.layout, deals), len(layouts.hands))
    assert layouts.weights == pytest.approx(plain / plain.sum(), abs=1e-12)


def mean_length(layout, seat, suit):
    tally = Dealer(layout).tally()
    return tally.cards[seat, suit].sum() / tally.total


def test_a_transfer_shows_the_suit_above():
    layout = layout_of("1NT-2D-2H-3NT", hands={"W": "QJT.84.J7532.862"})
    assert mean_length(layout, Seat.N, Suit.H) == pytest.approx(5, abs=0.25)
    assert mean_length(layout, Seat.N, Suit.D) < 3.3


def test_a_king_led_shows_a_touching_honour_and_a_low_card_shows_length():
    hands = {"S": "AQ4.J93.KJ85.AJ2", "N": "K83.872.AQT4.Q65"}
    tally = Dealer(layout_of(hands=hands, play="HK")).tally()
    assert tally.cards[Seat.W, Suit.H, 2] / tally.total > 0.6
    assert mean_length(layout_of(hands=hands, play="H4"), Seat.W, Suit.H) > 3.8


def test_what_is_shown_replaces_only_that_seats_calls():
    both, one = (leaning_of(layout_of(hands=LEADER, shown=shown)) for shown in ("", "S: 10-12"))
    assert not one.holdings[Seat.S].any()
    assert not one.points[Seat.S].any()
    assert np.array_equal(one.holdings[Seat.N], both.holdings[Seat.N])


def random_auction(rng):
    auction = Auction(Seat(rng.integers(4)))
    while not auction.finished:
        seat = auction.dealer.after(len(auction.calls))
        legal = [call for call in CALLS if not auction.standing.objection(seat, call)]
        auction = replace(auction, calls=(*auction.calls, "P" if rng.random() < 0.4 else str(rng.choice(legal))))
    return auction


def test_no_auction_or_lead_rules_a_deal_out():
    rng = np.random.default_rng(0)
    longest = Auction(Seat.N, tuple(call for bid in BIDS for call in (bid, "P", "P", "X", "P", "P", "XX", "P", "P")))
    freak = np.array([[suit.cards for suit in Suit]])
    for auction in (longest.closed(), *(random_auction(rng) for _ in range(5))):
        evidence = Evidence(inference=Inference(auction, auction.contract))
        logs = leaning_of(Layout((None,) * 4, PACK, Play(None, Seat.N, (12,)), evidence)).logs(freak)
        assert np.abs(logs).max() < 300


@pytest.mark.parametrize(
    ("auction", "rare"), [("1NT-3NT", []), ("1S-2S-4S", []), ("1NT-2C-2H-4H", []), ("1C-7S", ["7S"])]
)
def test_only_a_call_that_experts_seldom_make_is_rare(auction, rare):
    assert [each.call for each in rare_calls(scenario(auction=auction).inference)] == rare


def test_the_weights_are_under_a_megabyte():
    assert WEIGHTS.stat().st_size < 10**6


@pytest.mark.parametrize(
    ("contract", "hand", "lead"),
    [("3NT", "QJT94.84.J75.862", "SQ"), ("3NT", "84.KQJT5.975.862", "HK"), ("4S", "862.9.J7532.Q864", "H9")],
)
def test_the_lead_that_the_model_expects_is_the_textbook_one(contract, hand, lead):
    leader = scenario(hands={"W": hand}, contract=contract, infer=True)
    assert card_name(expert_lead(leader.inference, Seat.W, leader.hands[Seat.W])) == lead
