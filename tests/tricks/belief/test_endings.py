import weakref

import numpy as np
import pytest

import cardsearch
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.tricks.belief.endings.cards import search_ending
from cardsearch.tricks.belief.endings.items import Ending
from cardsearch.tricks.belief.endings.oracle import Oracle
from cardsearch.tricks.position import TrickPosition
from tests.known_endings import KNOWN_ENDINGS
from tests.positions import random_view
from tests.twins import plain_belief


@pytest.mark.parametrize(
    "known",
    KNOWN_ENDINGS,
    ids=lambda known: known.keys["unseen"],
)
def test_known_endings_are_matched_exactly(known):
    rows = cardsearch.analyze(known.scenario, time=600).actions.to_dict("records")
    for column, counts in (
        ("clairvoyant", known.clairvoyant),
        ("belief_low", known.belief),
        ("belief_high", known.belief),
    ):
        assert {row["action"]: row[column] * known.deals for row in rows} == pytest.approx(counts)


def test_beginning_with_conflicts_among_neighbours_changes_no_value(monkeypatch):
    monkeypatch.setattr("cardsearch.tricks.belief.endings.bounds.VAST", 0)
    monkeypatch.setattr("cardsearch.tricks.belief.endings.oracle.OPEN_CARDS", 4)
    for known in [each for each in KNOWN_ENDINGS if each.deals <= 252][::4]:
        rows = cardsearch.analyze(known.scenario, time=600).actions.to_dict("records")
        assert {row["action"]: row["belief_low"] * known.deals for row in rows} == pytest.approx(known.belief)


@pytest.mark.parametrize("objective", ["contract", "tricks", "score"])
@pytest.mark.parametrize("role", ["declarer", "defender", "whist"])
def test_the_fast_search_equals_the_plain_one_on_weighted_deals(role, objective):
    rng = np.random.default_rng([len(role), len(objective), ord(role[2])])
    gaps = tried = 0
    while tried < 6 or (not gaps and role == "declarer"):
        size = int(rng.integers(3, 6))
        view = random_view(
            rng,
            size,
            int(rng.integers(4 * (size - 4) + 1 if size > 3 else 0, 4 * (size - 3) + 3)),
            objective,
            role,
        )
        position = TrickPosition(view)
        deals = rng.permutation(position.every_deal()[0])[:14]
        values = position.values(deals, StopFlag())
        if not np.ptp(values):
            continue
        weights = [
            np.ones(len(deals)),
            rng.integers(0, 4, len(deals)) + np.eye(len(deals))[0],
            rng.random(len(deals)),
        ][tried % 3]
        found = search_ending(Ending(view, deals, weights), values, Runner(1))
        plain = plain_belief(view, deals, weights)
        assert all(each.bounds.exact for each in found.values())
        assert {card: each.bounds.least for card, each in found.items()} == pytest.approx(plain)
        gaps += sum(plain.values()) < np.average(values, axis=0, weights=weights).sum() - 1e-9
        tried += 1


def test_bounds_hold_the_truth_whenever_the_search_is_stopped(monkeypatch):
    known = next(known for known in KNOWN_ENDINGS if known.keys["hands"]["N"] == "J.J.K865.")
    position = TrickPosition(known.scenario.view())
    ending = Ending(position.view, *position.every_deal())
    values = position.values(ending.deals, StopFlag())
    monkeypatch.setattr("cardsearch.tricks.belief.endings.cards.TURN_SECONDS", 0)

    class Impatient(Runner):
        def map(self, work, tasks):
            class Countdown(StopFlag):
                def __bool__(self):
                    return next(looks, None) is None

            return [work(0, Countdown())]

    widths = []
    for patience in (0, 30, 300, 3000):
        looks = iter(range(patience))
        found = search_ending(ending, values, Impatient(1))
        for name, card in zip(position.actions, sorted(found), strict=True):
            assert found[card].bounds.least - 1e-9 <= known.belief[name] / known.deals <= found[card].bounds.most + 1e-9
        widths.append(sum(each.bounds.most - each.bounds.least for each in found.values()))
    assert widths == sorted(widths, reverse=True)
    assert widths[0] > widths[-1]


def test_a_search_that_runs_out_of_memory_gives_bounds_and_no_guess(monkeypatch):
    from cardsearch.tricks.kernel import ending_search, ending_state

    known = next(known for known in KNOWN_ENDINGS if known.keys["hands"]["N"] == "J.J.K865.")
    monkeypatch.setattr(ending_search, "stack_size", lambda *_: ending_state.WORDS * 7 // 8 - 20_000)
    result = cardsearch.analyze(known.scenario)
    rows = result.to_dict()["actions"]
    assert any("out of memory" in note for note in result.notes)
    assert any(row["belief_low"] < row["belief_high"] for row in rows)
    for row in rows:
        assert row["belief_low"] - 1e-9 <= known.belief[row["action"]] / known.deals <= row["belief_high"] + 1e-9


@pytest.mark.parametrize("room", [0, 1])
def test_cards_take_turns_with_the_memory_that_the_system_allows(monkeypatch, room):
    living = weakref.WeakSet()

    class Cramped(Oracle):
        def __init__(self, *arguments):
            if len(living) >= room:
                raise MemoryError
            super().__init__(*arguments)
            living.add(self)

    monkeypatch.setattr("cardsearch.tricks.belief.endings.cards.Oracle", Cramped)
    monkeypatch.setattr("cardsearch.tricks.belief.endings.cards.TURN_SECONDS", 0)
    actions = cardsearch.analyze("spade-or-diamond", jobs=1).actions
    assert list(70 * actions.belief_low) == pytest.approx([40, 40, 25, 25] if room else [0] * 4)
    assert list(70 * actions.belief_high) == pytest.approx([40, 40, 25, 25 if room else 45])
