"""Defenders who punish a wrong line, and are fair to a right one."""

from dataclasses import replace
from threading import Event

import numpy as np
import pytest

import cardsearch
from cardsearch.analysis.practice import Practice, comparing, defence
from cardsearch.analysis.practice.comparing import departure
from cardsearch.core.errors import CardsearchError, StoppedError
from cardsearch.core.running.runner import Runner
from cardsearch.formats.bridge.notation import parse_cards
from cardsearch.results.bridge.practice import outcome, promise_text, rules_text
from cardsearch.tricks.cards import Seat, card_name, cards_in, hand_of, low_first
from cardsearch.tricks.dealing import likelihood
from cardsearch.tricks.scenario import misplays

TWO_WAY = {"trump": "NT", "need": 3, "leader": "S", "north": "KT2...", "south": "AJ3...", "unseen": "Q98765..."}
THROW_IN = {"north": "KJ965.A4.K53.AJT", "south": "AQT87.K6.A62.K92", "contract": "6S"}
ELIMINATED = "S2 SK S3 S7 S5 S4 SA H2 HK H3 H4 H5 H6 H7 HA H8 DK D4 D2 D7 D3 D8 DA D9"
"""With a diamond now the defenders must open the clubs, or give a ruff and discard."""


def games(scenario, choose, count):
    rng, promise, runner = np.random.default_rng(0), None, Runner(1)
    for _ in range(count):
        game = Practice(scenario)
        while not game.closed:
            game = game.then(choose(game)) if game.awaits_declarer else game.advanced(runner, rng, promise)
        promise = game.promise
        yield game


def by_the_line(game):
    return game.promise.line.line.choose(game.play)


def preferring(names):
    """The first of these cards that is legal, or else the lowest."""

    def choose(game):
        legal = list(cards_in(game.scenario.view().legal))
        return next((card for card in parse_cards(names) if card in legal), low_first(legal)[0])

    return choose


@pytest.mark.parametrize(("example", "chance"), [("spade-or-diamond", 40 / 70), ("finesse-or-exit", 40 / 70)])
def test_the_best_line_makes_as_often_as_its_chance_says(example, chance):
    played = list(games(cardsearch.load(example), by_the_line, 150))
    assert played[0].promise.chance.least == pytest.approx(chance)
    assert all(game.standing.slip is None for game in played)
    assert np.mean([game.made for game in played]) == pytest.approx(chance, abs=0.1)
    assert "bad luck" in outcome(next(game for game in played if not game.made))[0]


@pytest.mark.parametrize("cards", ["SA S2 S3 ST", "S3 SK ST SJ"])
def test_a_two_way_finesse_has_its_real_odds_whichever_way_it_is_taken(cards):
    def finesse(game):
        """The cards in turn, but an honour over the queen."""
        legal, wanted = list(cards_in(game.scenario.view().legal)), parse_cards(cards)
        if parse_cards("SQ")[0] in game.play.trick:
            return legal[0]
        return next((card for card in wanted if card in legal and card not in game.play.cards), legal[0])

    played = list(games(cardsearch.load(**TWO_WAY), finesse, 40))
    assert all(game.standing.slip is None for game in played)
    assert 10 <= sum(game.made for game in played) <= 30


def test_playing_from_the_top_always_meets_the_bad_break_that_the_duck_guards_against():
    for game in games(cardsearch.load("safety-play"), preferring("SA SK SQ"), 5):
        assert game.defeated
        assert (game.fall.where.turn, card_name(game.fall.where.better)[1] in "43") == (2, True)
        assert game.promise.line.line.proof.wins(game.standing.deal[None])[0]


def test_the_blame_goes_to_the_card_that_left_a_guess_and_not_to_the_guess():
    game = next(each for each in games(cardsearch.load("spade-or-diamond"), preferring("DT"), 20) if each.fall)
    fall = game.fall
    assert (fall.where.turn, fall.proved, fall.after.exact) == (0, True, True)
    assert (fall.before.least, fall.after.least) == pytest.approx((40 / 70, 25 / 70))
    result, lesson = outcome(game)
    assert result == "The contract is down. The chance fell at trick 1, with the ♦10."
    assert "the contract makes 57%; with the ♦10 it makes 36%." in lesson[0]
    assert lesson[1].startswith("The better line begins at trick 1, with the ♠")


def test_no_guess_in_clubs_works_where_a_throw_in_is_certain(monkeypatch):
    monkeypatch.setattr("cardsearch.analysis.practice.ENDING_SECONDS", 0.1)
    monkeypatch.setattr(comparing, "NODES", 200_000)
    for cards in ("CK CT C2 CJ", "C2 CA CJ C9", "C2 CT CK CA"):
        [game] = games(cardsearch.load(**THROW_IN, play=ELIMINATED), preferring(cards), 1)
        assert promise_text(game) == "The best line is certain."
        assert game.defeated
        assert (game.fall.where.turn, game.fall.before.least) == (24, 1)
        assert game.fall.after.least < 0.7


def test_the_search_of_a_long_deal_finds_the_same_fall_as_that_of_an_ending_but_does_not_prove_it(monkeypatch):
    monkeypatch.setattr(comparing, "EXACT_DEALS", 0)
    game = next(each for each in games(cardsearch.load("spade-or-diamond"), preferring("DT"), 20) if each.fall)
    assert (game.fall.where.turn, game.fall.before.least) == (0, pytest.approx(40 / 70))
    assert (game.fall.after.least, game.fall.after.most) == pytest.approx((25 / 70, 45 / 70))
    assert "probably" in outcome(game)[0]


