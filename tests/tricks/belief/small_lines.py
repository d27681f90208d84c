"""Lines for the tests of words: a block for each run of cards, and the layouts added heaviest first."""

from functools import cache

import numpy as np

import cardsearch
from cardsearch.tricks.belief.lines.block_proof import BlockProof
from cardsearch.tricks.belief.lines.cutting import runs_of
from cardsearch.tricks.belief.lines.layouts import Layouts
from cardsearch.tricks.belief.lines.line import EndingProof, Line, best_on_average
from cardsearch.tricks.belief.lines.oracle import Oracle
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.solver import search_state

ENDINGS = ("discovery-play", "finesse-first", "finesse-or-exit", "safety-play", "spade-or-diamond")

DEALS = {
    "finesse": {"north": "AQ2.KQ4.AK32.K42", "south": "543.A52.QJ4.AQJ3", "contract": "7NT", "play": "HJ"},
    "elimination": {"north": "KJ965.A4.K53.AJT", "south": "AQT87.K6.A62.K92", "contract": "6S", "play": "S2"},
    "cold": {"north": "AKQ2.KQ4.AK3.K42", "south": "543.A52.QJ4.AQJ3", "contract": "7NT", "play": "HJ"},
}
OPEN_DEALS = {
    "two-way": {"north": "AJT2.KQ4.AK3.K42", "south": "K987.A52.QJ4.AQ3", "contract": "7NT", "play": "HJ"},
    "ruffs": {"north": "QJ9.4.A8765.A432", "south": "AKT87.A32.432.K5", "contract": "4S", "play": "CQ"},
    "knock-out": {"north": "K32.432.KQJT9.32", "south": "A54.A65.432.AKQ4", "contract": "3NT", "play": "HK"},
}
"""These can be played in many orders."""


def greedy_line(view):
    blocks, play = runs_of(view), view.layout.play
    layouts = Layouts(blocks)
    won, start = np.zeros(len(layouts.weights), bool), None
    with search_state(play.trump) as state:
        oracle = Oracle(blocks, state)
        spot = oracle.spot(play)
        for wanted in (layouts.weights > 0, *(np.arange(len(won)) == each for each in np.argsort(-layouts.weights))):
            if (wanted & ~won & (layouts.weights > 0)).any():
                found, marked = oracle.ask(spot, won | wanted, 300)
                if found is not None:
                    start, won = found, marked
        proof = BlockProof(layouts, won, oracle.strategy(start or 0))
    first = proof.planned(play)
    return Line(view, best_on_average(view, play) if first is None else first, layouts.chance(won), proof)


@cache
def line_of(name):
    if deal := (DEALS | OPEN_DEALS).get(name):
        return greedy_line(cardsearch.load(**deal).view())
    plan = cardsearch.analyze(name, jobs=1).findings.plan
    cases = (proof := EndingProof(plan)).cases
    return Line(plan.ending.view, plan.first, float(cases.weights[cases.won].sum()), proof)


def fresh_deals(view, number):
    return next(TrickPosition(view).sample(13))[:number]
