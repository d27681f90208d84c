import random

import pytest

from cardsearch.api.search import search_game
from scenarios.backgammon import BLACK, OFF, WHITE, Backgammon


def plays(roll, white, black):
    game = Backgammon(white, black)
    return set(game.actions(game.result(game.start(), roll)))


def test_the_six_five_has_four_plays_and_each_meets_21_rolls():
    result = search_game("backgammon")
    assert set(result.actions.action) == {"5-10 5-11", "5-11 19-24", "5-10 10-16", "5-11 11-16"}
    assert not result.to_dict()["exact"]
    assert result.value == pytest.approx(search_game("backgammon", prune=False).value)
    game = Backgammon()
    assert sorted(game.probabilities(game.start())) == [1 / 36] * 6 + [1 / 18] * 15
    assert len(game.actions(game.start())) == 21


def test_a_man_on_the_bar_must_enter_first():
    assert plays("6-5", {0: 1, 12: 2}, {5: 2, 6: 2}) == {"pass"}
    assert plays("6-5", {0: 1, 12: 2}, {6: 2}) == {"bar-5 5-11", "bar-5 12-18"}


def test_where_only_one_die_can_be_played_it_is_the_higher():
    assert plays("6-5", {1: 1}, {12: 2}) == {"1-7"}


def test_bearing_off_waits_until_every_man_is_home():
    assert plays("6-6", {12: 1, 22: 3}, {1: 2}) == {"12-18 18-24 22-off 22-off"}


@pytest.mark.parametrize(("black", "stake"), [({10: 14}, 1), ({10: 15}, 2), ({10: 14, 19: 1}, 3), ({10: 14, 25: 1}, 3)])
def test_a_gammon_counts_double_and_a_backgammon_treble(black, stake):
    game = Backgammon({}, black)
    assert game.utilities(game.start()) == (stake, -stake)


def test_every_roll_leads_to_the_same_positions_as_in_openspiel():
    pyspiel = pytest.importorskip("pyspiel")
    game, rng, compared = Backgammon(), random.Random(0), 0

    def turns(theirs, player):
        if theirs.current_player() != player:
            yield tuple(theirs.board(side, point) for side in (WHITE, BLACK) for point in range(24)), theirs
            return
        for action in theirs.legal_actions():
            yield from turns(theirs.child(action), player)

    for _ in range(4):
        theirs, ours = pyspiel.load_game("backgammon").new_initial_state(), game.start()
        while not theirs.is_terminal():
            theirs.apply_action(rng.choice(theirs.legal_actions()))
            dice = next(line for line in str(theirs).splitlines() if line.startswith("Dice"))
            roll = "-".join(sorted(filter(str.isdigit, dice), reverse=True)[:2])
            ours = game.result(ours._replace(turn=theirs.current_player()), roll)
            afters = [game.result(ours, action) for action in game.actions(ours)]
            boards = {after.white[1:OFF] + after.black[OFF - 1 : 0 : -1]: after for after in afters}
            expected = dict(turns(theirs, ours.turn))
            assert boards.keys() == expected.keys()
            board = rng.choice(sorted(boards))
            ours, theirs, compared = boards[board], expected[board], compared + 1
        assert game.is_over(ours)
    assert compared > 200
