"""A strategy as a bridge book tells it: the play while both defenders follow low, and then each exception.

An exception is told wherever a `Reader` would otherwise lose a trick, and has its own line and exceptions in turn.
An outline is made of plain tuples, which a checkpoint can hold.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from cardsearch.search.prospects import Prospect
from cardsearch.tricks.cards import Card
from cardsearch.tricks.suit.card_play import TEN, SuitStrategy, is_winner
from cardsearch.tricks.suit.fronts import FOURTH_HAND, SECOND_HAND, level, lowest
from cardsearch.tricks.suit.lies import NO_CARD, Follow, Lies, Outcome
from cardsearch.tricks.suit.reader import Plan, Reader, Told

USUAL_ROUNDS = 3
"""So many rounds of the main line are told if another play could cost, even where they go without saying."""

Step: TypeAlias = tuple[str, Card | None, int | None]
"""A kind of play; the card played, or None for any low one; and partner's card or the side that leads, if it counts."""
Branch: TypeAlias = tuple[int, int, Step]
"""In this round, some cards from the defender in this seat call for that step."""
Event: TypeAlias = tuple[bool, list[Card], bool]
"""Whether showing out calls for a step, the cards that do, and whether they all win the trick."""
Deviation: TypeAlias = tuple[Branch, Event, Event | None, "Outline", int]
"""An exception. The last three are what the other defender must play, if that counts; what follows the step; and what
it is worth, in tricks over all the deals."""
Outline: TypeAlias = tuple[list[Step], list[Deviation]]


class _Fork(NamedTuple):
    trick: int
    seat: int
    also: Card | None
    line: Outline
    card: Card
    wins: bool
    cost: int


def outline(strategy: SuitStrategy) -> Outline:
    turns = list(_main_line(strategy))
    told = (trick + 2 for trick, pair in enumerate(pairwise(turns[:USUAL_ROUNDS])) if _matters(*pair))
    return _told(Reader(strategy.search), strategy, 0, 0, max(told, default=1))[0]


def _told(reader: Reader, strategy: SuitStrategy, first: int, shift: int, least: int = 1) -> tuple[Outline, Plan]:
    """The line from round `first` on, to where the reader needs no more. The lies' numbers have fallen by `shift`."""
    turns = list(_main_line(strategy))
    turns = turns[: next((at for at in range(least, len(turns)) if not reader.loses(turns[at], ())), None)]
    plan, forks = tuple(map(Told.of, turns)), list[_Fork]()
    for at, turn in enumerate(turns):
        forks += _forks(reader, turn, plan[at + 1 :], first + at, shift)
        shift += sum(follow.shift for follow in turn.usual)
    lies, exceptions = strategy.search.lies, []
    for alike in _alike(forks):
        trick, seat, also, ((step, *steps), later), *_ = alike[0]
        event = _event({fork.card for fork in alike}, all(fork.wins or fork.card == NO_CARD for fork in alike), lies)
        other = None if also is None else _event({fork.also for fork in alike if fork.also is not None}, False, lies)
        exceptions.append(((trick, seat, step), event, other, (steps, later), sum(fork.cost for fork in alike)))
    return (list(map(_step, turns)), exceptions), plan


def _alike(forks: Sequence[_Fork]) -> Iterable[list[_Fork]]:
    """Those that one sentence can tell: any of some cards from one defender, with any of some from the other."""
    by_other: dict[tuple[str, Card | None], list[_Fork]] = {}
    for fork in forks:
        by_other.setdefault((repr((fork.trick, fork.seat, _unpriced(fork.line))), fork.also), []).append(fork)
    merged: dict[object, list[_Fork]] = {}
    for (line, also), group in by_other.items():
        merged.setdefault((line, also is None, frozenset(fork.card for fork in group)), []).extend(group)
    return merged.values()


def _main_line(turn: SuitStrategy) -> Iterator[SuitStrategy]:
    yield turn
    while (turn := turn.after(*turn.usual)).in_doubt and turn.goal:
        yield turn


