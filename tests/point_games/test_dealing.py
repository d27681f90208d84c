from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from cardsearch.point_games.dealing import Dealer
from cardsearch.point_games.setting import Length
from cardsearch.tricks.cards import cards_in, hand_of
from tests.point_games.endings import GAMES, random_position


def plain_deals(setting):
    """Every way to fill the hands in which the history is legal and the evidence holds."""
    deals, rules = [[*setting.hands, *[0] * (4 - len(setting.hands))]], setting.rules
    for seat in rules.seats:
        deals = [
            [*deal[:seat], deal[seat] | hand_of(cards), *deal[seat + 1 :]]
            for deal in deals
            for cards in combinations(cards_in(setting.unseen & ~sum(deal)), setting.size - deal[seat].bit_count())
        ]

    def fits(deal):
        table = setting.start
        for card in setting.history:
            if not table.legal(deal[table.mover] & ~table.played) >> card & 1:
                return False
            table = table.then(card)
        lengths = (
            (deal[seat] & hand_of(rules.suits[suit])).bit_count() in allowed for seat, suit, allowed in setting.lengths
        )
        return all(lengths) and not any(map(int.__and__, deal, setting.lacks))

    return sorted(filter(fits, deals))


def with_evidence(game, seed):
    setting, deal = random_position(game, 3, seed, 6)
    seat, suit = setting.rules.after(setting.table.mover), list(setting.rules.suits)[seed % 4]
    held = (deal[seat] & hand_of(setting.rules.suits[suit])).bit_count()
    absent = hand_of(list(cards_in(setting.unseen & ~deal[seat]))[: seed % 2])
    lacks = tuple(absent * (each == seat) for each in range(setting.rules.players))
    return replace(setting, lengths=(Length(seat, suit, range(held, held + 2)),), lacks=lacks)


@pytest.mark.parametrize("game", GAMES)
def test_the_deals_are_just_those_that_fit(game):
    for seed in range(4):
        dealer = Dealer(setting := with_evidence(game, seed))
        assert sorted(dealer.every_deal().tolist()) == plain_deals(setting)
        assert dealer.count == len(dealer.every_deal())


def test_every_deal_is_drawn_as_often():
    dealer = next(each for seed in range(50) if 20 < (each := Dealer(with_evidence("skat", seed))).count < 80)
    drawn = Counter(map(tuple, dealer.drawn(400 * dealer.count, np.random.default_rng(0)).tolist()))
    assert drawn.keys() == set(map(tuple, dealer.every_deal().tolist()))
    assert 320 < min(drawn.values()) < max(drawn.values()) < 480
