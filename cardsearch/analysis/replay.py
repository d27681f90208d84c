"""A recorded play, card by card: each is solved on the real deal, and then on its player's view alone."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from cardsearch.analysis.judgement import LOOKS, Choice, Judgement, is_clear, judge, judge_by_lines
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.analysis.pricing import BELIEF_SECONDS, Fault, Swings, fault_of, price
from cardsearch.analysis.sampling import Rule
from cardsearch.core.errors import CardsearchError, located
from cardsearch.core.figures import Note
from cardsearch.core.position import Solved
from cardsearch.core.running.runner import Cause, Runner, StopFlag
from cardsearch.formats.bridge.added_evidence import with_explained
from cardsearch.formats.records.boards import Board
from cardsearch.formats.request import AddedEvidence
from cardsearch.tricks import solver
from cardsearch.tricks.belief import has_lines
from cardsearch.tricks.cards import PACK, Card, Seat, cards_in
from cardsearch.tricks.dealing import Dealer
from cardsearch.tricks.dealing.portraits import Portrait
from cardsearch.tricks.dealing.weighing import restricted_choice
from cardsearch.tricks.evidence import Evidence
from cardsearch.tricks.objectives import SCALES, card_values, target
from cardsearch.tricks.position import SMALL_ENDING, TrickPosition
from cardsearch.tricks.rules import CardTable, Play
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.view import Layout, Objective, Stakes, View

SLOW_TRICKS, MOST_SLOW_DEALS = 11, 430
"""With so many tricks left a deal is slow to solve, and a sample stops at so many deals, clear or not."""

MOST_BELIEF_DEALS = 924
"""Belief is searched in endings with no more deals than six cards a hand can give."""

LINE_NODES, LINE_NODES_A_BOARD = 12_000_000, 3_000_000
"""Without a time limit, lines are sought until a worker has been given the first, or the second for each board if
that is more."""
WORDS_SECONDS = 0.5
"""Kept back from a time limit for the telling of a line, which cannot be stopped."""


@dataclass(frozen=True)
class Record:
    """A deal with all four hands, its play, and whose cards to review."""

    label: str
    start: Scenario
    """Before the first card."""
    stakes: Stakes
    play: Play
    seats: frozenset[Seat]
    result: int | None
    """Declarer's tricks."""
    problem: str | None
    """Why the record cannot be followed further."""
    board: Board | None
    added: AddedEvidence
    """What it states is already in `start`. What it infers from the board depends on what each mover has seen."""
    trick: int | None = None
    """The only trick to review."""

    @property
    def turns(self) -> list[int]:
        """For each card to review, how many were played before it."""
        return [turn.number for turn in self.play.turns if turn.seat in self.seats and self.trick in (None, turn.trick)]

    def open_view(self, turn: int) -> View:
        """The decision with all four hands in view."""
        return View(Layout(self.start.deal(), 0, self.play.first(turn), Evidence()), self.stakes, self.start.objective)

    @property
    def unseen_table(self) -> Layout:
        """What the auction alone says, before any hand is seen."""
        return Layout((None,) * len(Seat), PACK, self.play.first(0), Evidence(inference=self.start.inference))

    def view(self, turn: int) -> View:
        """All that the mover knew."""
        return with_explained(replace(self.start, play=self.play.first(turn)), self.added, self.board).view()

    def player(self, turn: int) -> Seat:
        seat = self.play.seats[turn]
        return seat.partner if seat is self.stakes.dummy else seat


@dataclass(frozen=True)
class Hindsight:
    """What a card cost on the real deal, double dummy."""

    best: Card
    """The played card itself, where none takes more tricks."""
    tricks: int = 0
    cost: float = 0.0
    """In the objective."""
    hopeless: bool = False
    """Whether the objective is the contract, and no card would have made it or, for a defender, beaten it."""
    taken: int = 0
    """The tricks that declarer's side then takes in all."""


@dataclass(frozen=True)
class PlayedCard:
    after: int
    trick: int
    seat: Seat
    card: Card
    legal: tuple[Card, ...]
    """A judgement numbers the actions as they stand here."""
    choice: Choice
    hindsight: Hindsight | None = None
    judgement: Judgement | None = None
    inferred: tuple[Note, ...] = ()
    """What the judgement took from the board, such as the explanations of the calls."""
    restricted: bool = False
    """Whether the judgement applied restricted choice."""
    awaits_lines: bool = False
    """Whether lines might change the judgement, and have not been sought."""
    swings: Swings | None = None
    fault: Fault | None = None
    """Every mistake has one."""

    @property
    def had_choice(self) -> bool:
        return self.choice not in (Choice.FORCED, Choice.EQUAL)

    @property
    def hurt(self) -> bool:
        """Whether it lost, on the real deal, what it is judged by."""
        extra = self.fault is not None and self.fault.extra_tricks is not None
        return self.hindsight is not None and (self.hindsight.tricks if extra else self.hindsight.cost) > 0

    @property
    def gravity(self) -> tuple[bool, float, bool, float]:
        """Orders cards by how much they call for a second look."""
        imps = self.fault.imps.value if self.fault and self.fault.imps else 0.0
        return self.fault is not None, imps, self.hurt, self.judgement.cost.amount if self.judgement else 0.0

    def judged(self, judgement: Judgement, fault: Fault | None) -> "PlayedCard":
        return replace(self, choice=Choice.MISTAKE if fault else judgement.choice, judgement=judgement, fault=fault)

    @property
    def matters(self) -> bool:
        """Whether it is blamed by either measure, or cost a trick."""
        return self.choice in (Choice.MISTAKE, Choice.DISPUTED) or bool(self.hindsight and self.hindsight.tricks)


