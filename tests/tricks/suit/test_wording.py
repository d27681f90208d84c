import pytest

import cardsearch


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
        "If East shows out or plays the queen or jack on the first round, lead low to the ten next."
    )


def test_a_safety_play_rises_when_second_hand_shows_out():
    line = cardsearch.suit("AJ32", "K954").columns()["line"][2]
    assert line.startswith("Cash the ace, then lead low to the nine")
    assert "If East shows out on the second round, play the king." in line


def test_a_two_way_finesse_is_taken_through_the_hand_with_more_room():
    assert "low to the jack" in cardsearch.suit("AJ3", "KT2", vacant=(13, 7)).columns()["line"][2]
    assert "low to the ten" in cardsearch.suit("AJ3", "KT2", vacant=(7, 13)).columns()["line"][2]
