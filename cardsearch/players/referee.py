"""Playing and scoring a match. The referee alone holds the state, and tells each player only what they may know."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import accumulate, combinations
from typing import Any, NamedTuple
from uuid import UUID, uuid4

import numpy as np
from numpy.random import Generator

from cardsearch.core.errors import CardsearchError, StoppedError
from cardsearch.core.game import CHANCE
from cardsearch.core.position import Floats
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.core.statistics import standard_error
from cardsearch.players.arena import NEVER, Arena, Chances
from cardsearch.players.roster import Peeking, Player, Policy, Random, player_for

FEWEST_DEALS = 2
LONGEST_GAME = 10_000
"""This counts moves, chance's included."""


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
    """It is the same in every copy that is sent to a worker."""

    def payoffs(self, number: int, deal: Any, stop: StopFlag) -> list[float]:
        """For each game of one deal, what its policy gets. A line-up that two games share is played once."""
        seats = range(self.arena.players)
        lineups = [tuple(game.policy if seat == game.seat else game.against for seat in seats) for game in self.games]
        utilities = {lineup: self._play(lineup, number, deal, stop) for lineup in dict.fromkeys(lineups)}
        return [float(utilities[lineup][game.seat]) for lineup, game in zip(lineups, self.games, strict=True)]

    def _play(self, lineup: Sequence[str], number: int, deal: Any, stop: StopFlag) -> Sequence[float]:
        # Chance and each seat have a stream of their own, so that no choice changes the cards or reveals them.
        streams = {mover: np.random.default_rng([self.seed, number, 2 + mover]) for mover in range(CHANCE, len(lineup))}
        game, states, history = self.arena.game, [self.arena.start(deal)], list[Any]()
        while not game.is_over(state := states[-1]):
            if stop:
                raise StoppedError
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
                history.append(actions[_pick(chances_of(player, self.arena, states, history, rng, stop), rng)])
            states.append(game.result(state, history[-1]))
        return game.utilities(state)


def chances_of(
    player: Player, arena: Arena, states: Sequence[Any], history: Sequence[Any], rng: Generator, stop: StopFlag = NEVER
) -> Chances:
    """The one place where a player is asked to move."""
    if isinstance(player, Random):
        return [1.0] * len(arena.actions(states[-1]))
    if isinstance(player, Peeking):
        return player.chances(states[-1], stop)
    return player.chances(arena.turn(states, history, stop), rng)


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


@dataclass(frozen=True, eq=False)
class Scores:
    """The payoffs of a match. Errors are taken over deals, not games."""

    games: Sequence[Game]
    payoffs: Floats
    """It has a row a deal, and a column for each of `games`."""

    def by_deal(self, *names: str) -> dict[tuple[Any, ...], Floats]:
        """Deal by deal, the mean of the games that agree in these fields of `Game`."""
        keys = [tuple(getattr(game, name) for name in names) for game in self.games]
        return {key: self.payoffs[:, [each == key for each in keys]].mean(axis=1) for key in dict.fromkeys(keys)}

    def means(self, *names: str) -> dict[str, list[Any]]:
        """Columns for these fields of `Game`, and for the `mean` and its `stderr`."""
        return self._table(names, "mean", self.by_deal(*names))

    def differences(self) -> dict[str, list[Any]]:
        scores = self.by_deal("policy")
        gaps = {first + second: scores[first] - scores[second] for first, second in combinations(scores, 2)}
        return self._table(("policy", "minus"), "difference", gaps)

    @cached_property
    def step(self) -> float:
        """How far one more deal might differ: the range of the payoffs, in one seat's game."""
        return (float(np.ptp(self.payoffs)) or 1.0) / len({game.seat for game in self.games})

    def _table(self, names: Sequence[str], quantity: str, samples: Mapping[Any, Floats]) -> dict[str, list[Any]]:
        alike = np.ones(len(self.payoffs))
        return {
            **{name: [key[place] for key in samples] for place, name in enumerate(names)},
            quantity: [float(sample.mean()) for sample in samples.values()],
            "stderr": [standard_error(sample, alike, self.step) for sample in samples.values()],
        }


def play(referee: Referee, deals: Sequence[Any], runner: Runner, key: object) -> Scores:
    """Play the deals, or the first of them if the runner stops. `key` names the game and the policies.

    Raises `StoppedError` if those are too few for an error to be given.
    """
    payoffs, done, scores = np.empty((len(deals), len(referee.games))), 0, None
    work, size = partial(_play_batch, referee), referee.arena.batch_size
    batches = (tuple(enumerate(deals[start : start + size], start)) for start in range(0, len(deals), size))
    runner.progress("Playing", 0, len(deals))
    for _, rows in runner.map_anywhere(work, batches, key=(key, referee.games, referee.seed)):
        for row in rows:
            payoffs[done], done = row, done + 1
        scores = Scores(referee.games, payoffs[:done]) if done >= FEWEST_DEALS else None
        runner.progress("Playing", done, len(deals), scores)
    _resident.cache_clear()
    if scores is None:
        raise StoppedError
    return scores


def _play_batch(referee: Referee, batch: Sequence[tuple[int, Any]], stop: StopFlag) -> list[list[float]]:
    rows = []
    with suppress(StoppedError):
        for number, deal in batch:
            rows.append(_resident(referee).payoffs(number, deal, stop))
    return rows


@lru_cache(maxsize=1)
def _resident(referee: Referee) -> Referee:
    """The first copy that came to this process, which remembers the states that it has solved."""
    return referee
