import pytest

from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.rules import Play, equal_cards, legal_cards, winning_turn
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