def test_a_guess_that_double_dummy_cannot_see_is_an_error_at_once_in_a_small_ending():
    played = list(games(cardsearch.load("finesse-or-exit"), preferring("S3 SK S2 SJ"), 10))
    assert all(game.defeated for game in played)
    assert {(game.fall.where.turn, card_name(game.fall.where.better)) for game in played} == {(0, "H3")}


def test_a_certain_contract_that_the_defenders_have_handed_over_must_not_be_thrown_away():
    ending = cardsearch.load(north="K8.9.A.", south="9..KQT.", unseen="AJT.KQJ8.J.", trump="S", need=2, leader="E")
    rng, cards = np.random.default_rng(0), parse_cards("DJ DQ SA DA HJ H9 H8 DK")
    game = Practice(ending).then(cards[0]).advanced(Runner(1), rng)
    for card in cards[1:]:
        game = game.then(card)
    game = game.given_up().advanced(Runner(1), rng)
    assert (game.fall.where.turn, card_name(game.fall.where.better), game.fall.before.least) == (7, "S9", 1)


def test_a_slight_error_is_not_shown_as_two_equal_chances():
    ending = cardsearch.load(north="3.J9.Q4.", south="T7..8.A3", unseen="A852.T7.K2.82", trump="S", need=3, leader="S")
    [game] = games(ending, preferring("CA"), 1)
    assert "makes 27%; with the ♣A a little less." in outcome(game)[1][0]


def test_a_slip_that_a_second_search_clears_is_not_called_bad_luck():
    [game] = games(cardsearch.load("spade-or-diamond"), by_the_line, 1)
    cleared = replace(game, standing=replace(game.standing, slip=0), closed=False)
    assert "no error" in outcome(cleared.advanced(Runner(1), np.random.default_rng(0)))[0]


def test_east_west_declare_and_stated_evidence_holds():
    ending = {"trump": "NT", "need": 3, "leader": "W", "east": "KT2...", "west": "AJ3...", "unseen": "Q98765..."}
    for game in games(cardsearch.load(**ending, declarer="W", where="hascard(north, QS)"), by_the_line, 5):
        assert game.made
        assert game.standing.deal[Seat.N] >> parse_cards("SQ")[0] & 1


def test_a_hopeless_contract_is_called_so():
    ending = cardsearch.load(north="32...", south="54...", unseen="AKQJ...", trump="NT", need=1, leader="S")
    [game] = games(ending, preferring(""), 1)
    assert outcome(game) == ("The contract is down.", ["Against the best defence the contract cannot be made."])
    assert "stay where they are" in rules_text(game)


def test_defenders_cash_the_setting_trick():
    ending = cardsearch.load(north="43.A..", south="65.K..", unseen="AKQ2.32..", trump="NT", need=3, leader="W")
    deal = np.array([ending.hands[Seat.N], hand_of(parse_cards("SK SQ H3")), ending.hands[Seat.S], 0])
    deal[Seat.W] = ending.unseen - deal[Seat.E]
    card = defence.reply(ending.layout(), ending.stakes, deal[None], np.random.default_rng(0)).card
    assert card_name(card) == "SA"


def test_an_equal_card_keeps_to_a_line():
    [game] = games(cardsearch.load("spade-or-diamond"), by_the_line, 1)
    line, start = game.promise.line.line, game.play.first(0)
    assert departure(line, game.play) is None
    assert departure(line, start.then(*parse_cards("DT"))) == (0, line.first)
    [game] = games(cardsearch.load("safety-play"), by_the_line, 1)
    for low in parse_cards("S4 S3"):
        assert departure(game.promise.line.line, game.play.first(2).then(low)) is None


@pytest.mark.parametrize("example", ["spade-or-diamond", "discovery-play", "finesse-first", "safety-play"])
def test_after_any_play_the_deal_fits_every_card_and_a_deal_that_is_fixed_goes_down(example):
    rng = np.random.default_rng(1)
    played = list(
        games(cardsearch.load(example), lambda game: int(rng.choice(list(cards_in(game.scenario.view().legal)))), 6)
    )
    for game in played:
        assert not list(misplays(game.standing.deal.tolist(), 0, game.play))
        assert likelihood(game.promise.view.layout, game.standing.deal[None])[0] > 0
        assert game.defeated or game.standing.fixed is None
        assert outcome(game)[0].startswith("You made it." if game.made else "The contract is down.")
    assert any(game.fall for game in played)


def test_the_defenders_choose_a_lead_where_none_is_given():
    game = Practice(cardsearch.load(**THROW_IN)).advanced(Runner(1), np.random.default_rng(0))
    assert (game.play.seats, game.play.mover) == ((Seat.W,), Seat.N)
    assert game.scenario.hands[Seat.W] is None


def test_a_card_that_breaks_the_rules_is_refused_and_a_cancelled_step_gives_nothing():
    game, cancel = Practice(cardsearch.load("spade-or-diamond")), Event()
    with pytest.raises(CardsearchError, match="North holds it"):
        game.then(parse_cards("HA")[0])
    cancel.set()
    with pytest.raises(StoppedError):
        game.advanced(Runner(1, cancel=cancel), np.random.default_rng(0))
