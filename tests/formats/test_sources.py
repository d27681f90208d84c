import io
import subprocess
import sys

import pytest

from cardsearch.api.bridge import load
from cardsearch.core.errors import CardsearchError
from cardsearch.formats.games.game_scenario import game_named
from cardsearch.formats.nested import read_toml
from cardsearch.formats.sources import example_names, example_text
from cardsearch.games.scenario import GameScenario
from cardsearch.tricks.cards import Seat, hand_name

WEST = "T6.QJT8.QT84.A75"
SCENARIO = f'title = "Café"\ncontract = "4S"\n[hands]\nW = "{WEST}"'
PBN = f'[Event "Café"]\n[Board "7"]\n[Deal "W:{WEST} - - -"]\n[Declarer "S"]\n[Contract "4S"]'


@pytest.mark.parametrize("text", [SCENARIO, PBN], ids=["toml", "pbn"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "latin-1"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_hand_is_the_same_however_its_file_was_saved(tmp_path, text, encoding, line_end):
    (tmp_path / "DEAL").write_bytes(text.replace("\n", line_end).encode(encoding))
    assert hand_name(load(tmp_path / "DEAL").view().layout.hands[Seat.W]) == WEST


def test_a_deal_can_be_piped_in(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(PBN.encode())))
    assert load("-").title == "Board 7"


def test_every_example_is_a_decision_in_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "spade-or-diamond" in example_names()
    for name in example_names():
        if game_named(read_toml(example_text(name))) == "decision":
            continue
        found = load(name)
        if not isinstance(found, GameScenario):
            assert found.view().legal
        else:
            assert own.actions if (own := found.own_position(None)) else found.game.actions(found.state)


@pytest.mark.parametrize("read", [load, example_text])
def test_a_misspelt_example_suggests_the_nearest(read):
    with pytest.raises(CardsearchError, match="Did you mean 'spade-or-diamond'"):
        read("spade-or-dimond")


@pytest.mark.parametrize(
    ("content", "board", "cause"),
    [
        (b" \n", None, "empty"),
        (bytes(range(256)), None, "not a text file"),
        (b"% PBN 2.1\n", None, "no boards"),
        (f"{PBN}\n\n{PBN}".encode(), None, "2 boards. Choose one with --board: 7, 7.2"),
        (PBN.encode(), 8, "no board '8'"),
        (SCENARIO.encode(), 1, "Leave out --board"),
    ],
)
def test_a_file_that_gives_no_one_position_is_refused(tmp_path, content, board, cause):
    (tmp_path / "deal.pbn").write_bytes(content)
    with pytest.raises(CardsearchError, match=rf"deal\.pbn: .*{cause}"):
        load(tmp_path / "deal.pbn", board=board)


@pytest.mark.parametrize(("name", "cause"), [("gone.pbn", "no such file"), (".", "folder"), ("a\0", "cannot be read")])
def test_what_is_not_a_file_holds_no_deal(tmp_path, name, cause):
    with pytest.raises(CardsearchError, match=cause):
        load(tmp_path / name)


def test_a_hand_record_is_read_without_importing_pydantic(tmp_path):
    (tmp_path / "deal.pbn").write_text(PBN, encoding="utf-8")
    script = "import sys, cardsearch; cardsearch.load(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script, tmp_path / "deal.pbn"], text=True).split()
    assert "pydantic" not in modules
