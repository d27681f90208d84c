from dataclasses import replace

import numpy as np
import pytest

from cardsearch.core.game import CHANCE
from cardsearch.tricks.cards import Seat, Suit, card_name, cards_in
from cardsearch.tricks.dealing import Dealer
from cardsearch.tricks.game import PLAYER, TrickGame
from cardsearch.tricks.objectives import payoffs
from cardsearch.tricks.rules import Play
from cardsearch.tricks.view import Objective, Stakes, View
from tests.positions import card, cards, ending_view, hand, layout_of, random_view
from tests.search.trees import minimax_values
from tests.twins import plain_belief, plain_tricks

ROLES = ("declarer", "defender", "whist")

# For each lead, in how many of the 70 deals South succeeds: clairvoyant, then in belief.
ENDINGS = [
    (
        ("A.Q.AJ.", ".KJ.QT.", "KQJT.AT.K9.", "NT", 3),
        {"HJ": (42, 41), "HK": (42, 41), "DT": (55, 40), "DQ": (55, 40)},
    ),
    (
        ("J.AK.J.", "98..AQ.", "AKQT.Q.KT9.", "NT", 2),
        {"S8": (34, 28), "S9": (34, 28), "DQ": (0, 0), "DA": (30, 30)},
    ),
]


def deal_of(names):
    return tuple(map(hand, names.split()))


def west_leads(deal, trump=None, visible=(Seat.W, Seat.N)):
    return View(layout_of(deal, visible, Play(trump, Seat.W)), Stakes(Seat.S, 1), Objective.TRICKS)


@pytest.mark.parametrize(("ending", "expected"), ENDINGS)
def test_four_card_endings_have_their_known_values(ending, expected):
    view = ending_view(*ending)
    deals = Dealer(view.layout).every_deal().tolist()
    tricks = [plain_tricks(deal, view.layout.play) for deal in deals]
    found = {
        card_name(lead): (sum(taken[lead] >= view.stakes.need for taken in tricks), round(70 * belief, 9))
        for lead, belief in plain_belief(view, deals, [1] * 70).items()
    }
    assert found == expected


def test_a_finesse_wins_only_when_the_king_is_onside():
    play = Play(None, Seat.S, cards("S2 S5"))
    assert plain_tricks(deal_of("AQ... 76... 32... K5..."), play) == {card("SA"): 1, card("SQ"): 2}
    assert plain_tricks(deal_of("AQ... K6... 32... 75..."), play) == {card("SA"): 1, card("SQ"): 1}


def test_tricks_already_won_count_and_a_ruff_beats_an_ace():
    play = Play(Suit.H, Seat.N, cards("SA S2 S3 S4 DA"))
    assert plain_tricks(deal_of("A..A. 2.2.. 3..3. 4..4."), play) == {card("H2"): 1}


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize("objective", ["contract", "tricks", "score"])
def test_in_a_known_deal_minimax_belief_and_double_dummy_agree(role, objective):
    rng = np.random.default_rng(1)
    for _ in range(12):
        view = random_view(rng, 3, rng.integers(7), objective, role)
        deal, game = next(Dealer(view.layout).sample(0))[0], TrickGame(view)
        values = {lead: payoffs(view)[won] for lead, won in plain_tricks(deal, view.layout.play).items()}
        assert list(values) == list(cards_in(view.legal))
        assert minimax_values(game, game.state(deal), PLAYER) == values
        assert plain_belief(view, [deal], [1]) == values


@pytest.mark.parametrize("role", ROLES)
def test_belief_never_beats_seeing_the_cards(role):
    rng = np.random.default_rng(2)
    for _ in range(10):
        view = random_view(rng, 3, rng.integers(4), "tricks", role)
        deals = next(Dealer(view.layout).sample(0))[:12]
        tricks = [plain_tricks(deal, view.layout.play) for deal in deals]
        for lead, belief in plain_belief(view, deals, [1] * 12).items():
            assert belief <= np.mean([taken[lead] for taken in tricks]) + 1e-9


@pytest.mark.parametrize(
    ("names", "played"),
    [
        ("4..A.A AK2... 5..K.K 3..Q.Q", "SK"),  # the two would lose the trick
        ("AKQ... .2.2.3 765... 432...", "D2"),  # nothing matters: lowest rank, then the lower suit
    ],
)
def test_partner_plays_the_lowest_of_the_best_cards(names, played):
    deal = deal_of(names)
    game = TrickGame(west_leads(deal))
    state = game.state(deal)
    for _ in range(2):
        state = game.result(state, game.actions(state)[0])
    assert game.mover(state) == CHANCE
    assert game.actions(state) == [card(played)]


def test_dummy_appears_after_the_opening_lead_but_never_in_whist():
    deals = deal_of("A... K... Q... J..."), deal_of("K... A... Q... J...")
    bridge = west_leads(deals[0], visible=[Seat.W])
    for view, seen in (bridge, 2), (replace(bridge, stakes=Stakes(Seat.S, 1, whist=True)), 1):
        game = TrickGame(view)
        states = [game.state(deal) for deal in deals]
        assert len({game.view(state, PLAYER) for state in states}) == 1
        assert len({game.view(game.result(state, card("SJ")), PLAYER) for state in states}) == seen
