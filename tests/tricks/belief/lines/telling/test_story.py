from dataclasses import replace

import numpy as np
import pytest

from cardsearch.tricks.belief.lines.telling.milestones import Milestone, Often
from cardsearch.tricks.belief.lines.telling.records import Sighting, Sign
from cardsearch.tricks.belief.lines.telling.steps import Act, Step
from cardsearch.tricks.belief.lines.telling.story import Tricks, tell
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import legal_cards
from tests.positions import random_view
from tests.tricks.belief.reader import verdicts
from tests.tricks.belief.small_lines import DEALS, ENDINGS, OPEN_DEALS, fresh_deals, greedy_line, line_of


def untrue(line, story, always=1.0, number=20):
    """What the story says that holds too seldom in fresh deals. One miss says nothing of a hedged or a rare step."""
    deals = fresh_deals(line.view, 200)
    least = {Often.ALWAYS: always, Often.USUALLY: 0.55, Often.SOMETIMES: 0.1}
    found = verdicts(line, story, deals[line.proof.wins(deals)][:number].tolist())
    return [
        claim
        for (claim, often), held in found.items()
        if np.mean(held) < least[often] and (least[often] == 1 or held.count(False) > 1)
    ]


def assert_shows_the_line(line, story):
    view, play = line.view, story.play
    assert line.proof.wins(np.array([story.deal]))[0]
    assert play.won_by(view.mover.side) >= target(view)
    for turn in play.turns[len(view.layout.play.cards) :]:
        before = play.first(turn.number)
        assert legal_cards(story.deal[turn.seat] & ~before.played, before.trick) >> turn.card & 1
        assert turn.seat not in view.controlled or turn.card == line.choose(before)


@pytest.mark.parametrize("name", [*ENDINGS, *DEALS])
def test_declarer_does_as_the_story_says_in_fresh_deals(name):
    line = line_of(name)
    story = tell(line)
    assert not untrue(line, story)
    assert_shows_the_line(line, story)


@pytest.mark.parametrize("name", OPEN_DEALS)
def test_declarer_keeps_to_the_plan_of_a_deal_that_can_be_played_in_many_orders(name):
    line = line_of(name)
    story = tell(line)
    assert not untrue(line, story, 0.85)
    assert story.opening
    assert story.ordered or story.others or story.fallback
    assert_shows_the_line(line, story)


def test_the_reader_notices_a_story_of_another_line():
    line = line_of("elimination")
    story = tell(line)
    wrong = [
        replace(story, ordered=(Milestone(Step(Act.THROW_IN, Suit.H), Often.USUALLY),)),
        replace(story, ordered=story.ordered[::-1]),
        replace(story, ordered=(), claim=True),
        replace(story, others=(Milestone(Step(Act.LEAVE, Suit.S), Often.ALWAYS),)),
        replace(story, tricks=Tricks(((Suit.D, 3),), tuple(Suit), Often.USUALLY)),
    ]
    assert [bool(untrue(line, each, number=5)) for each in wrong] == [True] * len(wrong)


def test_a_defender_who_shows_out_marks_the_finesse():
    fork = tell(line_of("discovery-play")).bad_break
    assert fork.seen == Sighting(Sign.SHOWS_OUT, Suit.S, Seat.W)
    assert fork.milestones[0].step.act is Act.MARKED_FINESSE


def test_a_line_has_one_story():
    line = line_of("finesse-first")
    assert tell(line) == tell(replace(line))


def test_there_is_a_story_from_any_seat_at_any_card():
    rng = np.random.default_rng(5)
    for cards in range(40):
        line = greedy_line(random_view(rng, 4, cards % 8, "contract", "declarer"))
        story, view = tell(line), line.view
        if line.chance and view.layout.play.won_by(view.mover.side) < target(view):
            assert_shows_the_line(line, story)
            assert story.opening or story.ordered
            assert not untrue(line, story, 0.8, 8)
        else:
            assert (story.tricks, story.play) == (None, view.layout.play)
