"""A strategy as a bridge book tells it: the play while both defenders follow low, then the exceptions that matter.

It goes without saying that third hand covers as cheaply as it can when second hand beats the card intended.
An outline is made of plain tuples, which a checkpoint can hold.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple, TypeAlias

from cardsearch.tricks.cards import Card
from cardsearch.tricks.suit.card_play import TEN, SuitStrategy, is_winner
from cardsearch.tricks.suit.fronts import FOURTH_HAND, SECOND_HAND, Prospect, level, lowest
from cardsearch.tricks.suit.lies import NO_CARD, Lies, Outcome

MOST_ROUNDS, MOST_EXCEPTIONS = 3, 2

Step: TypeAlias = tuple[str, Card | None, int | None]
"""A kind of play; the card played, or None for any low one; and partner's card or the side that leads, if it counts."""
Branch: TypeAlias = tuple[int, int, Step]
"""In this round, some cards from the defender in this seat call for that step."""
Event: TypeAlias = tuple[bool, list[Card], bool]
"""Whether showing out calls for a step, the cards that do, and whether they all win the trick."""
Outline: TypeAlias = tuple[list[Step], list[tuple[Branch, Event]]]


class _Exception(NamedTuple):
    branch: Branch
    card: Card
    wins: bool
    cost: Outcome
    """The tricks lost by ignoring it."""


def outline(strategy: SuitStrategy) -> Outline:
    lies, turns = strategy.search.lies, list(_main_line(strategy))
    turns = turns[: 1 + max((trick + 1 for trick, pair in enumerate(pairwise(turns)) if _matters(*pair)), default=0)]
    costs: Counter[Branch] = Counter()
    found: dict[Branch, list[_Exception]] = defaultdict(list)
    shift = 0
    for trick, turn in enumerate(turns):
        for exception in chain(_in_third_hand(turn, trick), _on_next_lead(turn, trick, trick + 1 < len(turns))):
            costs[exception.branch] += lies.tricks(exception.cost << shift)
            found[exception.branch].append(exception)
        shift += sum(follow.shift for follow in turn.usual)
    exceptions = [(branch, _event(found[branch], lies)) for branch, _ in costs.most_common(MOST_EXCEPTIONS)]
    return list(map(_step, turns)), exceptions


def _main_line(turn: SuitStrategy) -> Iterator[SuitStrategy]:
    for _ in range(MOST_ROUNDS):
        yield turn
        if turn.sequel is None or any(follow.card == NO_CARD for follow in turn.usual):
            return
        turn = turn.after(*turn.usual)


def _matters(before: SuitStrategy, turn: SuitStrategy) -> bool:
    """Whether another play could cost a trick, here or where the defenders' cards led to the same play."""
    alike = [turn, *before.sharing(turn.play)]
    return not all(each.allows(play) for each in alike for play in each.plays)


def _in_third_hand(turn: SuitStrategy, trick: int) -> Iterator[_Exception]:
    side, lead, _ = turn.play
    for second in turn.seconds(side):
        if (third := turn.third(second)) != turn.expected(second):
            step = "third hand", None if third == lowest(turn.hands[1 - side]) and third > TEN else third, None
            cost = _cost(turn.goal, turn.search.after_third(turn.hands, side, lead, second, turn.expected(second)))
            yield _Exception((trick, int(SECOND_HAND[side]), step), second.card, False, cost)


def _on_next_lead(turn: SuitStrategy, trick: int, told: bool) -> Iterator[_Exception]:
    """Where the sequel is not `told`, or its cards are gone, a reader would make the most natural play."""
    for second, fourth in turn.unusual():
        after = turn.after(second, fourth)
        if not after.plays or turn.third(second) != turn.expected(second):
            continue
        side, lead, third = default = (
            after.habit if told and after.habit and after.habit in after.plays else after.plays[0]
        )
        if not after.allows(default):
            cost = _cost(after.goal, turn.search.after_lead(after.hands, after.unseen, side, lead))
            cost |= _cost(after.goal, turn.search.after_third(after.hands, side, lead, after.seconds(side)[0], third))
            seats, card = (FOURTH_HAND, fourth.card) if second == turn.usual[0] else (SECOND_HAND, second.card)
            wins = seats is FOURTH_HAND and card < min(turn.play.lead, turn.play.third, second.card)
            branch = trick, int(seats[turn.play.side]), _step(after)
            yield _Exception(branch, card, wins, cost << second.shift + fourth.shift)


def _cost(goal: Outcome, prospect: Prospect) -> Outcome:
    """Some tricks of the goal that must go: a measure for ranking exceptions, and no more."""
    kept = goal & prospect.ceiling
    for guess in prospect.guesses:
        kept = max((kept & ~_cost(kept, option) for option in guess), key=int.bit_count)
    return goal ^ kept


def _event(exceptions: list[_Exception], lies: Lies) -> Event:
    followed = [exception for exception in exceptions if exception.card != NO_CARD]
    cards = sorted(card for each in followed for card in lies.runs[each.card])
    return len(followed) < len(exceptions), cards, all(each.wins for each in followed)


def _step(turn: SuitStrategy) -> Step:
    (side, lead, third), missing = turn.play, turn.unseen.missing
    hand, partner = turn.hands[side], turn.hands[1 - side]
    small = lead == lowest(hand) and lead > TEN
    if third < lead and (third != lowest(partner) or level(third, missing) != level(lead, missing)):
        return "towards", None if small else lead, third
    if third != lowest(partner):
        return "unblock", lead, third
    if is_winner(lead, missing):
        return "cash", lead, None
    if small and level(lead, missing) > turn.usual[0].card:
        return "duck" if len(partner) > 1 else "low", None, side
    return "run" if partner and level(partner[0], missing) < level(lead, missing) else "lead", lead, None
