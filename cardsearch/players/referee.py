"""Playing the games of a match. The referee alone holds the state, and tells each player only what they may know."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import accumulate, islice
from typing import Any, NamedTuple
from uuid import UUID, uuid4

import numpy as np
from numpy.random import Generator

from cardsearch.core.errors import CardsearchError
from cardsearch.core.game import CHANCE
from cardsearch.core.position import Floats
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.players.arena import Arena, Chances
from cardsearch.players.roster import Peeking, Player, Policy, Random, player_for

LONGEST_GAME = 10_000
"""In moves, chance's included."""


class Game(NamedTuple):
    """One of the games that are played on each deal: a policy in one seat, and its opponent in all the others."""

    policy: str
    against: str
    seat: int


@dataclass(frozen=True)
class Referee:
    arena: Arena = field(compare=False)
    players: dict[str, Player] = field(compare=False)
    games: Sequence[Game] = field(compare=False)
    seed: int
    identity: UUID = field(default_factory=uuid4)
    """The same in every copy that is sent to a worker."""

    def payoffs(self, number: int, deal: Any) -> list[float]:
        """For each game of one deal, what its policy gets. A line-up that two games share is played once."""
        seats = range(self.arena.players)
        lineups = [tuple(game.policy if seat == game.seat else game.against for seat in seats) for game in self.games]
        utilities = {lineup: self._play(lineup, number, deal) for lineup in dict.fromkeys(lineups)}
        return [float(utilities[lineup][game.seat]) for lineup, game in zip(lineups, self.games, strict=True)]

    def _play(self, lineup: Sequence[str], number: int, deal: Any) -> Sequence[float]:
        # Chance and each seat have a stream of their own, so that no choice changes the cards or reveals them.
        streams = {mover: np.random.default_rng([self.seed, number, 2 + mover]) for mover in range(CHANCE, len(lineup))}
        game, states, history = self.arena.game, [self.arena.start(deal)], list[Any]()
        while not game.is_over(state := states[-1]):
            if len(history) == LONGEST_GAME:
                raise CardsearchError(
                    f"a game went on for more than {LONGEST_GAME:,} moves. Let the rules end it sooner."
                )
            mover = game.mover(state)
            actions, rng = game.actions(state) if mover == CHANCE else self.arena.actions(state), streams[mover]
            if len(actions) == 1:
                history.append(actions[0])
            elif mover == CHANCE:
                history.append(actions[_pick(game.probabilities(state), rng)])
            else:
                player = self.players[lineup[mover]]
                history.append(actions[_pick(chances_of(player, self.arena, states, history, rng), rng)])
            states.append(game.result(state, history[-1]))
        return game.utilities(state)


def chances_of(player: Player, arena: Arena, states: Sequence[Any], history: Sequence[Any], rng: Generator) -> Chances:
    """The one place where a player is asked to move."""
    if isinstance(player, Random):
        return [1.0] * len(arena.actions(states[-1]))
    if isinstance(player, Peeking):
        return player.chances(states[-1])
    return player.chances(arena.turn(states, history), rng)


def _pick(chances: Chances, rng: Generator) -> int:
    totals = list(accumulate(chances))
    point = rng.random() * totals[-1]
    return next(place for place, total in enumerate(totals) if point < total)


def referee_for(arena: Arena, policies: Sequence[Policy], against: Policy | None, seed: int, runner: Runner) -> Referee:
    """Each policy meets `against`; or, without one, each of the others."""
    names = [policy.name for policy in policies]
    games = [
        Game(name, opponent, seat)
        for name in names
        for opponent in ([against.name] if against else [other for other in names if other != name] or [name])
        for seat in arena.seats
    ]
    everyone = {policy.name: policy for policy in (*policies, against) if policy}
    # Plans take longest to find, so every other refusal comes first.
    in_order = sorted(everyone.values(), key=lambda policy: policy.kind in ("belief", "equilibrium"))
    return Referee(arena, {policy.name: player_for(policy, arena, runner) for policy in in_order}, games, seed)


def play(referee: Referee, deals: Sequence[Any], runner: Runner, key: object) -> Floats:
    """A row for each deal, and a column for each of the referee's games. `key` names the game and the policies."""
    rows: list[list[float]] = []
    work, batches = partial(_play_batch, referee), _batches(deals, referee.arena.batch_size)
    runner.progress("Playing", 0, len(deals))
    for _, payoffs in runner.map_anywhere(work, batches, key=(key, referee.games, referee.seed)):
        rows += payoffs
        runner.progress("Playing", len(rows), len(deals))
    _resident.cache_clear()
    return np.array(rows)


def _batches(deals: Sequence[Any], size: int) -> Iterator[tuple[tuple[int, Any], ...]]:
    numbered = enumerate(deals)
    while batch := tuple(islice(numbered, size)):
        yield batch


def _play_batch(referee: Referee, batch: Sequence[tuple[int, Any]], stop: StopFlag) -> list[list[float]]:
    return [_resident(referee).payoffs(number, deal) for number, deal in batch if not stop]


@lru_cache(maxsize=1)
def _resident(referee: Referee) -> Referee:
    """The first copy that came to this process, which remembers the states that it has solved."""
    return referee
