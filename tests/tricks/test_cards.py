from cardsearch.tricks.cards import (
    PACK,
    Seat,
    Suit,
    card_name,
    card_of,
    card_symbol,
    cards_in,
    hand_name,
    hand_of,
    points_of,
    shape_of,
    suit_of,
)
from tests.positions import card, cards, hand


def test_a_pack_has_four_suits_of_thirteen_and_forty_points():
    assert shape_of(PACK) == (13, 13, 13, 13)
    assert points_of(PACK) == 40
    assert all(suit_of(one) is suit for suit in Suit for one in cards_in(suit.cards))


def test_every_card_has_a_name_of_its_own():
    assert all(card(card_name(one)) == one for one in cards_in(PACK))
    ten = card_of(Suit.D, "T")
    assert (card_name(ten), card_symbol(ten)) == ("DT", "♦10")


def test_a_hand_is_written_spades_first_and_from_the_top():
    held = hand_of(cards("C2 S5 DT SA CK"))
    assert hand_name(held) == "A5..T.K2"
    assert tuple(cards_in(held)) == cards("SA S5 DT CK C2")


def test_only_ace_king_queen_and_jack_score_points():
    assert [points_of(hand(f"{rank}...")) for rank in "AKQJT2"] == [4, 3, 2, 1, 0, 0]
    assert (points_of(hand("AQJ85.K4.A73.Q92")), shape_of(hand("AQJ85.K4.A73.Q92"))) == (16, (5, 2, 3, 3))


def test_play_goes_clockwise_and_partners_sit_opposite():
    assert [seat.after() for seat in Seat] == [Seat.E, Seat.S, Seat.W, Seat.N]
    assert [seat.partner for seat in Seat] == [Seat.S, Seat.W, Seat.N, Seat.E]
    assert [seat.side for seat in Seat] == [0, 1, 0, 1]
