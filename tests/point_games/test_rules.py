"""Legal cards and the winners of tricks, against OpenSpiel's."""

import random
from dataclasses import replace
from itertools import islice

import pytest

from cardsearch.formats.bridge.notation import parse_card
from cardsearch.point_games import rules as games
from cardsearch.point_games.rules import Table
from cardsearch.tricks.cards import Suit, hand_of

pyspiel = pytest.importorskip("pyspiel")

GAMES = 1000


def recorded(game, rng):
    """Each move of a random game: its mover, its label, and the labels that were legal."""
    state, moves = game.new_initial_state(), []
    while not state.is_terminal():
        mover, actions = state.current_player(), state.legal_actions()
        action = rng.choice(actions)
        moves.append(
            (
                mover,
                state.action_to_string(action),
                actions if mover < 0 else list(map(state.action_to_string, actions)),
            )
        )
        state.apply_action(action)
    return moves, state.returns()


def replayed(table, moves):
    """The table at the end. The hands are the cards that each seat goes on to play."""
    hands = [hand_of(parse_card(label) for mover, label, _ in moves if mover == seat) for seat in range(4)]
    for mover, label, legal in moves:
        assert (table.mover, table.legal(hands[mover] & ~table.played)) == (mover, hand_of(map(parse_card, legal)))
        table = table.then(parse_card(label))
    return table


def each_game(name):
    game, rng = pyspiel.load_game(name), random.Random(0)
    while True:
        yield recorded(game, rng)


def test_skat():
    played = 0
    for moves, returns in each_game("skat"):
        choices = [move for move in moves if move[0] >= 0]
        bid = next((move for move in choices if move[1] != "unknown/pass"), None)
        if bid is None or bid[1] == "null":  # Its null game ends at the first trick lost.
            continue
        rules, away = games.skat(bid[1]), hand_of(parse_card(label) for _, label, _ in choices[-32:-30])
        end = replayed(Table(rules, 0, (0,) * 3), choices[-30:])
        assert returns[bid[0]] == pytest.approx((end.taken[bid[0]] + rules.worth(away) - 60) / 120)
        if (played := played + 1) == GAMES:
            break


def test_in_null_the_ten_is_below_the_jack_and_nothing_is_a_trump():
    table = Table(games.skat("null"), 0, (0,) * 3)
    for card in ("HT", "HJ", "CJ"):
        table = table.then(parse_card(card))
    assert table.taken == (0, 1, 0)


def test_euchre():
    played = 0
    for moves, returns in each_game("euchre"):
        dealer = "NESW".index(moves[0][1])
        maker, called, _ = next(move for move in moves[22:] if move[1] != "Pass")
        at, alone = next(
            (at, label == "Alone") for at, (_, label, _) in enumerate(moves) if label in ("Alone", "Partner")
        )
        rules = games.euchre(Suit[called[0]], (maker + 2) % 4 if alone else None)
        leader = next(seat % 4 for seat in range(dealer + 1, dealer + 3) if seat % 4 in rules.seats)
        end = replayed(Table(rules, leader, (0,) * 4), moves[at + 1 :])
        won = end.taken[maker] + end.taken[(maker + 2) % 4]
        assert returns[maker] == (-2 if won < 3 else 1 if won < 5 else 4 if alone else 2)
        if (played := played + 1) == GAMES:
            break


def test_spades():
    rules = replace(games.spades(), breakers=0)  # In OpenSpiel 2.0.2 spades are never broken.
    for moves, _ in islice(each_game("spades"), GAMES):
        assert sum(replayed(Table(rules, 0, (0,) * 4, broken=False, opening=True), moves[-52:]).taken) == 13


def test_a_ruff_breaks_spades():
    table, hand = Table(games.spades(), 0, (0,) * 4, broken=False), hand_of(map(parse_card, ["SA", "D2"]))
    assert table.legal(hand) == 1 << parse_card("D2")
    for card in ("HA", "S2", "H2", "H3"):
        table = table.then(parse_card(card))
    assert (table.leader, table.legal(hand)) == (1, hand)


def test_hearts():
    for moves, returns in islice(each_game("hearts"), GAMES):
        end = replayed(Table(games.hearts(), moves[-52][0], (0,) * 4, broken=False, opening=True), moves[-52:])
        assert returns == [26 - (26 - each if 26 in end.taken else each) for each in end.taken]
