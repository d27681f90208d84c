"""A strategy in a bridge book's words: the play while both defenders follow low, then the exceptions that matter.

It goes without saying that third hand covers as cheaply as it can when second hand beats the card intended.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from cardsearch.tricks.cards import Card
from cardsearch.tricks.suit.card_play import TEN, Strategy, is_winner
from cardsearch.tricks.suit.fronts import FOURTH_HAND, SECOND_HAND, level, lowest
from cardsearch.tricks.suit.lies import NO_CARD, Lies, Outcome
from cardsearch.tricks.suit.prospects import Prospect

MOST_EXCEPTIONS = 2
ROUNDS = ("first", "second", "third")
"""A line describes no more than these."""
NAMES = ("ace", "king", "queen", "jack", "ten", "nine", "eight", "seven", "six", "five", "four", "three", "two")
SIDES = ("North", "South")


class _Branch(NamedTuple):
    """In round number `trick`, some of this defender's cards call for `action`."""

    trick: int
    defender: str
    action: str


class _Exception(NamedTuple):
    branch: _Branch
    card: Card
    wins: bool
    cost: Outcome
    """The tricks lost by ignoring it."""


def describe(strategy: Strategy) -> str:
    lies, turns = strategy.search.lies, list(_main_line(strategy))
    turns = turns[: 1 + max((trick + 1 for trick, pair in enumerate(pairwise(turns)) if _matters(*pair)), default=0)]
    costs: Counter[_Branch] = Counter()
    found: dict[_Branch, list[_Exception]] = defaultdict(list)
    shift = 0
    for trick, turn in enumerate(turns):
        for exception in chain(_in_third_hand(turn, trick), _on_next_lead(turn, trick, trick + 1 < len(turns))):
            costs[exception.branch] += lies.tricks(exception.cost << shift)
            found[exception.branch].append(exception)
        shift += sum(follow.shift for follow in turn.usual)

    sentences = [_sequence([_play(turn) for turn in turns])]
    for branch in sorted(branch for branch, _ in costs.most_common(MOST_EXCEPTIONS)):
        when = f" on the {ROUNDS[branch.trick]} round" if len(turns) > 1 else ""
        sentences.append(f"if {branch.defender} {_event(found[branch], lies)}{when}, {branch.action}")
    return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in sentences)


def _main_line(turn: Strategy) -> Iterator[Strategy]:
    for _ in ROUNDS:
        yield turn
        if turn.sequel is None or any(follow.card == NO_CARD for follow in turn.usual):
            return
        turn = turn.after(*turn.usual)


def _matters(before: Strategy, turn: Strategy) -> bool:
    """Whether another play could cost a trick, here or where the defenders' cards led to the same play."""
    alike = [turn, *before.sharing(turn.play)]
    return not all(each.allows(play) for each in alike for play in each.plays)


def _in_third_hand(turn: Strategy, trick: int) -> Iterator[_Exception]:
    side, lead, _ = turn.play
    for second in turn.seconds(side):
        if (third := turn.third(second)) != turn.expected(second):
            action = "play low" if third == lowest(turn.hands[1 - side]) and third > TEN else f"play the {NAMES[third]}"
            cost = _cost(turn.goal, turn.search.after_third(turn.hands, side, lead, second, turn.expected(second)))
            yield _Exception(_Branch(trick, SECOND_HAND[side].word, action), second.card, False, cost)


def _on_next_lead(turn: Strategy, trick: int, told: bool) -> Iterator[_Exception]:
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
            branch = _Branch(trick, seats[turn.play.side].word, f"{_play(after)} next")
            yield _Exception(branch, card, wins, cost << second.shift + fourth.shift)


def _cost(goal: Outcome, prospect: Prospect) -> Outcome:
    """Some tricks of the goal that must go: a measure for ranking exceptions, and no more."""
    kept = goal & prospect.ceiling
    for guess in prospect.guesses:
        kept = max((kept & ~_cost(kept, option) for option in guess), key=int.bit_count)
    return goal ^ kept


def _event(exceptions: list[_Exception], lies: Lies) -> str:
    followed = [exception for exception in exceptions if exception.card != NO_CARD]
    events = ["shows out"] * (len(followed) < len(exceptions))
    if followed:
        *higher, last = (NAMES[card] for card in sorted(card for each in followed for card in lies.runs[each.card]))
        cards = f"{', '.join(higher)} or {last}" if higher else last
        events.append(f"{'wins with' if all(each.wins for each in followed) else 'plays'} the {cards}")
    return " or ".join(events)


def _play(turn: Strategy) -> str:
    (side, lead, third), missing = turn.play, turn.unseen.missing
    hand, partner = turn.hands[side], turn.hands[1 - side]
    small = lead == lowest(hand) and lead > TEN
    if third < lead and (third != lowest(partner) or level(third, missing) != level(lead, missing)):
        return f"lead {'low' if small else f'the {NAMES[lead]}'} to the {NAMES[third]}"
    if third != lowest(partner):
        return f"lead the {NAMES[lead]} and play the {NAMES[third]} under it"
    if is_winner(lead, missing):
        return f"cash the {NAMES[lead]}"
    if small and level(lead, missing) > turn.usual[0].card:
        return f"lead low from {SIDES[side]}" + " and duck" * (len(partner) > 1)
    return f"{'run' if partner and level(partner[0], missing) < level(lead, missing) else 'lead'} the {NAMES[lead]}"


def _sequence(plays: list[str]) -> str:
    """A verb is not repeated: `cash the ace, then the king`."""
    phrases = plays[:1]
    for before, play in pairwise(plays):
        # After `lead low to the ten`, `then the queen` would sound like another lead towards it.
        alike = before.split()[:2] == play.split()[:2]
        phrases.append(play.partition(" ")[2] if alike else play)
    return ", then ".join(phrases)
