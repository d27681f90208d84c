"""What cards are worth with every card in view, from the compiled searches. Each loads at its first use."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.position import Deals, Floats
from cardsearch.core.running.runner import StopFlag
from cardsearch.point_games.rules import HEARTS_POINTS, Rules
from cardsearch.point_games.setting import Setting
from cardsearch.tricks import solver as bridge
from cardsearch.tricks.cards import Card, Hand, Seat, Suit, cards_in, hand_of
from cardsearch.tricks.rules import Play

if TYPE_CHECKING:
    from cardsearch.point_games.kernel.state import State

EXACT_HEARTS, EXACT_SPADES = 6, 7
"""With no more cards a hand, these games are searched to the end."""
HEARTS_ENDING, SPADES_ENDING = 4, 5
"""With more, a deal is played on to so many."""

_NEVER = StopFlag()
_idle_states: "list[State]" = []


class Method(Enum):
    EXACT, AS_BRIDGE, AS_IF_BROKEN, PLAYED_ON = range(4)

    @property
    def estimates(self) -> bool:
        return self in (Method.AS_IF_BROKEN, Method.PLAYED_ON)


def method_for(setting: Setting) -> Method:
    """Once spades are broken, and nobody's nil counts, the play of Spades is that of bridge."""
    if setting.goal is None:
        return Method.EXACT if setting.tricks_left <= EXACT_HEARTS else Method.PLAYED_ON
    if not setting.rules.unled or setting.tricks_left <= EXACT_SPADES:
        return Method.EXACT
    if setting.goal.nil:
        return Method.PLAYED_ON
    return Method.AS_BRIDGE if setting.table.broken else Method.AS_IF_BROKEN


def prepare(setting: Setting) -> None:
    if method_for(setting) in (Method.AS_BRIDGE, Method.AS_IF_BROKEN):
        bridge.prepare()
    else:
        kernel("sides" if setting.goal else "max_n")


@cache
def kernel(name: str) -> Any:
    return import_module(f"cardsearch.point_games.kernel.{name}")


def card_values(
    setting: Setting, deals: Deals, cards: Sequence[Card], stop: StopFlag | None = None, method: Method | None = None
) -> Floats:
    """The mover's payoff after each card, with a row a deal. Once `stop` is set, only the first rows may come back."""
    method, goal, places = method or method_for(setting), setting.goal, places_of(setting.rules, cards)
    if goal is None:
        return _hearts(setting, deals, places, stop, method)
    if method in (Method.AS_BRIDGE, Method.AS_IF_BROKEN):
        levels = _as_bridge(setting, deals, cards, stop)
    else:
        levels = _levels(setting, deals, places, stop, method)
    return np.array(goal.payoffs_of(setting.table.mover), np.float64)[levels]


def deal_values(setting: Setting, deals: Deals, seat: int, stop: StopFlag | None = None) -> Floats:
    """What each deal is worth to a seat, in a game of two sides."""
    assert setting.goal
    levels = _levels(setting, deals, np.array([kernel("state").NO_CARD]), stop, Method.EXACT)
    return np.array(setting.goal.payoffs_of(seat), np.float64)[levels[:, 0]]


def makers_totals(setting: Setting, deals: Deals) -> NDArray[np.int64]:
    """What the makers have in each deal before another trick is won."""
    assert setting.goal
    out_of_play = setting.unseen & ~np.bitwise_or.reduce(deals, axis=1)
    return setting.goal.so_far(setting.table) + _worth(setting.rules, out_of_play * setting.goal.kitty)


def places_of(rules: Rules, cards: Sequence[Card]) -> NDArray[np.int64]:
    return np.array(list(map(rules.order.index, cards)), np.int64)


def opening_of(setting: Setting) -> NDArray[np.int64]:
    return np.array([setting.table.leader, *places_of(setting.rules, setting.table.trick)], np.int64)


@contextmanager
def search_state(setting: Setting, stop: StopFlag | None, ending: int | None = None) -> Iterator["State"]:
    """Borrow a search's memory. With an `ending`, it plays on plainly until each hand has so many cards."""
    rules, table, goal = setting.rules, setting.table, setting.goal
    try:
        state = _idle_states.pop()
    except IndexError:
        state = kernel("state").new_state(kernel("ordering").WEIGHTS)
    fields = {
        **_tables(rules),
        "unled": _packed(rules, rules.unled * (not table.broken)),
        "withheld": _packed(rules, rules.withheld * table.opening),
        "makers": hand_of(goal.makers) if goal else 0,
        "nil": hand_of(goal.nil) if goal else 0,
        "horizon": len(rules.seats) * (ending or rules.full_hand),
        "stop_address": (_NEVER if stop is None else stop).address,
        "abandoned": 0,
        "era": state["era"] + 1,
    }
    for name, value in fields.items():
        state[name] = value
    try:
        yield state
    finally:
        _idle_states.append(state)


