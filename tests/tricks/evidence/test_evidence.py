import numpy as np

import cardsearch
from cardsearch.results.bridge.evidence_text import EvidenceText
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.evidence import Evidence
from tests.positions import random_deal
from tests.tricks.test_dealing import random_constraint


def test_a_hand_meets_two_constraints_joined_where_it_meets_each():
    rng = np.random.default_rng(0)
    for _ in range(200):
        deal = random_deal(rng, 4)
        one, other = (random_constraint(rng, deal, Seat.W) for _ in range(2))
        assert all((one & other).allows(hand) == (one.allows(hand) and other.allows(hand)) for hand in deal)


def test_evidence_from_two_places_is_all_told():
    west = {"hcp": "5-11", "hearts": "4+", "shape": "balanced", "has": "HJ", "lacks": "SK CA"}
    one = cardsearch.scenario(constraints={"W": west}, where="hcp(east) > 3").evidence
    weights = [{"when": "hascard(west, TH)", "factor": 3}]
    other = cardsearch.scenario(
        constraints={"W": {"hcp": "9+"}}, where="aces(east) < 2", weights=weights, restricted_choice=False
    ).evidence
    assert not EvidenceText.of(Evidence(), False).stated
    assert EvidenceText.of(one & other, False).sentences == [
        "West has 9-11 points, 4+ hearts, a balanced hand and ♥J, and lacks ♠K and ♣A.",
        "Only deals where East has 4+ points and at most 1 ace.",
        "Deals where West has the ♥10 count 3 times as much.",
        "Restricted choice is not applied.",
    ]
