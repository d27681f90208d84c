"""The start of a plan, as the few orders and conditions that a club player can follow.

The outline keeps every history that fits what it has said so far. It names a card only where the plan plays that
card in all of them, and adds a condition to make that so. Histories in which the play no longer matters are
passed over, and so are cards that go without saying.
"""

from collections import Counter
from collections.abc import Iterable
from enum import Enum
from itertools import combinations, islice
from operator import attrgetter
from typing import NamedTuple, TypeAlias

import numpy as np

from cardsearch.core.position import Deals
from cardsearch.tricks.belief.clues import Clue, clues
from cardsearch.tricks.belief.strategy import Cursor, History, Move
from cardsearch.tricks.cards import Card, Seat, cards_above, cards_in, low_first, suit_of
from cardsearch.tricks.solver import card_tricks

MOST_TRICKS = 3
MOST_FORKS = 2
MOST_CLUES = 2
MOST_HISTORIES = 600
MOST_TRIED = 8
WORTH_TELLING = 0.12
"""The share of the sampled deals that earns a branch its words."""


class Verb(Enum):
    LEAD, CASH, PLAY, RUFF, DISCARD, WIN = range(6)


class Order(NamedTuple):
    verb: Verb
    seat: Seat
    card: Card
    same_trick: bool = False
    """Whether it goes to the same trick as the player's card before it."""


class Branch(NamedTuple):
    condition: tuple[Clue, ...]
    order: Order


Fork: TypeAlias = list[Branch]
"""The outline goes on from the last branch."""


def outline(opening: Cursor, deals: Deals, likely: Counter[tuple[Card, ...]]) -> list[Order | Fork]:
    """`deals` are those in which the plan wins something, and `likely` counts the plays in a sample of them."""
    histories = [History(opening, deals)]
    steps: list[Order | Fork] = [_order(histories)]
    if not len(deals):
        return steps
    enough, forks = WORTH_TELLING * likely[opening.play.cards], 0
    while True:
        since, trick = histories[0].move.turn, histories[0].cursor.play.trick_number
        histories = list(islice((after for history in histories for after in history.onwards()), MOST_HISTORIES + 1))
        counts = {history: likely[history.cursor.play.cards] for history in histories}
        if len(histories) > MOST_HISTORIES or sum(counts.values()) < enough:
            break
        in_step = _same(history.move[:2] for history in histories) and not any(map(_defending, histories))
        if in_step and all(map(_routine, histories)):
            continue
        if in_step and _same(history.move for history in histories):
            steps.append(_order(histories)._replace(same_trick=histories[0].cursor.play.trick_number == trick))
            continue
        if forks == MOST_FORKS or not (fork := _fork(counts, since, enough)):
            break
        steps.append(fork[0])
        histories, forks = fork[1], forks + 1
    return steps


def _fork(counts: dict[History, int], since: int, enough: float) -> tuple[Fork, list[History]] | None:
    """The likeliest answer and its chief rival, which comes first; and the histories to go on with."""
    seen = {history: clues(history.cursor.view, history.cursor.play, since) for history in counts}
    answers: Counter[Move] = Counter()
    for history, count in counts.items():
        answers[history.move] += count
    branches = [_branch(move, seen, counts) for move, count in answers.most_common(2) if count >= enough]
    told = [(condition, fits) for condition, fits in branches if sum(counts[each] for each in fits) >= enough]
    if all(_routine(history) and not _defending(history) for _, fits in told for history in fits):
        return None
    return [Branch(condition, _order(fits)) for condition, fits in reversed(told)], told[0][1]


def _branch(
    move: Move, seen: dict[History, frozenset[Clue]], counts: dict[History, int]
) -> tuple[tuple[Clue, ...], list[History]]:
    """The plainest condition under which the plan always makes `move`, and the histories that meet it, if any."""
    right = [history for history in seen if history.move == move]
    wrong = {seen[history] for history in seen if history.move != move}
    sampled = [history for history in right if counts[history]]
    typical = max(sampled, key=counts.__getitem__)
    exceptions = {clue: {other for other in wrong if clue in other} for clue in seen[typical]}
    sure = [
        chosen
        for size in range(1, MOST_CLUES + 1)
        for chosen in combinations(sorted(exceptions, key=attrgetter("order")), size)
        if sum(clue.lead for clue in chosen) == _defending(typical)
        and not set.intersection(*(exceptions[clue] for clue in chosen))
    ]
    if not sure:
        return (), []

    def merit(chosen: tuple[Clue, ...]) -> float:
        covered = sum(counts[history] for history in sampled if seen[history].issuperset(chosen))
        return covered / sum(clue.cost for clue in chosen)

    chosen = max(sure, key=merit)
    return chosen, [history for history in right if seen[history].issuperset(chosen)]


def _same(things: Iterable[object]) -> bool:
    return len(set(things)) == 1


def _defending(history: History) -> bool:
    """Whether this is the player's first card to a trick that someone else has led."""
    play = history.cursor.play
    return bool(play.trick) and not set(play.seats[-len(play.trick) :]) & set(history.cursor.view.controlled)


def _routine(history: History) -> bool:
    """Whether the card is not a lead, a ruff or a telling discard, and the choice cannot change who wins the trick."""
    cursor, card = history.cursor, history.move.card
    play, runs = cursor.play, cursor.table.equals
    if not play.trick or _verb(cursor, card) is Verb.RUFF:
        return False
    if len(runs) > 1 and _verb(cursor, card) is Verb.DISCARD:
        return not _telling(history)
    if len(runs) == 1 or not any(play.would_head(run[0]) for run in runs):
        return True
    return play.winning.seat == play.mover.partner and _master(cursor, play.winning.card)


def _telling(history: History) -> bool:
    """Whether the plan throws a winner, or anything but the lowest card, with a trick depending on it."""
    cursor, card = history.cursor, history.move.card
    legal = list(cards_in(cursor.table.legal))
    if card == low_first(legal)[0] and not _master(cursor, card):
        return False
    return bool(np.ptp(card_tricks(history.deals[:MOST_TRIED], cursor.play), axis=1).any())


def _master(cursor: Cursor, card: Card) -> bool:
    """Whether all the higher cards of its suit are gone, or are the player's own."""
    view = cursor.view
    return not cursor.table.live & ~sum(view.layout.held(seat) for seat in view.controlled) & cards_above(card)


def _order(histories: list[History]) -> Order:
    """Their one move, with a verb that is true in all of them."""
    cursor, (_, seat, card) = histories[0].cursor, histories[0].move
    verbs = {_verb(history.cursor, card) for history in histories}
    return Order(verbs.pop() if len(verbs) == 1 else Verb.PLAY if cursor.play.trick else Verb.LEAD, seat, card)


def _verb(cursor: Cursor, card: Card) -> Verb:
    play, suit = cursor.play, suit_of(card)
    if not play.trick:
        cashes = _master(cursor, card) and play.trump in (None, suit)
        return Verb.CASH if cashes else Verb.LEAD
    if suit != suit_of(play.trick[0]):
        return Verb.RUFF if suit == play.trump else Verb.DISCARD
    return Verb.WIN if play.last_to_play and play.would_head(card) else Verb.PLAY
