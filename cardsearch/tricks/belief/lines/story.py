"""A line as a short story: what its play-outs have in common, and what declarer has seen where they part."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, reduce
from operator import and_, ge
from typing import NamedTuple, TypeVar

import numpy as np

from cardsearch.tricks.belief.lines.line import Line
from cardsearch.tricks.belief.lines.playouts import TEN, Playout, playouts
from cardsearch.tricks.belief.lines.steps import Act, Step, lead, reply
from cardsearch.tricks.cards import Hand, Seat, Suit, hand_of, place_of, suit_of
from cardsearch.tricks.objectives import target
from cardsearch.tricks.rules import TRICK, Play, equal_cards

USUALLY = 0.7
"""The share of the play-outs that must agree on a step for it to be told."""
MOST_FORKS = 3
SHORT_ENDING = 6
"""With more tricks than this, what a few play-outs share may well be a coincidence."""
FEW, ENOUGH = 4, 10
"""There, the story stops when fewer play-outs than the first are left, and is not called exact below the second."""

Key = TypeVar("Key", bound=Hashable)


class Sign(Enum):
    FELL = auto()
    """One of the cards has been played."""
    SHOWED_OUT = auto()
    """The seat has shown out of the suit. Without a seat, either defender has."""
    CLEARED = auto()
    """The defenders have no more of the suit."""
    LOST = auto()
    """The defenders won the last trick that declarer led."""
    CONTINUED = auto()
    """The defenders win the first trick, and lead its suit again."""


class Sighting(NamedTuple):
    sign: Sign
    suit: Suit | None = None
    seat: Seat | None = None
    cards: Hand = 0


class Fork(NamedTuple):
    """What to do instead of the rest of the story, if any of some things has been seen by now."""

    seen: tuple[Sighting, ...]
    steps: tuple[Step, ...]
    exact: bool
    """Whether every play-out that came this way took these steps."""


class Regain(NamedTuple):
    """The defenders may be on lead here. The story goes on when declarer is again."""

    certain: bool


Part = Step | Fork | Regain


@dataclass(frozen=True)
class Story:
    """Declarer's steps in order. Between two of them, winners that it does not name may be cashed too."""

    parts: tuple[Part, ...]
    """They end in a claim, or else where the play-outs scatter. There are none if the line has nothing to play for."""
    choices: tuple[Step, ...]
    """Where the play-outs scatter, the commonest things that they do next."""
    exact: bool
    """Whether every play-out kept to the parts. The play-outs are a sample, so a rare one still may not."""
    deal: tuple[Hand, ...]
    """A typical won deal: four hands, North first, as they were before the play. If none is won, a likely one."""
    play: Play
    """The main line in that deal, from the first card of the deal until the contract is made."""


def tell(line: Line) -> Story:
    """The same line always gives the same story."""
    view, cases, start = line.view, line.proof.cases, line.view.layout.play
    if not cases.won.any() or start.won_by(view.mover.side) >= target(view):
        return Story((), (), True, tuple(cases.deals[cases.weights.argmax()].tolist()), start)
    samples = playouts(line, np.random.default_rng(0))
    teller = _Teller(line, [_Run(each, tuple(_leads(line, each.play))) for each in samples])
    teller.open()
    teller.go_on(MOST_FORKS)
    main, parts, choices = teller.runs[0].playout, teller.parts, teller.choices
    last = max((place for place, part in enumerate(parts) if not isinstance(part, Fork)), default=-1)
    for place, part in enumerate(parts):
        if place > last and isinstance(part, Fork) and not _stands_alone(part):
            parts, choices = parts[:place], ()
            break
    return Story(tuple(parts), choices, teller.exact, main.deal, main.play)


def _stands_alone(fork: Fork) -> bool:
    """Whether a fork is worth telling where nothing can be said of what to do otherwise."""
    sign = fork.seen[0].sign
    return sign is Sign.SHOWED_OUT or (fork.exact and sign in (Sign.LOST, Sign.CONTINUED))


class _Lead(NamedTuple):
    step: Step
    before: Play
    lost: bool


