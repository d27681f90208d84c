"""Reviews of one player in a match."""

import re

import pytest

import cardsearch
from cardsearch import CardsearchError

SLAM = "1SKQ4HJ32DJ32CAKQJ,ST985HT98DT98CT98,SA32HAKQDAKQC5432,"
TABLE = "qx|{}|pn|{}|md|" + SLAM + "|sv|{}|{}mb|{}|mb|p|mb|p|mb|p|{}mc|{}|pg||\n"
DUCKED, WON = "pc|S5|pc|S2|pc|SJ|pc|S4|", "pc|S5|pc|S2|pc|SJ|pc|SK|"
MATCH = [
    ("o1", "Ann Lee,Bo,Cy,Di", "o", "", "3N", DUCKED, 12),
    ("c1", "Ed Lee,Flo,Gus,Hal", "o", "", "7N", WON, 13),
    ("o2", "Ann Lee,Bo,Cy,Di", "b", "", "7N", DUCKED, 12),
    ("o3", "Cy,Di,Ann Lee,Bo", "o", "", "7N", DUCKED, 12),
    ("o4", "Bo,Ann Lee,Di,Cy", "o", "", "7N", WON, 13),
]


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    (path := tmp_path_factory.mktemp("match") / "match.lin").write_text("".join(TABLE.format(*each) for each in MATCH))
    return lambda **options: cardsearch.review(path, deals=32, belief=False, infer=False, jobs=1, **options)


@pytest.fixture(scope="module")
def ann(review):
    return review(player="ann")


def test_a_player_is_followed_from_seat_to_seat(ann):
    found = ann.to_dict()
    assert [(each["board"], each["seats"]) for each in found["boards"]] == [
        ("1", ["N", "S"]),
        ("2", ["N", "S"]),
        ("4", ["W"]),
    ]
    assert found["player"] == "Ann Lee"
    assert found["skipped"] == [{"board": "3", "reason": "Ann Lee was dummy, whose cards declarer plays."}]


def test_the_worst_errors_come_costliest_first_and_an_overtrick_is_among_them(ann, review):
    worst = [
        (each["board"], each["after"], each["card"], each["best"], each["cost"]) for each in ann.to_dict()["worst"]
    ]
    assert worst == [("2", 3, "S4", "SK", pytest.approx(20)), ("1", 3, "S4", "SK", pytest.approx(1))]
    assert review(player="Ann Lee", worst=1, board="1-2").worst.board.tolist() == ["2"]


def test_the_terminal_begins_with_the_errors_and_shows_the_other_room_but_no_diagram(ann, capsys, monkeypatch):
    from cardsearch.cli.terminal import show

    monkeypatch.setenv("COLUMNS", "100")
    show(ann.page())
    page = " ".join(capsys.readouterr().out.split())
    assert page.startswith("Ann Lee made 2 likely errors")
    assert "1. Board 2, trick 1, in 7NT: South played the ♠4. The ♠K was better" in page
    assert "At the table the ♠4 cost an overtrick." in page
    assert "1 S: 3NT 3NT by S +3 +490 7NT by S = -14 1" in page
    assert "4 S: 7NT 7NT by S = -1520" in page
    assert "(dummy)" not in page


def test_a_board_s_number_means_the_table_at_which_the_player_sat(review):
    assert review(player="Flo", board=1).cards.board.tolist() == ["1.2"]


@pytest.mark.parametrize(("name", "message"), [("Lee", "any of Ann Lee, Ed Lee"), ("Gas", "Did you mean 'Gus'")])
def test_a_name_that_fits_nobody_or_two_players_is_refused(review, name, message):
    with pytest.raises(CardsearchError, match=message):
        review(player=name)


def test_a_quiz_does_not_show_the_hands_by_way_of_the_other_table(review, tmp_path):
    [page, _] = cardsearch.write_report(review(board="1-1", seat="NS"), tmp_path / "quiz.html", quiz=True, jobs=1)
    shown = re.sub("<details>.*?</details>", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    assert (shown.count('class="diagram"'), shown.count('class="hidden"')) == (1, 2)


def test_a_review_of_one_trick_says_so(review):
    assert "real choices at trick 1" in review(board="c1", trick=1).summaries["1.2"]
