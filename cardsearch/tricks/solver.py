"""Double-dummy values, from the compiled kernel. The kernel loads at the first call, as that takes a while."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cardsearch.core.running.runner import StopFlag
from cardsearch.tricks.cards import PACK, Card, Hand, Seat, Suit, cards_in, hand_of, low_first
from cardsearch.tricks.rules import Play, legal_cards

if TYPE_CHECKING:
    from cardsearch.tricks.kernel.state import State

WEIGHTS_FILE = files("cardsearch.tricks.kernel") / "ordering_weights.npy"

_NEVER = StopFlag()
_NEVER_ADDRESS = _NEVER.address
_idle_states: "list[State]" = []


def trump_lane(trump: Suit | None) -> int:
    return 0 if trump is None else trump.cards


@cache
def _kernel() -> Any:
    return import_module("cardsearch.tricks.kernel.card_values")


@cache
def _weights() -> NDArray[np.int8]:
    with WEIGHTS_FILE.open("rb") as file:
        return np.asarray(np.load(file), np.int8)


@contextmanager
def search_state(trump: Suit | None, stop: StopFlag | None = None) -> Iterator["State"]:
    """Borrow a search's memory. It is kept for the next borrower, so there are as many as there are workers."""
    state = _borrowed(trump, stop)
    try:
        yield state
    finally:
        _idle_states.append(state)


def free_idle_states(kept: int) -> None:
    """Searches that overlap leave more memories behind than one run needs."""
    del _idle_states[:-kept]


def _borrowed(trump: Suit | None, stop: StopFlag | None) -> "State":
    try:
        state = _idle_states.pop()
    except IndexError:
        from cardsearch.tricks.kernel.state import new_state

        state = new_state(_weights())
    _kernel().reset(state, trump_lane(trump), _NEVER_ADDRESS if stop is None else stop.address)
    return state


def prepare() -> None:
    """Import the kernel, for `Runner.prepare`."""
    _kernel()


def card_tricks(
    deals: NDArray[np.int64], play: Play, stop: StopFlag | None = None, among: Hand = PACK
) -> NDArray[np.int64]:
    """The tricks that the mover's side takes in all, those won in `play` included, after each legal card.

    `deals` has a row of four hands, North first, for each deal as it was before `play`; the mover's hand is
    the same in all. The result has a column for each legal card `among` those given, in numerical order.
    Once `stop` is set, only the first rows may come back.
    """
    return _tricks_between(deals, play, 0, 13, stop, among)


def card_makes(
    deals: NDArray[np.int64], play: Play, target: int, stop: StopFlag | None = None, among: Hand = PACK
) -> NDArray[np.bool_]:
    """`card_tricks(deals, play) >= target`, at a fraction of the cost."""
    return _tricks_between(deals, play, target - 1, target, stop, among) >= target


def best_card(deal: NDArray[np.int64], play: Play) -> Card:
    """The lowest card that takes the most tricks double dummy: what a defender's or whist player's partner plays."""
    cards = list(cards_in(legal_cards(deal.item(play.mover) & ~play.played, play.trick)))
    if len(cards) == 1:
        return cards[0]
    tricks = dict(zip(cards, card_tricks(deal[np.newaxis], play)[0].tolist(), strict=True))
    return max(low_first(cards), key=tricks.__getitem__)


def makes_at_all(state: "State", deal: NDArray[np.int64], play: Play, target: int, side: int | None = None) -> bool:
    """Whether a side, by default the mover's, takes `target` tricks in all, searched in a state already borrowed."""
    hands = from_leader(deal[None], play)[0]
    need = target - play.won_by(play.mover.side if side is None else side)
    if side in (None, play.mover.side):
        return bool(_kernel().side_takes(state, hands, hand_of(play.trick), need))
    return not _kernel().side_takes(state, hands, hand_of(play.trick), hands.item(0).bit_count() - need + 1)


def declarer_tricks(
    deal: Sequence[Hand], trump: Suit | None, stop: StopFlag | None = None, seats: Sequence[Seat] = tuple(Seat)
) -> list[int] | None:
    """The tricks that each of `seats` takes as declarer. None if the search was stopped."""
    tricks = np.zeros(len(seats), np.int64)
    with search_state(trump, stop) as state:
        _kernel().value_declarers(state, _checked(np.array([deal]), 0, 0)[0], np.array(seats, np.int64), tricks)
        return None if state["abandoned"] else [int(taken) for taken in tricks]


def from_leader(deals: NDArray[np.int64], play: Play) -> NDArray[np.int64]:
    """The deals as the kernel takes them: the hands at the start of the trick under way, the leader's first."""
    return _checked(deals, int(play.leader), play.gone)


def _tricks_between(
    deals: NDArray[np.int64], play: Play, low: int, high: int, stop: StopFlag | None, among: Hand
) -> NDArray[np.int64]:
    """An ending takes the kernel a tenth of a millisecond, so every step of Python here shows."""
    hands, trick = from_leader(deals, play), play.trick
    held = hands.item(0, len(trick))
    cards, left = legal_cards(held, trick) & among, held.bit_count()
    won = play.won_by((play.leader + len(trick)) & 1)
    low, high = min(max(low - won, 0), left), min(max(high - won, 0), left)
    tricks = np.empty((len(hands), cards.bit_count()), np.int64)
    state = _borrowed(play.trump, stop)
    done = _kernel().value_cards(state, hands, hand_of(trick), cards, low, high, won, tricks)
    _idle_states.append(state)
    return tricks[:done]


def _checked(deals: NDArray[np.int64], leader: int, finished: Hand) -> NDArray[np.int64]:
    """The searches have no checks of their own, and a hand of the wrong size would take them out of their memory."""
    hands = np.array(deals, np.int64, order="C")
    if hands.shape[1:] != (4,) or not _kernel().arrange(hands, leader, finished):
        raise ValueError("a deal must be four hands of one size with no card in common")
    return hands
