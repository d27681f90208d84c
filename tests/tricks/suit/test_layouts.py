import pytest

import cardsearch
from cardsearch.formats.bridge.notation import parse_holdings
from cardsearch.tricks.cards import RANKS
from cardsearch.tricks.suit.lies import Combination
from cardsearch.tricks.suit.lines import best_lines
from tests.tricks.suit.test_lines import KNOWN, tricks_taken
from tests.tricks.suit.twin import every_lie


@pytest.mark.parametrize(("north", "south", "tricks", "deals"), KNOWN)
def test_the_layouts_on_which_a_line_wins_add_up_to_its_chance(north, south, tricks, deals):
    found = cardsearch.suit(north, south, target=tricks).to_dict()
    line = [each["line"] for each in found["lines"]].index(found["targets"][tricks - 1]["line"])
    assert sum(each["deals"] for each in found["layouts"] if each["tricks"][line] >= tricks) == deals
    assert sum(each["deals"] for each in found["layouts"]) == found["deals"]


@pytest.mark.parametrize("pair", [("AJ32", "K954"), ("AT42", "953"), ("AKT98", "5432")])
def test_each_lie_fits_one_row_and_the_line_takes_that_row_s_tricks_there(pair):
    combination, found = Combination(*parse_holdings(*pair)), cardsearch.suit(*pair).to_dict()
    strategy, letters = best_lines(combination).most_tricks.strategy, found["letters"]

    def fits(row, west):
        written, named = row["west"].replace("10", "T").replace("void", ""), row["west"] + row["east"]
        spelt = (
            next((letter for letter in letters if letter in named and rank in letters[letter]), rank) for rank in west
        )
        return sorted(each if each in named.replace("10", "T") else "x" for each in spelt) == sorted(written)

    for state in every_lie(combination):
        [row] = (row for row in found["layouts"] if fits(row, [RANKS[card] for card in state.hands[3]]))
        assert row["tricks"][0] == tricks_taken(strategy, state.hands)
