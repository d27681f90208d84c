"""The examples in the pages on games, run as a reader would run them."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from cardsearch.api.games import check
from cardsearch.cli.commands import app


def blocks(page, language):
    text = (Path(__file__).parents[1] / "docs" / page).read_text(encoding="utf-8")
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


def test_a_reader_gets_from_nothing_to_advice_on_their_own_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    rules, script = blocks("your-own-game.md", "python")
    Path("last_trick.py").write_text(rules)
    Path("lead.toml").write_text(*blocks("your-own-game.md", "toml"))
    for example in "".join(blocks("your-own-game.md", "console")).split("$ cardsearch ")[1:]:
        command, *shown = example.splitlines()
        run = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
        assert run.exit_code == 0
        assert all(" ".join(line.split()) in " ".join(run.output.split()) for line in shown)
    exec(script, {})
    del sys.modules["last_trick"]


@pytest.mark.parametrize("text", blocks("games.md", "toml"), ids=lambda text: text[:20])
def test_each_scenario_on_the_games_page_is_a_sound_game(tmp_path, text):
    (tmp_path / "shown.toml").write_text(text)
    assert check(tmp_path / "shown.toml", playouts=20).to_dict()["unfinished"] == 0
