"""Each search, cancelled from within `watch`, returns what it knew and says so."""

import json
from threading import Event

import numpy as np
import pytest

import cardsearch
from cardsearch import CardsearchError
from cardsearch.analysis.sampling import Draw
from tests.test_promises import BOARD


def cancelled(function, *arguments, when=lambda update: True, **options):
    """The result, and the one so far at which the run was cancelled."""
    cancel, seen = Event(), []

    def watch(update):
        if update.result is not None and not cancel.is_set() and when(update):
            seen.append((update.result, repr(update.result)))
            cancel.set()

    result = function(*arguments, watch=watch, cancel=cancel, **options)
    [(so_far, text)] = seen
    assert type(so_far) is type(result)
    assert repr(so_far) == text
    assert "cancelled" not in text
    assert result.cut_short
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["cut_short"]
    assert "was cancelled" in repr(result)
    assert "ran out" not in repr(result)
    assert len({len(column) for column in result.columns().values()}) == 1
    return result


def already():
    (cancel := Event()).set()
    return cancel


def test_solve_keeps_the_whole_boards_and_skips_the_others(tmp_path):
    (path := tmp_path / "many.pbn").write_text("\n".join(BOARD.replace('"1"', f'"{n}"') for n in range(1, 4)))
    for table in (False, True):
        whole = cardsearch.solve(path, table=table, cancel=Event())
        assert "cut_short" not in whole.to_dict()
        result = cardsearch.solve(path, table=table, cancel=already())
        assert (result.cut_short, list(result.skipped), len(result.tricks)) == (True, ["1", "2", "3"], 0)
        assert "cancelled with 3 boards unsolved" in repr(result)
        updates = []
        cardsearch.solve(path, table=table, watch=updates.append)
        so_far = [each.result.to_dict()["boards"] for each in updates if each.result]
        assert so_far == [whole.to_dict()["boards"][:boards] for boards in (1, 2, 3)]


def test_a_suit_has_no_belief_value_for_a_target_that_is_not_settled(tmp_path):
    whole = cardsearch.suit("AJ32", "K954").columns()
    first = cancelled(cardsearch.suit, "AJ32", "K954")
    assert (first.columns()["clairvoyant"], first.columns()["belief"]) == (whole["clairvoyant"], [None] * 4)
    later = cancelled(cardsearch.suit, "AJ32", "K954", when=lambda update: update.done == 3)
    assert later.columns()["belief"] == [*whole["belief"][:3], None]
    for result in (first, later):
        page, *_ = cardsearch.write_report(result, tmp_path / "suit.html")
        assert "was cancelled" in page.read_text(encoding="utf-8")


def test_deepening_keeps_the_deepest_search_that_finished():
    result = cancelled(cardsearch.search_game, "connect-four", time=600, when=lambda update: update.done == 3)
    assert (result.found.depth, result.value) == (3, cardsearch.search_game("connect-four", depth=3).value)


def test_a_search_that_is_part_way_has_the_actions_valued_so_far_and_no_best():
    result = cancelled(cardsearch.search_game, "two-ply", trace=True, when=lambda update: update.done == 1)
    assert (result.columns()["value"], result.best, result.value) == ([3], [], [])
    assert not result.to_dict()["exact"]


def test_a_search_with_no_action_valued_falls_back_on_deepening(monkeypatch):
    monkeypatch.setattr("cardsearch.analysis.games.LAST_SECONDS", 600)
    assert cardsearch.search_game("connect-four", depth=2, cancel=already()).best
    assert cardsearch.search_game("backgammon", algorithm="alphabeta", depth=2, cancel=already()).cut_short


def test_growth_keeps_the_depths_counted():
    result = cancelled(cardsearch.search_growth, "connect-four", depth=9, when=lambda update: update.done == 2)
    assert result.columns() == cardsearch.search_growth("connect-four", depth=2).columns()
    assert cardsearch.search_growth("connect-four", cancel=already()).depths.empty


def test_a_game_keeps_the_moves_played():
    result = cancelled(cardsearch.play_game, "connect-four", depth=2, when=lambda update: update.done == 3)
    assert (result.moves, result.utilities) == (cardsearch.play_game("connect-four", depth=2).moves[:3], None)


def test_an_evaluation_keeps_the_transforms_tried():
    result = cancelled(cardsearch.check_evaluation, "connect-four", depth=2, when=lambda update: update.done == 1)
    assert (list(result.actions), result.trial.games) == (["action", "value", "linear:2,1"], 0)


def test_cfr_keeps_its_strategy_and_gives_the_exploitability():
    result = cancelled(cardsearch.equilibrium, "leduc", method="cfr", accuracy=1e-30, time=600)
    assert not result.to_dict()["converged"]
    assert 0 < result.exploitability < cardsearch.equilibrium("leduc", policy="uniform").exploitability


@pytest.mark.parametrize("source", ["kuhn", "spade-or-diamond"])
def test_a_match_is_that_of_its_first_deals(source):
    result = cancelled(cardsearch.match, source, "averaging", "random", deals=500, jobs=1)
    assert result.per_deal.equals(cardsearch.match(source, "averaging", "random", deals=50, jobs=1).per_deal)


def test_mining_keeps_the_endings_found():
    result = cancelled(cardsearch.mine, count=1000, jobs=1, when=lambda update: update.done)
    assert result.texts == cardsearch.mine(count=len(result.texts), jobs=1).texts


def test_all_the_studies_keep_those_that_finished_and_write_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("cardsearch.api.study.STUDIES", ("suits", "poker"))
    monkeypatch.setattr("cardsearch.studies.suits.QUICK", {"holdings": 2, "most_missing": 4})
    assert cancelled(cardsearch.study_all, quick=True, jobs=1, out=tmp_path).columns()["study"] == ["suits"]
    assert not list(tmp_path.iterdir())


def test_part_of_a_study_is_refused_but_its_checkpoint_is_kept(tmp_path):
    cancel, options = Event(), {"holdings": 12, "most_missing": 5, "jobs": 1}
    kept = {"checkpoint": tmp_path / "run.checkpoint", **options}
    with pytest.raises(CardsearchError, match=r"cancelled before the study suits.*checkpoint keeps"):
        cardsearch.study("suits", watch=lambda update: update.done == 11 and cancel.set(), cancel=cancel, **kept)
    assert cardsearch.study("suits", **kept).to_dict() == cardsearch.study("suits", **options).to_dict()


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("suit", ("AJ32", "K954")),
        ("check_evaluation", ("small-stakes",)),
        ("equilibrium", ("kuhn",)),
        ("match", ("kuhn", "belief", "equilibrium")),
        ("study_all", ()),
    ],
)
def test_a_run_that_knows_nothing_says_that_it_was_cancelled(name, arguments):
    with pytest.raises(CardsearchError, match=r"^the run was cancelled before"):
        getattr(cardsearch, name)(*arguments, cancel=already())


def test_drawing_rare_deals_ends_at_the_next_block_once_it_is_due():
    class Barren:
        count, drawn = None, 0

        def sample(self, seed):
            while True:
                self.drawn += 1
                yield np.zeros((0, 4), int)

    source = Barren()
    assert list(Draw(source, 100, 0).batches(10, due=True)) == []
    assert source.drawn == 1
