"""Random conditions, each as text and as a plain function of one deal that shares no code with the product."""

from collections.abc import Callable
from fractions import Fraction
from math import trunc
from operator import add, eq, ge, gt, le, lt, mul, ne, sub
from random import Random
from typing import NamedTuple

import numpy as np

from cardsearch.tricks.cards import PACK, cards_in, hand_name

SEATS = ("north", "east", "south", "west")
SUITS = ("spades", "hearts", "diamonds", "clubs")


def losers(holding):
    if len(holding) == 1:
        return int(holding != "A")
    if len(holding) == 2:
        return 2 - ("A" in holding) - ("K" in holding)
    return 3 - ("A" in holding) - ("K" in holding) - ("Q" in holding) if holding else 0


def scale(**worth):
    return lambda holding: sum(worth.get(rank, 0) for rank in holding)


COUNTS = {
    "hcp": scale(A=4, K=3, Q=2, J=1),
    "controls": scale(A=2, K=1),
    "losers": losers,
    "aces": scale(A=1),
    "kings": scale(K=1),
    "queens": scale(Q=1),
    "jacks": scale(J=1),
    "tens": scale(T=1),
    "top2": scale(A=1, K=1),
    "top3": scale(A=1, K=1, Q=1),
    "top4": scale(A=1, K=1, Q=1, J=1),
    "top5": scale(A=1, K=1, Q=1, J=1, T=1),
    "c13": scale(A=6, K=4, Q=2, J=1),
}
COMPARISONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
ARITHMETIC = {
    "+": add,
    "-": sub,
    "*": mul,
    "/": lambda a, b: trunc(Fraction(a, b)) if b else 0,
    "%": lambda a, b: a - b * trunc(Fraction(a, b)) if b else 0,
}
LOGIC = {"and": lambda a, b: bool(a and b), "or": lambda a, b: bool(a or b)}


class Twin(NamedTuple):
    text: str
    value: Callable
    """Of a deal as `spelt` gives it."""


def random_deals(count, size=13, seed=0):
    cards = np.tile(1 << np.array(list(cards_in(PACK)), np.int64), (count, 1))
    return np.random.default_rng(seed).permuted(cards, axis=1)[:, : 4 * size].reshape(count, 4, size).sum(axis=2)


def spelt(deals):
    """For each deal, seat and suit, the ranks held."""
    return [[hand_name(hand).split(".") for hand in deal] for deal in deals.tolist()]


def constant(value):
    return Twin(str(value), lambda deal: value)


def count(name, seat, suit=None):
    if suit is None:
        return Twin(f"{name}({SEATS[seat]})", lambda deal: sum(map(COUNTS[name], deal[seat])))
    return Twin(f"{name}({SEATS[seat]}, {SUITS[suit]})", lambda deal: COUNTS[name](deal[seat][suit]))


def length(seat, suit):
    return Twin(f"{SUITS[suit]}({SEATS[seat]})", lambda deal: len(deal[seat][suit]))


def has_card(seat, suit, rank):
    return Twin(f"hascard({SEATS[seat]}, {rank}{'SHDC'[suit]})", lambda deal: rank in deal[seat][suit])


def shape(seat, longest, spades):
    def value(deal):
        lengths = list(map(len, deal[seat]))
        return (longest in lengths and lengths[0] != spades) or lengths[1:3] == [2, 3]

    return Twin(f"shape({SEATS[seat]}, any {longest}xxx - {spades}xxx + x23x)", value)


def binary(left, symbol, right):
    operation = (COMPARISONS | ARITHMETIC | LOGIC)[symbol]
    return Twin(f"({left.text} {symbol} {right.text})", lambda deal: operation(left.value(deal), right.value(deal)))


def negation(twin):
    return Twin(f"(not {twin.text})", lambda deal: not twin.value(deal))


def choice(test, this, that):
    text = f"({test.text} ? {this.text} : {that.text})"
    return Twin(text, lambda deal: (this if test.value(deal) else that).value(deal))


def random_number(rng: Random, depth):
    if depth:
        left, right = random_number(rng, depth - 1), random_number(rng, rng.randrange(depth))
        if rng.random() < 0.2:
            return choice(random_condition(rng, 0), left, right)
        return binary(left, rng.choice([*ARITHMETIC, "-"]), right)
    seat, suit = rng.randrange(4), rng.randrange(4)
    counted = count(rng.choice(list(COUNTS)), seat, rng.choice([None, suit]))
    return rng.choice([counted, length(seat, suit), constant(rng.randint(1, 5)), random_fact(rng)])


def random_fact(rng: Random):
    """Something that the dealer can count. Few seats and cards, so that facts often meet."""
    seat, suit, compare = rng.choice([0, 0, 3]), rng.randrange(2), rng.choice(list(COMPARISONS))
    return rng.choice(
        [
            binary(count("hcp", seat), compare, constant(rng.randint(3, 12))),
            binary(length(seat, suit), compare, rng.choice([constant(rng.randint(1, 4)), length(seat, 2)])),
            has_card(seat, suit, rng.choice("AT")),
            shape(seat, rng.randint(2, 5), rng.randint(1, 5)),
        ]
    )


def random_condition(rng: Random, depth):
    if not depth:
        if rng.random() < 0.85:
            return random_fact(rng)
        return binary(random_number(rng, 1), rng.choice(list(COMPARISONS)), constant(rng.randint(0, 5)))
    a, b, c = (random_condition(rng, rng.randrange(depth)) for _ in range(3))
    return rng.choice([binary(a, "and", b), binary(a, "and", b), binary(a, "or", b), negation(a), choice(a, b, c)])
