import json

import pytest

import cardsearch
from cardsearch.cli.terminal import show
from cardsearch.core.figures import Bounds, Figure
from cardsearch.core.position import Caveat
from cardsearch.report.files import html_of
from cardsearch.results.analyze.advice import _NOTES
from cardsearch.results.page import REPORT, Cell, Only, Page, Section, Table
from cardsearch.results.prompt import as_html, as_text
from cardsearch.tricks import solver


def renderings(page, capsys):
    show(page)
    return as_text(page), as_html(page), capsys.readouterr().out, html_of(page)


def test_a_cell_is_marked_best_by_its_flag_and_never_by_its_text(capsys):
    page = Page([Section("", [Table("", ["Play", "Value"], [["x *", Cell(0.5, "half", best=True)]])])])
    assert all("half *" in each for each in renderings(page, capsys))
    assert html_of(page).count('class="best"') == 1


def test_a_block_for_one_medium_is_in_no_other(capsys):
    page = Page([Section("", [Table("", ["Play"], [["x"]]), Only(REPORT, "Aside."), Only(~REPORT, "Hint.")])])
    found = [("Aside." in each, "Hint." in each) for each in renderings(page, capsys)]
    assert found == [(False, True)] * 3 + [(True, False)]


def test_the_cells_of_an_analysis_hold_its_figures():
    sections = cardsearch.analyze("spade-or-diamond").page().sections
    [table] = (block for section in sections for block in section.blocks if isinstance(block, Table))
    play, average, belief = table.rows[0]
    assert (play, average.value, belief.value) == ("♦10", Figure(45 / 70), Bounds.between(25 / 70, 25 / 70))


@pytest.mark.parametrize("source", ["finesse-first", "defenders-guess"])
def test_printing_never_solves(source, monkeypatch, capsys):
    result = cardsearch.analyze(source)
    monkeypatch.setattr(solver, "_kernel", pytest.fail)
    assert all(
        result.plan.line.split()[0] in each
        for each in (*renderings(result.page(), capsys), json.dumps(result.to_dict()))
    )


def test_every_kind_of_note_has_a_sentence():
    assert set(_NOTES) == set(Caveat)


@pytest.mark.parametrize("where", [None, "spades(west) >= 1"])
def test_analyze_odds_and_review_list_the_same_evidence(where):
    played = cardsearch.scenario(
        trump="NT",
        need=2,
        leader="S",
        play="S2 S4 SA SK S9",
        hands={"N": "AT9.2..", "S": "32.A3..", "W": "Q4.K4..", "E": "K8.Q5.."},
    )
    evidence = cardsearch.analyze(played, after=4, where=where).evidence
    assert evidence[-1].startswith("By restricted choice")
    assert cardsearch.odds(played, after=4, where=where).to_dict()["evidence"] == evidence
    assert cardsearch.review(played, where=where).to_dict()["boards"][0]["evidence"] == evidence
