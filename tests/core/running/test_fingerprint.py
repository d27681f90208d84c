import os
import subprocess
import sys
from functools import cached_property, partial

import numpy as np

from cardsearch.core.running import fingerprint as spelling

fingerprint = partial(spelling.fingerprint, forms={})

GAME = """
class Game:
    def __init__(self, cards):
        self.cards = set(cards)

    def utilities(self, state):
        return stake() * (state in {{"ace", "king", "queen"}})

def stake():
    return {stake}
"""


def game(stake=1, cards=("ace", "ten", "two")):
    exec(GAME.format(stake=stake), names := {"__name__": "mine"})
    return names["Game"](cards)


def test_values_that_differ_have_different_fingerprints():
    values = [1, 1.0, "1", (1,), [1], {1}, {1: 1}, ((1,), 2), (1, (2,)), np.ones(2), np.ones((1, 2)), np.ones(2, int)]
    assert len(set(map(fingerprint, values))) == len(values)


def test_a_users_game_counts_by_its_options_and_by_the_code_that_it_calls():
    assert fingerprint(game()) == fingerprint(game())
    assert len({fingerprint(game()), fingerprint(game(stake=2)), fingerprint(game(cards=["ace"]))}) == 3


def test_every_process_agrees_whatever_its_order_of_sets():
    program = GAME.format(stake=1) + f"from {spelling.__name__} import *\nprint(fingerprint(Game('abcdef'), {{}}))"
    printed = {
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(printed) == 1


def test_neither_a_cycle_nor_a_cached_property_matters():
    class Node:
        @cached_property
        def size(self):
            return 1

    node = Node()
    node.parent = node
    before = fingerprint(node)
    assert (node.size, fingerprint(node)) == (1, before)
