"""What players type gives the same as the plain form."""

import pytest

import cardsearch
from cardsearch import CardsearchError

WEST, DUMMY, SOUTH = "K83.QJ72.T94.A65", "Q42.A65.K832.K73", "AJ5.K43.AQ7.QJ42"
HANDS = "K742.A62.952.K63 T6.T875.KJ84.JT7 AQJ85.K4.A73.Q92 93.QJ93.QT6.A854"
BOARD = (
    f'[Board "{{}}"]\n[Deal "N:{HANDS}"]\n[Declarer "S"]\n[Contract "4S"]\n[Play "W"]\nHQ H2 H5 HK\nS3 S2 S6 SA\n*\n\n'
)


@pytest.fixture
def record(tmp_path):
    (path := tmp_path / "club.pbn").write_text("".join(map(BOARD.format, range(1, 7))))
    return path


@pytest.mark.parametrize("hand", ["K83-QJ72-T94-A65", "!SK83 !HQJ72 !DT94 !CA65", "!sk83!hqj72!d1094!ca65"])
def test_a_hand(hand):
    assert cardsearch.load(west=hand, contract="3NT") == cardsearch.load(west=WEST, contract="3NT")


@pytest.mark.parametrize(
    ("typed", "contract", "declarer"), [("3NT by South", "3NT", "S"), ("4HxE", "4HX", "E"), ("6c xx by w", "6CXX", "W")]
)
def test_a_contract_with_its_declarer(typed, contract, declarer):
    stakes = cardsearch.load(west=WEST, contract=typed).stakes
    assert (str(stakes.contract), stakes.declarer.name) == (contract, declarer)


def test_two_declarers_are_refused():
    with pytest.raises(CardsearchError, match="East"):
        cardsearch.load(west=WEST, contract="4HxE", declarer="S")


@pytest.mark.parametrize("play", [None, "H5", "HQ H5"])
def test_the_lead(play):
    case = {"north": DUMMY, "south": SOUTH, "contract": "3NT"}
    assert cardsearch.load(**case, lead="HQ", play=play) == cardsearch.load(**case, play="HQ H5" if play else "HQ")


@pytest.mark.parametrize(("trick", "seat", "after"), [(1, None, 0), (2, None, 4), (1, "E", 2), (2, "north", 6)])
def test_a_trick(record, trick, seat, after):
    assert cardsearch.load(record, board=1, trick=trick, seat=seat) == cardsearch.load(record, board=1, after=after)


def test_a_trick_that_was_not_reached_is_refused(record):
    with pytest.raises(CardsearchError, match="stops at South's turn in trick 3"):
        cardsearch.load(record, board=1, trick=5)


@pytest.mark.parametrize(("typed", "boards"), [("1-4", "1234"), ("2, 5-9", "256"), ("4 to 3", "34")])
def test_several_boards(record, typed, boards):
    assert "".join(cardsearch.boards(record, board=typed).columns()["board"]) == boards


def test_a_review_of_some_boards_one_side_and_one_trick(record):
    cards = cardsearch.review(record, board="1-2", seat="EW", trick=2, deals=2, belief=False, jobs=1).cards
    assert list(zip(cards.board, cards.card, strict=True)) == [("1", "S3"), ("1", "S6"), ("2", "S3"), ("2", "S6")]


@pytest.mark.parametrize(("typed", "objective"), [("pairs", "matchpoints"), ("MP", "matchpoints"), ("Teams", "imps")])
def test_a_form_of_scoring(typed, objective):
    result = cardsearch.analyze("opening-lead", objective=typed, deals=1, jobs=1)
    assert result.to_dict()["objective"] == objective


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("15 <= hcp(south) <= 17", "hcp(south) >= 15 and hcp(south) <= 17"),
        ("spades(east) = 5", "spades(east) == 5"),
        ("hcp(declarer) > 14 and hearts(partner) > 3", "hcp(south) > 14 and hearts(east) > 3"),
        ("clubs(dummy) > 5", "clubs(north) > 5"),
    ],
)
def test_a_condition(typed, plain):
    one, other = (cardsearch.deal(west=WEST, contract="3NT", where=each, deals=20) for each in (typed, plain))
    assert one.to_pbn() == other.to_pbn()


def test_partner_is_nobody_in_a_review_of_several_players(record):
    with pytest.raises(CardsearchError, match="names no one seat"):
        cardsearch.review(record, board=1, where="hearts(partner) > 3")
