import numpy as np
import pytest

import cardsearch
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.core.running.runner import Runner
from cardsearch.results.analyze import Analysis
from cardsearch.results.bridge.explanations import ReasonText
from cardsearch.tricks.belief.divergence import explain
from cardsearch.tricks.cards import card_name
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.scoring import strain_name
from cardsearch.tricks.view import Objective
from tests.known_endings import KNOWN_ENDINGS
from tests.positions import card, hand, random_view
from tests.tricks.belief.referee import SEATS, Referee, cards_of, legal, winner
from tests.twins import plain_belief


def check_parting(view, reason):
    """Replay the line in each layout, and find the cards that win there by the referee's own search."""
    play, parting = view.layout.play, reason["parting"]
    trump = strain_name(play.trump)
    referee = Referee(trump, {int(seat) for seat in view.controlled})
    named = [(layout, needs) for layout, needs in zip(reason["layouts"], parting["needs"], strict=True) if needs]
    for layout, needs in named:
        hands, leader, trick, won = [cards_of(layout[seat]) for seat in SEATS], int(play.first_leader), (), 0
        for name in [*map(card_name, play.cards), *parting["play"]]:
            seat = (leader + len(trick)) % 4
            assert name in legal(hands[seat], trick)
            hands[seat], trick = hands[seat] - {name}, (*trick, name)
            if len(trick) == 4:
                leader, trick = winner(leader, trick, trump), ()
                won += leader % 2 == referee.side
        seat = (leader + len(trick)) % 4
        assert SEATS[seat] == parting["player"]
        assert set(needs) == {
            name
            for name in legal(hands[seat], trick)
            if won + referee.tricks_after(tuple(hands), leader, trick, name) >= layout["tricks"]
        }
    assert not set.intersection(*(set(needs) for _, needs in named))


@pytest.mark.parametrize("known", KNOWN_ENDINGS[:20], ids=lambda known: known.keys["unseen"])
def test_a_gap_is_explained_by_layouts_that_each_make_but_not_together(known):
    result = cardsearch.analyze(known.scenario)
    tempting = [name for name, won in known.clairvoyant.items() if won == max(known.clairvoyant.values())]
    gaps = [name for name in (*tempting, result.plan.card()) if known.belief[name] < known.clairvoyant[name]]
    if not gaps:
        assert result.reason is None
        return
    reason, view = result.to_dict()["reason"], known.scenario.view()
    assert reason["action"] in gaps
    deals = np.array([[hand(layout[seat]) for seat in SEATS] for layout in reason["layouts"]])
    assert plain_belief(view, deals, np.ones(len(deals)))[card(reason["action"])] == pytest.approx(1 - 1 / len(deals))
    assert np.ptp(deals >> card(reason["guess"]) & 1, axis=0).any()
    check_parting(view, reason)


@pytest.mark.parametrize("objective", ["contract", "tricks"])
@pytest.mark.parametrize("role", ["declarer", "defender", "whist"])
def test_the_lines_part_where_no_card_suits_every_layout(role, objective):
    rng, explained = np.random.default_rng([len(role), len(objective), ord(role[2])]), False
    while not explained:
        view = random_view(rng, 4, int(rng.integers(6, 8) if role == "whist" else rng.integers(1, 5)), objective, role)
        if (position := TrickPosition(view)).count > 300:
            continue
        if reason := Analysis("", analyze_position(position, Runner(1))).reason:
            check_parting(view, reason.to_dict())
            assert ("Tricks" in reason.table[0]) == (view.objective is Objective.TRICKS)
            explained = True


@pytest.fixture
def two_way():
    north, south = hand("KT2.AKQ.AKQ.5432"), hand("AJ3.J32.J32.AKQJ")
    deals = [
        [north, hand(f"{east}.T98.T987.T98"), south, hand(f"{west}.7654.654.76")]
        for east, west in (("Q98", "7654"), ("987", "Q654"))
    ]
    return cardsearch.load("two-way-finesse").view(), None, deals, [13, 13], card("SQ")


def test_a_two_way_finesse_is_put_off_until_only_spades_are_left(two_way):
    def clash(play):
        """So long as both defenders keep their spades, and then follow with the cards that they have in both."""
        return card("SQ") not in play.cards

    reason = ReasonText(explain(*two_way, clash))
    assert reason.summary.startswith("Whatever you play, you may have to guess who has the ♠Q.")
    assert reason.to_dict()["parting"]["trick"] >= 11


def test_no_parting_is_claimed_where_the_conflict_cannot_be_followed(two_way):
    reason = ReasonText(explain(*two_way, lambda play: False))
    assert (reason.parting, reason.to_dict()["parting"]) == ("", None)
    assert len(reason.table) == 3
