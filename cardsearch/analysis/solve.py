"""Double dummy with all four hands known: the tricks after each card, or in each contract."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import TypeVar

import numpy as np

from cardsearch.core.errors import CardsearchError
from cardsearch.core.running.runner import Runner, StopFlag
from cardsearch.formats.records.boards import Board
from cardsearch.results.bridge.solve import CardTricks, ContractTricks
from cardsearch.tricks import solver
from cardsearch.tricks.cards import Hand, Seat, Suit, cards_in, hand_of
from cardsearch.tricks.rules import legal_cards
from cardsearch.tricks.scenario import Scenario

Record = TypeVar("Record", bound=Board | Scenario)
Question = TypeVar("Question")
Answer = TypeVar("Answer")

STRAINS = (None, *Suit)


def solve_cards(records: Mapping[str, Board | Scenario], after: int | None, runner: Runner) -> CardTricks:
    """Each legal card of each record. `after` counts cards of a board's play; a scenario has its own."""

    def pose(record: Board | Scenario) -> Scenario:
        scenario = record.scenario(after or 0) if isinstance(record, Board) else record
        scenario.deal()
        if scenario.stakes is None:
            raise CardsearchError(
                f"{scenario.source}: there is no contract. Add one, or use `solve --table` for all 20."
            )
        return scenario

    def answer(scenario: Scenario, stop: StopFlag) -> tuple[Seat, dict[int, int]]:
        deal, play = scenario.deal(), scenario.play
        legal = legal_cards(deal[play.mover] & ~hand_of(play.cards), play.trick)
        tricks = solver.card_tricks(np.array([deal]), play, stop).ravel().tolist()
        return play.mover, dict(zip(cards_in(legal), tricks, strict=False))  # None come back after Ctrl-C.

    scenarios, skipped = _pose_each(records, pose)
    answers = _answer_all(answer, list(scenarios.values()), runner)
    return CardTricks(dict(zip(scenarios, answers, strict=True)), skipped)


def solve_contracts(records: Mapping[str, Board | Scenario], runner: Runner) -> ContractTricks:
    """Declarer's tricks in every strain, from every seat, with the hands as they were before any play."""

    def answer(question: tuple[Sequence[Hand], Suit | None], stop: StopFlag) -> list[int]:
        return solver.declarer_tricks(*question, stop) or []

    deals, skipped = _pose_each(records, lambda record: record.deal())
    answers = iter(_answer_all(answer, [(deal, trump) for deal in deals.values() for trump in STRAINS], runner))
    return ContractTricks({label: {trump: next(answers) for trump in STRAINS} for label in deals}, skipped)


def _pose_each(
    records: Mapping[str, Record], pose: Callable[[Record], Question]
) -> tuple[dict[str, Question], dict[str, str]]:
    """The questions, and why the other records have none. It is an error only if no record has one."""
    questions, skipped = {}, {}
    for label, record in records.items():
        try:
            questions[label] = pose(record)
        except CardsearchError as error:
            skipped[label] = str(error)
    if not questions:
        first, *others = skipped.values()
        raise CardsearchError(first + " No other board can be solved either." * bool(others))
    return questions, skipped


def _answer_all(
    answer: Callable[[Question, StopFlag], Answer], questions: Sequence[Question], runner: Runner
) -> list[Answer]:
    runner.prepare(solver.prepare)
    answers: list[Answer] = []
    runner.progress("solving", 0, len(questions))
    with closing(runner.map(answer, questions)) as outcomes:
        for outcome in outcomes:
            answers.append(outcome)
            runner.progress("solving", len(answers), len(questions))
    return answers