class Clash(NamedTuple):
    """From this trick on, no deal fits the player's view."""

    player: Seat
    trick: int
    error: str


@dataclass(frozen=True, eq=False)
class Replay:
    record: Record
    cards: tuple[PlayedCard, ...]
    clashes: tuple[Clash, ...] = ()
    stopped: Cause | None = None
    """Why some choices were left out, if they were."""
    lines_stopped: Cause | None = None
    """What ended the search for lines before it was done with this board, if anything did."""
    portraits: tuple[Portrait, ...] = ()
    """Those of the record's `unseen_table`, if there was time for them."""


@dataclass(frozen=True)
class Effort:
    """What to spend on each choice."""

    deals: int | None
    seed: int
    belief: bool


def replay_all(records: Sequence[Record], effort: Effort, runner: Runner, seconds: float | None) -> list[Replay]:
    """The records in order, as far as time allows. The runner hears of the replays so far after each card."""

    def load() -> None:
        solver.prepare()
        if effort.belief:
            import_module("cardsearch.tricks.belief.endings.cards")

    runner.prepare(load)
    quiet = runner.quietly().within(seconds)  # The bar counts cards, so the pipeline must not report its deals.
    replays: list[Replay] = []
    done, total = 0, sum(len(record.turns) for record in records)
    runner.progress("Reviewing", done, total)
    for record in takewhile(lambda _: quiet.seconds_left, records):
        cards, clashes, stopped = _in_hindsight(record, quiet), dict[Seat, Clash](), None
        for place, card in enumerate(cards):
            player = record.player(card.after)
            # A player only learns more, so evidence that has clashed once always will.
            if card.had_choice and player not in clashes:
                try:
                    cards[place] = _on_what_was_known(record, card, effort, quiet)
                    stopped = stopped if cards[place].judgement else quiet.stopped or Cause.TIME
                except CardsearchError as error:
                    clashes[player] = Clash(player, card.trick, str(error))
            replay = Replay(record, tuple(cards), tuple(clashes.values()), stopped)
            runner.progress("Reviewing", done := done + 1, total, [*replays, replay])
        if record.start.inference and quiet.seconds_left:
            replay = replace(replay, portraits=Dealer(record.unseen_table).portraits)
        replays.append(replay)
    return _with_lines(replays, effort.seed, runner, quiet.seconds_left)


def _with_lines(replays: list[Replay], seed: int, runner: Runner, seconds: float) -> list[Replay]:
    """Judge declarer's cards again, the most urgent first. With a time limit, every card that lines might judge."""

    def load() -> None:
        import_module("cardsearch.analysis.bracketing")

    timed = math.isfinite(seconds)
    queue = sorted(
        (urgency, board, place)
        for board, replay in enumerate(replays)
        for place, card in enumerate(replay.cards)
        if card.awaits_lines and ((urgency := _urgency(replay, card))[0] < math.inf or timed)
    )
    if queue and seconds > WORDS_SECONDS:
        runner.prepare(load)
    # Lines are sought on this computer, and a checkpoint does not keep them.
    quiet = replace(runner, watch=None, cluster=None, checkpoint=None).within(seconds - WORDS_SECONDS)
    nodes = math.inf if timed else max(LINE_NODES, LINE_NODES_A_BOARD * len(replays))
    for done, (_, board, place) in enumerate(queue):
        if nodes <= 0:
            break
        runner.progress("Looking for lines", done, len(queue) if timed else None, list(replays))
        cards = list(replays[board].cards)
        cards[place], spent = _by_lines(replays[board].record, cards[place], seed, quiet)
        if cards[place].awaits_lines:
            left = {board for _, board, _ in queue[done:]}
            return [replace(each, lines_stopped=quiet.stopped) if n in left else each for n, each in enumerate(replays)]
        replays[board], nodes = replace(replays[board], cards=tuple(cards)), nodes - spent
    return replays


def _urgency(replay: Replay, card: PlayedCard) -> tuple[float, float]:
    """The lowest comes first. It is infinite where lines seldom change anything.

    Of the other cards the last comes first, since a line is quickest found there.
    """
    assert card.judgement
    first = next(each for each in replay.cards if each.had_choice and each.seat.side == card.seat.side)
    sure = card.judgement.averages[card.legal.index(card.card)].value >= 1 - SCALES[Objective.CONTRACT].margin
    reasons = (card.judgement.choice is Choice.MISTAKE, card is first)
    if any(reasons):
        return reasons.index(True), -card.judgement.cost.amount
    return len(reasons) if sure else math.inf, -card.after


