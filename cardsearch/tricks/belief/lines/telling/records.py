"""A play-out as a record of what declarer did and saw, and when. A time is the number of cards played before."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from cardsearch.tricks.belief.lines.line import Line
from cardsearch.tricks.belief.lines.telling.playouts import TEN, Playout
from cardsearch.tricks.belief.lines.telling.steps import FINESSES, WINNERS, Act, Step, lead, reply
from cardsearch.tricks.cards import Card, Hand, Seat, Suit, cards_in, hand_of, place_of, suit_of
from cardsearch.tricks.rules import TRICK, CardTable, Play, winning_turn

SHORT_ENDING = 6
"""With no more tricks than this, every card counts, and what a few play-outs share is no coincidence."""


class Sign(Enum):
    SHOWS_OUT = auto()
    """The seat, or either defender, first shows out of the suit, and the other still has a card after that trick."""
    VOID = auto()
    """The same, on the first round."""
    NO_DROP = auto()
    """Declarer has cashed so many rounds of the suit, and its highest missing card, an honour, is still out."""
    LOSES = auto()
    """The first finesse in the suit loses."""


class Sighting(NamedTuple):
    sign: Sign
    suit: Suit
    seat: Seat | None = None
    cards: Hand = 0
    rounds: int = 0


class Span(NamedTuple):
    """When a step was first taken, and when it had been taken as many `times` as it says."""

    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Record:
    playout: Playout
    did: dict[Step, Span] = field(default_factory=dict)
    """A trick is here under every name that fits it, exact or loose."""
    saw: dict[Sighting, int] = field(default_factory=dict)
    fell: dict[Suit, int] = field(default_factory=dict)
    """When each suit's highest missing card was played."""
    risks: set[int] = field(default_factory=set)
    """When declarer led something other than a winner."""
    long: set[Suit] = field(default_factory=set)
    """The side suits that declarer cashed when the defenders had none left."""
    tricks: Counter[Suit] = field(default_factory=Counter)
    """Declarer's tricks since the position, by the suit of the card that won."""

    def lost(self, time: int) -> bool:
        """Whether the side that led a trick lost it."""
        leaders = self.playout.play.leaders
        return leaders[time // TRICK].side != leaders[time // TRICK + 1].side

    def moments(self, steps: Iterable[Step]) -> set[int]:
        """When any of the steps was taken, under any name and however often."""
        topics = {step.topic for step in steps}
        return {span.end for step, span in self.did.items() if step.topic in topics}


Records = Sequence[Record]


def share(records: Records, holds: Callable[[Record], object]) -> float:
    total = sum(each.playout.weight for each in records)
    return sum(each.playout.weight for each in records if holds(each)) / total if total else 0


def doing(records: Records, *steps: Step) -> Records:
    return [each for each in records if all(step in each.did for step in steps)]


def record_of(line: Line, playout: Playout) -> Record:
    view, play, record = line.view, playout.play, Record(playout)
    tops: dict[Suit, Card] = {suit_of(card): card for card in sorted(cards_in(view.layout.missing), reverse=True)}
    record.fell.update((suit, play.cards.index(top)) for suit, top in tops.items() if top in play.cards)
    counts, cashed = Counter[Step](), 0
    for time, step in _steps(line, record):
        table, suit, end = view.layout.at(play.first(time)), step.suit, time + TRICK
        for name in dict.fromkeys(_names(step, table)):
            counts[name] += not (name.act is Act.DRIVE_OUT and counts[name])
            start = record.did.get(name, Span(time, time)).start
            record.did.setdefault(name._replace(times=counts[name]), Span(start, time))
        if step.act is Act.CASH:
            cashed, rounds = cashed | step.cards, counts[Step(Act.CASH, suit)]
            record.did[Step(Act.CASH, suit, None, cashed & suit.cards, rounds)] = Span(start, time)
            if suit in tops and 0 < place_of(tops[suit]) <= TEN and record.fell.get(suit, end) >= end:
                record.saw[Sighting(Sign.NO_DROP, suit, None, 1 << tops[suit], rounds)] = end
            if suit != play.trump and not table.missing & suit.cards:
                record.long.add(suit)
        elif step.act not in (*WINNERS, Act.RISE) and table.play.leader in view.controlled:
            record.risks.add(time)
        if step.act in FINESSES and counts[Step(Act.FINESSE, suit)] == 1 and record.lost(time):
            record.saw[Sighting(Sign.LOSES, suit)] = end
    for sighting, time in _shortages(view.layout, play):
        record.saw.setdefault(sighting, time)
    for number, trick in list(enumerate(play.tricks))[len(view.layout.play.tricks) :]:
        record.tricks[suit_of(trick[winning_turn(trick, play.trump)])] += play.leaders[number + 1] in view.controlled
    return record


def _steps(line: Line, record: Record) -> Iterator[tuple[int, Step]]:
    """Declarer's leads, with their effects, and the ruffs of the defenders' leads."""
    view, play, finessed, discards = line.view, record.playout.play, set[Suit](), list[tuple[int, Step]]()
    trumps = 0 if play.trump is None else play.trump.cards
    drawn = not view.layout.missing & trumps
    for number, trick in list(enumerate(play.tricks))[len(view.layout.play.tricks) :]:
        before = play.first(time := TRICK * number)
        out = view.layout.unseen & trumps & ~before.played
        draws = bool(out) and suit_of(trick[0]) == play.trump and not out & ~hand_of(trick)
        drawn |= draws
        if before.leader not in view.controlled:
            step = reply(view.layout.at(before.then(trick[0])), trick)
            if step.act is Act.RUFF and time >= len(view.layout.play.cards):
                yield time, step
            continue
        step, instead = lead(line, before, trick)
        if step.act is not Act.MARKED_FINESSE or step.suit not in finessed:  # After one that won, it goes unsaid.
            yield time, step
        if instead:
            yield time + 2, instead
        elif step.act in FINESSES and not record.lost(time):
            finessed.add(step.suit)
        if draws and (step.act is Act.CASH or out != view.layout.missing & trumps):
            yield time, Step(Act.DRAW, step.suit)
        if step.act is Act.CASH and trumps and step.discard is not None and step.suit != play.trump:
            discards.append((time, step._replace(act=Act.DISCARD, seat=None)))
        if out or step.act is not Act.CASH:  # Discards in a final run of winners are not news.
            yield from discards
            discards = []
    if play.trump is not None and not drawn and view.layout.tricks_left > SHORT_ENDING:
        yield len(play.cards) - 1, Step(Act.LEAVE, play.trump)


def _names(step: Step, table: CardTable) -> Iterator[Step]:
    act, suit = step.act, step.suit
    yield Step(act, suit) if act is Act.CASH else step
    if act in FINESSES and step.seat is not None:
        yield from (Step(Act.FINESSE, suit, step.seat), Step(Act.FINESSE, suit))
        own, other = (_shown(table, seat, suit) for seat in (step.seat, step.seat.partner))
        yield from (
            Step(Act.COUNTED_FINESSE, suit, seat) for seat in (None, step.seat)[: (own <= other) + (own < other)]
        )
    elif act is not Act.RUFF:
        yield Step(act, suit, discard=step.discard if act is Act.DISCARD else None)
    if act not in (*WINNERS, Act.RUFF, Act.RISE):
        yield Step(Act.PLAY_ON, suit)


def _shown(table: CardTable, seat: Seat, suit: Suit) -> int:
    """The cards outside the suit that a defender is known to have started with."""
    return ((table.play.played_by(seat) | table.missing & ~table.may_hold(seat.partner)) & ~suit.cards).bit_count()


def _shortages(layout: CardTable, play: Play) -> Iterator[tuple[Sighting, int]]:
    known = {(seat, suit) for seat in layout.hidden for suit in layout.play.voids(seat)}
    for turn in play.turns[len(layout.play.cards) :]:
        suit = suit_of(turn.led)
        if turn.shows_out and turn.seat in layout.hidden and (turn.seat, suit) not in known:
            known.add((turn.seat, suit))
            if layout.unseen & suit.cards & ~hand_of(play.cards[: TRICK * turn.trick]):
                first = all(suit_of(trick[0]) != suit for trick in play.tricks[: turn.trick - 1])
                for sign in (Sign.SHOWS_OUT, Sign.VOID)[: 1 + first]:
                    yield from ((Sighting(sign, suit, seat), turn.number) for seat in (None, turn.seat))
