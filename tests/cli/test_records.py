import csv
import json
import shlex
import sys
from pathlib import Path

import pytest

import cardsearch
from cardsearch.cli import main
from cardsearch.tricks.cards import points_of, shape_of
from tests.reading import parse_hand

DEAL = "md|1SAQJ85HK4DA73CQ92,ST6HQJT8DQT84CA75,SK742HA62D952CK63,|"
PLAYED = f"{DEAL}sv|e|mb|1S|mb|d|an|Takeout -- 4+ !H|mb|4S|mb|ppp|pc|HQ|pc|H2|pc|H5|pc|HK|mc|9|"
MATCH = f"qx|o1|{PLAYED}\nqx|c1|{DEAL}mb|pppp|\nqx|o2|{DEAL}\nqx|c2|md|1SAA|"
ENDING = "--north .A.AJ9. --south KJ.K.T. --unseen AQ.Q.KQ876. --trump S --need 3 --leader S"


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    Path("match.lin").write_text(MATCH, encoding="utf-8")
    Path("heard.toml").write_text('[constraints.W]\nhcp = "10+"', encoding="utf-8")

    def run(command, code=0):
        monkeypatch.setattr(sys, "argv", ["cardsearch", *shlex.split(command)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        assert ending.value.code == code, err
        return err if code else out

    return run


def test_boards_are_listed_in_file_order_with_what_is_unknown_as_null(run):
    played, passed, unbid, faulty = json.loads(run("boards match.lin --format json"))["boards"]
    assert played == {
        "board": "1",
        "deal": "N:K742.A62.952.K63 93.9753.KJ6.JT84 AQJ85.K4.A73.Q92 T6.QJT8.QT84.A75",
        "dealer": "S",
        "vulnerable": "ew",
        "contract": "4S",
        "declarer": "S",
        "result": 9,
        "play": ["HQ", "H2", "H5", "HK"],
        "playable": True,
        "problem": None,
        "auction": ["1S", "X", "4S", "P", "P", "P"],
        "players": None,
    }
    assert (passed["board"], passed["contract"], passed["playable"]) == ("1.2", "Pass", False)
    assert [unbid[key] for key in ("vulnerable", "contract", "declarer", "result", "play")] == [None] * 5
    assert "line 4, md: South's hand: SA is given twice" in faulty["problem"]
    assert next(csv.DictReader(run("boards match.lin --format csv").splitlines()))["play"] == "HQ H2 H5 HK"


def test_the_list_says_why_a_board_cannot_be_played(run):
    page = " ".join(run("boards match.lin").split())
    assert "1 (o1) S E-W 4♠ by S 9 (-1) ♥Q 4 1.2 (c1) S passed out 2 (o2) S no contract 2.2 (c2) faulty" in page
    assert "Board 2.2: line 4" in page


def test_an_ending_needs_no_file(run):
    typed, filed = (json.loads(run(f"analyze {source} --format json")) for source in (ENDING, "spade-or-diamond"))
    assert typed["actions"] == filed["actions"]


def test_a_lead_problem_needs_no_file(run):
    command = "deal --west K83.QJ72.T94.A65 --contract 3NT --where 'hcp(south) >= 15' --deals 20 --format json"
    for deal in json.loads(run(command))["per_deal"]:
        assert deal["W"] == "K83.QJ72.T94.A65"
        assert points_of(parse_hand(deal["S"])) >= 15


def test_evidence_from_a_file_a_condition_and_the_auction_all_holds(run):
    options = "match.lin --board o1 --after 4 --evidence heard.toml --where 'spades(west) == 1' --explanations"
    for deal in json.loads(run(f"deal {options} --deals 20 --format json"))["per_deal"]:
        west = parse_hand(deal["W"])
        assert (points_of(west) >= 10, shape_of(west)[0], shape_of(west)[1] >= 4) == (True, 1, True)
    page = " ".join(run(f"analyze {options} --deals 2 --no-belief").split())
    assert all(part in page for part in ("heard.toml", "West has exactly 1 spade", "West's double (4+ hearts)"))


def test_a_deal_can_be_played_in_a_contract_that_was_not_recorded(run):
    unbid = cardsearch.load("match.lin", board=2, contract="3N", declarer="n", vulnerable="all", play="CJ")
    assert (str(unbid.stakes.contract), unbid.stakes.vulnerable, unbid.play.mover.name) == ("3NT", {0, 1}, "S")
    assert cardsearch.load("match.lin", board=1, contract="6S", after=4).stakes.need == 12
    assert "the play has 0 cards" in run("deal match.lin --board 1 --contract 3N --after 4", 2)


def test_a_saved_position_gives_the_same_advice_and_is_never_overwritten(run):
    source, options = "match.lin --board 1 --after 4 --explanations", "--deals 3 --no-belief --format json"
    assert run(f"position {source} --out mine.toml") == ""
    assert (
        json.loads(run(f"analyze mine.toml {options}"))["actions"]
        == (json.loads(run(f"analyze {source} {options}"))["actions"])
    )
    assert "already exists" in run("position spade-or-diamond --out mine.toml", 2)
    assert Path("mine.toml").read_text(encoding="utf-8") == run(f"position {source}")
    assert sorted(path.name for path in Path().iterdir()) == ["heard.toml", "match.lin", "mine.toml"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("analyze", "there is no position"),
        ("analyze --west K83.QJ72.T94.A65", "--contract"),
        ("analyze --west K83.QJ72.T94.A6 --contract 3N", "West has 12 cards"),
        ("analyze match.lin --board 2", "no contract is recorded. Give --contract"),
        ("analyze match.lin --board 1 --west K83.QJ72.T94.A65", "--west is for a position with no file"),
        ("analyze spade-or-diamond --need 2", "--need cannot change a scenario"),
        ("analyze spade-or-diamond --explanations", "no explanations"),
        ("analyze spade-or-diamond --evidence gone.toml", "gone.toml: no such file"),
        ("analyze spade-or-diamond --where 'hcp(west) >'", "--where: "),
        ("analyze kuhn-call --where 'hcp(west) > 3'", "for bridge and whist"),
        ("boards spade-or-diamond", "has no boards"),
        ("position kuhn-call", "for bridge and whist"),
        ("position spade-or-diamond --out match.lin/mine.toml", "cannot be written"),
    ],
)
def test_what_states_no_position_is_refused_with_the_cure(run, command, cause):
    assert cause in run(command, 2)


def test_repeated_evidence_all_holds(run):
    Path("north.toml").write_text('[constraints.N]\nspades = "4+"', encoding="utf-8")
    more = '--where "hcp(south) >= 15" --where "hearts(east) == 5" --evidence heard.toml --evidence north.toml'
    evidence = " ".join(json.loads(run(f"odds --west K83.QJ72.T94.A65 {more} --format json"))["evidence"])
    assert all(each in evidence for each in ("South has 15+ points", "exactly 5 hearts", "10+ points", "4+ spades"))


def test_an_option_that_is_overruled_and_a_doubtful_condition_are_warned_of(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", shlex.split('cardsearch deal --deals 1 --deals 2 --where "hcp(south) >= 15-17"'))
    with pytest.raises(SystemExit):
        main()
    out, err = capsys.readouterr()
    assert out.count("[Deal ") == 2
    assert [line.split()[:2] for line in err.splitlines()] == [["warning:", "--deals"], ["warning:", "'hcp(south)"]]


def test_a_missing_argument_is_named_though_typer_lets_it_through(run, monkeypatch):
    monkeypatch.setattr("typer.core.TyperArgument.value_is_missing", lambda *_: False)
    assert "Missing argument" in run("boards", 2)


def test_a_console_without_escape_codes_gets_none(run, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b" in run("boards match.lin")
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: True)
    assert "\x1b" not in run("boards match.lin")


def test_solve_has_the_options_that_its_message_advises(run):
    assert "--contract and --declarer" in run("solve match.lin --board 2", 2)
    assert "West" in run("solve match.lin --board 2 --contract 4S --declarer S --time 60")
