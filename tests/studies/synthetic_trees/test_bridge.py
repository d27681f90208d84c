from math import comb

import numpy as np

from cardsearch.core.running.runner import StopFlag
from cardsearch.studies.synthetic_trees.measuring import contract_of, deals_that_fit, last_pair, whole_deals
from cardsearch.tricks.cards import Seat, Suit, cards_in
from cardsearch.tricks.game import Remainder
from cardsearch.tricks.rules import Play
from cardsearch.tricks.view import Stakes

ONE_SUIT_EACH = [suit.cards for suit in Suit]


def test_thirteen_trumps_are_bid_to_a_grand_slam():
    assert contract_of(ONE_SUIT_EACH, StopFlag()) == (Suit.S, Stakes(Seat.N, 13))


def test_dummy_and_a_void_each_rule_deals_out():
    stakes, play = Stakes(Seat.N, 13), Play(Suit.S, Seat.E)
    assert deals_that_fit(ONE_SUIT_EACH, play, stakes) == comb(39, 13) * comb(26, 13)
    heart, diamond, club = (next(cards_in(suit.cards)) for suit in (Suit.H, Suit.D, Suit.C))
    assert deals_that_fit(ONE_SUIT_EACH, play.then(heart), stakes) == comb(25, 12)
    assert deals_that_fit(ONE_SUIT_EACH, play.then(heart).then(diamond).then(club), stakes) == 1


def test_the_last_pair_starts_with_the_result_at_the_table_and_some_last_choices_matter():
    rng, mattered = np.random.default_rng(0), 0
    for deal in whole_deals(0, 40):
        play = Play(Suit.H, Seat.W)
        for _ in range(52):
            play = play.then(int(rng.choice(Remainder.after(deal, play).legal)))
        taken = play.won_by(Seat.S.side)
        for need in {max(taken, 1), min(taken + 1, 13)}:
            made, otherwise = last_pair(deal, play, Stakes(Seat.S, need), rng)
            assert made == (taken >= need)
            mattered += made != otherwise
    assert 0 < mattered < 20
