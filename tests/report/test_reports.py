import csv
import errno
import html
import os
import re
import shlex
import shutil
import sys
import warnings
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import cardsearch
from cardsearch.analysis.breakdown import count_tricks, featured, key_card
from cardsearch.api.reports import report_of
from cardsearch.cli import main
from cardsearch.core.running.runner import Runner
from cardsearch.report.files import html_of
from cardsearch.results.page import REPORT
from cardsearch.tricks.cards import card_name

ENDING = {"trump": "S", "need": 3, "leader": "S", "unseen": "AQ.Q.KQ876.", "hands": {"N": ".A.AJ9.", "S": "KJ.K.T."}}
FINESSE = 'trump = "NT"\nneed = 2\nleader = "S"\nplay = "S2 S4 SQ SK"\n'
FINESSE += '[hands]\nN = "AQ..."\nS = "32..."\nW = "4.2.."\nE = "K.3.."\n'
HOSTILE = ["<script>alert(1)</script>", "$x^$", "=1+1", "橋牌 🂡 🙂", '_" id="x']


@pytest.fixture(autouse=True)
def in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(monkeypatch, capsys):
    def run(command):
        monkeypatch.setattr(sys, "argv", shlex.split(command))
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def ending():
    return cardsearch.analyze("spade-or-diamond", jobs=1)


@pytest.fixture(scope="module")
def hostile():
    """Each text is a title, and the name of an action."""
    tree = [
        'EFG 2 R "" { "1" "2" }',
        'p "" 1 1 "" {',
        *('"' + text.replace('"', r"\"") + '"' for text in HOSTILE),
        "} 0",
    ]
    return " ".join(tree + [f't "" {number} "" {{ {number} -{number} }}' for number in range(1, len(HOSTILE) + 1)])


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


def described(result):
    return report_of(result, Runner(1))


def test_the_report_of_an_ending_has_the_verdict_the_plan_the_guess_and_its_command(ending, tmp_path):
    page, *tables = cardsearch.write_report(ending, "new/lesson 1.html", jobs=1)
    text = words(page.read_text(encoding="utf-8"))
    for part in (ending.verdict, ending.plan.line, "At trick 3, South must lead ♥K.", "Who has the ♠Q?", "with seed 0"):
        assert part in text
    assert "cardsearch analyze spade-or-diamond --seed 0 --report 'lesson 1.html'" in text
    assert [each.name for each in tables] == [
        f"lesson 1-{name}.csv" for name in ("actions", "deals", "key-card", "tricks")
    ]
    pd.testing.assert_frame_equal(pd.read_csv(tables[0]), ending.actions)


def test_the_figures_in_the_prose_are_those_of_the_deals(ending):
    document, deals = described(ending), ending.per_deal
    text, east = words(html_of(document)), deals[deals.E.str.match("A?Q")]
    assert (
        f"East has it (a chance of 50%; {len(east)} deals), ♦10 is best double dummy, at {east.DT.mean():.0%}" in text
    )
    tricks = cardsearch.analyze("spade-or-diamond", objective="tricks", belief=False, jobs=1).per_deal
    assert f"{tricks.DT.mean():.2f} after ♦10" in text
    shares = document.frames()["tricks"].query("action == 'DT'").set_index("tricks").share
    assert shares.to_dict() == pytest.approx(tricks.DT.value_counts(normalize=True).to_dict())


def test_a_tick_at_half_a_percent_is_not_rounded(ending):
    [axes] = cardsearch.plots(ending, jobs=1)["values"].axes
    assert [axes.xaxis.get_major_formatter()(share) for share in (0.825, 0.6)] == ["82.5%", "60%"]


def test_a_notebook_shows_every_plot_under_its_name():
    shown = cardsearch.plots(cardsearch.suit("AQ", "32"))._repr_html_()
    assert re.findall('<img alt="(.*?)" src="data:image/svg', shown) == ["targets", "tricks"]


def test_weighted_deals_count_by_their_weights():
    hunch = cardsearch.scenario(**ENDING, weights=[{"when": "hascard(west, QS)", "factor": 3}])
    result = cardsearch.analyze(hunch, jobs=1)
    tables, average = described(result).frames(), result.actions.set_index("action").clairvoyant["DT"]
    places = tables["key-card"].query("action == 'DT'")
    assert places.share @ places.clairvoyant == pytest.approx(average)
    assert tables["tricks"].query("action == 'DT' and tricks >= 3").share.sum() == pytest.approx(average)


def test_a_sample_states_its_size_and_errors_and_converges_on_its_average():
    result = cardsearch.analyze("spade-or-diamond", deals=40, belief=False, jobs=1)
    document = described(result)
    text = words(html_of(document))
    assert re.search(r"come on average to \d\.\d+ ± 0\.\d+ after .* the sample of 40", text)
    last = document.frames()["convergence"].query("deals == 40").set_index("action")[["clairvoyant", "stderr"]]
    pd.testing.assert_frame_equal(last, result.actions.set_index("action").loc[last.index, list(last)])