def _by_lines(record: Record, card: PlayedCard, seed: int, runner: Runner) -> tuple[PlayedCard, int]:
    """The card judged again, and the nodes that took. A search that is cut short has not treated the cards alike."""
    if not runner.seconds_left:
        return card, 0
    from cardsearch.analysis.bracketing import bracket_card

    assert card.judgement
    position, played = TrickPosition(record.view(card.after), due=runner.due), card.legal.index(card.card)
    brackets, nodes = bracket_card(position, played, card.judgement, runner, seed)
    if not runner.seconds_left:
        return card, nodes
    judgement = judge_by_lines(position, played, card.judgement, brackets)
    if judgement.brackets and judgement.brackets.line:
        judgement.brackets.line.prepare()
    earlier, fault = card.fault, fault_of(judgement, card.swings)
    if earlier and fault and earlier.better == fault.better:
        fault = replace(fault, lie=earlier.lie)
    elif earlier and earlier.extra_tricks and not fault:
        risky = 0 < brackets.lows[earlier.better] < brackets.lows[played] - position.scale.margin
        fault = None if risky else earlier
    return replace(card.judged(judgement, fault), awaits_lines=False), nodes


def _in_hindsight(record: Record, runner: Runner) -> list[PlayedCard]:
    """Forced and equal cards need no solving. The others are not yet judged."""
    deal = record.start.deal()
    cards = [_unjudged(record, turn) for turn in record.turns]
    choices = [card for card in cards if card.had_choice]

    def solve(card: PlayedCard, stop: StopFlag) -> PlayedCard:
        view = record.open_view(card.after)
        tricks = solver.card_tricks(np.array([deal]), view.layout.play, stop)
        if not len(tricks):
            return card
        [values] = card_values(view, tricks)
        played, best = card.legal.index(card.card), int(tricks.argmax())
        lost = int(tricks[0, best] - tricks[0, played])
        cost = float(values[best] - values[played])
        hopeless = view.objective is Objective.CONTRACT and not values.any()
        taken = int(tricks[0, played] if view.declaring else view.layout.size - tricks[0, played])
        return replace(card, hindsight=Hindsight(card.legal[best] if lost else card.card, lost, cost, hopeless, taken))

    with closing(runner.map(solve, choices)) as outcomes:
        solved = {card.after: card for card in outcomes}
    return [solved.get(card.after, card) for card in cards]


def _unjudged(record: Record, turn: int) -> PlayedCard:
    table, card = CardTable(record.start.deal(), 0, record.play.first(turn)), record.play.cards[turn]
    play = table.play
    played = PlayedCard(turn, play.trick_number, play.mover, card, tuple(cards_in(table.legal)), Choice.NOT_JUDGED)
    if len(table.equals) > 1:
        return played
    return replace(played, choice=Choice.FORCED if len(played.legal) == 1 else Choice.EQUAL, hindsight=Hindsight(card))


def _on_what_was_known(record: Record, card: PlayedCard, effort: Effort, runner: Runner) -> PlayedCard:
    """Return the card with its judgement, or without one if time runs out."""
    if not runner.seconds_left:
        return card
    view = record.view(card.after)
    with located(record.start.source):
        position = TrickPosition(view, due=runner.due)
    played, tricks_left = card.legal.index(card.card), view.layout.tricks_left

    def wanted(sample: Solved) -> Sequence[int]:
        """Every card or none: a judgement sets the played one beside each of the others."""
        spent = tricks_left >= SLOW_TRICKS and len(sample.values) >= MOST_SLOW_DEALS
        return () if spent or is_clear(position, played, sample) else range(len(position.actions))

    small = tricks_left <= SMALL_ENDING and position.count is not None and position.count <= MOST_BELIEF_DEALS
    findings = analyze_position(
        position,
        runner,
        deals=effort.deals,
        seed=effort.seed,
        rule=Rule(LOOKS, wanted),
        belief=effort.belief and small,
        belief_seconds=BELIEF_SECONDS,
    )
    if findings.cut_short:
        return card
    judgement = judge(findings, played)
    if (priced := price(findings, played, judgement, runner)) is None:
        return card
    swings, fault = priced
    inferred = tuple(each for each in view.layout.evidence.origins if each not in record.start.evidence.origins)
    restricted = any(restricted_choice(view.layout))
    card = replace(card.judged(judgement, fault), inferred=inferred, restricted=restricted, swings=swings)
    at_stake = view.layout.play.won_by(view.mover.side) < target(view) and any(
        each.value for each in judgement.averages
    )
    return replace(card, awaits_lines=effort.belief and not small and has_lines(view) and at_stake)