@dataclass(frozen=True, eq=False)
class _Run:
    """A play-out, and how far the story has come in it."""

    playout: Playout
    leads: tuple[_Lead, ...]
    told: int = 0
    at: int = 0
    """The leads from `told` up to here are winners, cashed but not yet told."""

    @property
    def stop(self) -> int:
        """The place of the next lead that is not a winner."""
        places = range(self.at, len(self.leads))
        return next((place for place in places if self.leads[place].step.act not in _WINNERS), len(self.leads))

    @cached_property
    def aim(self) -> Step:
        return self.step(self.stop).gist

    @property
    def move(self) -> Step:
        return self.step(self.at).gist

    @property
    def cashing(self) -> bool:
        return self.step(self.at).act in _WINNERS

    @property
    def play(self) -> Play:
        return self.leads[self.at].before if self.at < len(self.leads) else self.playout.play

    def step(self, place: int) -> Step:
        return self.leads[place].step if place < len(self.leads) else Step(Act.CLAIM)


_WINNERS = (Act.CASH, Act.DRAW)


def _leads(line: Line, play: Play) -> Iterator[_Lead]:
    """The tricks that declarer leads. Rounds of trumps that leave the defenders with none count as one."""
    view, rounds = line.view, list[_Lead]()
    trumps = 0 if play.trump is None else play.trump.cards
    finessed = None
    for number in range(len(view.layout.play.tricks), len(play.tricks)):
        if play.leaders[number] in view.controlled:
            before, trick = play.first(TRICK * number), play.tricks[number]
            step, instead = lead(line, before, trick)
            this = _Lead(step, before, play.leaders[number + 1] not in view.controlled)
            if this.step.act is Act.MARKED_FINESSE and this.step.suit == finessed:  # It goes without saying.
                this = this._replace(step=this.step._replace(act=Act.CASH, cards=0))
            finessed = this.step.suit if this.step.gist.act is Act.FINESSE and not instead else finessed
            out = view.layout.unseen & trumps & ~before.played
            if this.step.act is Act.CASH and this.step.suit == play.trump and out:
                rounds.append(this)
                if not out & ~hand_of(trick):
                    yield rounds[0]._replace(step=Step(Act.DRAW, play.trump))
                    rounds = []
            else:
                yield from (*rounds, this)
                if instead:
                    yield this._replace(step=instead, before=before.then(*trick[:2]))
                rounds = []
    yield from rounds


def _shares(runs: Sequence[_Run], key: Callable[[_Run], Key]) -> dict[Key, float]:
    """Each value's share of the runs' weight, the largest first."""
    weights: dict[Key, float] = defaultdict(float)
    for run in runs:
        weights[key(run)] += run.playout.weight
    total = sum(weights.values())
    return {value: weights[value] / total for value in sorted(weights, key=lambda value: -weights[value])}


def _aims(runs: Sequence[_Run]) -> dict[Step, float]:
    return _shares(runs, lambda run: run.aim)


def _common(steps: Sequence[Step]) -> Step:
    """What steps with one gist share."""
    discards = reduce(and_, (Counter(step.discards) for step in steps))
    alike = len({step.act for step in steps}) == 1
    return Step(
        steps[0].act if alike else steps[0].gist.act,
        steps[0].suit,
        steps[0].seat if len({step.seat for step in steps}) == 1 else None,
        reduce(and_, (step.cards for step in steps)) if alike else 0,
        min(step.times for step in steps),
        tuple(discards.elements()),
    )


