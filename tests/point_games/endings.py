"""Random positions of each game, and their values by plain search."""

import random
from functools import cache

import numpy as np

from cardsearch.point_games import rules as games
from cardsearch.point_games.rules import Table
from cardsearch.point_games.setting import Goal, Setting
from cardsearch.tricks.cards import Suit, cards_in, hand_of

GAMES = ("skat", "null", "euchre", "spades", "nil", "hearts")


def terms(game, size, rng):
    """The rules, the goal, and the cards out of play."""
    seat = rng.randrange(3 if game in ("skat", "null") else 4)
    side = (seat, (seat + 2) % 4)
    if game == "skat":
        goal = rng.choice([Goal.chance([seat], rng.randint(1, 9 * size), kitty=True), Goal.total([seat], 120, True)])
        return games.skat(rng.choice(["clubs", "hearts", "grand"])), goal, rng.choice([0, 2])
    if game == "null":
        return games.skat("null"), Goal.chance([seat], 0, nil=[seat]), 0
    if game == "euchre":
        goal = Goal(side, (max(size - 2, 1), size + (size == 1)), (-2, 1, 2), 0)
        return games.euchre(rng.choice(list(Suit)), rng.choice([None, None, side[1]])), goal, rng.choice([0, 1])
    if game == "spades":
        return games.spades(), rng.choice([Goal.total(side, size), Goal.chance(side, rng.randint(1, size))]), 0
    if game == "nil":
        return games.spades(), Goal.chance(side, rng.randrange(size), nil=rng.choice([side[:1]] * 3 + [side])), 0
    return games.hearts(rng.random() < 0.5), None, 0


def random_position(game, size, seed, most_played=4):
    """A setting in which only the mover's hand is known, and the real deal."""
    rng = random.Random(seed)
    rules, goal, spare = terms(game, size, rng)
    needed = size * len(rules.seats) + spare
    pool = [card for card in rules.order if card < 48 or needed > 24 or rules.full_hand < 13]  # Fewer suits clash more.
    cards = rng.sample(pool, needed)
    deal = [hand_of(cards.pop() for _ in range(size)) if seat in rules.seats else 0 for seat in range(4)]
    taken = [0] * rules.players
    if goal is None:
        taken[rng.randrange(4)] = (26 - rules.worth(sum(deal))) * rng.randrange(2)
    table = start = Table(rules, rng.choice(rules.seats), tuple(taken), broken=not rules.unled or rng.random() < 0.4)
    history = []
    for _ in range(rng.randint(0, min(most_played, size * len(rules.seats) - 1))):
        history.append(rng.choice(list(cards_in(table.legal(deal[table.mover] & ~table.played)))))
        table = table.then(history[-1])
    hands = tuple(deal[seat] * (seat == table.mover) for seat in range(rules.players))
    unseen = (sum(deal) | hand_of(cards)) & ~sum(hands)
    return Setting(start, goal, "", size, hands, unseen, (0,) * rules.players, (), tuple(history)), deal


def plain_search(setting, deal):
    """Every seat's payoff from a table on: each takes the best for themselves, and breaks ties at random."""

    @cache
    def payoffs(table):
        if not (hand := deal[table.mover] & ~table.played):
            return np.array(setting.payoffs(deal, table))
        options = [payoffs(table.then(card)) for card in cards_in(table.legal(hand))]
        best = max(each[table.mover] for each in options)
        return np.mean([each for each in options if each[table.mover] > best - 1e-9], axis=0)

    return payoffs


def plain_values(setting, deal):
    table, payoffs = setting.table, plain_search(setting, deal)
    return {card: payoffs(table.then(card))[table.mover] for card in cards_in(table.legal(setting.held))}


def blind_values(setting, deals):
    """In Hearts, each card's payoff to a mover who never sees the other hands, while the others play as in max-n."""
    viewer, searches = setting.table.mover, {deal: plain_search(setting, deal) for deal in map(tuple, deals)}

    def worth(table, chances):
        if not setting.held & ~table.played and not table.trick:
            return sum(chance * setting.payoffs(deal, table)[viewer] for deal, chance in chances.items())
        if table.mover == viewer:
            return max(worth(table.then(card), chances) for card in cards_in(table.legal(setting.held & ~table.played)))
        by_card = {}
        for deal, chance in chances.items():
            cards = cards_in(table.legal(deal[table.mover] & ~table.played))
            own = {card: searches[deal](table.then(card))[table.mover] for card in cards}
            tied = [card for card in own if own[card] > max(own.values()) - 1e-9]
            for card in tied:
                by_card.setdefault(card, {})[deal] = chance / len(tied)
        return sum(worth(table.then(card), part) for card, part in by_card.items())

    chances = dict.fromkeys(searches, 1 / len(searches))
    return {card: worth(setting.table.then(card), chances) for card in cards_in(setting.table.legal(setting.held))}
