import pytest
from pandas import Series

import cardsearch
from cardsearch.formats.bridge.notation import parse_holdings
from cardsearch.report.plots import svg_of
from cardsearch.studies import mean_of
from cardsearch.studies.suits import mean_by_holding, measure, tabulate
from tests.tricks.suit.test_lines import KNOWN


def target(north, south, tricks):
    return measure(parse_holdings(north, south))[tricks - 1]


def test_averaging_never_beats_the_best_line_which_never_beats_the_promise():
    result = cardsearch.study("suits", holdings=20, most_missing=5, jobs=1)
    targets, failures = result.tables["targets"], result.tables["failures"]
    steps = targets[["averaging", "lucky_ties", "best_line", "promised", "clairvoyant"]].diff(axis=1).iloc[:, 1:]
    assert (steps >= 0).all(axis=None)
    assert len(failures)
    assert (failures.chosen_average > failures.right_average).all()
    assert f"Of {(targets.best_line < 1).sum()} targets in doubt" in result.page().summary
    assert len(list(map(svg_of, result.page().plots))) == 2


@pytest.mark.parametrize(("north", "south", "tricks", "deals"), KNOWN[3:10])
def test_the_best_line_has_its_known_chance(north, south, tricks, deals):
    assert target(north, south, tricks)["best_line"] == deals


def test_a_defender_who_holds_up_the_king_talks_averaging_out_of_a_second_finesse():
    row = target("AQJ932", "T65", 6)
    assert row["best_line"] == row["deals"] / 2 > row["lucky_ties"]
    assert (row["played"], row["chosen"], row["right"]) == ("S:5 W:4 N:9 E:7, S:6 W:8", "N:A", "N:J")
    assert row["chosen_average"] == pytest.approx(12 / 23)  # East has 12 vacant places, and West 11


def test_targets_that_repeat_one_holding_add_no_certainty():
    values = Series([0.0, 1.0, 1.0, 0.5])
    twice = values.repeat(2).reset_index(drop=True)
    assert mean_by_holding(twice, Series(twice.index // 2)) == pytest.approx(mean_of(values)[:2])


def test_a_sample_with_no_trick_to_take_has_empty_tables():
    tables = tabulate(measure(parse_holdings("432", "65")))
    assert tables["targets"].empty
    assert not tables["summary"].targets.any()
