"""The search over blocks against plain play: every defence in endings, and clever ones in full deals."""

import numpy as np
import pytest

import cardsearch
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.tricks.belief.lines.attempts import Attempt, work_through
from cardsearch.tricks.belief.lines.climb import Climb, Manner, cover
from cardsearch.tricks.belief.lines.contest import Contest
from cardsearch.tricks.belief.lines.cutting import Cuts, runs_of
from cardsearch.tricks.belief.lines.layouts import Layouts
from cardsearch.tricks.belief.lines.oracle import Oracle
from cardsearch.tricks.cards import cards_in, suit_of
from cardsearch.tricks.objectives import target
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.rules import legal_cards
from cardsearch.tricks.solver import card_tricks, search_state
from tests.known_endings import KNOWN_ENDINGS

FULL_DEALS = [
    {"north": "AK9.65.AK93.K942", "south": "76543.AK4.T754.3", "contract": "4S", "play": "C7"},
    {"east": "AQ8.T5.J95.KQJ86", "west": "T2.AQ9642.A42.A3", "contract": "4H", "declarer": "W", "play": "D8"},
    {"north": "AKT.T5.AKJ.KJ753", "south": "Q4.KQ6.54.T98642", "contract": "3NT", "declarer": "N", "play": "S2 S4 S9"},
]


def proof_of(blocks, script=()):
    with search_state(blocks.view.layout.play.trump) as state:
        climb = Climb(blocks, script, state, Manner(1 << 24))
        list(climb.afresh())
        return climb.proof if climb.chance else None


def merged_at_random(blocks, rng):
    suits = [suit_of(block.bit_length() - 1) for block in blocks.cards]
    for place in reversed(range(len(suits) - 1)):
        if suits[place] == suits[place + 1] and rng.random() < 0.6:
            blocks = blocks.merged(place)
    return blocks


def beats_every_defence(proof, view, deal, play):
    if play.won_by(view.mover.side) >= target(view) or len(play.cards) == view.layout.pack.bit_count():
        return play.won_by(view.mover.side) >= target(view)
    cards = list(cards_in(legal_cards(deal[play.mover] & ~play.played, play.trick)))
    if play.mover in view.controlled:
        assert proof.planned(play) in cards
        cards = [proof.planned(play)]
    return all(beats_every_defence(proof, view, deal, play.then(card)) for card in cards)


@pytest.mark.parametrize(
    "ending", [each for each in KNOWN_ENDINGS if each.deals <= 252], ids=lambda each: each.keys["unseen"]
)
def test_with_a_block_for_each_run_the_search_wins_what_the_ending_search_wins_and_no_more(ending):
    result = cardsearch.analyze(ending.scenario, jobs=1)
    view = result.findings.position.view
    layouts = Layouts(runs_of(view))
    with search_state(view.layout.play.trump) as state:
        oracle = Oracle(layouts.blocks, state, thrifty=False)
        for plan in result.findings.belief.plans.values():
            spot, best = oracle.spot(view.layout.play, [plan.first]), np.ones(len(layouts.hands), bool)
            best[layouts.of_deals(np.delete(plan.ending.deals, plan.won, axis=0))] = False
            if best.any():
                strategy, won = oracle.ask(spot, best, 10**9)
                assert strategy is not None
                assert round(layouts.chance(won) * ending.deals) <= len(plan.won)
            for other in np.flatnonzero(~best)[:8]:
                more = best | (np.arange(len(best)) == other)
                assert (
                    round(layouts.chance(more) * ending.deals) <= len(plan.won)
                    or oracle.ask(spot, more, 10**9)[0] is None
                )


@pytest.mark.parametrize("number", range(12))
def test_a_line_on_merged_blocks_beats_every_defence_where_it_says_so(number):
    rng = np.random.default_rng(number)
    small = [each.scenario.view() for each in KNOWN_ENDINGS if each.deals <= 70 and any(each.belief.values())]
    proofs = (proof_of(merged_at_random(runs_of(small[each]), rng)) for each in rng.permutation(len(small)))
    proof = next(filter(None, proofs))
    view = proof.layouts.blocks.view
    deals, weights = TrickPosition(view).every_deal()
    assert np.average(proof.wins(deals), weights=weights) == pytest.approx(proof.chance)
    for deal in rng.permutation(deals[proof.wins(deals)])[:6].tolist():
        assert beats_every_defence(proof, view, deal, view.layout.play)


@pytest.mark.parametrize("case", FULL_DEALS, ids=lambda case: case["contract"])
def test_defenders_who_see_everything_never_beat_a_line_where_it_is_proved(case):
    view, rng = cardsearch.load(**case).view(), np.random.default_rng(0)
    deals = next(TrickPosition(view).sample(0))
    contest = Contest(view, iter([deals]), 0, 1)
    contest.next_round(Runner(1), 1_500_000)
    line = contest.lines[0]
    won = line.proof.wins(deals)
    assert 0.2 < line.chance < 1
    assert won.mean() == pytest.approx(line.chance, abs=0.05)
    for deal, proved in [*((deal, True) for deal in deals[won][:12]), *((deal, False) for deal in deals[~won][:3])]:
        play = view.layout.play
        while len(play.cards) < 52:
            cards = list(cards_in(legal_cards(int(deal[play.mover]) & ~play.played, play.trick)))
            if play.mover in view.controlled:
                assert (card := line.choose(play)) in cards
            else:
                [tricks] = card_tricks(deal[None], play)
                card = int(rng.choice(np.array(cards)[tricks == tricks.max()]))
            play = play.then(card)
        assert play.won_by(view.mover.side) >= target(view) or not proved


@pytest.mark.parametrize("binding", [False, True])
def test_a_strategy_that_guides_a_search_on_finer_blocks_loses_none_of_its_deals(binding):
    view = cardsearch.load(**FULL_DEALS[0]).view()
    with search_state(view.layout.play.trump) as state:
        cuts = Cuts.valued(view, next(TrickPosition(view).sample(0))[:20], state)
    coarse, fine = cuts.ladder(300, 0)[:2]
    earlier, layouts = proof_of(coarse), Layouts(fine)
    wanted = earlier.won[earlier.layouts.of_hands(layouts.hands)] & (layouts.weights > 0)
    with search_state(view.layout.play.trump) as state:
        oracle = Oracle(fine, state)
        guide = oracle.guide(earlier.strategy)
        strategy, won = oracle.ask(oracle.spot(view.layout.play), wanted, 10**6, -guide if binding else guide)
    assert strategy is not None
    assert won[wanted].all()
    assert layouts.chance(wanted) == pytest.approx(earlier.chance)


def test_an_attempt_with_no_rival_goes_on_to_finer_blocks():
    view = cardsearch.load(**FULL_DEALS[0]).view()
    with search_state(view.layout.play.trump) as state:
        rungs = Cuts.valued(view, next(TrickPosition(view).sample(0))[:20], state).ladder(30, 0)[:3]
    attempt = Attempt(rungs, Manner(1 << 24, plain=True))
    work_through([attempt], 5_000_000, 0, StopFlag())
    assert (len(rungs), attempt.rungs) == (3, [])


def test_a_cover_takes_the_light_layout_that_many_conflicts_share():
    conflicts = [np.array(each) for each in ([0, 1], [0, 2], [0, 3], [4, 5])]
    assert sorted(cover(conflicts, np.array([2.0, 1, 1, 1, 3, 1]))) == [0, 5]
