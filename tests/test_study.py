import re

import pytest
from typer.testing import CliRunner

import cardsearch
from cardsearch import CardsearchError
from cardsearch.api import study
from cardsearch.cli.commands import app
from cardsearch.studies import suits

SMALL = {"holdings": 6, "most_missing": 4}


def test_the_command_at_the_foot_of_a_study_gives_the_same_files(tmp_path):
    result = cardsearch.study("suits", seed=3, jobs=1, out=tmp_path / "first", **SMALL)
    words = result.page().command[1:]
    assert CliRunner().invoke(app, [*words, "--jobs", "2", "--out", str(tmp_path / "again")]).exit_code == 0
    first, again = (
        {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()} for name in ("first", "again")
    )
    assert {"index.html", "summary.csv"} <= first.keys()
    assert first == again


def test_options_as_a_notebook_gives_them_are_typed_plainly_in_the_command():
    result = cardsearch.study("poker", games="kuhn", draws=range(1, 3), deals=2, jobs=1)
    assert list(result.page().command)[-5::2] == ['games=["kuhn"]', "draws=[1, 2]", "deals=2"]


def test_every_link_of_the_index_leads_to_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr(study, "STUDIES", ("suits",))
    monkeypatch.setattr(study, "GALLERY", ("spade-or-diamond",))
    monkeypatch.setattr(suits, "QUICK", SMALL)
    result = cardsearch.study_all(quick=True, out=tmp_path)
    links = re.findall(r"\]\((.*?)\)", (tmp_path / "README.md").read_text(encoding="utf-8"))
    assert {link.split("/")[0] for link in links} == {"suits", "gallery"}
    assert all((tmp_path / link).exists() for link in links)
    assert [each["study"] for each in result.to_dict()["studies"]] == ["suits"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("suit", "Did you mean 'suits'"),
        ("suits --set holding=3", "Did you mean 'holdings'"),
        ("suits --set holdings=-3", "holdings is -3"),
        ("suits --set holdings", "KEY=VALUE"),
        ("suits --set seed=3", "no part of a study's design"),
        ("all --set holdings=3", "Name that study"),
        ("suits --out taken/folder", "cannot be written"),
    ],
)
def test_a_bad_study_is_refused_and_writes_nothing(words, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").write_text("a file")
    with pytest.raises(CardsearchError, match=message):
        CliRunner().invoke(app, ["study", *words.split()], catch_exceptions=False)
    assert [file.name for file in tmp_path.iterdir()] == ["taken"]
