"""A line as a plan: its first trick, its milestones, what to do if things go wrong, and where its tricks come from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from cardsearch.tricks.belief.lines.line import Line
from cardsearch.tricks.belief.lines.telling.milestones import Milestone, Often, how_often, in_order, milestones, winners
from cardsearch.tricks.belief.lines.telling.playouts import playouts
from cardsearch.tricks.belief.lines.telling.records import (
    SHORT_ENDING,
    Records,
    Sighting,
    Sign,
    doing,
    record_of,
    share,
)
from cardsearch.tricks.belief.lines.telling.steps import FINESSES, WINNERS, Act, Step, reply
from cardsearch.tricks.cards import Hand, Suit, suit_of
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import TRICK, CardTable, Play

MOST_ORDERED, MOST_OTHERS, MOST_IN_FORK = 4, 3, 2
COINCIDENCE, COINCIDENCE_IN_SUIT = 0.001, 0.02
"""A fork must be less likely than this to arise by chance. One that stays in its suit is more credible."""
RARE = 0.4
"""A shortage that is seen in more of the play-outs than this is no bad break."""
COUNTED = 0.78
"""The share of the play-outs that take the tricks that the story counts on."""

_CHANCES = (*FINESSES, Act.RUFFING_FINESSE, Act.TOWARDS, Act.DRIVE_OUT, Act.DUCK, Act.THROW_IN, Act.RUFF)
"""The steps that can stand in for a suit that has failed."""


class Fork(NamedTuple):
    """What to do, in order, after seeing something."""

    seen: Sighting
    milestones: tuple[Milestone, ...]


class Tricks(NamedTuple):
    """Where the tricks still needed come from."""

    sure: tuple[tuple[Suit, int], ...]
    spare: tuple[Suit, ...]
    """The suits that provide the others."""
    often: Often


@dataclass(frozen=True)
class Story:
    """It is drawn from a sample of the deals that the line wins, so a rare one may go otherwise."""

    deal: tuple[Hand, ...]
    """A typical won deal: four hands, North first, as they were before the play. If none is won, a likely one."""
    play: Play
    """The line in that deal, from the first card of the deal until the contract is made."""
    opening: tuple[Step, ...] = ()
    """The play to a defender's lead. After a hold-up, the play to the next trick too, if the suit is continued."""
    ordered: tuple[Milestone, ...] = ()
    """Each is over before the next begins, except that winners in different suits come in any order."""
    others: tuple[Milestone, ...] = ()
    fallback: Fork | None = None
    claim: bool = False
    """Whether declarer leads nothing but winners besides."""
    tricks: Tricks | None = None
    """None if the line has nothing to play for."""
    bad_break: Fork | None = None
    """What follows the opening, up to here, is for the deals in which this is not seen."""


def tell(line: Line) -> Story:
    """The same line always gives the same story."""
    view, cases, start = line.view, line.proof.cases, line.view.layout.play
    if not cases.won.any() or start.won_by(view.mover.side) >= target(view):
        return Story(tuple(cases.deals[cases.weights.argmax()].tolist()), start)
    every = [record_of(line, each) for each in playouts(line, np.random.default_rng(0))]
    bad_break = _fork(view.layout, every, rare=True)
    records = [each for each in every if not bad_break or bad_break.seen not in each.saw]
    fallback = _fork(view.layout, records, rare=False, broken=bad_break.seen.suit if bad_break else None)
    found = _worth_telling(milestones(records), fallback)
    trumps = [each for each in found if each.step.suit == start.trump and each.step.act is not Act.LEAVE]
    if start.trump is not None and all(each.often < Often.USUALLY for each in trumps):
        found = [*filter(None, [winners(records, start.trump, (), Often.USUALLY)]), *found]
    found.sort(key=lambda each: (-each.often, each.step.act is Act.DISCARD))
    usual = [each for each in found if each.often >= Often.USUALLY]
    forks = [fork for fork in (fallback, bad_break) if fork]
    wanted = [*usual, *_preparations(start.trump, (records, every), usual, forks)]
    wanted = [each for each in (*_first_lead(line, records, wanted), *wanted) if each.step.act is not Act.LEAVE]
    ordered = in_order(records, list(dict.fromkeys(wanted)), MOST_ORDERED)
    others = tuple(each for each in found if each not in ordered)[:MOST_OTHERS]
    told = [each.step for each in (*ordered, *others, *(fallback.milestones if fallback else ()))]
    claim = how_often(records, lambda record: record.risks <= record.moments(told)) is Often.ALWAYS
    typical = max(records, key=lambda record: sum(each.step in record.did for each in usual)).playout
    opening, tricks = _opening(line, [each.playout.play for each in every]), _tricks(records)
    return Story(typical.deal, typical.play, opening, ordered, others, fallback, claim, tricks, bad_break)