def test_chance_does_not_make_a_spot_card_the_key_to_a_sample():
    result = cardsearch.analyze("trick-two", deals=25, objective="imps", jobs=1)
    assert card_name(key_card(result.findings).card)[1] in "AKQJT"


def test_cards_dropped_from_a_race_leave_no_gap_in_the_tables():
    result = cardsearch.analyze("defenders-switch", belief=False, jobs=1)
    assert result.per_deal.isna().any(axis=None)
    tables = described(result).frames()
    assert not any(tables[name].isna().any(axis=None) for name in ("tricks", "key-card", "convergence"))


def test_tricks_that_are_solved_again_are_those_that_the_objective_tricks_keeps(ending):
    kept = cardsearch.analyze("spade-or-diamond", objective="tricks", belief=False, jobs=1).findings.solved
    assert np.array_equal(count_tricks(ending.findings, Runner(1)).values, kept.values[:, featured(ending.findings)])


@pytest.mark.parametrize(
    ("keys", "options", "expected"),
    [
        *(({"contract": "4S"}, {"objective": name}, "How many tricks") for name in ("score", "imps", "matchpoints")),
        ({}, {"objective": "tricks", "utility": "log", "wealth": 1}, "Expected utility"),
        ({"game": "whist", "unseen": "AQ.AQ.AKQJ9876.", "hands": {"S": "KJ.K.T."}}, {"deals": 30}, "Whist."),
    ],
)
def test_every_objective_has_a_report(keys, options, expected):
    result = cardsearch.analyze(cardsearch.scenario(**ENDING | keys), jobs=1, belief=False, **options)
    text = words(html_of(described(result)))
    assert expected in text
    assert not re.search(r"\bnan\b|To reproduce", text)


def test_a_run_with_no_deal_or_no_time_left_says_so(ending):
    nothing = replace(ending, findings=replace(ending.findings, solved=None, belief=None, cut_short=True))
    assert "time ran out before the first deal" in words(html_of(described(nothing)))
    assert "Time ran out before the tricks" in html_of(report_of(ending, Runner(1).within(0)))


def test_another_game_has_no_diagram_and_no_tricks():
    document = described(cardsearch.analyze("kuhn-call", jobs=1))
    assert [plot.name for plot in document.plots] == ["values"]
    assert "has seen: Q bet" in words(html_of(document))


def test_a_hidden_hand_that_the_file_gives_is_not_shown(tmp_path):
    (tmp_path / "deal.toml").write_text(FINESSE)
    [diagram, *_] = described(cardsearch.analyze("deal.toml", after=2, jobs=1)).on(REPORT)[0].blocks
    assert [seat for seat, (_, lines) in diagram.hands.items() if not lines] == ["E", "W"]


def test_hostile_text_stays_text_in_the_page_the_plots_and_the_csv(hostile, tmp_path):
    (tmp_path / "game.efg").write_text(hostile, encoding="utf-8")
    result = cardsearch.analyze("game.efg", jobs=1)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        page, actions, _ = cardsearch.write_report([replace(result, title=text) for text in HOSTILE], "all.html")
        svg = cardsearch.plots(result)["values"]._repr_svg_()
    source = page.read_text(encoding="utf-8")
    assert "<script" not in source
    assert all(text in words(source) for text in HOSTILE)
    assert {"$x^$", "=1+1", "橋牌 🂡 🙂", "<script>alert(1)</scr…"} <= set(ElementTree.fromstring(svg).itertext())
    with actions.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert {row["title"] for row in rows} == {row["action"] for row in rows} == {*HOSTILE, "'=1+1"} - {"=1+1"}


def test_the_command_in_the_foot_makes_the_same_page_again(run, tmp_path):
    (tmp_path / "Ann's deal.toml").write_text(FINESSE)
    source = shlex.quote("Ann's deal.toml")
    for command in (
        f"analyze {source} --after 2 --where 'spades(west)  >= 1' --no-belief --seed 4 --objective tricks",
        f"review {source} --seat declarer --deals 9",
        "suit AQxx - --vacant 9 12",
    ):
        assert run(f"cardsearch {command} --report a.html")[0] == 0
        first = (tmp_path / "a.html").read_text(encoding="utf-8")
        (tmp_path / "a.html").unlink()
        assert run(html.unescape(re.sub("<[^>]*>", "", re.search("<pre>.*</pre>", first)[0])))[0] == 0
        assert (tmp_path / "a.html").read_text(encoding="utf-8") == first


def test_a_review_marks_the_mistake_and_a_suit_names_its_safety_play(tmp_path):
    (tmp_path / "deal.toml").write_text(FINESSE)
    review = cardsearch.review("deal.toml", jobs=1)
    assert "♠Q ?" in words(html_of(described(review)))
    assert len(described(replace(review, boards=review.boards * 2)).chapters) == 2
    assert (
        "For at least 3, line B is better: 100.00% against 97.17%" in described(cardsearch.suit("AJ32", "K954")).summary
    )


