import numpy as np
import pytest

from cardsearch.point_games import solver
from cardsearch.point_games.solver import Method
from cardsearch.tricks.cards import cards_in
from tests.point_games.endings import GAMES, plain_values, random_position


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("size", "count"), [(1, 10), (3, 60), (4, 6)])
def test_the_kernel_values_each_card_as_plain_search_does(game, size, count):
    for seed in range(count):
        setting, deal = random_position(game, size, seed)
        plain = plain_values(setting, deal)
        [values] = solver.card_values(setting, np.array([deal]), list(plain))
        assert values.tolist() == pytest.approx(list(plain.values())), seed


def test_spades_that_are_broken_are_played_as_bridge_is():
    positions = [each for seed in range(60) if (each := random_position("spades", 6, seed))[0].table.broken]
    for setting, deal in positions:
        cards = list(cards_in(setting.table.legal(setting.held)))[::-1]
        own, borrowed = (solver.card_values(setting, np.array([deal]), cards, None, each) for each in list(Method)[:2])
        assert own.tolist() == borrowed.tolist()
    assert len(positions) > 20
