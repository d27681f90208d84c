from collections import defaultdict

import numpy as np
import pytest

from cardsearch.tricks.belief.endings.items import Ending
from cardsearch.tricks.belief.endings.local import LocalSearch
from cardsearch.tricks.cards import low_first
from cardsearch.tricks.game import PLAYER, TrickGame
from cardsearch.tricks.position import TrickDeals
from cardsearch.tricks.solver import card_makes
from tests.positions import random_view
from tests.twins import plain_belief


def plain_local(game, states, weights):
    """What each state is worth, by the number of its deal, when the locally best outcome is kept at each node."""
    some = next(iter(states.values()))
    if game.is_over(some):
        return {deal: game.utilities(state)[PLAYER] for deal, state in states.items()}
    after = defaultdict(dict)
    for deal, state in states.items():
        for card in game.actions(state):
            after[card][deal] = game.result(state, card)
    outcomes = [plain_local(game, after[card], weights) for card in low_first(after)]
    if game.mover(some) == PLAYER:
        return max(outcomes, key=lambda outcome: sum(weights[deal] * won for deal, won in outcome.items()))
    return {deal: min(outcome[deal] for outcome in outcomes if deal in outcome) for deal in states}


def test_the_local_search_equals_the_plain_one_and_never_beats_belief():
    rng, tried = np.random.default_rng(3), 0
    while tried < 10:
        view = random_view(rng, 3, int(rng.integers(3)), "contract", "declarer")
        deals = TrickDeals(view.layout).every_deal()[0]
        weights = rng.integers(1, 4, len(deals)).astype(float)
        game, search = TrickGame(view), LocalSearch(Ending(view, deals, weights))
        if not 0 < card_makes(deals, view.layout.play, view.stakes.need).any(axis=1).mean() < 1:
            continue
        beliefs = plain_belief(view, deals, weights)
        for card, belief in beliefs.items():
            states = {number: game.result(game.state(deal), card) for number, deal in enumerate(deals)}
            plain = sum(weights[deal] * won for deal, won in plain_local(game, states, weights).items()) / weights.sum()
            assert search.value(card) == pytest.approx(plain)
            assert plain <= belief + 1e-9
        tried += 1
