"""The equilibrium value of each action, to set beside the clairvoyant and belief values."""

from collections.abc import Callable

from cardsearch.analysis.findings import Equilibrium
from cardsearch.core.errors import CardsearchError
from cardsearch.core.position import Position
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.games.position import GamePosition


def equilibrium_of(position: Position) -> Callable[[Runner], Equilibrium]:
    """The work of finding it. A game that has no such value is refused now, before any time is spent."""
    if not isinstance(position, GamePosition) or not position.zero_sum:
        raise CardsearchError("an equilibrium needs a small two-player zero-sum game. Leave out --equilibrium.")
    game, state = position.game, position.scenario.state
    unknown = (None,) * len(position.actions)

    def work(_: None, stop: StopFlag) -> Equilibrium:
        from cardsearch.search.equilibrium import equilibrium_values

        values, note = equilibrium_values(game, state, stop)
        return Equilibrium(unknown if values is None else tuple(values[each] for each in game.actions(state)), note)

    def find(runner: Runner) -> Equilibrium:
        from cardsearch.core.jit import announcing

        with announcing(lambda: runner.progress("compiling", 0, None)):
            return [*runner.map(work, [None]), Equilibrium(unknown, "Time ran out before the equilibrium.")][0]

    return find
