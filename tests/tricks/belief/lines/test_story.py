from dataclasses import replace

import numpy as np
import pytest

from cardsearch.tricks.belief.lines.playouts import played_out
from cardsearch.tricks.belief.lines.steps import Act, Step
from cardsearch.tricks.belief.lines.story import Fork, Sighting, Sign, tell
from cardsearch.tricks.cards import Seat, Suit
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import legal_cards
from tests.positions import random_view
from tests.tricks.belief.reader import Reader
from tests.tricks.belief.small_lines import DEALS, ENDINGS, fresh_deals, greedy_line, line_of


def agreement(line, parts, number=15):
    deals = fresh_deals(line.view, 200)
    won = deals[line.proof.wins(deals)][:number].tolist()
    return np.mean([Reader(line.view, played_out(line, tuple(deal))).agrees(parts) for deal in won])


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
    assert agreement(line, story.parts) >= (1 if story.exact else 0.7)
    assert_shows_the_line(line, story)


def test_the_reader_notices_a_story_of_another_line():
    assert agreement(line_of("elimination"), (Step(Act.DRAW, Suit.S), Step(Act.RUN, Suit.C))) == 0
    assert agreement(line_of("safety-play"), (Step(Act.CLAIM),)) == 0


def test_a_defender_who_shows_out_marks_the_finesse():
    (fork,) = (part for part in tell(line_of("discovery-play")).parts if isinstance(part, Fork))
    assert fork.seen == (Sighting(Sign.SHOWED_OUT, Suit.S, Seat.W),)
    assert fork.steps[0].act is Act.MARKED_FINESSE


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
            assert story.parts or story.choices
        else:
            assert (story.parts, story.play) == ((), view.layout.play)
