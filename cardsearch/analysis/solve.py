"""Exact answers that need no deals: double dummy with all four hands known, and the best play of one suit.

The runner hears of the answers so far. Cancelled, each function returns those.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from functools import cache
from itertools import product
from typing import Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np

from cardsearch.core.errors import CardsearchError, StoppedError
from cardsearch.core.running.runner import Cause, Runner, StopFlag
from cardsearch.formats.records.boards import Board
from cardsearch.tricks import solver
from cardsearch.tricks.cards import Card, Hand, Seat, Suit, cards_in
from cardsearch.tricks.par import Par, par_of
from cardsearch.tricks.rules import FULL_HAND, CardTable
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.suit.layouts import SuitLayout, layouts_of
from cardsearch.tricks.suit.lies import Combination, Lies
from cardsearch.tricks.suit.lines import lines_so_far
from cardsearch.tricks.suit.outline import Outline, outline

Records: TypeAlias = Mapping[str, Board | Scenario]
Counts: TypeAlias = tuple[int, ...]
"""In how many deals there is at least one trick, at least two, and so on."""
Question = TypeVar("Question")
Answer = TypeVar("Answer")

STRAINS = (None, *Suit)


class Answers(NamedTuple, Generic[Answer]):
    boards: dict[str, list[Answer]]
    """Each solved board's answers, by its label. This grows as the run goes on."""
    faults: dict[str, str]
    """Why each board that cannot be solved cannot."""
    unsolved: Sequence[str] = ()
    """The boards that a run which was cut short did not finish."""
    stopped: Cause | None = None


def solve_cards(
    records: Records, place: Callable[[Board], Scenario], runner: Runner, seconds: float | None
) -> Answers[tuple[Seat, dict[Card, int]]]:
    """For each board, who is to move and the tricks after each legal card. `place` gives a board's position."""

    def pose(record: Board | Scenario) -> list[CardTable]:
        scenario = place(record) if isinstance(record, Board) else record
        table = CardTable.face_up(scenario.deal(), scenario.play)
        if scenario.stakes is None:
            raise CardsearchError(
                f"{scenario.source}: there is no contract. Add one, or use `solve --table` for all 20."
            )
        return [table]

    def answer(table: CardTable, stop: StopFlag) -> tuple[Seat, dict[Card, int]] | None:
        tricks = solver.card_tricks(np.array([table.hands]), table.play, stop).ravel().tolist()
        return (table.play.mover, dict(zip(cards_in(table.legal), tricks, strict=True))) if tricks else None

    return _solve_each(records, pose, answer, runner, seconds)


def solve_contracts(records: Records, runner: Runner, seconds: float | None) -> Answers[list[int]]:
    """For each board and each of `STRAINS`, the tricks of each declarer with the hands as they were before any play."""

    def answer(question: tuple[Sequence[Hand], Suit | None], stop: StopFlag) -> list[int] | None:
        return solver.declarer_tricks(*question, stop)

    return _solve_each(records, lambda record: list(product([record.deal()], STRAINS)), answer, runner, seconds)


def par_on(record: Board | Scenario, table: Sequence[Sequence[int]]) -> Par | None:
    """An ending has none. Where the record is silent, North deals and nobody is vulnerable."""
    if record.size < FULL_HAND:
        return None
    dealer, vulnerable = terms_of(record)
    return par_of(dict(zip(STRAINS, table, strict=True)), dealer or Seat.N, vulnerable or frozenset())


def terms_of(record: Board | Scenario) -> tuple[Seat | None, frozenset[int] | None]:
    """The dealer and the vulnerable sides, as far as they are given."""
    if isinstance(record, Board):
        return record.dealer, record.vulnerable
    return record.auction.dealer if record.auction else record.printing.dealer, record.printing.vulnerable


def _solve_each(
    records: Records,
    pose: Callable[[Board | Scenario], list[Question]],
    answer: Callable[[Question, StopFlag], Answer | None],
    runner: Runner,
    seconds: float | None,
) -> Answers[Answer]:
    """A record that cannot be solved is an error only if no other can be. A search that was stopped answers None."""
    asked, known = {}, Answers[Answer]({}, {})
    for label, record in records.items():
        try:
            asked[label] = pose(record)
        except CardsearchError as error:
            known.faults[label] = str(error)
    if not asked:
        first, *others = known.faults.values()
        raise CardsearchError(first + " No other board can be solved either." * bool(others))
    labels, questions = zip(*((label, question) for label in asked for question in asked[label]), strict=True)
    runner.prepare(solver.prepare)
    runner = runner.within(seconds)
    runner.progress("solving", 0, len(questions))
    answers: list[Answer] = []
    with closing(runner.map(answer, questions)) as outcomes:
        for done, (label, outcome) in enumerate(zip(labels, outcomes, strict=False), 1):
            if outcome is None:
                break
            answers.append(outcome)
            if len(answers) == len(asked[label]):
                known.boards[label], answers = answers, []
            runner.progress("solving", done, len(questions), None if answers else known)
    return known._replace(unsolved=[label for label in asked if label not in known.boards], stopped=runner.stopped)


class SuitLines(NamedTuple):
    clairvoyant: Counts
    outlines: dict[Counts, Outline]
    """Each line found, by its counts. The first takes most tricks on average."""
    best: tuple[Counts, ...]
    """The best line's counts for one trick, for two, and so on, as far as the targets are settled."""
    layouts: list[SuitLayout]
    """Their tricks are in the order of `outlines`."""


def solve_suit(combination: Combination, runner: Runner) -> SuitLines | None:
    """The answer is None if the run is cancelled before even the clairvoyant figures are known."""
    known, outlined = None, cache(outline)
    with suppress(StoppedError):
        for found in lines_so_far(combination, runner.due if runner.cancel else None):
            lines = {line.deals: line.strategy for line in (found.most_tricks, *reversed(found.targets)) if line}
            outlines = {counts: outlined(strategy) for counts, strategy in lines.items()}
            layouts = layouts_of(Lies(combination), [each.goal for each in lines.values()]) if lines else []
            known = SuitLines(found.clairvoyant, outlines, tuple(line.deals for line in found.targets), layouts)
            runner.progress("solving", len(known.best), combination.rounds, known)
            if runner.stopped:
                break
    return known
