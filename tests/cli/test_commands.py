import csv
import json
import sys
import tomllib
from pathlib import Path

import pytest

import cardsearch
from cardsearch.cli import main

ENDING = 'trump = "S"\nneed = 3\nleader = "S"\nunseen = "AQ.Q.KQ876."\n'
HANDS = '[hands]\nN = ".A.AJ9."\nS = "KJ.K.T."\n'
GAME = 'contract = "4S"\nplay = "{play}"\n[hands]\nN = "{north}"\nS = "AQJ85.K4.A73.Q92"\n'
DUMMY = "K742.A62.952.K63"


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Runs a command in an empty folder, with `file` as the text of a file named `given`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(command, file=None):
        if file is not None:
            (tmp_path / "given").write_text(file, encoding="utf-8")
        monkeypatch.setattr(sys, "argv", ["cardsearch", *command.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def words(page):
    return " ".join(page.split())


def test_the_page_shows_the_hands_both_values_and_the_disagreement(run):
    code, page, _ = run("analyze spade-or-diamond")
    assert code == 0
    assert "North (dummy) ♠ - ♥ A ♦ A J 9 ♣ -" in words(page)
    assert "Unseen: ♠ A Q ♥ Q ♦ K Q 8 7 6" in words(page)
    assert "♦10 64% (45/70) * 36% (25/70)" in words(page)
    assert "Play ♠K or ♠J, worth 57% (40/70) single dummy. The two methods disagree" in words(page)


def test_the_page_shows_the_position_as_it_is_now_and_the_evidence(run):
    evidence = '[constraints.W]\nhcp = "5-11"\nhearts = "4+"\nhas = "HJ"\n'
    given = GAME.format(play="HQ H2 H5 HK SA D4", north=DUMMY) + evidence
    page = words(run("analyze given --deals 2 --no-belief", given)[1])
    assert "♠ Q J 8 5 ♥ 4 " in page
    assert "West has 5-11 points, 4+ hearts and ♥J." in page
    assert "West has no more spades." in page
    assert "North-South need 9 of the last 12 tricks." in page
    assert "This trick: South ♠A, West ♦4. North to play." in page
    assert "±" in page


def test_equal_cards_share_a_row(run):
    given = ENDING.replace("AQ.", "AJ.") + HANDS.replace("KJ", "KQ")
    assert any(line.startswith("♠K ♠Q ") for line in run("analyze given", given)[1].splitlines())


def test_a_hidden_hand_is_not_shown(run):
    assert run("analyze given", ENDING + HANDS + 'E = "Q..Q76."') == run("analyze given", ENDING + HANDS)


def test_json_and_csv_hold_what_the_library_returns(run):
    expected = cardsearch.analyze("spade-or-diamond", deals=20, seed=3, belief=False).to_dict()
    command = "analyze spade-or-diamond --deals 20 --seed 3 --no-belief --format "
    assert json.loads(run(command + "json")[1]) == expected
    rows = list(csv.DictReader(run(command + "csv")[1].splitlines()))
    assert [float(row["stderr"]) for row in rows] == [row["stderr"] for row in expected["actions"]]
    assert {row["belief_low"] for row in rows} == {""}


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_a_run_cut_short_says_so_in_every_format(run, form):
    code, output, errors = run(f"analyze spade-or-diamond --time 1e-9 --format {form}")
    assert code == 0
    assert "cut short" in (output if form == "table" else errors)


def test_solving_the_printed_deals_gives_the_values_that_analyze_averaged(run):
    ending = ENDING.replace("need = 3", 'need = 3\ncontract = "4S"') + HANDS
    pbn = run("deal given --deals 9 --seed 5", ending)[1]
    per_deal = cardsearch.analyze("given", deals=9, seed=5, objective="tricks", belief=False).per_deal
    boards = json.loads(run("solve given --format json", pbn)[1])["boards"]
    assert [board["tricks"] for board in boards] == per_deal[["SK", "SJ", "HK", "DT"]].to_dict("records")


def test_one_bad_board_does_not_hide_the_others(run):
    deal = '[Board "{}"]\n[Deal "N:A... K... Q... {}..."]\n\n'
    code, output, errors = run("solve given --table", deal.format(1, "A") + deal.format(2, "J"))
    assert code == 0
    assert "2 North 1 1 1 1 1" in words(output)
    assert "board 1" in errors


def test_a_printed_example_is_a_scenario_to_start_from(run):
    assert "spade-or-diamond" in run("examples")[1]
    assert run("analyze given", run("examples spade-or-diamond")[1]) == run("analyze spade-or-diamond")


def test_the_version_is_the_packages(run):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert run("--version") == (0, f"cardsearch {project['version']}\n", "")


def test_a_title_is_never_markup_or_a_terminal_command(run):
    page = run("analyze given", 'title = "[/bold] :smile: \\u001b[2J"\n' + ENDING + HANDS)[1]
    assert page.startswith("[/bold] :smile:  [2J\n")


def test_a_board_label_is_never_a_formula(run):
    output = run("solve given --table --format csv", '[Board "=1+1"]\n[Deal "N:A... K... Q... J..."]')[1]
    assert output.splitlines()[1] == "'=1+1,NT,N,1,"


def test_a_narrow_terminal_loses_no_figure(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    page = run("analyze spade-or-diamond")[1]
    assert max(map(len, page.splitlines())) <= 30
    assert "…" not in page
    assert page.count("(40/70)") == 5


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (GAME.format(play="HQ", north="A742.A62.952.K63"), "SA is given twice"),
        (GAME.format(play="HQ", north="K742.A62.952.K6"), "North has 12 cards"),
        (GAME.format(play="HQ D2", north=DUMMY), "revoke"),
        ('contrat = "4S"', "Did you mean 'contract'"),
        (
            GAME.format(play="HQ", north=DUMMY) + '[constraints.W]\nhcp = "20+"',
            "no deal in which West has 20+",
        ),
        ('contract = "4S', "not valid TOML"),
        ("", "empty"),
        (None, "no such file"),
    ],
)
def test_a_bad_file_exits_with_2_and_one_line_that_names_the_file_and_the_cause(run, given, cause):
    code, output, errors = run("analyze given", given)
    assert (code, output) == (2, "")
    assert errors.startswith("error: given: ")
    assert cause in errors
    assert errors.count("\n") == 1


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("analyze spade-or-diamond --deals -5", "deals is -5"),
        ("analyze spade-or-diamond --time nan", "time is nan"),
        ("analyze spade-or-diamond --objective trick", "Did you mean 'tricks'"),
        ("analyze spade-or-diamond --format xml", "xml"),
        ("solve spade-or-diamond", "all four hands"),
        ("examples spade", "no example named"),
    ],
)
def test_a_bad_command_exits_with_2_and_names_the_cause(run, command, cause):
    code, output, errors = run(command)
    assert (code, output) == (2, "")
    assert cause in errors


def test_a_file_that_is_not_a_checkpoint_gets_one_line_and_is_kept(run):
    code, out, err = run("analyze given --checkpoint given", ENDING + HANDS)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("error: given: this is not a checkpoint")
    assert Path("given").read_text(encoding="utf-8") == ENDING + HANDS
