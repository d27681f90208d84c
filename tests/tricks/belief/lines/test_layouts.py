import numpy as np
import pytest

import cardsearch
from cardsearch.tricks.belief.lines.cutting import runs_of
from cardsearch.tricks.belief.lines.layouts import Layouts
from cardsearch.tricks.belief.lines.oracle import Oracle
from cardsearch.tricks.evidence import Constraint
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.solver import search_state

ENDING = {
    "hands": {"N": "AT9.K2.4.", "S": "K3.A9.Q2."},
    "unseen": "QJ87.QJT8.AKJ3.",
    "trump": "NT",
    "need": 4,
    "leader": "S",
}
EVIDENCE = [
    {},
    {"constraints": {"W": {"hcp": "6-9"}}},
    {"where": "hascard(west, 8H) or losers(east, diamonds) == 1"},
    {"weights": [{"when": "controls(west) > 1 and spades(east) == 2", "factor": 3}]},
    {"play": "SK SJ S9 S7"},
    {"play": "HA H8 H2 D3 D2 DJ"},
]


def coarsest(blocks):
    for place in reversed(range(len(blocks.cards) - 1)):
        if blocks.cards[place].bit_length() // 16 == blocks.cards[place + 1].bit_length() // 16:
            blocks = blocks.merged(place)
    return blocks


@pytest.mark.parametrize("evidence", EVIDENCE, ids=str)
@pytest.mark.parametrize("cut", [runs_of, lambda view: coarsest(runs_of(view))], ids=["runs", "suits"])
def test_a_layout_weighs_what_its_deals_weigh(evidence, cut):
    view = cardsearch.scenario(**ENDING, **evidence).view()
    layouts, (deals, weights) = Layouts(cut(view)), TrickPosition(view).every_deal()
    counted = np.bincount(layouts.of_deals(deals), weights, len(layouts.hands))
    assert layouts.weights == pytest.approx(counted / counted.sum())
    assert len(layouts.hands) == layouts.blocks.number


@pytest.mark.parametrize("name", ["king-jack-guess", "trick-two"])
def test_the_compiled_search_lists_the_same_layouts(name):
    view = cardsearch.load(name).view()
    blocks = coarsest(runs_of(view))
    with search_state(view.layout.play.trump) as state:
        oracle = Oracle(blocks, state)
        assert oracle.layouts(oracle.spot(view.layout.play)).tolist() == Layouts(blocks).codes.tolist()


@pytest.mark.parametrize(
    "constraint",
    [
        Constraint(range(8, 13)),
        Constraint(lengths=(range(2, 5), range(14), range(3, 4), range(14)), has=1 << 16, lacks=1 << 33),
        Constraint(shapes=frozenset({(4, 3, 3, 3), (2, 4, 4, 3)})),
    ],
)
def test_a_constraint_says_of_many_hands_what_it_says_of_each(constraint):
    hands = next(TrickPosition(cardsearch.load("opening-lead").view()).sample(1))[:, 1]
    expected = [constraint.allows(hand) for hand in hands.tolist()]
    assert any(expected)
    assert constraint.allows_each(hands).tolist() == expected