def _matters(before: SuitStrategy, turn: SuitStrategy) -> bool:
    """Whether another play could cost a trick, here or where the defenders' cards led to the same play."""
    alike = [turn, *before.sharing(turn.play)]
    return not all(each.allows(play) for each in alike for play in each.plays)


def _forks(reader: Reader, turn: SuitStrategy, rest: Plan, trick: int, shift: int) -> Iterator[_Fork]:
    """Where the defenders' cards to one trick call for another card from third hand, or for other steps than `rest`."""
    (side, lead, _), lies = turn.play, turn.search.lies

    def sequel(second: Follow, fourth: Follow, plan: Plan) -> tuple[Outline, Plan, int]:
        after, fallen = turn.after(second, fourth), shift + second.shift + fourth.shift
        if (second, fourth) == turn.usual or not (lost := reader.loses(after, plan)):
            return ([], []), plan, 0
        return *_told(reader, after, trick + 1, fallen), lies.tricks(lost << fallen)

    after_low: dict[Card, Plan] = {}
    for second in turn.seconds(side):
        low, *others = turn.fourths(second)
        line, plan, cost = sequel(second, low, rest)
        steps, third, expected = line[0], turn.third(second), turn.expected(second)
        if third != expected:
            steps = [("third hand", None if TEN < third == lowest(turn.hands[1 - side]) else third, None), *steps]
            prospect = turn.search.after_third(turn.hands, side, lead, second, expected, turn.entries)
            cost += lies.tricks(_cost(turn.goal, prospect) << shift)
        if steps:
            yield _Fork(trick, int(SECOND_HAND[side]), None, (steps, line[1]), second.card, False, cost)
        for fourth in others:
            # Where second hand's card calls for nothing, what was said of fourth hand's still holds.
            own, told, cost = sequel(second, fourth, plan if line[0] else after_low.get(fourth.card, plan))
            if second == turn.usual[0]:
                after_low[fourth.card] = told
            if not own[0] or _unpriced(own) == _unpriced(line):
                continue
            if second == turn.usual[0]:
                wins = fourth.card < min(lead, third, second.card)
                yield _Fork(trick, int(FOURTH_HAND[side]), None, own, fourth.card, wins, cost)
            else:
                yield _Fork(trick, int(SECOND_HAND[side]), fourth.card, own, second.card, False, cost)


def _unpriced(line: Outline) -> object:
    steps, exceptions = line
    return steps, [(*exception, _unpriced(later)) for *exception, later, _ in exceptions]


def _cost(goal: Outcome, prospect: Prospect) -> Outcome:
    """Some tricks of the goal that must go: a measure for ranking exceptions, and no more."""
    kept = goal & prospect.ceiling
    for guess in prospect.guesses:
        kept = max((kept & ~_cost(kept, option) for option in guess), key=int.bit_count)
    return goal ^ kept


def _event(tops: Set[Card], wins: bool, lies: Lies) -> Event:
    return NO_CARD in tops, sorted(card for top in tops for card in lies.runs.get(top, ())), wins


def _step(turn: SuitStrategy) -> Step:
    (side, lead, third), missing = turn.play, turn.unseen.missing
    hand, partner = turn.hands[side], turn.hands[1 - side]
    small = lead == lowest(hand) and lead > TEN
    second, fourth = turn.usual
    marked = fourth.card == NO_CARD and min(lead, third) < second.card and not is_winner(min(lead, third), missing)
    if marked and third < lead:
        return "marked", None if small else lead, third
    if third < lead and (third != lowest(partner) or level(third, missing) != level(lead, missing)):
        return "towards", None if small else lead, third
    if third != lowest(partner):
        return "unblock", lead, third
    if is_winner(lead, missing):
        return "cash", lead, None
    if small and level(lead, missing) > turn.usual[0].card:
        return "duck" if len(partner) > 1 else "low", None, side
    if marked:
        return "run marked", lead, None
    return "run" if partner and level(partner[0], missing) < level(lead, missing) else "lead", lead, None
