import random

import pytest

from cardsearch.formats.bridge.notation import parse_holdings
from cardsearch.search import prospects
from cardsearch.tricks.cards import Seat, hand_of
from cardsearch.tricks.suit.lies import NO_CARD, Combination
from cardsearch.tricks.suit.lines import best_lines
from tests.tricks.suit.twin import every_lie, plain_value

KNOWN = [
    ("AT42", "953", 2, 5981314),
    ("AK9873", "J2", 5, 9111830),
    ("AQ983", "J2", 4, 7432230),
    ("KQT32", "654", 4, 5761028),
    ("KQT32", "654", 3, 9315320),
    ("KJ43", "A952", 3, 10400600),
    ("AQ954", "K832", 5, 9903180),
    ("AJ976", "K5432", 5, 9256534),
    ("AJ32", "K954", 4, 3821090),
    ("AJT98", "5432", 4, 7904456),
    ("AQT98", "5432", 4, 8609888),
    ("AQT98", "5432", 5, 2762942),
    ("AJ3", "KT2", 3, 5250688),
]


class Short(Combination):
    """A suit that lacks its lowest cards, which keeps the plain search quick."""

    @property
    def missing(self):
        held = self.north | self.south
        return (1 << held.bit_count() + 4) - 1 & ~held


def short_suit(seed, limited=False):
    rng = random.Random(seed)
    north, south = rng.choice([(3, 2), (2, 3), (3, 1), (2, 2), (3, 3), (4, 0), (3, 2)])
    cards = rng.sample(range(north + south + 4), north + south)
    vacant = rng.choice([(13, 13), (13, 13), (6, 11), (9, 3)])
    entries = rng.choice([(1, 0), (1, 1), (2, 0), (13, 0), (1, 13), (2, 1)]) if limited else (13, 13)
    return Short(hand_of(cards[:north]), hand_of(cards[north:]), vacant, entries)


def tricks_taken(strategy, defenders):
    """Against the best defence. The strategy is told the run of each card played, and nothing else."""
    if not strategy.plays:
        return 0
    side, lead, _ = strategy.play
    assert lead in strategy.hands[side]
    seats = (Seat.W, Seat.E) if side else (Seat.E, Seat.W)

    def seen(follows, card):
        return next(each for each in follows if card in strategy.search.lies.runs.get(each.card, [NO_CARD]))

    def defence(second, fourth):
        follow = seen(strategy.seconds(side), second)
        third = strategy.third(follow)
        assert third in (strategy.hands[1 - side] or [NO_CARD])
        after = strategy.after(follow, seen(strategy.fourths(follow), fourth))
        assert {*after.hands[0], *after.hands[1]} == {*strategy.hands[0], *strategy.hands[1]} - {lead, third}
        left = [hand - {second, fourth} for hand in defenders]
        return (min(lead, third) < min(second, fourth)) + tricks_taken(after, left)

    seconds, fourths = (defenders[seat] or [NO_CARD] for seat in seats)
    return min(defence(second, fourth) for second in seconds for fourth in fourths)


@pytest.mark.parametrize(("north", "south", "tricks", "deals"), KNOWN)
def test_a_known_combination_has_its_known_chance(north, south, tricks, deals):
    assert best_lines(Combination(*parse_holdings(north, south))).targets[tricks - 1].deals[tricks - 1] == deals


@pytest.mark.parametrize("seed", range(24))
def test_watching_every_spot_card_gains_nothing(seed):
    combination = short_suit(seed, limited=seed >= 12)
    found, lies = best_lines(combination), every_lie(combination)
    assert sum(found.most_tricks.deals) / combination.deals == pytest.approx(plain_value(lies), abs=1e-12)
    seeing = {state: plain_value({state: 1}) for state in lies}
    for target, line in enumerate(found.targets, 1):
        assert line.deals[target - 1] / combination.deals == pytest.approx(plain_value(lies, target), abs=1e-12)
        assert found.clairvoyant[target - 1] == sum(lies[state] for state in lies if seeing[state] >= target)


@pytest.mark.parametrize(
    "combination",
    [
        *(short_suit(seed, limited=seed >= 12) for seed in range(24)),
        *(Combination(*parse_holdings(*pair)) for pair in [("AJ32", "K954"), ("AQT98", "5432")]),
    ],
)
def test_each_line_takes_its_tricks_against_every_defence(combination):
    found, lies = best_lines(combination), every_lie(combination)
    for line in {found.most_tricks, *found.targets}:
        taken = {state: tricks_taken(line.strategy, state.hands) for state in lies}
        targets = range(1, combination.rounds + 1)
        assert line.deals == tuple(sum(lies[state] for state in lies if taken[state] >= each) for each in targets)


@pytest.mark.parametrize(
    ("north", "south", "vacant"),
    [("AQ983", "J2", (13, 13)), ("AT42", "953", (13, 12)), ("KJ9", "432", (7, 13)), ("KT85", "Q62", (13, 13))],
)
def test_a_suit_has_the_same_chances_by_fronts_and_by_programme(north, south, vacant, monkeypatch):
    def figures(longest_front):
        monkeypatch.setattr(prospects, "LONGEST_FRONT", longest_front)
        found = best_lines(Combination(*parse_holdings(north, south), vacant))
        return sum(found.most_tricks.deals), [(line.deals[i], sum(line.deals)) for i, line in enumerate(found.targets)]

    assert figures(0) == figures(float("inf"))
