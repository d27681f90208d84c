"""Watching `analyze` and `review`, and cancelling them. The watcher sets the event, so no test waits for a clock."""

from threading import Event

import pytest

import cardsearch
from cardsearch import CardsearchError

SEVEN_CARDS = {
    "north": "AJ9.Q3.K2.",
    "south": "T32.A4.J3.",
    "unseen": "KQ876.KJT98.AQT9.",
    "trump": "NT",
    "need": 4,
    "leader": "S",
}
PLAYED = {
    "trump": "S",
    "need": 3,
    "leader": "S",
    "play": "DT D8 D9 DQ SQ SK SA DJ",
    "hands": {"N": ".A.AJ9.", "E": "Q..Q76.", "S": "KJ.K.T.", "W": "A.Q.K8."},
}


def cancelled(run, when, *source, **options):
    cancel = Event()
    return run(*source, watch=lambda update: when(update) and cancel.set(), cancel=cancel, jobs=2, **options)


def test_the_bounds_of_an_ending_narrow_to_its_values():
    updates = []
    final = cardsearch.analyze("finesse-first", watch=updates.append, jobs=1).actions
    opening, *brackets = (update.result.actions for update in updates if update.stage == "belief")
    assert opening.belief_high.isna().all()
    assert len(brackets) > 1
    assert all((each.belief_low <= final.belief_low).all() for each in brackets)
    assert all((each.belief_high >= final.belief_high).all() for each in brackets)
    assert brackets[-1].equals(final)


def test_each_update_of_the_averages_keeps_the_deals_that_it_had():
    updates = []
    final = cardsearch.analyze("trick-two", deals=60, belief=False, watch=updates.append).per_deal
    partial = [update for update in updates if update.result]
    assert len(partial) > 1
    assert all(update.result.per_deal.equals(final[: update.done]) for update in partial)


def test_progress_and_on_averages_hear_what_watch_hears():
    updates, stages, averages = [], [], []
    options = {"watch": updates.append, "progress": lambda *call: stages.append(call), "on_averages": averages.append}
    cardsearch.analyze("spade-or-diamond", **options)
    assert stages == [(update.stage, update.done, update.total) for update in updates]
    assert [each.to_dict()["best"] for each in averages] == [{"clairvoyant": ["DT"], "belief": None}]


def test_cancelled_averages_are_a_sample_with_errors():
    result = cancelled(cardsearch.analyze, lambda update: update.done >= 8, "opening-lead", deals=100_000).to_dict()
    assert result["cut_short"]
    assert 8 <= result["deals"]["used"] < 100_000
    assert all(row["stderr"] > 0 for row in result["actions"])
    assert result["notes"][0] == "The run was cancelled."
    assert not any("time" in note.lower() for note in result["notes"])


def test_a_cancelled_ending_keeps_true_bounds():
    result = cancelled(cardsearch.analyze, lambda update: update.stage == "belief" and update.total, **SEVEN_CARDS)
    actions = result.actions
    assert result.notes == ["The run was cancelled."]
    assert (actions.belief_low < actions.belief_high).any()
    assert (actions.belief_low <= actions.belief_high).all()
    assert (actions.belief_high <= actions.clairvoyant + 1e-9).all()


def test_a_cancelled_game_keeps_the_belief_values_that_it_has():
    result = cancelled(cardsearch.analyze, lambda update: update.stage == "belief" and update.done, "four-card-hand")
    assert result.actions.belief_low.notna().tolist() == [True, False, False, False]
    assert result.notes == ["The run was cancelled."]


def test_a_run_that_was_cancelled_before_it_began_gives_no_advice():
    (cancel := Event()).set()
    assert cardsearch.analyze("trick-two", cancel=cancel).verdict.endswith("cancelled before the first deal.")


def test_a_cancelled_review_keeps_the_cards_that_it_judged():
    played = cardsearch.scenario(**PLAYED)
    review, whole = cancelled(cardsearch.review, lambda update: update.done, played), cardsearch.review(played)
    assert review.to_dict()["cut_short"]
    assert review.notes[0].startswith("Board 1: The run was cancelled: ")
    assert review.to_dict()["boards"][0]["cards"][0] == whole.to_dict()["boards"][0]["cards"][0]


def test_cancel_must_be_an_event():
    with pytest.raises(CardsearchError, match=r"threading\.Event"):
        cardsearch.analyze("spade-or-diamond", cancel=True)
