import numpy as np
import pytest

from cardsearch.results.bridge.line_words import kinds_text, story_text
from cardsearch.tricks.belief.lines.kinds import Claim, Fact, Kind, Kinds, kinds_won
from cardsearch.tricks.belief.lines.steps import Act, Step
from cardsearch.tricks.belief.lines.story import Regain, Story, tell
from cardsearch.tricks.cards import Suit
from tests.positions import random_view
from tests.tricks.belief.small_lines import greedy_line, line_of


def words(line):
    return story_text(line.view, tell(line)), kinds_text(line.view, kinds_won(line.view, line.proof.cases))


@pytest.mark.parametrize(
    ("name", "step", "kind"),
    [
        ("discovery-play", "If West shows out in spades, take the marked finesse", "East has at least two spades"),
        ("finesse-first", "Finesse the ♠Q.", "West has the ♠K: always makes, worth 50%."),
        ("safety-play", "Duck a spade.", "Spades are not 5-0"),
        ("spade-or-diamond", "ruff a diamond in hand", "Trumps are 1-1"),
        ("elimination", "exit with a diamond for a throw-in", ""),
        ("cold", "and cash your winners.", "It makes on any layout"),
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


def test_a_story_that_is_cut_short_says_so():
    view = line_of("cold").view
    parts = (*(Step(Act.DUCK, Suit.S), Regain(True)) * 6, Step(Act.CLAIM))
    text = story_text(view, Story(parts, (), True, (), view.layout.play))
    assert text.count(".") == 5
    assert text.endswith("The rest depends on the defenders' cards.")


def test_a_kind_that_may_lose_is_not_rounded_up_to_certain():
    view = line_of("cold").view
    fact = Fact(Claim.BREAK, Suit.S, view.layout.unseen & Suit.S.cards, None, 3, 3)
    assert kinds_text(view, Kinds((Kind((fact,), 0.35, 0.9999),), 0.02)) == [
        "Spades are 3-3: nearly always makes (99 times in 100), worth 35%.",
        "Other layouts add 2%.",
    ]
