import random

import pytest

import cardsearch
from cardsearch.core.errors import CardsearchError
from cardsearch.formats.bridge.notation import parse_cards, parse_contract
from cardsearch.formats.records.boards import select_board
from cardsearch.formats.records.writers import write_pbn
from cardsearch.formats.sources import load_boards
from cardsearch.tricks.board_set import Dealt, Terms
from cardsearch.tricks.cards import PACK, Seat, Suit, cards_in, hand_name, hand_of
from cardsearch.tricks.rules import Play
from cardsearch.tricks.view import Objective, Stakes
from tests.reading import read_boards

DEAL = '[Deal "N:K742.A62.952.K63 93.9753.KJ6.JT84 AQJ85.K4.A73.Q92 T6.QJT8.QT84.A75"]\n'
BOARD = f"""[Board "3"]
[Dealer "S"]
[Vulnerable "All"]
{DEAL}[Declarer "S"]
[Contract "4S"]
[Result "9"]
[Auction "S"]
1S Pass 3S Pass
4S AP
[Play "W"]
HQ H2 H5 HK
S6 SK S3 S5
-  C3 C4 -
*
"""


def only(text):
    (board,) = read_boards(text)
    return board


def labels(text):
    return [board.label for board in read_boards(text)]


def test_each_trick_is_led_by_the_winner_of_the_last():
    assert list(only(BOARD).play.cards) == parse_cards("HQ H2 H5 HK  S5 S6 SK S3  C3 C4")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"All"', '"Both "'),
        ('"9"', '"NS 9"'),
        ('"9"', '"EW 4"'),
        ('"4S"', "\u201c4s\u201d"),
        ("4S AP", "4S! =1= Pass? $12 Pass Pass *"),
        ("\n", "\t\n"),
        ("JT84", "J1084"),
        ("HQ H2", "HQ! =1= $12 h2?"),
        ("-  C3 C4 -\n*", "--\tC3\tC4\t-"),
        ("-  C3 C4 -\n*\n", "- C3 C4"),
        (
            "N:K742.A62.952.K63 93.9753.KJ6.JT84 AQJ85.K4.A73.Q92",
            'S:58JQA.K4.A73.Q92 T6.QJT8.QT84.A75 K742.A62.952.K63 -"] [Was "',
        ),
        ('[Declarer "S"]\n[Contract "4S"]\n', ""),
        ('[Declarer "S"]\n[Contract "4S"]\n', '[Declarer "?"]\n[Contract "4S"]\n'),
        ('[Result "9"]', '[Result "9"] [Result "10"] [Contract "6C"]'),
        ("[Declarer", '{ a {nested} remark\n\n[Contract "7NT"]\n}\n[Declarer'),
        ("[Declarer", "{ never closed\n\n[Declarer"),
        ("[Declarer", "{ a lone { brace }\n[Declarer"),
        ("[Declarer", '% [Contract "7NT"] {\n; [Contract "7NT"]\n[Event "a; {b"]\n[Declarer'),
        ("[Play", '[ScoreTable "Names;Score"]\n"A; B {" 420\n[Play'),
        (
            '[Play "W"]\nHQ H2 H5 HK\nS6 SK S3 S5\n-  C3 C4 -',
            '[Play "N"]\nH2 H5 HK HQ\nSK S3 S5 S6\nC3 C4 - -',
        ),
    ],
)
def test_a_board_is_the_same_in_any_spelling(old, new):
    assert old in BOARD
    assert only(BOARD.replace(old, new)) == only(BOARD)


def test_the_first_of_a_side_to_name_the_strain_declares():
    board = only(DEAL + '[Auction "W"]\n- 1N! 2C =1= 3NT\nX Pass Pass XX\npass pass pass')
    assert (str(board.contract), board.declarer) == ("3NTXX", Seat.N)


@pytest.mark.parametrize(
    ("written", "sides"), [("Love", set()), ("-", set()), ("None ", set()), ("EW", {1}), ("?", None), ("", None)]
)
def test_nobody_vulnerable_differs_from_unknown(written, sides):
    assert only(f'{DEAL}[Vulnerable "{written}"]').vulnerable == sides


def test_an_auction_that_goes_on_settles_no_contract():
    assert only(DEAL + '[Contract ""][Auction "S"] 1S Pass Pass +').contract is None


def test_a_wrong_double_dummy_table_changes_nothing():
    assert only(BOARD + '[OptimumResultTable "Declarer;Denomination;Result"]\nS S 13\nN NT 0') == only(BOARD)


def test_the_play_may_be_the_opening_lead_alone():
    assert list(only(BOARD.partition("HQ")[0] + "HQ").play.cards) == parse_cards("HQ")


def test_a_second_table_plays_the_same_deal():
    first, second = read_boards(BOARD + '\n[Board "3"]\n[Declarer "N"]\n[Contract "3N"]')
    assert (second.label, second.hands, second.vulnerable) == ("3.2", first.hands, first.vulnerable)
    assert select_board([first, second], "3.2") is second
    assert select_board([first, second], 3) is select_board([first, second], "3.1") is first


def test_a_hash_repeats_a_tag_and_two_set_it_for_later_boards():
    text = '[Dealer "E"][Vulnerable "##NS"]\n\n[Dealer "#"]\n\n[Dealer "W"]'
    assert [(board.dealer, board.vulnerable) for board in read_boards(text)] == [
        (Seat.E, {0}),
        (Seat.E, {0}),
        (Seat.W, {0}),
    ]


