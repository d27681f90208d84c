"""The review of a recorded play."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace

from cardsearch.analysis.replay import Effort, Record, replay_all
from cardsearch.api.request import Solving, of_tricks, takes
from cardsearch.api.running import TimeLimit
from cardsearch.core.errors import CardsearchError, located, suggest
from cardsearch.core.running.stop import Cause
from cardsearch.formats.bridge.added_evidence import with_explained, with_stated
from cardsearch.formats.bridge.notation import parse_objective, parse_seat
from cardsearch.formats.records.boards import Board
from cardsearch.formats.request import AddedEvidence, PositionRequest, Source, given
from cardsearch.formats.sources import load_deals
from cardsearch.games.scenario import GameScenario
from cardsearch.results.result import command_of
from cardsearch.results.review import Review
from cardsearch.results.review.commentary import clash_text
from cardsearch.tricks import solver
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.objectives import scale_of
from cardsearch.tricks.rules import Play
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.view import Objective, Stakes

_NO_DEAL = "there is no deal. Give a hand record, or a scenario with four hands and a play."
_GROUPS = ("declarer", "defenders", "all")


@dataclass(frozen=True)
class _Play:
    source: Source | Scenario
    _: KW_ONLY
    board: str | int | None = None
    seat: str = "all"


@dataclass(frozen=True, kw_only=True)
class ReviewRequest(AddedEvidence, Solving, _Play):
    pass


@takes(ReviewRequest)
def review(request: ReviewRequest) -> Review:
    """Judge each card that `seat` played, in hindsight and on what its player knew, on one board or all of them.

    `seat` is a seat, "declarer" (with dummy's cards), "defenders" or "all". Without `deals`, each card takes deals
    until its verdict is clear. `time` is in seconds, for the whole run. `cluster`, `checkpoint`, `watch` and
    `cancel` are as for `analyze`.
    """
    whose, source, limit = _whose(request.seat), request.source, TimeLimit(request.time)
    objective = None if request.objective is None else parse_objective(request.objective)
    if isinstance(source, GameScenario):
        of_tricks(source, "review")

    chosen, skipped, refusals = list[Record](), {}, []
    deals = load_deals(PositionRequest(source, board=request.board), refusal=_NO_DEAL)
    # A checkpoint is of the whole file.
    for label, found in limit.reading(deals, enough=lambda: chosen and request.checkpoint is None):
        try:
            record = _record(label, found, whose, objective, request)
        except CardsearchError as error:
            refusals.append(str(error))
            skipped[label] = str(error).removeprefix(f"{found.place}: " if isinstance(found, Board) else "")
        else:
            chosen.append(replace(record, start=with_stated(record.start, request, record.board, None)))
    if not chosen:
        raise CardsearchError(refusals[0] + " No other board can be reviewed either." * (len(refusals) > 1))

    if resumed := request.infer is None and request.began_without_inference(_subject(chosen, request)):
        chosen = [replace(record, start=replace(record.start, infer=False)) for record in chosen]
    effort = Effort(request.deals, request.seed, request.belief)
    with request.running(_subject(chosen, request), solver.prepare) as runner:
        watched = runner.reporting(lambda so_far: Review(so_far, skipped, effort.seed))
        replays = replay_all(chosen, effort, watched, limit.left())
    clashes = [clash for replay in replays for clash in replay.clashes]
    if clashes and not any(card.judgement for replay in replays for card in replay.cards):
        raise CardsearchError(clash_text(clashes[0]))
    which = {"board": request.board, "seat": None if whose == "all" else request.seat}
    stated = {**which, **given(request, AddedEvidence), "objective": request.objective}
    late = {record.label: runner.stopped or Cause.TIME for record in chosen[len(replays) :]}
    command = command_of("review", source, **stated, **request.effort)
    return Review(replays, skipped, effort.seed, late, command, unread=limit.unread, began_uninferred=resumed)


def _subject(chosen: Sequence[Record], request: ReviewRequest) -> dict[str, object]:
    """The seats are left out: the cards of one are judged just as they are among all."""
    return {
        "command": "review",
        "record": [(record.start.deal(), record.stakes, record.play) for record in chosen],
        "evidence": ([replace(record.start.evidence_on(Seat), origins=()) for record in chosen], request.explanations),
        "objective": [record.start.objective for record in chosen],
        "seed": request.seed,
    }


def _record(
    label: str, found: Board | Scenario, whose: Seat | str, objective: Objective | None, added: AddedEvidence
) -> Record:
    """The record of a board or a scenario. One that cannot be reviewed is refused."""
    if isinstance(found, Board):
        if found.play is None and not (found.problem or found.passed_out):
            cure = " If it had one, a shell cut it: put it all in double quotes." * found.place.startswith("the link")
            raise CardsearchError(f"{found.place}: no play is recorded.{cure}")
        board, start, result, problem = found, found.scenario(0), found.result, found.problem
    else:
        board, result, problem = None, None, None
        start = with_explained(replace(found, play=found.play.first(0)), added, None)
    play = found.play or start.play
    start = replace(start, objective=objective or start.objective)
    with located(start.source):
        if start.hands.count(None) > 1:
            raise CardsearchError("hindsight needs all four hands. Add them, or use `analyze`.")
        if not play.cards or (stakes := start.stakes) is None:
            raise CardsearchError(problem or "no play is recorded.")
        if len(play.tricks) == start.size:
            result = play.won_by(stakes.declarer.side)
        record = Record(label, start, stakes, play, _seats(whose, stakes, play), result, problem, board, added)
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
