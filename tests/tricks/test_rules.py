import random
from itertools import combinations

import pytest

from cardsearch.tricks.cards import Seat, Suit, cards_in, hand_of
from cardsearch.tricks.rules import CardTable, Play, equal_cards, legal_cards, winning_turn
from cardsearch.tricks.scenario import misplays
from tests.positions import card, cards, hand


def test_a_player_follows_suit_if_able_and_otherwise_plays_anything():
    held = hand("A5..T.K2")
    assert legal_cards(held, cards("S2 C3")) == hand("A5...")
    assert legal_cards(held, cards("H2 C3")) == legal_cards(held, ()) == held


@pytest.mark.parametrize(
    ("trick", "trump", "turn"),
    [
        ("H5 HK H2 HA", None, 3),
        ("H5 SA DA CA", None, 0),
        ("H5 HA S2 HK", Suit.S, 2),
        ("H5 C2 C9 HA", Suit.C, 2),
        ("H5 SA H6", Suit.D, 2),
    ],
)
def test_the_highest_trump_wins_or_else_the_highest_of_the_suit_led(trick, trump, turn):
    assert winning_turn(cards(trick), trump) == turn


def test_cards_are_equal_once_those_between_them_are_gone():
    held = hand("AQJ2.A..")
    assert equal_cards(held, hand("K3...")) == [list(cards(run)) for run in ("SA", "SQ SJ", "S2", "HA")]
    assert equal_cards(held, hand(".K..")) == [list(cards("SA SQ SJ S2")), [card("HA")]]


def test_the_winner_of_a_trick_leads_to_the_next():
    play = Play(Suit.S, Seat.W, cards("HQ H2 S3 HK DA D3"))
    assert play.leaders == (Seat.W, Seat.E)
    assert (play.leader, play.mover, play.trick) == (Seat.E, Seat.W, cards("DA D3"))
    assert play.then(card("D4")).mover is Seat.N
    assert (play.won_by(0), play.won_by(1)) == (0, 1)
    assert play.played_by(Seat.E) == hand("3..A.")


def test_only_a_failure_to_follow_suit_shows_a_void():
    play = Play(Suit.S, Seat.W, cards("HQ H2 S3 HK DA C3"))
    assert [play.voids(seat) for seat in Seat] == [set(), {Suit.H}, {Suit.D}, set()]


def test_a_turn_knows_its_trick_and_whether_it_shows_out():
    turns = Play(Suit.S, Seat.W, cards("HQ H2 S3 HK DA C3")).turns
    assert [(turn.trick, turn.place, turn.seat.name, turn.shows_out) for turn in turns] == [
        *[(1, 0, "W", False), (1, 1, "N", False), (1, 2, "E", True), (1, 3, "S", False)],
        *[(2, 0, "E", False), (2, 1, "S", True)],
    ]


def ending(played=""):
    deal = map(hand, (".A.AJ9.", "Q..Q76.", "KJ.K.T.", "A.Q.K8."))
    return CardTable.face_up(deal, Play(Suit.S, Seat.S, cards(played)))


def test_a_card_that_is_taken_back_leaves_the_table_as_it_was():
    table = ending("HK HQ HA")
    assert table.then(card("SQ")).undo() == table
    assert (table.tricks_left, table.then(card("SQ")).tricks_left) == (4, 3)


def test_the_cards_of_a_trick_stay_live_until_it_ends():
    assert ending("DT D8").equals == [[card("DA")], [card("DJ")], [card("D9")]]
    assert ending("DT D8 DA D6").equals == [[card("HA")], list(cards("DJ D9"))]


@pytest.mark.parametrize(
    ("seat", "dummy", "hidden"), [("S", Seat.N, "EW"), ("N", Seat.N, "EW"), ("W", Seat.N, "ES"), ("W", None, "NES")]
)
def test_a_player_sees_one_hand_and_dummy_and_dummy_sees_what_declarer_does(seat, dummy, hidden):
    seen = ending().seen_by(Seat[seat], dummy)
    assert "".join(each.name for each in seen.hidden) == hidden
    assert seen.unseen == sum(ending().hands[each] for each in seen.hidden)


def test_a_hidden_hand_may_play_any_missing_card_of_a_suit_that_it_has_not_shown_out_of():
    assert ending("HK").seen_by(Seat.S, Seat.N).legal == hand("AQ.Q.KQ876.")
    assert ending("SK SA D9 D6").seen_by(Seat.S, Seat.N).may_hold(Seat.E) == hand(".Q.KQ87.")


def test_a_play_is_a_revoke_exactly_where_no_deal_fits_it():
    rng, verdicts = random.Random(1), set()
    for _ in range(150):
        table = start = ending().seen_by(Seat.S, Seat.N)
        while table.legal and len(table.play.cards) < 10:
            table = table.then(rng.choice(list(cards_in(table.legal))))
        wests = map(hand_of, combinations(cards_in(start.unseen), start.size))
        deals = ((start.hands[Seat.N], start.unseen ^ west, start.hands[Seat.S], west) for west in wests)
        fits = any(not any(misplays(deal, 0, table.play)) for deal in deals)
        assert fits == (not table.overflow())
        verdicts.add(fits)
    assert verdicts == {True, False}
