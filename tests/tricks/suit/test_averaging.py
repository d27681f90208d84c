from functools import cache
from itertools import product

import pytest

from cardsearch.formats.bridge.notation import parse_holdings
from cardsearch.tricks.cards import cards_in
from cardsearch.tricks.suit.averaging import Averager
from cardsearch.tricks.suit.lies import NO_CARD, Combination
from cardsearch.tricks.suit.lines import best_lines
from tests.tricks.suit.test_lines import short_suit
from tests.tricks.suit.twin import OneSuit, State, every_lie

GAME = OneSuit()


def averagers(combination):
    lines = best_lines(combination)
    for target, line in enumerate(lines.targets, 1):
        yield target, line, Averager(line.strategy.search, line.strategy.hands, target)


@cache
def tricks_left(hands, trick):
    state = State(hands, trick)
    if GAME.is_over(state):
        return 0
    results = (GAME.result(state, action) for action in GAME.actions(state))
    return (min if GAME.mover(state) else max)(each.won + tricks_left(each.hands, each.trick) for each in results)


def plain_deals_made(combination, target, lucky):
    """Every card is distinct. Declarer keeps, for each lie, every state that the runs seen so far allow."""
    lies, missing = every_lie(combination), set(cards_in(combination.missing))

    def run_of(card):
        return run_of(card - 1) if card != NO_CARD and card - 1 in missing else card

    def worth(states, action):
        after = {lie: GAME.result(state, action) for lie, state in states}
        tricks = {lie: each.won + tricks_left(each.hands, each.trick) for lie, each in after.items()}
        made = sum(lies[lie] for lie in tricks if tricks[lie] >= target)
        return made, sum(lies[lie] * tricks[lie] for lie in tricks), action[1]

    def lost(states):
        """The lies that fail, for each way of breaking the ties."""
        state = states[0][1]
        if GAME.is_over(state) or state.won >= target:
            return {frozenset(lie for lie, each in states if each.won < target)}
        if GAME.mover(state) == 0:
            worths = {action: worth(states, action) for action in GAME.actions(state)}
            best = max(worths.values())
            tied = [action for action, each in worths.items() if (each[0] == best[0] if lucky else each == best)]
            ways = {way for action in tied for way in lost([(lie, GAME.result(each, action)) for lie, each in states])}
            return {way for way in ways if not any(other < way for other in ways)}
        seen = {}
        for lie, each in states:
            for action in GAME.actions(each):
                seen.setdefault(run_of(action[1]), []).append((lie, GAME.result(each, action)))
        return {frozenset().union(*ways) for ways in product(*map(lost, seen.values()))}

    return max(sum(lies[lie] for lie in lies if lie not in way) for way in lost([(lie, lie) for lie in lies]))


@pytest.mark.parametrize("seed", [0, 1, 2, 4, 6, 7, 8, 9, 11, 12, 13, 15])
def test_averaging_makes_what_a_plain_playout_of_every_lie_and_defence_makes(seed):
    combination = short_suit(seed)
    for target, _, player in averagers(combination):
        for lucky in (False, True):
            assert player.deals_made(lucky) == plain_deals_made(combination, target, lucky)


def test_a_two_way_finesse_is_promised_as_certain_and_works_about_half_the_time():
    combination = Combination(*parse_holdings("AJ3", "KT2"))
    *_, (_, line, player) = averagers(combination)
    assert player.first_lead.average == combination.deals
    assert combination.deals / 2 <= player.deals_made() <= line.deals[2] == 5250688


def test_averaging_allows_for_restricted_choice_and_finesses_twice():
    _, _, _, (_, line, player), _ = averagers(Combination(*parse_holdings("AJT98", "5432")))
    assert player.deals_made() == 7904456
    assert player.parting(line.strategy.goal) is None
