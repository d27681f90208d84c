"""Drawing the states of an OpenSpiel game that fit a player's view."""

from numpy.random import Generator

from cardsearch.core.errors import CardsearchError
from cardsearch.games.openspiel import OpenSpielGame, SpielState


class OpenSpielSampler:
    def __init__(self, game: OpenSpielGame) -> None:
        self._game = game

    def __call__(self, state: SpielState, player: int, rng: Generator) -> SpielState:
        raise CardsearchError(f"{self._game.name} has no sound sampler.")
