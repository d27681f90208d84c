from dataclasses import replace

import numpy as np
import pytest

from cardsearch.results.bridge.line_words import kinds_text, story_text
from cardsearch.tricks.belief.lines.telling.kinds import Claim, Fact, Kind, Kinds, kinds_won
from cardsearch.tricks.belief.lines.telling.milestones import Milestone, Often
from cardsearch.tricks.belief.lines.telling.records import Sighting, Sign
from cardsearch.tricks.belief.lines.telling.steps import Act, Step
from cardsearch.tricks.belief.lines.telling.story import Fork, Tricks, tell
from cardsearch.tricks.cards import Seat, Suit, card_of
from tests.positions import random_view
from tests.tricks.belief.small_lines import greedy_line, line_of


def words(line):
    return story_text(line.view, tell(line)), kinds_text(line.view, kinds_won(line.view, line.proof.cases))


@pytest.mark.parametrize(
    ("name", "step", "kind"),
    [
        ("discovery-play", "If West shows out in spades, take the marked finesse", "East has at least two spades"),
        ("finesse-first", "Finesse the ♠Q.", "West has the ♠K: always makes, worth 50%."),
        ("safety-play", "Duck a spade", "Spades are not 5-0"),
        ("spade-or-diamond", "ruff a diamond in hand", "Trumps are 1-1"),
        ("elimination", "exit with a diamond for a throw-in", ""),
        ("cold", "cash your winners", "It makes on any layout"),
    ],
)
def test_the_words_name_the_play_and_what_it_needs(name, step, kind):
    text, kinds = words(line_of(name))
    assert step in text
    assert kinds[0].startswith(kind)


def test_any_position_takes_at_most_five_sentences():
    rng = np.random.default_rng(7)
    texts = [words(greedy_line(random_view(rng, 5, cards % 12, "contract", "declarer")))[0] for cards in range(48)]
    assert all(text[0].isupper() and 1 <= text.count(".") <= 5 for text in texts)
    assert {"The contract is already made.", "No line was found that makes the contract."} < set(texts)


def test_a_plan_with_every_part_takes_five_sentences_and_hedges_only_what_varies():
    line = line_of("elimination")
    ruff, finesse = Step(Act.RUFF, Suit.H, Seat.N), Step(Act.FINESSE, Suit.C, Seat.W)
    story = replace(
        tell(line),
        opening=(Step(Act.FOLLOW, Suit.S, cards=1 << card_of(Suit.S, "5")),),
        ordered=(Milestone(ruff, Often.ALWAYS, 2), Milestone(Step(Act.DRAW, Suit.S), Often.USUALLY)),
        others=(Milestone(Step(Act.DUCK, Suit.D), Often.SOMETIMES),),
        fallback=Fork(
            Sighting(Sign.NO_DROP, Suit.D, None, 1 << card_of(Suit.D, "Q"), 2), (Milestone(finesse, Often.ALWAYS),)
        ),
        claim=False,
        tricks=Tricks(((Suit.S, 6), (Suit.H, 2), (Suit.C, 3)), (Suit.D, Suit.C), Often.USUALLY),
        bad_break=Fork(Sighting(Sign.VOID, Suit.S, Seat.E), (Milestone(Step(Act.LEAVE, Suit.S), Often.ALWAYS),)),
    )
    assert story_text(line.view, story) == (
        "Play low from dummy; then ruff one or two hearts in dummy and usually draw trumps. "
        "Depending on the cards, you may also duck a diamond. "
        "If the ♦Q does not drop in two rounds, finesse in clubs through West. "
        "In all you usually take six trump tricks, two hearts, three clubs and one more in diamonds or clubs. "
        "If East shows out on the first trump, leave the last trump out."
    )


def test_a_singleton_in_one_hand_is_one_fact():
    view = line_of("cold").view
    fact = Fact(Claim.DROPS, Suit.S, 1 << card_of(Suit.S, "J"), Seat.W, most=1)
    assert kinds_text(view, Kinds((Kind((fact,), 0.35, 1),), 0)) == [
        "West has the singleton ♠J: always makes, worth 35%."
    ]


def test_a_kind_that_may_lose_is_not_rounded_up_to_certain():
    view = line_of("cold").view
    fact = Fact(Claim.BREAK, Suit.S, view.layout.unseen & Suit.S.cards, None, 3, 3)
    assert kinds_text(view, Kinds((Kind((fact,), 0.35, 0.9999),), 0.02)) == [
        "Spades are 3-3: nearly always makes (99 times in 100), worth 35%.",
        "Other layouts add 2%.",
    ]