def _levels(
    setting: Setting, deals: Deals, places: NDArray[np.int64], stop: StopFlag | None, method: Method
) -> NDArray[np.int64]:
    assert setting.goal
    levels, table = np.zeros((len(deals), len(places)), np.int64), setting.table
    if setting.goal.lost(table):
        return levels
    needs, totals = np.array(setting.goal.needs, np.int64), makers_totals(setting, deals)
    with search_state(setting, stop, SPADES_ENDING if method is Method.PLAYED_ON else None) as state:
        position = np.ascontiguousarray(deals), table.played, opening_of(setting)
        return levels[: kernel("sides").fill_levels(state, *position, places, needs, totals, levels)]


def _hearts(setting: Setting, deals: Deals, places: NDArray[np.int64], stop: StopFlag | None, method: Method) -> Floats:
    """The moon is out of reach where some points are not accounted for."""
    table, search, shares = setting.table, kernel("max_n"), np.empty((len(deals), len(places)))
    takers = [seat for seat, points in enumerate(table.taken) if points]
    shooter = search.SEVERAL if len(takers) > 1 else takers[0] if takers else search.NOBODY
    at_stake = _worth(setting.rules, np.bitwise_or.reduce(deals, axis=1)) + sum(setting.start.taken)
    shooters = np.where(at_stake == HEARTS_POINTS, shooter, search.SEVERAL)
    with search_state(setting, stop, HEARTS_ENDING if method is Method.PLAYED_ON else None) as state:
        position = np.ascontiguousarray(deals), table.played, opening_of(setting)
        done = search.fill_shares(state, *position, places, shooters, shares)
    return 0.0 - table.taken[table.mover] - shares[:done]


def _as_bridge(setting: Setting, deals: Deals, cards: Sequence[Card], stop: StopFlag | None) -> NDArray[np.int64]:
    goal, play, among = setting.goal, Play(Suit.S, Seat(setting.start.leader), setting.history), hand_of(cards)
    assert goal
    making, before = play.mover in goal.makers, goal.so_far(setting.start)
    if len(goal.needs) == 1:
        need = goal.needs[0] - before
        levels = bridge.card_makes(deals, play, need if making else setting.size - need + 1, stop, among) == making
    else:
        tricks = bridge.card_tricks(deals, play, stop, among)
        levels = np.searchsorted(goal.needs, before + (tricks if making else setting.size - tricks), "right")
    return np.asarray(levels[:, [sorted(cards).index(card) for card in cards]], np.int64)


def _worth(rules: Rules, cards: NDArray[np.int64]) -> NDArray[np.int64]:
    worth = np.zeros(len(cards), np.int64)
    for points in set(rules.points.values()):
        kind = hand_of(card for card in rules.points if rules.points[card] == points)
        worth += points * np.bitwise_count(cards & kind).astype(np.int64)
    return worth


def _packed(rules: Rules, cards: Hand) -> int:
    return hand_of(map(rules.order.index, cards_in(cards)))


@lru_cache(maxsize=64)
def _tables(rules: Rules) -> dict[str, Any]:
    def by_card(values: Sequence[int]) -> NDArray[np.int64]:
        return np.pad(np.array(values, np.int64), (0, kernel("state").CARDS - len(values)))

    def alike(card: Card) -> Hand:
        """The cards next to it in its suit that are worth the same."""
        runs = rules.equals(rules.suit_with[card], rules.pack)
        return hand_of(next(run for run in runs if card in run))

    order, kinds = rules.order, kernel("state").WORTHS
    groups = [hand_of(run) for run in rules.equals(rules.pack, rules.pack) if len(run) > 1]
    worths = sorted({rules.worth(1 << card) for card in order})
    assert len(groups) <= kernel("state").GROUPS
    assert len(worths) <= kinds
    worth_cards = [_packed(rules, hand_of(card for card in order if rules.worth(1 << card) == each)) for each in worths]
    return {
        "size": len(rules.seats),
        "trumps": _packed(rules, rules.trumps),
        "trick_points": not rules.points,
        "breakers": _packed(rules, rules.breakers),
        "next_seat": [rules.after(seat) if seat in rules.seats else 0 for seat in Seat],
        "place": by_card([order.index(card) if card in order else 0 for card in range(max(order) + 1)]),
        "suit": by_card([_packed(rules, rules.suit_with[card]) for card in order]),
        "alike": by_card([_packed(rules, alike(card)) for card in order]),
        "points": by_card([rules.worth(1 << card) for card in order]),
        "singles": _packed(rules, rules.pack & ~sum(groups)),
        "groups": by_card([_packed(rules, each) for each in groups])[: kernel("state").GROUPS],
        "worths": by_card(worths)[:kinds],
        "worth_cards": by_card(worth_cards)[:kinds],
        "height": by_card([rules.low_first.index(card) for card in order]),
    }