def test_a_review_explains_its_mistake_on_what_the_player_saw(tmp_path):
    (tmp_path / "finesse.toml").write_text(FINESSE)
    [section] = (
        each for each in described(cardsearch.review("finesse.toml", jobs=1)).on(REPORT) if ":" in each.heading
    )
    seen, values, _, contrast, layout, *_ = section.blocks
    assert (section.heading, seen.caption) == ("Trick 1: North's ♠Q", "The ♠A was better, single dummy")
    assert seen.hands["E"][1] == []
    assert [row[0] for row in values.rows] == ["♠A", "♠Q"]
    assert "better than the ♠Q on 67%" in contrast
    assert "worse on 33%" in contrast
    assert str(layout.hands["E"][1][0]) == "♠ K"


def test_the_command_in_the_foot_of_a_match_plays_it_again(run, tmp_path):
    match = cardsearch.match("kuhn", "voting:3", "uniform", against="belief", deals=20, seed=2, jobs=1)
    cardsearch.write_report(match, "first.html")
    assert run(f"{shlex.join(match.command)} --jobs 1 --report again.html")[0] == 0
    assert pd.read_csv("first-deals.csv").equals(pd.read_csv("again-deals.csv"))
    assert pd.read_csv("again-scores.csv")["mean"].tolist() == pytest.approx(match.scores["mean"].tolist())


def test_a_folder_gives_one_indexed_page_and_a_bad_scenario_stops_it_at_once(run, tmp_path, monkeypatch):
    (tmp_path / "set").mkdir()
    for name in ("kuhn-call", "non-locality"):
        (tmp_path / "set" / f"{name}.toml").write_text(cardsearch.examples(name).texts[name], encoding="utf-8")
    assert run("cardsearch analyze set --jobs 1 --report set.html")[0] == 0
    page = (tmp_path / "set.html").read_text(encoding="utf-8")
    assert re.findall('<a href="#part-\\d">(.*?)</a>', page) == ["Call a bet with the queen?", "Non-locality"]
    ids = re.findall(r'\bid="([^"]*)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="|url\()#([^")]*)', page)) <= set(ids)

    (tmp_path / "set" / "wrong.toml").write_text('contract = "9S"')
    monkeypatch.setattr("cardsearch.api.analyze.analyze_position", pytest.fail)
    code, out, error = run("cardsearch analyze set --report set.html")
    assert (code, out) == (2, "")
    assert "wrong.toml" in error


@pytest.mark.parametrize(
    "path", ["deal.html", "link.html", "deal.html/a.html", "folder.html", "a.toml", "x" * 250 + ".html"]
)
def test_a_path_that_cannot_take_the_report_is_refused_before_the_run(run, tmp_path, monkeypatch, path):
    (tmp_path / "deal.html").write_text(FINESSE)
    (tmp_path / "link.html").symlink_to("deal.html")
    (tmp_path / "folder.html").mkdir()
    monkeypatch.setattr("cardsearch.api.analyze.analyze_position", pytest.fail)
    code, out, error = run(f"cardsearch analyze deal.html --report {path}")
    assert (code, out) == (2, "")
    assert path[:20] in error
    assert sorted(each.name for each in tmp_path.iterdir()) == ["deal.html", "folder.html", "link.html"]


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), cardsearch.CardsearchError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_full_disk_or_ctrl_c_leaves_the_earlier_report_whole(tmp_path, monkeypatch, failure, raised):
    earlier = {path.name: path.read_bytes() for path in cardsearch.write_report(cardsearch.suit("AQ", "32"), "a.html")}
    written = []

    def fail_at_the_last_file(descriptor):
        written.append(descriptor)
        if len(written) == len(earlier):
            raise failure

    monkeypatch.setattr(os, "fsync", fail_at_the_last_file)
    with pytest.raises(raised):
        cardsearch.write_report(cardsearch.suit("KJ", "32"), "a.html")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == earlier


@pytest.mark.parametrize("result", [[], "spade-or-diamond", None])
def test_what_has_no_report_is_refused(result):
    with pytest.raises(cardsearch.CardsearchError, match="has no report"):
        cardsearch.write_report(result, "a.html")


def test_a_browser_shows_the_report_on_a_phone_with_no_error_and_no_request(ending):
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright comes with the dev extra")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not installed")
    results = [replace(ending, title=HOSTILE[0] + "W" * 80), cardsearch.suit("AJ32", "K954")]
    address = cardsearch.write_report(results, "a.html", jobs=1)[0].absolute().as_uri()
    requests, complaints = [], []
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page(viewport={"width": 380, "height": 800})
        page.on("request", lambda request: requests.append(request.url))
        for event in ("console", "pageerror"):
            page.on(event, lambda complaint: complaints.append(complaint))
        page.goto(address)
        assert page.locator("article h2").first.inner_text() == results[0].title
        assert page.locator(".summary").first.inner_text() == ending.verdict
        assert page.locator(".diagram mark").all_inner_texts() == ["Q", "Q"]
        assert page.get_by_role("img", name="The value of each choice").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert (requests, complaints) == ([address], [])
