"""A game's leaf correlation, bias and disambiguation, estimated from random playouts."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from cardsearch.core.game import CHANCE, WholeGame
from cardsearch.core.running.runner import StopFlag
from cardsearch.studies import Mean, mean_of
from cardsearch.tricks.cards import PACK, Card, Hand, Seat, Suit, cards_in, points_of
from cardsearch.tricks.dealing import Dealer
from cardsearch.tricks.evidence import Evidence
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import FULL_HAND, TRICK, CardTable, Play
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.solver import card_makes, declarer_tricks
from cardsearch.tricks.view import Layout, Objective, Stakes

BISECTIONS, NUDGE = 40, 1e-6
FIT = 8
"""The fewest cards that make a suit trumps."""
LAST_TRICKS = 2
"""A playout is close if the contract is neither made nor beaten with so many tricks left."""


class Playout(NamedTuple):
    pair: Sequence[bool]
    """Whether the first player wins at each of two sibling leaves. Empty where the playout met no such pair."""
    shrinkages: Sequence[Sequence[int]]
    """Pairs: the size of a player's information set at one turn, and at their next."""


def measure(playouts: Sequence[Playout]) -> dict[str, Mean]:
    """Measure each property, by its name. One of which the playouts say nothing is NaN."""
    pairs = [playout.pair for playout in playouts if playout.pair]
    return {
        "correlation": mean_of([one == other for one, other in pairs]),
        "bias": mean_of([one for one, other in pairs if one == other]),
        "disambiguation": _disambiguation(playouts),
    }


def playouts_of(game: WholeGame[Any, Any], rng: np.random.Generator) -> Iterator[Playout]:
    """Yield playouts without end, for a two-player game with two moves a turn that is small enough to walk."""
    sizes = _set_sizes(game)
    while True:
        state, pair = game.start(), []
        met: tuple[list[int], ...] = [], []
        while not game.is_over(state):
            mover, children = game.mover(state), [game.result(state, action) for action in game.actions(state)]
            if mover == CHANCE:
                state = children[rng.choice(len(children), p=game.probabilities(state))]
                continue
            met[mover].append(sizes[mover, game.view(state, mover)])
            if all(map(game.is_over, children)):
                pair = [game.utilities(child)[0] > 0 for child in children]
            state = children[rng.integers(len(children))]
        yield Playout(pair, [each[turn : turn + 2] for each in met for turn in range(len(each) - 1)])


def _set_sizes(game: WholeGame[Any, Any]) -> Counter[tuple[int, Hashable]]:
    sizes: Counter[tuple[int, Hashable]] = Counter()
    waiting = [game.start()]
    while waiting:
        if not game.is_over(state := waiting.pop()):
            waiting += [game.result(state, action) for action in game.actions(state)]
            if (mover := game.mover(state)) != CHANCE:
                sizes[mover, game.view(state, mover)] += 1
    return sizes


def _disambiguation(playouts: Sequence[Playout]) -> Mean:
    """The chance of halving at which a tree's sets would keep, on average, the share of states that these kept."""
    telling = [each for playout in playouts if (each := [sizes for sizes in playout.shrinkages if sizes[0] > 1])]
    if not telling:
        return mean_of([])
    owners = np.repeat(np.arange(len(telling)), [len(each) for each in telling])
    before, after = np.array([sizes for each in telling for sizes in each], float).T

    def surplus(chance: float) -> Mean:
        # A set of 2**k states keeps the share s(k) = 1 - chance + chance * s(k - 1) / 2, and s(0) = 1.
        limit = (1 - chance) / (1 - chance / 2)
        kept = limit + (1 - limit) * (chance / 2) ** np.log2(before)
        # Turns of one playout are not independent, so the playout is the case.
        return mean_of(np.bincount(owners, kept - after / before))

    low, high = 0.0, 1.0
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if surplus(middle).value > 0 else (low, middle)
    slope = (surplus(low + NUDGE).value - surplus(low).value) / NUDGE
    return Mean(low, surplus(low).stderr / abs(slope), len(telling))


def whole_deals(seed: int, deals: int) -> list[list[Hand]]:
    blocks = Dealer(Layout((None,) * len(Seat), PACK, Play(None, Seat.N), Evidence())).sample(seed)
    found: list[list[Hand]] = []
    while len(found) < deals:
        found += next(blocks).tolist()
    return found[:deals]


def bridge_playout(deal: Sequence[Hand], rng: np.random.Generator, stop: StopFlag) -> tuple[Playout, bool]:
    """The playout, and whether it was close."""
    trump, stakes = contract_of(deal, stop)
    table = CardTable.face_up(deal, Play(trump, stakes.declarer.after()))
    while table.tricks_left:
        legal = list(cards_in(table.legal))
        table = table.then(legal[rng.integers(len(legal))])
    # Counting is slow, so one seat's turns in one pair of tricks stand for all. The last trick has no choice.
    play, seat, trick = table.play, rng.integers(len(Seat)), rng.integers(FULL_HAND - 2)
    turns = [turn for turn in play.turns if turn.seat == seat][trick : trick + 2]
    sizes = [deals_that_fit(deal, play.first(turn.number), stakes) for turn in turns]
    short = stakes.need - play.first(-TRICK * LAST_TRICKS).won_by(stakes.declarer.side)
    return Playout(last_pair(deal, play, stakes, rng), [sizes]), 0 < short <= LAST_TRICKS


def contract_of(deal: Sequence[Hand], stop: StopFlag) -> tuple[Suit | None, Stakes]:
    """The stronger hand of the stronger side declares in its longest fit, for the tricks that it takes double dummy."""
    points = [points_of(hand) for hand in deal]
    declarer = max(Seat, key=lambda seat: (points[seat] + points[seat.partner], points[seat]))
    lengths = {suit: ((deal[declarer] | deal[declarer.partner]) & suit.cards).bit_count() for suit in Suit}
    longest = max(Suit, key=lengths.__getitem__)
    trump = longest if lengths[longest] >= FIT else None
    tricks = declarer_tricks(deal, trump, stop)
    return trump, Stakes(declarer, max(1, tricks[declarer]) if tricks else 1)


def deals_that_fit(deal: Sequence[Hand], play: Play, stakes: Stakes) -> int:
    """The size of the mover's information set."""
    count = Dealer(_scenario(deal, play, stakes).layout()).count
    assert count is not None, "with no evidence but the play, the deals can be counted"
    return count


def last_pair(deal: Sequence[Hand], play: Play, stakes: Stakes, rng: np.random.Generator) -> list[bool]:
    """Whether declarer makes, double dummy, after the last real choice of a whole play and after another in its place.

    Touching cards are one choice.
    """
    for turn in reversed(play.turns):
        before = CardTable.face_up(deal, play.first(turn.number))
        if others := [run[0] for run in before.equals if turn.card not in run]:
            return [_makes(deal, before.play, stakes, each) for each in (turn.card, others[rng.integers(len(others))])]
    return []


def _makes(deal: Sequence[Hand], play: Play, stakes: Stakes, card: Card) -> bool:
    view = _scenario(deal, play, stakes).view()
    return bool(card_makes(np.array([deal]), play, target(view), among=1 << card)[0, 0]) == view.declaring


def _scenario(deal: Sequence[Hand], play: Play, stakes: Stakes) -> Scenario:
    return Scenario("", tuple(deal), 0, play, stakes, Objective.CONTRACT, Evidence(), "a random deal")