def _opening(line: Line, plays: Sequence[Play]) -> tuple[Step, ...]:
    layout, start = line.view.layout, line.view.layout.play

    def replies(plays: Sequence[Play], count: int) -> Iterator[Step]:
        steps = {reply(layout.at(play.first(count)), play.tricks[count // TRICK]) for play in plays}
        if len({(step.act, step.seat) for step in steps}) == 1:
            yield steps.pop()._replace(cards=0, discard=None) if len(steps) > 1 else steps.pop()

    if start.leader in line.view.controlled or not start.trick:
        return ()
    second = TRICK * start.trick_number
    first = next(replies(plays, len(start.cards)), Step(Act.TRY, suit_of(start.trick[0]), start.mover, 1 << line.first))
    again = [play for play in plays if first.act is Act.HOLD_UP and suit_of(play.cards[second]) == first.suit]
    return first, *(step for step in replies(again, second + 1) if step.act in (Act.WIN, Act.HOLD_UP))


def _worth_telling(found: Sequence[Milestone], fallback: Fork | None) -> list[Milestone]:
    """It leaves out what the fallback tells, all discards but one, and what is only news if it is usual."""
    later = [each.step for each in fallback.milestones] if fallback else []
    discards = [each for each in found if each.step.act is Act.DISCARD]

    def worth(milestone: Milestone) -> bool:
        step = milestone.step
        if milestone.often < Often.USUALLY:
            return step.act not in (*WINNERS, Act.RISE) and all(step.suit != each.suit for each in later)
        return milestone not in discards[1:] and all(step.topic != each.topic for each in later)

    return list(filter(worth, found))


def _preparations(
    trump: Suit | None, samples: Sequence[Records], usual: list[Milestone], forks: list[Fork]
) -> Iterator[Milestone]:
    """The winners that come before a play in their suit, a throw-in or a count, and the trumps before a side suit.

    They are judged on the first of the samples in which those steps are taken.
    """
    steps = [each.step for each in (*usual, *(fork.milestones[0] for fork in forks))]
    for suit in sorted(set(Suit) - {step.suit for step in steps if step.act in (Act.CASH, Act.DISCARD)}):
        aims = [fork.milestones[0].step for fork in forks if fork.seen.suit == suit]
        aims += [step for step in steps if step.act in (Act.THROW_IN, Act.COUNTED_FINESSE)]
        aims += [step for step in steps if step.suit == suit and step.act not in (*WINNERS, Act.RUFF, Act.RISE)]
        aims = aims or [each.step for each in usual if suit == trump != each.step.suit]
        records = next((sample for sample in samples if any(doing(sample, aim) for aim in aims)), None)
        # A safety play must be told, though on some layouts the cards make it needless.
        levels = (Often.ALWAYS, Often.USUALLY)[: 1 + any(aim.suit == suit for aim in aims)]
        if records and (cashed := next(filter(None, (winners(records, suit, aims, each) for each in levels)), None)):
            yield cashed


def _first_lead(line: Line, records: Records, wanted: Sequence[Milestone]) -> Iterator[Milestone]:
    """Where declarer is on lead, the story must begin with that trick, even if it is only a winner."""
    start = line.view.layout.play
    if start.leader in line.view.controlled:
        now, cash = TRICK * len(start.tricks), Step(Act.CASH, suit_of((*start.trick, line.first)[0]))
        for milestone in (*wanted, Milestone(cash, Often.ALWAYS)):
            starts = [each.did[milestone.step].start for each in doing(records, milestone.step)]
            if milestone.often is Often.ALWAYS and starts.count(now) == len(records):
                yield milestone
                return


def _fork(layout: CardTable, records: Records, rare: bool, broken: Suit | None = None) -> Fork | None:
    """The sighting that most surely leads to steps which are otherwise uncommon, by Fisher's exact test.

    It is a `rare` shortage in one of declarer's long suits, or else any setback but a shortage in the `broken` suit.
    """
    best, least, short = None, 1.0, layout.tricks_left <= SHORT_ENDING
    for seen in dict.fromkeys(seen for each in records for seen in each.saw):
        yes, no = [each for each in records if seen in each.saw], [each for each in records if seen not in each.saw]
        shortage, cards = seen.sign in (Sign.SHOWS_OUT, Sign.VOID), layout.pack & seen.suit.cards
        key_suit = seen.suit != broken and (short or 2 * (layout.unseen & cards).bit_count() < cards.bit_count())
        if (shortage and not key_suit) or rare != (shortage and share(records, yes.__contains__) < RARE):
            continue
        if seen.sign is Sign.NO_DROP:
            no = list(doing(no, Step(Act.CASH, seen.suit, times=seen.rounds)))
        if len(yes) + len(no) < 0.9 * len(records) or not no or len(yes) < 2 - short:
            continue
        odds = {}
        for each in milestones(yes, seen):
            step = each.step
            relevant = rare or step.act in _CHANCES or (step.suit == seen.suit and step.act not in WINNERS)
            if each.often < Often.USUALLY or not relevant:
                continue
            hits, rivals = len(doing(yes, step)), [record for record in no if record.moments([step])]
            total, done = len(yes) + len(no), hits + len(rivals)
            chance = comb(done, hits) * comb(total - done, len(yes) - hits) / comb(total, len(yes))
            limit = COINCIDENCE if each.step.suit != seen.suit else 1 if short else COINCIDENCE_IN_SUIT
            if chance < limit and not how_often(no, rivals.__contains__):
                odds[each] = chance / limit
        if odds and min(odds.values()) < least:
            least = min(odds.values())
            best = Fork(seen, in_order(yes, sorted(odds, key=odds.__getitem__), MOST_IN_FORK))
    return best


def _tricks(records: Records) -> Tricks:
    """The most tricks in each suit that are usually all taken together, and the fewest suits that give the rest."""

    def taking(sure: Counter[Suit], spare: Sequence[Suit] = tuple(Suit)) -> float:
        return share(records, lambda record: sure <= record.tricks and set(record.tricks - sure) <= set(spare))

    sure = Counter[Suit]()
    while taking(more := max((sure + Counter([suit]) for suit in Suit), key=taking)) >= COUNTED:
        sure = more
    choices = (spare for size in range(len(Suit) + 1) for spare in combinations(Suit, size))
    spare = next(spare for spare in choices if taking(sure, spare) >= COUNTED)
    often = Often.ALWAYS if 100 * taking(sure, spare) >= Often.ALWAYS else Often.USUALLY
    return Tricks(tuple(sorted(sure.items())), spare, often)
