"""The things that declarer does in most play-outs, whatever comes between, and the order that they keep."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from statistics import fmean
from typing import NamedTuple

from cardsearch.tricks.belief.lines.telling.records import Record, Records, Sighting, doing, share
from cardsearch.tricks.belief.lines.telling.steps import FINESSES, WINNERS, Act, Step
from cardsearch.tricks.cards import Seat, Suit


class Often(IntEnum):
    """The least percentage of the play-outs, by weight."""

    SELDOM = 0
    SOMETIMES = 25
    USUALLY = 66
    ALWAYS = 97


class Milestone(NamedTuple):
    step: Step
    often: Often
    most: int = 1
    """How many times it is sometimes done, where `step.times` is how many times it `often` is."""
    sets_up: bool = False
    """Whether long cards in the suit usually follow."""
    loses: bool = False
    """Whether the defenders always win the trick."""


def how_often(records: Records, holds: Callable[[Record], object]) -> Often:
    percentage = 100 * share(records, holds)
    return max(often for often in Often if often <= percentage)


def milestones(records: Records, after: Sighting | None = None) -> list[Milestone]:
    """Each thing done at least sometimes, bar cashing, by the most exact name that needs no further hedge.

    The commonest come first.
    """

    def rank(step: Step) -> tuple[Often, int, int, float]:
        part = share(records, lambda record: step in record.did)
        often = how_often(records, lambda record: _done(record, step, after, part >= 0.5))
        exact = 4 * bool(step.cards) + 2 * (step.seat is not None or step.discard is not None)
        return often, step.times * (often >= Often.USUALLY), exact + (step.act is Act.COUNTED_FINESSE), part

    steps = dict.fromkeys(step for each in records for step in each.did)
    ranks = {step: rank(step) for step in steps if _planned(records, step)}
    best: dict[object, Step] = {}
    for step in sorted(ranks, key=ranks.__getitem__, reverse=True):
        best.setdefault(step.topic, step)
    commonest = sorted(best.values(), key=lambda step: (-ranks[step][0], -ranks[step][-1]))
    found = [_detailed(doing(records, step), step, often) for step in commonest if (often := ranks[step][0])]
    for suit in Suit:  # "Play on the suit" stands in for its plays only where none of them is usual.
        own = [each for each in found if each.step.suit == suit and each.step.act not in (*WINNERS, Act.RUFF, Act.RISE)]
        loose = [each for each in own if each.step.act is Act.PLAY_ON]
        named = [each for each in own if each not in loose]
        if loose and named:
            dropped = loose if named[0].often >= min(loose[0].often, Often.USUALLY) else named
            found = [each for each in found if each not in dropped]
    return found


def _planned(records: Records, step: Step) -> bool:
    """A ruff is no plan if only the defenders force it, nor a count unless it has twice sent a finesse each way."""
    if step.act is Act.RUFF:
        return bool(how_often(records, lambda record: record.moments([step]) & record.risks))
    if step.act is Act.COUNTED_FINESSE:
        return step.seat is None and sum(len(doing(records, step._replace(seat=seat))) > 1 for seat in Seat) == 2
    return step.act is not Act.CASH


def _done(record: Record, step: Step, after: Sighting | None, usual: bool) -> bool:
    """A usual step is as good as done where the card that it aims at has come out anyway."""
    now = 0 if after is None else record.saw[after]
    if step in record.did:
        return record.did[step].start >= now
    if step.act is Act.DRIVE_OUT:
        return usual and bool(step.cards & record.playout.play.played)
    return usual and step.act is Act.MARKED_FINESSE and record.fell.get(step.suit, now) < now


def _detailed(records: Records, step: Step, often: Often) -> Milestone:
    loose = (
        step
        if step.act in (Act.RUFF, Act.DISCARD)
        else Step(Act.FINESSE if step.act in FINESSES else step.act, step.suit)
    )
    most = step.times
    while share(records, doing(records, loose._replace(times=most + 1)).__contains__) > 0.1:
        most += 1
    sets_up = how_often(records, lambda record: step.suit in record.long) >= Often.USUALLY
    return Milestone(step, often, most, sets_up, all(each.lost(each.did[step].end) for each in records))


def winners(records: Records, suit: Suit, aims: Sequence[Step], least: Often) -> Milestone | None:
    """The most winners in a suit that are cashed so often, before any of the `aims`, if there are any.

    Before a play in the same suit it may matter which they are, so they are named if that is usual.
    """
    aiming = [each for each in records if not aims or any(aim in each.did for aim in aims)]

    def often(step: Step) -> Often:
        def early(record: Record) -> bool:
            later = (record.did[aim].start for aim in aims if aim in record.did)
            return step in record.did and all(record.did[step].end < time for time in later)

        return min(how_often(aiming, early), how_often(records, lambda record: step in record.did))

    cashes = dict.fromkeys(step for each in aiming for step in each.did if step[:2] == (Act.CASH, suit))
    found = [Milestone(step, level, step.times) for step in cashes if (level := often(step)) >= least]
    most = max(found, key=lambda each: (each.step.times, each.often, each.step.cards), default=None)
    if most and not most.step.cards and any(aim.suit == suit for aim in aims):
        named = (step for step in cashes if step.cards and step.times == most.step.times)
        return next(
            (Milestone(step, Often.USUALLY, step.times) for step in named if often(step) >= Often.USUALLY), most
        )
    return most


def in_order(records: Records, wanted: Sequence[Milestone], most: int) -> tuple[Milestone, ...]:
    """Those that keep one order, up to so many besides winners. Where two clash, the earlier in `wanted` is kept."""

    def begins(milestone: Milestone) -> tuple[float, bool]:
        step = milestone.step
        return fmean(each.did[step].start for each in doing(records, step)), step.act is Act.DRAW

    def precedes(first: Step, second: Step) -> bool:
        holds = how_often(
            doing(records, first, second), lambda record: record.did[first].end <= record.did[second].start
        )
        return holds is Often.ALWAYS or first.act is second.act is Act.CASH

    chain: list[Milestone] = []
    for new in wanted:
        trial = sorted([*chain, new], key=begins)
        pairs = ((first.step, second.step) for place, second in enumerate(trial) for first in trial[:place])
        if sum(each.step.act is not Act.CASH for each in trial) <= most and all(precedes(*pair) for pair in pairs):
            chain = trial
    return tuple(chain)
