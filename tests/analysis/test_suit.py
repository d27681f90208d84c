import csv
import json
import sys

import pytest

import cardsearch
from cardsearch.cli import main
from cardsearch.results.bridge.suit import HOPELESS


@pytest.fixture
def run(monkeypatch, capsys):
    def run(command):
        monkeypatch.setattr(sys, "argv", ["cardsearch", "suit", *command.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def test_a_two_way_finesse_is_certain_only_to_a_clairvoyant(run):
    printed = json.loads(run("AJ3 KT2 --format json")[1])
    three = printed["targets"][2]
    assert (three["tricks"], three["clairvoyant"], three["belief_deals"]) == (3, 1, 5250688)
    assert three["belief"] == 5250688 / printed["deals"]
    assert printed["most_tricks"] == {
        "clairvoyant": 3,
        "belief": pytest.approx(2 + three["belief"]),
        "line": three["line"],
    }


def test_a_safety_play_costs_tricks_on_average():
    result = cardsearch.suit("AJ32", "K954")
    greedy, safe = result.lines.itertuples()
    assert greedy.at_least_3 < safe.at_least_3 == 1
    assert greedy.mean > safe.mean
    assert list(result.targets.line[2:]) == [safe.line, greedy.line]


def test_a_finesse_follows_the_vacant_places(run):
    rows = list(csv.DictReader(run("AQ 32 --vacant 12 6 --format csv")[1].splitlines()))
    assert int(rows[1]["belief_deals"]) * 18 == int(rows[1]["deals"]) * 12


def test_a_defender_without_vacant_places_is_void():
    assert cardsearch.suit("AQT", "432", vacant=(13, 0)).columns()["belief"] == [1, 1, 1]


def test_a_lone_king_takes_nothing_and_a_whole_suit_everything(run):
    assert cardsearch.suit("K", "-").columns()["line"] == [HOPELESS]
    assert json.loads(run("- AKQJxxxxxxxxx --format json")[1])["most_tricks"]["belief"] == 13


def test_the_table_marks_the_best_line_for_each_number_of_tricks(run):
    page = " ".join(run("AJ32 K954")[1].split())
    assert "North A J 3 2, South K 9 5 4, missing Q 10 8 7 6" in page
    assert "3 97.17% 100.00% * 100.00%" in page
    assert "Line B, the safety play for 3 tricks: Cash the ace" in page


def test_an_x_is_the_lowest_card_not_otherwise_placed():
    printed = cardsearch.suit("a 10 x j", "kx2").to_dict()
    assert (printed["north"], printed["south"]) == ("AJT3", "K42")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("AQ1 32", "'1' is no rank"),
        ("AQ AK.32", "South's 'AK.32' is not a holding in one suit"),
        ("AQ Q2", "the Q is given twice"),
        ("AKxxxxx xxxxxxx", "14 cards"),
        ("- -", "both hands are void"),
        ("AQ 32 --vacant 4 4", "9 cards are missing"),
        ("AQ 32 --vacant 13 14", "vacant for East is 14"),
    ],
)
def test_an_impossible_suit_is_refused_in_one_line(run, command, message):
    code, output, error = run(command)
    assert (code, output, error.count("\n")) == (2, "", 1)
    assert message in error


@pytest.mark.parametrize(("south", "vacant"), [(432, (13, 13)), ("432", 13), ("432", (13, 1.5))])
def test_holdings_are_text_and_vacant_places_two_whole_numbers(south, vacant):
    with pytest.raises(cardsearch.CardsearchError, match=r"Give|Use"):
        cardsearch.suit("AQ", south, vacant=vacant)
