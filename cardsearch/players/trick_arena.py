"""A bridge or whist position, played out by the side that is to move against opponents who see every card."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from cardsearch.core.errors import CardsearchError, StoppedError
from cardsearch.core.figures import Note
from cardsearch.core.game import CHANCE
from cardsearch.core.position import Floats, Solved
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.players.arena import NEVER, Chances, Observation, Plan, Remark
from cardsearch.search.limits import TooLargeError
from cardsearch.tricks import solver
from cardsearch.tricks.belief.plan import CardPlan
from cardsearch.tricks.belief.strategy import Cursor
from cardsearch.tricks.cards import PACK, Card, Hand, Seat, card_name, cards_in, hand_name
from cardsearch.tricks.game import PLAYER, TrickGame, TrickState
from cardsearch.tricks.objectives import COMPARATIVE
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.rules import CardTable, Play
from cardsearch.tricks.solver import best_card
from cardsearch.tricks.view import View

_CARDS = {card_name(card): card for card in cards_in(PACK)}


class Seen(NamedTuple):
    """The view that a user's function gets."""

    mover: str
    hands: tuple[tuple[str, str], ...]
    """The seats in view, and the cards that each still holds."""
    played: tuple[str, ...]


class _Rules:
    """`TrickGame` with cards by name, and with the kernel to choose a partner's card."""

    def __init__(self, view: View) -> None:
        self._opening, plain = view.layout.play.first(0), TrickGame(view)
        self.state, self.mover, self.is_over, self.utilities = plain.state, plain.mover, plain.is_over, plain.utilities
        self.probabilities, self.view, self._result = plain.probabilities, plain.view, plain.result

    def play(self, state: TrickState) -> Play:
        return self._opening.then(*state.cards)

    def actions(self, state: TrickState) -> tuple[str, ...]:
        if self.mover(state) == CHANCE:
            return (card_name(best_card(np.array(state.deal), self.play(state))),)
        return tuple(map(card_name, state.table.legal))

    def result(self, state: TrickState, action: str) -> TrickState:
        return self._result(state, _CARDS[action])


class TrickArena:
    players = 2

    def __init__(self, view: View) -> None:
        if view.objective in COMPARATIVE:
            raise CardsearchError(
                f"the objective {view.objective} compares cards, and has no payoff. Use contract, tricks or score."
            )
        self._view, self.game, position = view, _Rules(view), _position(view)
        self.seats = {PLAYER: "".join(seat.name for seat in sorted(view.controlled))}
        self.batch_size = 50 if position.small else 1
        self.subject = position.subject
        self.notes = [Note(Remark.OBJECTIVE, {"objective": view.objective, "seat": view.mover})]
        self.notes += [Note(Remark.PARTNER_PLAYS_LOW)] * (len(view.controlled) == 1)
        self.notes += [Note(Remark.INFERRED)] * (view.layout.evidence.inference is not None)

    def deals(self, seed: int, count: int) -> Iterator[tuple[Hand, ...]]:
        position = _position(self._view)
        position.dealer.check_reach(count)
        return islice((tuple(deal) for block in position.sample(seed) for deal in block.tolist()), count)

    def start(self, deal: tuple[Hand, ...]) -> TrickState:
        return self.game.state(deal)

    def actions(self, state: TrickState) -> tuple[str, ...]:
        return self.game.actions(state)

    def turn(self, states: Sequence[TrickState], history: Sequence[str], stop: StopFlag = NEVER) -> Observation:
        state, layout = states[-1], self._view.layout
        table, player = CardTable.face_up(state.deal, self.game.play(state)), self.game.mover(state)
        layout = layout.at(table.play)
        if self._view.stakes.dummy in layout.hidden:  # Dummy comes down after the opening lead.
            layout = replace(layout, hands=state.deal).seen_by(self._view.mover, self._view.stakes.dummy)
        shown = (seat for seat in Seat if player != PLAYER or seat not in layout.hidden)
        held = tuple((seat.name, hand_name(table.held(seat))) for seat in shown)
        seen = Seen(table.play.mover.name, held, tuple(map(card_name, state.cards)))
        return Observation(player, seen, self.actions(state), replace(self._view, layout=layout), stop=stop)

    def values(self, state: TrickState, stop: StopFlag) -> Floats:
        """These values are tricks, so that a side with nothing left to play for still throws none away."""
        tricks = solver.card_tricks(np.array([state.deal]), self.game.play(state), stop)
        return _whole(tricks.astype(np.float64).ravel(), stop)

    def every_value(self, turn: Observation) -> tuple[Floats, Floats]:
        solved = _solved(_Question(turn.recall, turn.stop))
        return solved.values, solved.weights.astype(np.float64)

    def drawn_values(self, turn: Observation, draws: int, rng: Generator) -> Floats:
        position = _position(turn.recall)
        deals = islice(chain.from_iterable(position.sample(int(rng.integers(1 << 62)))), draws)
        return _whole(position.values(np.array(list(deals)), turn.stop), turn.stop)

    def check_values(self) -> None:
        """The kernel solves any deal."""

    def check_states(self, every: bool) -> None:
        if every and not _position(self._view).small:
            raise TooLargeError("too many deals fit to solve them all. Draw some: add :20 to the name.")

    def belief(self, runner: Runner) -> Plan:
        position = _position(self._view)
        if position.small:
            runner.prepare(lambda: position.prepare(belief=True))
            if not (solved := list(runner.map(lambda view, stop: _solved(_Question(view, stop)), [self._view]))):
                raise StoppedError
            found = position.belief(solved[0], runner, 0)
            values = {action: found.bounds[action].least for action in found.plans}
            best = max(values, key=values.__getitem__, default=None)
            if best is not None and all(each.most <= values[best] + position.scale.tolerance for each in found.bounds):
                plan = found.plans[best]
                assert isinstance(plan, CardPlan)
                self.notes.append(Note(Remark.BELIEF_VALUE, {"value": values[best]}))
                return _Planned(Cursor.opening(self._view, plan.first, plan.strategy))
        raise TooLargeError("the position is too large for an exact belief strategy. Use averaging:20, or an ending.")

    def equilibrium(self, runner: Runner) -> Plan:
        raise CardsearchError("in bridge and whist the opponents see every card, so there is none. Use belief.")


@dataclass(frozen=True)
class _Planned:
    opening: Cursor

    def __call__(self, turn: Observation) -> Chances | None:
        cards: tuple[Card, ...] = turn.recall.layout.play.cards[len(self.opening.play.cards) :]
        planned = reduce(Cursor.then, cards, self.opening).planned
        return None if planned is None else [float(_CARDS[action] == planned) for action in turn.actions]


@lru_cache(maxsize=64)
def _position(view: View) -> TrickPosition:
    return TrickPosition(view)


@dataclass(frozen=True)
class _Question:
    """A key to the cache, in which the flag does not count."""

    view: View
    stop: StopFlag = field(compare=False)


@lru_cache(maxsize=1024)
def _solved(question: _Question) -> Solved:
    position = _position(question.view)
    deals, weights = position.every_deal()
    return Solved(deals, weights, _whole(position.values(deals, question.stop), question.stop), enumerated=True)


def _whole(values: Floats, stop: StopFlag) -> Floats:
    """The kernel returns only some of its values once it is told to stop."""
    if stop:
        raise StoppedError
    return values
