"""Values by the plain searches, which the compiled ones must match."""

from cardsearch.search.belief import each_belief_value
from cardsearch.tricks.game import Remainder, TrickGame, tricks_by_card


def belief_values(*arguments, **options):
    return dict(each_belief_value(*arguments, **options))


def plain_belief(view, deals, weights):
    """The belief value of each legal card, where the deal is one of `deals`."""
    game = TrickGame(view)
    states = [game.state(deal) for deal in deals]
    return belief_values(game, states, list(map(float, weights)), key=lambda state: (state.table, state.won))


def plain_tricks(deal, play):
    """For each legal card, the tricks of the mover's side double dummy, those won in `play` included."""
    won = play.won_by(play.mover.side)
    return {card: won + tricks for card, tricks in tricks_by_card(Remainder.after(deal, play)).items()}
