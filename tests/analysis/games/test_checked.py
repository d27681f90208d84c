from cardsearch.games.conformance import Tally
from cardsearch.results.games.check import Checked


def test_a_game_that_never_ends_is_not_called_faultless():
    tally = Tally(playouts=3, unfinished=3, moves=3000, information_sets=1, totals=set())
    assert "\nNo playout ended" in repr(Checked("endless", 2, tally))
