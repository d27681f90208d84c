import numpy as np
import pytest

from cardsearch.tricks.belief.lines.telling.kinds import MOST_FACTS, MOST_KINDS, Claim, Kind, Kinds, kinds_won
from tests.positions import random_view
from tests.tricks.belief.small_lines import DEALS, ENDINGS, fresh_deals, greedy_line, line_of


def holds(fact, view, deal):
    hands = {seat: deal[seat] for seat in view.layout.hidden}
    lengths = {seat: (hand & fact.suit.cards).bit_count() for seat, hand in hands.items()}
    if fact.claim is Claim.BREAK:
        return fact.least <= max(lengths.values()) <= fact.most
    if fact.claim is Claim.DROPS:
        return any(
            hands[seat] & fact.cards and lengths[seat] <= fact.most for seat in hands if fact.seat in (None, seat)
        )
    if fact.claim is Claim.SPLIT:
        return all(hand & fact.cards for hand in hands.values())
    return fact.least <= (hands[fact.seat] & fact.cards).bit_count() <= fact.most


def assert_true_of_random_deals(line):
    kinds, deals = kinds_won(line.view, line.proof.cases), fresh_deals(line.view, 500)
    won, chances = line.proof.wins(deals), [kind.chance for kind in kinds.listed]
    assert len(kinds.listed) <= MOST_KINDS
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) + kinds.rest == pytest.approx(line.chance)
    left = won.copy()
    for kind in kinds.listed:
        assert len(kind.facts) <= MOST_FACTS
        inside = np.array([all(holds(fact, line.view, deal) for fact in kind.facts) for deal in deals.tolist()])
        assert kind.rate < 1 or won[inside].all()
        assert abs(won[inside].sum() - kind.rate * inside.sum()) <= 2 * inside.sum() ** 0.5
        left &= ~inside
    assert kinds.rest or not left.any()


@pytest.mark.parametrize("name", [*ENDINGS, *DEALS])
def test_the_line_wins_deals_of_each_kind_as_often_as_is_said(name):
    assert_true_of_random_deals(line_of(name))


def test_kinds_are_true_from_any_seat_at_any_card():
    rng = np.random.default_rng(6)
    for cards in range(30):
        assert_true_of_random_deals(greedy_line(random_view(rng, 5, cards % 8, "contract", "declarer")))


def test_a_certain_line_has_one_kind_and_a_hopeless_line_none():
    line = line_of("cold")
    cases = line.proof.cases
    assert kinds_won(line.view, cases) == Kinds((Kind((), 1, 1),), 0)
    assert kinds_won(line.view, cases._replace(won=~cases.won)) == Kinds((), 0)


def test_a_fact_never_tells_apart_the_cards_of_a_block():
    line = line_of("finesse")
    cases = line.proof.cases
    for kind in kinds_won(line.view, cases).listed:
        assert all(block & fact.cards in (0, block) for fact in kind.facts for block in cases.blocks)