def test_deals_need_no_blank_line_between_them():
    assert labels(DEAL * 3) == ["1", "2", "3"]
    assert labels(BOARD + BOARD.replace('"3"', '"4"')) == ["3", "4"]
    assert labels(BOARD.replace(DEAL, DEAL * 2)) == ["3"]


def test_an_ending_is_played_for_tricks_from_the_seat_that_the_play_names():
    scenario = only('[Deal "N:.A.AJ9. ..Q876. KJ.K.T. AQ.Q.K."][Contract "S"][Declarer "S"][Play "S"]').scenario()
    assert (scenario.play.trump, scenario.play.mover, scenario.objective) == (
        Suit.S,
        Seat.S,
        Objective.TRICKS,
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("K742", "A742", "line 4, Deal: SA is given twice"),
        ("K742", "K74", "line 4, Deal: North has 12 cards"),
        ('A75"]', "A75]", "line 4, Deal: the tag is broken"),
        ('"4S"', '"9S"', "line 6, Contract: '9S' is not a contract"),
        ('"9"', '"1"', "line 7, Result: declarer cannot take 1"),
        ("S6 SK", "D4 SK", "line 13, Play: West plays D4 to trick 2, but that is a revoke"),
        ("S6 SK", "S1 SK", "line 13, Play: 'S1' is not a card"),
    ],
)
def test_one_bad_board_does_not_hide_the_next(old, new, cause):
    bad, good = read_boards(BOARD.replace(old, new) + "\n" + BOARD)
    assert cause in bad.problem
    assert (good.problem, good.play) == (None, only(BOARD).play)


def test_the_play_before_a_revoke_still_stands():
    board = only(BOARD.replace("S6 SK", "D4 SK"))
    assert board.scenario(5).play.mover == Seat.W
    with pytest.raises(CardsearchError, match=r"board 3: line 13.*revoke"):
        board.scenario(6)


@pytest.mark.parametrize(
    ("text", "after", "cause"),
    [
        (DEAL, 0, "no contract"),
        (DEAL + '[Contract "?"]', 0, "no contract"),
        (DEAL + '[Contract "4S"]', 0, "no declarer"),
        (DEAL + '[Contract "Pass"]', 0, "passed out"),
        (DEAL + '[Auction "N"] AP', 0, "passed out"),
        ('[Contract "4S"]', 0, "no deal"),
        (BOARD, 11, "the play has 10 cards"),
        (BOARD, -1, "Use 0 to 10"),
    ],
)
def test_a_position_that_was_not_recorded_is_refused(text, after, cause):
    with pytest.raises(CardsearchError, match=cause):
        only(text).scenario(after)


def test_written_deals_read_back():
    shuffles = [random.Random(seed).sample(list(cards_in(PACK)), 52) for seed in range(20)]
    deals = [tuple(hand_of(cards[seat::4]) for seat in Seat) for cards in shuffles]
    stakes = Stakes(Seat.E, 9, parse_contract("3NTX"), frozenset({1}))
    boards = read_boards(
        "".join(
            write_pbn(
                [
                    Dealt(
                        1,
                        deals,
                        Terms(Seat.N, stakes.vulnerable if stakes else frozenset(), stakes, Play(None, Seat.S), None),
                    )
                ]
            )
        )
    )
    assert [(board.label, board.deal()) for board in boards] == [(str(i + 1), deal) for i, deal in enumerate(deals)]
    assert {board.scenario().stakes for board in boards} == {stakes}


ENDING = {"north": ".A.AJ9.", "south": "KJ.K.T.", "unseen": "AQ.Q.KQ876.", "leader": "S", "need": 3}
POSITIONS = [
    {"where": "hcp(north) > 9"},
    {"west": "K83.QJ72.T94.A65", "contract": "3NTXX", "vulnerable": "all"},
    {**ENDING, "trump": "S"},
    {**ENDING, "contract": "4S"},
]


@pytest.mark.parametrize("keys", POSITIONS)
def test_written_deals_open_in_another_program(keys):
    other = pytest.importorskip("endplay.parsers.pbn")
    text = cardsearch.deal(**keys, deals=5).to_pbn()
    theirs = [(board.board_num, board.deal.to_pbn()) for board in other.loads(text)]
    assert theirs == [(int(ours.label), "N:" + " ".join(map(hand_name, ours.deal()))) for ours in read_boards(text)]
    assert len(theirs) == 5


@pytest.mark.parametrize("keys", POSITIONS[1:])
def test_written_deals_keep_the_trumps_and_the_leader(keys):
    assert only(cardsearch.deal(**keys, deals=1).to_pbn()).play == cardsearch.load(**keys).play


def test_a_repeated_number_never_takes_another_boards_label():
    assert labels("\n".join(f'[Board "{number}"]\n{DEAL}' for number in ("3.2", "3", "3"))) == ["3.2", "3", "3.3"]


def test_every_recorded_play_in_real_files_replays_legally(corpus):
    boards = [board for path in sorted((corpus / "pbn").iterdir()) for board in load_boards(path)]
    (irregular,) = (board for board in boards if board.problem)
    assert "verifier" in irregular.source
    assert "out of turn" in irregular.problem
    played = [board for board in boards if board.play and board.play.cards]
    assert len(played) > 70
    for board in played:
        last = len(board.play.cards) - 1
        assert board.scenario(last).play.then(board.play.cards[last]) == board.play
