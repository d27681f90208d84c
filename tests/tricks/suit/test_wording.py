import pytest

import cardsearch
from cardsearch.results.bridge.suit_words import describe


@pytest.mark.parametrize(
    ("north", "south", "tricks", "line"),
    [
        ("AQ", "32", 2, "Lead low to the queen."),
        ("A32", "QJT", 3, "Run the queen, then the jack."),
        ("Q32", "A54", 2, "Cash the ace, then lead low to the queen."),
        ("AJT98", "5432", 4, "Lead low to the jack, then low to the ten."),
        ("AQ432", "8765", 5, "Lead low to the queen, then cash the ace."),
        ("AQ432", "8765", 4, "Cash the ace, then lead low to the queen."),
    ],
)
def test_a_book_combination_gets_the_books_line(north, south, tricks, line):
    assert cardsearch.suit(north, south).columns()["line"][tricks - 1] == line


def test_a_fallen_honour_calls_for_a_finesse_by_restricted_choice():
    assert cardsearch.suit("AKT98", "5432").columns()["line"][4] == (
        "Cash the ace, then the king. "
        "If East plays the queen or jack on the first round, lead low to the ten next. "
        "If East shows out on the first round, take the marked finesse of the ten next."
    )


def test_a_safety_play_rises_when_second_hand_shows_out():
    line = cardsearch.suit("AJ32", "K954").columns()["line"][2]
    assert line.startswith("Cash the ace, then lead low to the nine")
    assert "If East shows out on the second round, play the king." in line


def test_a_two_way_finesse_is_taken_through_the_hand_with_more_room():
    assert "low to the jack" in cardsearch.suit("AJ3", "KT2", vacant=(13, 7)).columns()["line"][2]
    assert "low to the ten" in cardsearch.suit("AJ3", "KT2", vacant=(7, 13)).columns()["line"][2]


def test_the_marked_finesse_is_told_whichever_defender_shows_out():
    assert cardsearch.suit("A10xx", "KQ9xx").columns()["line"][4] == (
        "Cash the king, then the ace. "
        "If East shows out on the first round, cash the queen next, then take the marked finesse of the ten. "
        "If West shows out on the first round, cash the ace next, then take the marked finesse of the nine."
    )


def test_a_long_suit_with_no_entry_is_ducked():
    row = cardsearch.suit("AK432", "765", entries=(0, "any")).targets.iloc[3]
    assert row.line.startswith("Lead low from South and duck")
    assert row.belief == pytest.approx(0.678, abs=1e-3)


def test_with_one_entry_the_nine_is_run_first():
    assert cardsearch.suit("Q93", "AJT2", entries=(1, None)).columns()["line"][3].startswith("Run the nine")


def test_each_line_is_labelled_with_its_purpose():
    purposes = [each["purpose"] for each in cardsearch.suit("AJ32", "K954").to_dict()["lines"]]
    assert purposes == ["for most tricks", "the safety play for 3 tricks"]


def test_an_outline_from_a_released_checkpoint_is_still_told():
    stored = [[["cash", 0, None], ["cash", 1, None]], [[[0, 1, ["towards", None, 4]], [True, [2, 3], False]]]]
    assert describe(stored).endswith("plays the queen or jack on the first round, lead low to the ten next.")