class _Teller:
    """It walks through the runs together, and leaves behind those that fork off."""

    def __init__(self, line: Line, runs: list[_Run]) -> None:
        self.line, self.runs = line, runs
        self.parts: list[Part] = []
        self.choices: tuple[Step, ...] = ()
        self.exact = True
        self._enough: list[Sighting] = []
        """Sightings that leave only winners to cash. They are told together, after the winners in hand."""

    def open(self) -> None:
        """Tell the trick under way if a defender led it, and whether to hold up again."""
        start = self.line.view.layout.play
        if start.leader.side == start.mover.side:
            return
        number = len(start.tricks)
        first = self._replies(self.runs, len(start.cards))
        first = first or Step(Act.TRY, suit_of(start.trick[0]), start.mover, 1 << self.line.first)
        self.parts.append(first)
        lost = [run for run in self.runs if run.playout.play.leaders[number + 1].side != start.mover.side]
        second = TRICK * (number + 1)
        again = [run for run in lost if suit_of(run.playout.play.cards[second]) == first.suit]
        if first.act is Act.HOLD_UP and (step := self._replies(again, second + 1)):
            self.parts.append(Fork((Sighting(Sign.CONTINUED, first.suit),), (step,), True))
        if lost:
            self.parts.append(Regain(len(lost) == len(self.runs)))

    def go_on(self, forks: int) -> None:
        """Tell the rest, with at most so many forks."""
        trunk, kept = forks > 0, 1.0
        while True:
            aims = _aims(self.runs)
            aim, share = next(iter(aims.items()))
            pace = next((each for each, part in aims.items() if each.act is not Act.CLAIM and part > 0.15), aim)
            if 0 < len(rising := [run for run in self.runs if run.move.act is Act.RISE]) < len(self.runs):
                forks -= self._rise(rising, forks > 0)
                continue
            if self._long and len(self.runs) < FEW and self._has_turned and set(aims) != {Step(Act.CLAIM)}:
                return
            if len(aims) == 1:
                self.exact &= not self._long or not trunk or len(self.runs) >= ENOUGH
                self._reach(aim)
                if aim.act is Act.CLAIM:
                    return
            elif forks and (seen := self._parting()):
                forks -= self._fork(seen)
            elif _shares([run for run in self.runs if run.aim == pace], lambda run: run.cashing).get(True, 0) > 0.5:
                self.runs = [replace(run, at=run.at + run.cashing) for run in self.runs]
            elif (trunk or not self._has_turned) and (kept := kept * share) >= USUALLY:
                self.runs, self.exact = [run for run in self.runs if run.aim == aim], False
            else:
                self._cash(lambda run: run.at)
                self._claim_early()
                likely = [each for each, share in aims.items() if share > 0.2 and each.act is not Act.CLAIM][:3]
                self.choices = tuple(_common([r.step(r.stop) for r in self.runs if r.aim == each]) for each in likely)
                self.runs = [run for run in self.runs if run.aim == aim]
                return

    @property
    def _long(self) -> bool:
        return self.line.view.layout.tricks_left > SHORT_ENDING

    @property
    def _has_turned(self) -> bool:
        """Whether anything but winners has been told."""
        return any(
            not isinstance(part, Step) or part.act not in (*_WINNERS, Act.CROSS, Act.RISE) for part in self.parts
        )

    def _replies(self, runs: Sequence[_Run], count: int) -> Step | None:
        """What all the runs do in a trick, from the card after so many."""
        layout, plays = self.line.view.layout, [run.playout.play for run in runs]
        steps = [reply(layout.at(play.first(count)), play.tricks[count // TRICK]) for play in plays]
        placed = {(step.act, step.seat) for step in steps}
        return _common(steps) if len(placed) == 1 else None

    def _reach(self, aim: Step) -> None:
        """Tell the winners that come before the step that all the runs aim at, and that step."""
        if self._enough and aim.act is not Act.CLAIM:
            self._keep_thorough()
        self._cash(lambda run: run.stop, aim)
        if aim.act is not Act.CLAIM:
            self._claim_early()
        self.parts.append(_common([run.step(run.at) for run in self.runs]))
        if aim.act is not Act.CLAIM:
            lost = [run.leads[run.at].lost for run in self.runs]
            self.parts += [Regain(all(lost))] * any(lost)
            self.runs = [replace(run, at=run.at + 1, told=run.at + 1) for run in self.runs]

    def _keep_thorough(self) -> None:
        """An early claim is tested after the winners that most runs cash, so leave behind those that cash fewer."""

        def suits(run: _Run) -> tuple[int, ...]:
            return tuple(sum(step.suit == suit for step, *_ in run.leads[run.told : run.stop]) for suit in Suit)

        usual = next(iter(_shares(self.runs, suits)))
        kept = [run for run in self.runs if all(map(ge, suits(run), usual))]
        if sum(run.playout.weight for run in kept) >= USUALLY * sum(run.playout.weight for run in self.runs):
            self.runs, self.exact = kept, self.exact and kept == self.runs

    def _cash(self, end: Callable[[_Run], int], aim: Step | None = None) -> None:
        """Tell the winners that every run cashes before its `end`. Before a claim, most go without saying."""
        piles = [self._pile(run, end(run)) for run in self.runs]
        steps = []
        for suit in piles[0]:
            if all(suit in pile for pile in piles):
                own = [pile[suit] for pile in piles]
                drawn = all(step.act is Act.DRAW for step in own)
                steps.append(_common(own)._replace(act=Act.DRAW if drawn else Act.CASH))
        if aim == Step(Act.CLAIM):
            steps = [step for step in steps if step.act is Act.DRAW or step.discards]
        elif aim and steps and all(self._crosses(run, end(run), steps[-1]) for run in self.runs):
            steps[-1] = steps[-1]._replace(act=Act.CROSS)
        self.parts += steps
        self.runs = [replace(run, at=end(run), told=end(run)) for run in self.runs]

    def _pile(self, run: _Run, end: int) -> dict[Suit | None, Step]:
        """A run's winners, a step for each suit. Only discards on side suits in a trump contract are worth telling."""
        pile: dict[Suit | None, Step] = {}
        trump = run.play.trump
        for step, *_ in run.leads[run.told : end]:
            step = step._replace(discards=() if trump in (None, step.suit) else step.discards)
            if (old := pile.get(step.suit)) is not None:
                act = Act.DRAW if Act.DRAW in (old.act, step.act) else Act.CASH
                step = Step(act, step.suit, None, old.cards | step.cards, old.times + 1, old.discards + step.discards)
            pile[step.suit] = step
        return pile

    @staticmethod
    def _crosses(run: _Run, end: int, step: Step) -> bool:
        last, before, _ = run.leads[end - 1]
        alone = step.act is Act.CASH and step.times == 1 and step.seat is not None
        return alone and last.suit == step.suit and before.leader != last.seat

    def _fork(self, seen: Sighting) -> bool:
        """Leave behind the runs that have seen something. It returns whether that takes a sentence of its own."""
        parted = [run for run in self.runs if seen in self._sightings(run)]
        if seen.sign is not Sign.LOST and next(iter(aims := _aims(parted))).act is Act.CLAIM:
            self.runs = [run for run in self.runs if run not in parted]
            self._enough.append(seen)
            self.exact &= len(aims) == 1
            return False
        self._cash(lambda run: run.at)
        self._claim_early()
        parted = [run for run in self.runs if seen in self._sightings(run)]
        self.runs = [run for run in self.runs if run not in parted]
        self._branch(seen, parted)
        return True

    def _branch(self, seen: Sighting, runs: list[_Run]) -> None:
        """Tell what some runs go on to do. Two forks that do the same become one."""
        branch = _Teller(self.line, runs)
        branch.go_on(0)
        steps = tuple(part for part in branch.parts if isinstance(part, Step))
        while len(steps) > 1 and steps[-1].act is Act.CASH:  # Winners that lead up to nothing that is told.
            steps = steps[:-1]
        self.exact &= branch.exact
        fork = Fork((seen,), steps or branch.choices[:1], branch.exact and bool(steps))
        last = self.parts[-1] if self.parts and seen.sign is not Sign.LOST else None
        if isinstance(last, Fork) and (last.steps, last.exact) == (fork.steps, fork.exact):
            self.parts[-1] = last._replace(seen=(*last.seen, seen))
        else:
            self.parts.append(fork)

    def _rise(self, rising: list[_Run], told: bool) -> bool:
        """Leave behind the runs in which second hand has just shown out, and declarer has gone up with a winner."""
        step = rising[0].step(rising[0].at)
        seen = Sighting(Sign.SHOWED_OUT, step.suit, step.seat)
        others = [run for run in self.runs if run not in rising]
        self.runs = [run for run in others if seen not in self._sightings(run)] or others
        self.exact &= told and self.runs == others
        if told:
            regain = [self.parts.pop()] if isinstance(self.parts[-1], Regain) else []
            self._branch(seen, rising)
            self.parts += regain
        return told

    def _claim_early(self) -> None:
        if self._enough:
            exact = all(
                run.aim.act is Act.CLAIM or set(self._enough).isdisjoint(self._sightings(run)) for run in self.runs
            )
            self.parts.append(Fork(tuple(dict.fromkeys(self._enough)), (Step(Act.CLAIM),), exact))
            self._enough = []

    def _parting(self) -> Sighting | None:
        """What best tells apart the runs with different aims, if anything does so cleanly."""
        if len({run.move for run in self.runs}) == 1:
            return None
        sightings = [self._sightings(run) for run in self.runs]
        best, least = None, _mixture(self.runs)
        led = [{step.suit for step, *_ in run.leads[: run.at]} for run in self.runs]
        played = set.intersection(*led) | {part.suit for part in self.parts if isinstance(part, Step)}
        for seen in sorted(dict.fromkeys(each for own in sightings for each in own), key=self._age):
            yes = [run for run, own in zip(self.runs, sightings, strict=True) if seen in own]
            no = [run for run, own in zip(self.runs, sightings, strict=True) if seen not in own]
            if not no or seen.suit not in played or (self._long and len(yes) < 2 and seen not in self._enough):
                continue
            (aim, share), *_ = _aims(yes).items()
            moves = [next(iter(_shares(runs, lambda run: run.move))) for runs in (yes, no)]
            clean = share >= USUALLY and aim != next(iter(_aims(no))) and moves[0] != moves[1]
            if aim.act is not Act.CLAIM:
                clean &= seen not in self._enough and all(seen in self._sightings(self._in_step(run)) for run in yes)
                clean &= not self._long or seen.sign is Sign.SHOWED_OUT or (share == 1 and len(yes) >= FEW - 1)
            if clean and (mixture := _mixture(yes) + _mixture(no)) < 0.9 * least:
                best, least = seen, mixture
        return best

    def _in_step(self, run: _Run) -> _Run:
        """The run as it was once it had cashed the winners that all have: the story can name no others."""
        piles = [Counter(step.suit for step, *_ in each.leads[each.told : each.at]) for each in self.runs]
        owed, at = reduce(and_, piles), run.told
        while owed:
            owed, at = owed - Counter([run.step(at).suit]), at + 1
        return replace(run, at=at)

    def _age(self, seen: Sighting) -> tuple[bool, int]:
        """News of the suit just played is the likeliest cause."""
        return all(run.step(max(run.at - 1, 0)).suit != seen.suit for run in self.runs), seen.sign.value

    def _sightings(self, run: _Run) -> list[Sighting]:
        """What declarer has seen since the position."""
        layout, play, found = self.line.view.layout, run.play, []
        for cards in self._honours:
            if cards & play.played:
                found.append(Sighting(Sign.FELL, suit_of(cards.bit_length() - 1), cards=cards))
        for seat in layout.hidden:
            for suit in sorted(play.voids(seat) - layout.play.voids(seat)):
                found += [Sighting(Sign.SHOWED_OUT, suit, seat), Sighting(Sign.SHOWED_OUT, suit)]
        found += [Sighting(Sign.CLEARED, suit) for suit in Suit if not layout.missing & suit.cards & ~play.played]
        if run.at and run.leads[run.at - 1].lost:
            found.append(Sighting(Sign.LOST, run.step(run.at - 1).suit))
        return found

    @cached_property
    def _honours(self) -> list[Hand]:
        """The missing honours, alone or in touching pairs."""
        layout = self.line.view.layout
        runs = equal_cards(layout.missing, layout.live)
        return [hand_of(run) for run in runs if len(run) <= 2 and place_of(run[-1]) <= TEN]


def _mixture(runs: Sequence[_Run]) -> float:
    """The Gini impurity of the runs' aims, times their number."""
    counts = Counter(run.aim for run in runs)
    return len(runs) - sum(count * count for count in counts.values()) / len(runs)
