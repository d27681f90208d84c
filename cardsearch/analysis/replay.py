"""A recorded play, card by card: each is solved on the real deal, and then on its player's view alone."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from importlib import import_module

import numpy as np

from cardsearch.analysis.judgement import LOOKS, Choice, Judgement, is_clear, judge
from cardsearch.analysis.pipeline import analyze_position
from cardsearch.analysis.sampling import Rule
from cardsearch.core.errors import CardsearchError, located
from cardsearch.core.position import Solved
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.tricks import solver
from cardsearch.tricks.cards import Card, Hand, Seat, cards_in, hand_of
from cardsearch.tricks.evidence import Evidence
from cardsearch.tricks.objectives import card_values
from cardsearch.tricks.position import SMALL_ENDING, TrickPosition
from cardsearch.tricks.rules import Play, equal_cards, legal_cards
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.view import Layout, Objective, Stakes, View

SLOW_TRICKS, MOST_SLOW_DEALS = 11, 430
"""With so many tricks left a deal is slow to solve, and a sample stops at so many deals, clear or not."""

MOST_BELIEF_DEALS, BELIEF_SECONDS = 924, 2.0
"""Belief is searched in endings with no more deals than six cards a hand can give, and for so long at most."""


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
    explain: Callable[[Scenario], Scenario]
    """Adds what the explanations of the calls tell the mover. That depends on what the mover has seen."""

    @property
    def turns(self) -> list[int]:
        """For each card to review, how many were played before it."""
        return [turn for turn, seat in enumerate(self.play.seats) if seat in self.seats]

    def before(self, turn: int) -> Play:
        return replace(self.play, cards=self.play.cards[:turn])

    def open_view(self, turn: int) -> View:
        """With all four hands in view."""
        return View(Layout(self.start.deal(), 0, self.before(turn), Evidence()), self.stakes, self.start.objective)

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


@dataclass(frozen=True)
class PlayedCard:
    after: int
    seat: Seat
    card: Card
    legal: tuple[Card, ...]
    """A judgement numbers the actions as they stand here."""
    choice: Choice
    hindsight: Hindsight | None = None
    judgement: Judgement | None = None
    explained: tuple[str, ...] = ()
    """Sentences on what the judgement took from the explanations of the calls."""

    @property
    def trick(self) -> int:
        return self.after // 4 + 1

    @property
    def had_choice(self) -> bool:
        return self.choice not in (Choice.FORCED, Choice.EQUAL)

    @property
    def hurt(self) -> bool:
        return self.hindsight is not None and self.hindsight.cost > 0

    @property
    def gravity(self) -> tuple[bool, bool, float]:
        """Orders cards by how much they call for a second look."""
        return self.choice is Choice.MISTAKE, self.hurt, self.judgement.cost.amount if self.judgement else 0.0

    @property
    def verdict(self) -> str:
        """The choice, set beside what came of it."""
        if self.choice is Choice.MISTAKE:
            return "punished mistake" if self.hurt else "lucky mistake"
        return "bad luck" if self.hurt and self.choice in (Choice.BEST, Choice.WITHIN_MARGIN) else self.choice.value


@dataclass(frozen=True)
class Replay:
    record: Record
    cards: tuple[PlayedCard, ...]
    clashes: tuple[str, ...]
    """For each player whose view came to fit no deal, where and why."""
    cut_short: bool


@dataclass(frozen=True)
class Effort:
    """What to spend on each choice."""

    deals: int | None
    seed: int
    belief: bool


def replay_all(records: Sequence[Record], effort: Effort, runner: Runner, seconds: float | None) -> Iterator[Replay]:
    """The records in order, as far as time allows."""

    def load() -> None:
        solver.prepare()
        if effort.belief:
            import_module("cardsearch.tricks.belief.endings.cards")

    runner.prepare(load)
    # The bar counts cards, so the pipeline must not report its deals.
    quiet = runner.quietly() if seconds is None else runner.quietly().within(seconds)
    done, total = 0, sum(len(record.turns) for record in records)
    runner.progress("Reviewing", done, total)
    for record in records:
        if not quiet.seconds_left:
            return
        cards: list[PlayedCard] = []
        clashes: dict[Seat, str] = {}
        cut_short = False
        for card in _in_hindsight(record, quiet):
            player = record.player(card.after)
            # A player only learns more, so evidence that has clashed once always will.
            if card.had_choice and player not in clashes:
                try:
                    card = _on_what_was_known(record, card, effort, quiet)
                    cut_short |= card.judgement is None
                except CardsearchError as error:
                    clashes[player] = f"{player.word} is not judged from trick {card.trick} on: {error}"
            cards.append(card)
            done += 1
            runner.progress("Reviewing", done, total)
        yield Replay(record, tuple(cards), tuple(clashes.values()), cut_short)


def _in_hindsight(record: Record, runner: Runner) -> list[PlayedCard]:
    """Forced and equal cards need no solving. The others are not yet judged."""
    deal = record.start.deal()
    cards = [_unjudged(record, deal, turn) for turn in record.turns]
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
        return replace(card, hindsight=Hindsight(card.legal[best] if lost else card.card, lost, cost, hopeless))

    with closing(runner.map(solve, choices)) as outcomes:
        solved = {card.after: card for card in outcomes}
    return [solved.get(card.after, card) for card in cards]


def _unjudged(record: Record, deal: Sequence[Hand], turn: int) -> PlayedCard:
    play, card = record.before(turn), record.play.cards[turn]
    left = sum(deal) & ~hand_of(play.cards)
    legal = legal_cards(deal[play.mover] & left, play.trick)
    played = PlayedCard(turn, play.mover, card, tuple(cards_in(legal)), Choice.NOT_JUDGED)
    if len(equal_cards(legal, left | hand_of(play.trick))) > 1:
        return played
    return replace(played, choice=Choice.FORCED if len(played.legal) == 1 else Choice.EQUAL, hindsight=Hindsight(card))


def _on_what_was_known(record: Record, card: PlayedCard, effort: Effort, runner: Runner) -> PlayedCard:
    """The card as it was, if time runs out."""
    if not runner.seconds_left:
        return card
    view = record.explain(replace(record.start, play=record.before(card.after))).view()
    with located(record.start.source):
        position = TrickPosition(view)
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
    explained = tuple(each for each in view.layout.evidence.origins if each not in record.start.evidence.origins)
    return replace(card, choice=judgement.choice, judgement=judgement, explained=explained)
