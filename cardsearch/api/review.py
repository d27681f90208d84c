"""The review of a recorded play."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from cardsearch.analysis.replay import Effort, Record, replay_all
from cardsearch.api.arguments import checked_path, deals_and_seed, objective_named, seconds_limit
from cardsearch.api.bridge import load, of_tricks, records
from cardsearch.api.evidence import EvidenceSource, with_evidence
from cardsearch.api.running import CheckpointPath, ClusterSource, Progress, runner_for, running
from cardsearch.core.errors import CardsearchError, located, suggest
from cardsearch.formats.bridge.notation import parse_seat
from cardsearch.formats.bridge.placing import first_cards
from cardsearch.formats.games.efg import is_efg
from cardsearch.formats.games.named_games import BUILT_IN
from cardsearch.formats.records.boards import Board
from cardsearch.formats.sources import Source, is_hand_record, read_source
from cardsearch.formats.toml import read_toml
from cardsearch.games.scenario import GameScenario
from cardsearch.results.result import command_of
from cardsearch.results.review import Review
from cardsearch.tricks import solver
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.objectives import scale_of
from cardsearch.tricks.rules import Play
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.view import Objective, Stakes

_GROUPS = ("declarer", "defenders", "all")


def review(
    source: Source | Scenario,
    *,
    board: str | int | None = None,
    seat: str = "all",
    objective: str | None = None,
    deals: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: "ClusterSource | None" = None,
    checkpoint: CheckpointPath | None = None,
    time: float | None = None,
    belief: bool = True,
    evidence: EvidenceSource | None = None,
    where: str | None = None,
    explanations: bool = False,
    progress: Progress | None = None,
) -> Review:
    """Judge each card that `seat` played, in hindsight and on what its player knew, on one board or all of them.

    `seat` is a seat, "declarer" (with dummy's cards), "defenders" or "all". Without `deals`, each card takes deals
    until its verdict is clear. `time` is in seconds, for the whole run. `cluster` and `checkpoint` are as for
    `analyze`.
    """
    effort = Effort(*deals_and_seed(deals, seed), belief)
    runner, seconds, whose = runner_for(jobs, progress), seconds_limit(time), _whose(seat)
    measure = None if objective is None else objective_named(objective)

    chosen, skipped, refusals = [], {}, []
    for label, found in _read(source, board).items():
        try:
            record = _record(label, found, whose, measure, explanations)
        except CardsearchError as error:
            refusals.append(str(error))
            skipped[label] = str(error).removeprefix(f"{found.place}: " if isinstance(found, Board) else "")
        else:
            chosen.append(replace(record, start=with_evidence(record.start, None, evidence, where)))
    if not chosen:
        raise CardsearchError(refusals[0] + " No other board can be reviewed either." * (len(refusals) > 1))

    with running(runner, cluster, checkpoint, _subject(chosen, explanations, effort.seed), solver.prepare) as runner:
        replays = tuple(replay_all(chosen, effort, runner, seconds))
    late = {record.label: "time ran out." for record in chosen[len(replays) :]}
    clashes = [clash for replay in replays for clash in replay.clashes]
    if clashes and not any(card.judgement for replay in replays for card in replay.cards):
        raise CardsearchError(clashes[0])
    stated = {"evidence": evidence, "where": where, "explanations": explanations, "objective": objective}
    how = {"deals": effort.deals, "seed": effort.seed, "time": seconds, "no_belief": not belief}
    command = command_of("review", source, board=board, seat=None if whose == "all" else seat, **stated, **how)
    cut_short = bool(late) or any(replay.cut_short for replay in replays)
    return Review(replays, skipped | late, effort.seed, cut_short, command)


def _subject(chosen: Sequence[Record], explanations: bool, seed: int) -> dict[str, object]:
    """The seats are left out: the cards of one are judged just as they are among all."""
    return {
        "command": "review",
        "record": [(record.start.deal(), record.stakes, record.play) for record in chosen],
        "evidence": ([replace(record.start.evidence, origins=()) for record in chosen], explanations),
        "objective": [record.start.objective for record in chosen],
        "seed": seed,
    }


def _read(source: Source | Scenario, board: str | int | None) -> Mapping[str, Board | Scenario]:
    if isinstance(source, Scenario | GameScenario):
        return {"1": of_tricks(load(source, board=board), "review")}
    path = os.fspath(checked_path(source))
    name, text = (path, "") if path in BUILT_IN else read_source(path)
    if is_hand_record(text):  # A pipe cannot be read twice.
        return {each.label: each for each in records(source if Path(name).is_file() else text, board)}

    from cardsearch.formats.bridge.scenario_file import build_scenario  # pydantic is slow to import

    with located(name):
        keys = read_toml(text) if text and not is_efg(text) else {}
        if "hands" not in keys:
            raise CardsearchError("there is no deal. Give a hand record, or a scenario with four hands and a play.")
    return _read(build_scenario(keys, name), board)


def _record(
    label: str, found: Board | Scenario, whose: Seat | str, objective: Objective | None, explanations: bool
) -> Record:
    """It raises for one that cannot be reviewed."""
    if isinstance(found, Board):
        if found.play is None and not (found.problem or found.passed_out):
            cure = " If it had one, a shell cut it: put it all in double quotes." * found.place.startswith("the link")
            raise CardsearchError(f"{found.place}: no play is recorded.{cure}")
        start, result, problem = found.scenario(0), found.result, found.problem
        play, explain = found.play or start.play, partial(with_evidence, board=found, explanations=explanations)
    else:
        start, play, result, problem, explain = found, found.play, None, None, partial(with_evidence)
        start = with_evidence(replace(start, play=first_cards(play, 0)), explanations=explanations)
    start = replace(start, objective=objective or start.objective)
    with located(start.source):
        if start.hands.count(None) > 1:
            raise CardsearchError("hindsight needs all four hands. Add them, or use `analyze`.")
        if not play.cards or (stakes := start.stakes) is None:
            raise CardsearchError(problem or "no play is recorded.")
        if len(play.cards) == 4 * start.size:
            result = play.won_by(stakes.declarer.side)
        record = Record(label, start, stakes, play, _seats(whose, stakes, play), result, problem, explain)
        scale_of(record.open_view(0))  # Not every ending can be scored.
    return record


def _whose(seat: object) -> Seat | str:
    name = str(seat).strip().lower()
    try:
        return name if name in _GROUPS else parse_seat(name)
    except CardsearchError:
        choices = (*(each.word for each in Seat), *_GROUPS)
        raise CardsearchError(f"the seat {seat!r} is unknown. {suggest(name, choices)}") from None


def _seats(whose: Seat | str, stakes: Stakes, play: Play) -> frozenset[Seat]:
    """The hands whose cards are reviewed."""
    declaring = frozenset((stakes.declarer, stakes.declarer.partner))
    if isinstance(whose, str):
        seats = {"declarer": declaring, "defenders": frozenset(Seat) - declaring, "all": frozenset(Seat)}[whose]
    elif whose is stakes.dummy:
        raise CardsearchError(f"{whose.word} was dummy, whose cards declarer plays. Use --seat declarer.")
    else:
        seats = declaring if whose is stakes.declarer and not stakes.whist else frozenset([whose])
    if seats.isdisjoint(play.seats):
        raise CardsearchError(f"no card of {' or '.join(each.word for each in sorted(seats))}'s is recorded.")
    return seats
