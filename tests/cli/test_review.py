import csv
import json
import shlex
import sys

import pytest

from cardsearch.cli import main

RULES = 'title = "[bold]Finesse?"\ntrump = "NT"\nneed = 2\nleader = "S"\n'
HANDS = '[hands]\nN = "AQ..."\nS = "32..."\nW = "4.2.."\nE = "K.3.."\n'


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    (tmp_path / "my deal.toml").write_text(f'{RULES}play = "S2 S4 SQ SK"\n{HANDS}')
    hunch = '[[weights]]\nwhen = "hascard(west, KS)"\nfactor = 3\n'
    (tmp_path / "hunch.toml").write_text(f'{RULES}play = "S2 S4"\n{HANDS}{hunch}')

    def run(command):
        monkeypatch.setattr(sys, "argv", shlex.split(command))
        with pytest.raises(SystemExit) as ending:
            main()
        assert ending.value.code == 0
        return capsys.readouterr().out

    return run


def words(page):
    return " ".join(page.split())


def test_the_page_has_the_errors_then_the_deal_then_only_the_cards_that_matter(run):
    page = words(run("cardsearch review 'my deal.toml'"))
    parts = ["Found 1 error", "[bold]Finesse?", "West East ♠ 4 ♠ K", "1 North ♠Q costly error", "No evidence"]
    places = [page.index(part) for part in parts]
    assert places == sorted(places)
    assert "forced" not in page


def test_the_command_on_the_page_shows_the_mistake_in_full_with_the_same_evidence(run):
    command = run("cardsearch review 'my deal.toml' --where 'spades(west) >= 1'").splitlines()[-1]
    page = words(run(command))
    assert "North to play" in page
    assert "Play ♠A." in page
    assert "West has 1+ spades" in page


def test_json_and_csv_have_every_card(run):
    [board] = json.loads(run("cardsearch review 'my deal.toml' --format json"))["boards"]
    rows = list(csv.DictReader(run("cardsearch review 'my deal.toml' --format csv").splitlines()))
    assert [card["card"] for card in board["cards"]] == [row["card"] for row in rows] == ["S2", "S4", "SQ", "SK"]
    assert list(rows[0]) == ["board", *board["cards"][0]]


def test_analyze_says_when_it_had_no_evidence_from_the_auction(run):
    [sentence] = json.loads(run("cardsearch analyze 'my deal.toml' --after 2 --format json"))["evidence"]
    page = words(run("cardsearch analyze 'my deal.toml' --after 2"))
    assert sentence.startswith("No evidence from the auction")
    assert sentence in page
    assert "67% (2/3)" in page


def test_analyze_names_its_weights_and_then_counts_no_deals(run):
    [sentence] = json.loads(run("cardsearch analyze hunch.toml --format json"))["evidence"]
    page = words(run("cardsearch analyze hunch.toml"))
    assert "West has the ♠K" in sentence
    assert sentence in page
    assert "♠Q 60% * 60% *" in page
    assert "/3" not in page
