"""Each page of the manual, run from top to bottom in a folder that has the hand records it mentions."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import cardsearch
from cardsearch.cli.commands import app
from cardsearch.tricks.belief.full import upper_bound as sampled

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
ONLY_PARSED = re.compile(r"--cluster|--deals 100000|--time |^study |^mine |^match leduc")
"""These need a cluster, or take long. Their own tests run smaller ones."""

HANDS = "K742.A62.952.K63 T6.T875.KJ84.JT7 AQJ85.K4.A73.Q92 93.QJ93.QT6.A854"
PBN = """[Board "{}"]\n[Dealer "S"]\n[Vulnerable "None"]\n[Deal "N:{}"]\n[Declarer "S"]\n[Contract "4S"]
[Play "W"]\nHQ H2 H5 HK\nS3 S2 S6 SA\n*\n\n"""
LIN = "qx|o{0}|ah|Board {0}|md|1SAQJ85HK4DA73CQ92,S93HQJ93DQT6CA854,SK742HA62D952CK63,|sv|o|mb|4S|an|5+ S; 12-21 HCP|mb|p|mb|p|mb|p|pc|HQ|pc|H2|pc|H5|pc|HK|\n"  # noqa: E501


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sampled, "DEFAULT_NODES", 1)
    for name in ("club.pbn", "match.pbn"):
        Path(name).write_text("".join(PBN.format(board, HANDS) for board in (3, 7, 10)))
    Path("deals.pbn").write_text(f'[Board "7"]\n[Deal "S:{HANDS}"]\n')
    for name in ("match.lin", "robots.lin"):
        Path(name).write_text("".join(LIN.format(board) for board in (1, 3, 7)))
    Path("lessons").mkdir()
    Path("lessons/first.toml").write_text(cardsearch.examples().texts["spade-or-diamond"], encoding="utf-8")
    yield
    sys.modules.pop("last_trick", None)


def run(line):
    """What a `cardsearch` command prints, or None if it was only parsed."""
    words = shlex.split(line, comments=True)[1:]
    target = words[-1] if ">" in words else None
    words = words[:-2] if target else words
    if ONLY_PARSED.search(" ".join(words)):
        get_command(app).commands[words[0]].make_context(words[0], words[1:])
        return None
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0, line
    if target:
        Path(target).write_text(result.stdout, encoding="utf-8")
    return result.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_a_page_s_examples_run_and_print_what_it_shows(page, folder):
    names = {"cardsearch": cardsearch}
    for language, block in re.findall(r"```(\w*)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        if named := re.match(r"# (\S+\.(?:py|toml))\n", block):
            Path(named[1]).write_text(block, encoding="utf-8")
        elif language == "python":
            exec(block, names)
        elif language == "toml":
            Path("shown.toml").write_text(block, encoding="utf-8")
            assert (cardsearch.decide if '"decision"' in block else cardsearch.load)("shown.toml")
        elif language == "sh":  # These show no output, so a few deals will do.
            for line in re.findall(r"^cardsearch .*", block, re.MULTILINE):
                run(re.sub(r"^cardsearch (analyze|review|match)(?!.*--deals)", r"\g<0> --deals 8", line))
        elif language == "console":
            for command, *shown in map(str.splitlines, re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]):
                printed = run(command)
                for line in shown:
                    assert " ".join(line.split()).strip(".─") in " ".join(printed.split()), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], path
