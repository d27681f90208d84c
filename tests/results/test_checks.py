from cardsearch.games.conformance import Coverage
from cardsearch.results.games.checks import CheckResult


def test_a_game_that_never_ends_is_not_called_faultless():
    coverage = Coverage(playouts=3, unfinished=3, moves=3000, information_sets=1, totals=set())
    assert "\nNo playout ended" in repr(CheckResult("endless", 2, coverage))
