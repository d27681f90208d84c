"""The games on which the remedies are measured, each as a whole game for two players and as a match's arena."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from cardsearch.core.game import CHANCE, WholeGame
from cardsearch.core.running.runner import StopFlag
from cardsearch.formats.games.game_scenario import build_game_scenario
from cardsearch.formats.games.point_scenario import PointScenario, build_point_scenario
from cardsearch.games.ending import EndingGame
from cardsearch.games.scenario import GameScenario
from cardsearch.players.arena import Arena
from cardsearch.players.game_arena import GameArena
from cardsearch.players.trick_arena import TrickArena
from cardsearch.point_games import rules as point_rules, solver
from cardsearch.point_games.dealing import Dealer
from cardsearch.point_games.game import PointState
from cardsearch.point_games.rules import SKAT_POINTS, TO_WIN, Table
from cardsearch.search.equilibrium.sequence_form import PLAYERS
from cardsearch.studies.endings.sources import from_top_cards, in_doubt
from cardsearch.studies.endings.values import Valuation
from cardsearch.studies.synthetic_trees.tree import Properties, random_tree
from cardsearch.tricks.cards import Hand, card_names, cards_in, hand_of

Name: TypeAlias = Literal["kuhn", "leduc", "trees", "bridge", "skat"]
GAMES: tuple[Name, ...] = get_args(Name)
POKER, ENDINGS = GAMES[:2], GAMES[3:]

TREE, TREE_DEPTH, TREE_WORLDS = Properties(0.8, 0.6, 0.4), 6, 4
CONTRACTS = ("clubs", "spades", "hearts", "diamonds", "grand")
DECLARER = 0


class Case(NamedTuple):
    game: WholeGame[Any, Any]
    arena: Arena
    seats: Sequence[int]
    """Those that the policy takes. In an ending it is declarer, and the defenders see every card."""


class Cases(NamedTuple):
    """All that a case depends on, beside its game and its number."""

    seed: int
    cards: int
    """The size of an ending's hands."""

    def stream(self, name: str, number: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, GAMES.index(name), number])

    def case(self, name: str, number: int, stop: StopFlag) -> Case:
        return _case(name, self.cards, self.stream(name, number), stop)


def _case(name: str, cards: int, rng: np.random.Generator, stop: StopFlag) -> Case:
    if name == "bridge":
        while not in_doubt(Valuation(view := from_top_cards(cards, rng).view(), 0, stop).clairvoyant):
            pass
        return Case(EndingGame(view), TrickArena(view, sifting=True), PLAYERS[:1])
    if name == "skat":
        while not in_doubt(_best_average(skat := _skat_ending(cards, rng))):
            pass
        return Case(SkatEnding(skat), GameArena(skat), PLAYERS[:1])
    if name in POKER:
        scenario = build_game_scenario({"game": name}, name)
    else:
        scenario = GameScenario("", "a tree", random_tree(TREE, TREE_DEPTH, TREE_WORLDS, rng))
    return Case(scenario.game, GameArena(scenario), PLAYERS)


def _skat_ending(cards: int, rng: np.random.Generator) -> PointScenario:
    """Declarer leads from random cards, and needs from one of the points that are left to as many as could matter."""
    while True:
        rules = point_rules.skat(contract := str(rng.choice(CONTRACTS)))
        dealt = rng.permutation(rules.order)[: 3 * cards].tolist()
        if left := rules.worth(hand_of(dealt)):
            need = int(rng.integers(max(1, TO_WIN + left - SKAT_POINTS), min(left, TO_WIN) + 1))
            own, unseen = (card_names(each) for each in (dealt[:cards], dealt[cards:]))
            options = {"contract": contract, "hands": [own], "unseen": unseen, "points": TO_WIN - need}
            return build_point_scenario("skat", {"options": options}, "a Skat ending")


def _best_average(skat: PointScenario) -> float:
    setting = skat.options[0].setting
    return float(
        solver.card_values(setting, Dealer(setting).every_deal(), list(cards_in(setting.held))).mean(axis=0).max()
    )


class SkatEnding:
    """Declarer against both defenders as one player, who sees every card. A play ends as in `EndingGame`."""

    players = 2

    def __init__(self, scenario: PointScenario) -> None:
        self._game = game = scenario.game
        self.start, self.actions, self.result = game.start, game.actions, game.result
        self.probabilities = game.probabilities

    def mover(self, state: PointState) -> int:
        return min(self._game.mover(state), 1)

    def is_over(self, state: PointState) -> bool:
        return bool(state.played) and _wins(state.deal, state.table, all) == _wins(state.deal, state.table, any)

    def utilities(self, state: PointState) -> Sequence[float]:
        return (won := float(_wins(state.deal, state.table, any))), 1 - won

    def view(self, state: PointState, player: int) -> Hashable:
        return (state.deal, state.played) if player else (self.mover(state) == CHANCE, state.played)


@lru_cache(maxsize=1 << 18)
def _wins(deal: tuple[Hand, ...], table: Table, own: Callable[[Iterable[bool]], bool]) -> bool:
    """Whether declarer wins against every defence, with `any` of their own plays or with `all`."""
    need = TO_WIN - table.taken[DECLARER]
    if not 0 < need <= table.rules.worth(sum(deal) & ~table.played | hand_of(table.trick)):
        return need <= 0
    following = map(table.then, cards_in(table.legal(deal[table.mover] & ~table.played)))
    return (own if table.mover == DECLARER else all)(_wins(deal, after, own) for after in following)
