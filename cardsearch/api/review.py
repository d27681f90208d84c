"""The review of a recorded play."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial

from cardsearch.analysis.replay import Effort, Record, replay_all
from cardsearch.api.request import Solving, of_tricks, takes
from cardsearch.api.running import TimeLimit
from cardsearch.api.whose import Whose, player_named, whose_seats
from cardsearch.core.errors import CardsearchError, located, whole_number
from cardsearch.core.running.stop import Cause
from cardsearch.formats.bridge.added_evidence import with_explained, with_stated
from cardsearch.formats.bridge.notation import parse_objective
from cardsearch.formats.records.boards import MOST_BOARDS, Board
from cardsearch.formats.request import AddedEvidence, Handed, PositionRequest, Source, given
from cardsearch.formats.sources import load_deals
from cardsearch.games.scenario import GameScenario
from cardsearch.results.result import command_of
from cardsearch.results.review import Review
from cardsearch.results.review.commentary import clash_text
from cardsearch.tricks import solver
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.objectives import scale_of
from cardsearch.tricks.rules import FULL_HAND
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.view import Objective

_NO_DEAL = "there is no deal. Give a hand record, or a scenario with four hands and a play."


@dataclass(frozen=True)
class _Play:
    source: Source | Handed | Scenario
    _: KW_ONLY
    board: str | int | None = None
    seat: str = "all"


@dataclass(frozen=True, kw_only=True)
class ReviewRequest(AddedEvidence, Solving, _Play):
    player: str | None = None
    trick: int | None = None
    worst: int | None = None


@takes(ReviewRequest)
def review(request: ReviewRequest) -> Review:
    """Judge each card that `seat` played, in hindsight and on what its player knew, on one board or all of them.

    `seat` is a seat, "NS", "EW", "declarer" (with dummy's cards), "defenders" or "all". `player` is a name in the
    record, and `worst` is how many errors to list. Without `deals`, each card takes deals until its verdict is
    clear. `time` is in seconds, for the whole run. `cluster`, `checkpoint`, `watch` and `cancel` are as for `analyze`.
    """
    whose, source, limit = whose_seats(request.seat), request.source, TimeLimit(request.time)
    worst = None if request.worst is None else whole_number("worst", request.worst, 1, MOST_BOARDS)
    if request.trick is not None:
        whole_number("trick", request.trick, 1, FULL_HAND)
    objective = None if request.objective is None else parse_objective(request.objective)
    if isinstance(source, GameScenario):
        of_tricks(source, "review")

    chosen, skipped, refusals = list[Record](), {}, []
    by_name, board = request.player is not None, str(request.board).strip()
    tables = f"{board}-{board}" if by_name and board.isdecimal() else request.board  # A player sits at only one.
    # A checkpoint is of the whole file.
    deals: Iterable[tuple[str, Board | Scenario]] = limit.reading(
        load_deals(PositionRequest(source, board=tables), refusal=_NO_DEAL),
        enough=lambda: (chosen or by_name) and request.checkpoint is None,
    )
    if by_name:
        read = dict(deals)
        whose = whose._replace(name=player_named(str(request.player), read.values(), next(iter(read.values())).source))
        deals = (each for each in read.items() if whose.places(each[1]))
    for label, found in deals:
        try:
            record = _record(label, found, whose, objective, request)
        except CardsearchError as error:
            refusals.append(str(error))
            skipped[label] = str(error).removeprefix(f"{found.place}: " if isinstance(found, Board) else "")
        else:
            mover, *others = {record.player(turn) for turn in record.turns}
            start = with_stated(record.start, request, record.board, None if others else mover)
            chosen.append(replace(record, start=start))
    if not chosen:
        raise CardsearchError(refusals[0] + " No other board can be reviewed either." * (len(refusals) > 1))

    if resumed := request.infer is None and request.began_without_inference(_subject(chosen, request)):
        chosen = [replace(record, start=replace(record.start, infer=False)) for record in chosen]
    effort, result = Effort(request.deals, request.seed, request.belief), partial(Review, player=whose.name, most=worst)
    with request.running(_subject(chosen, request), solver.prepare) as runner:
        watched = runner.reporting(lambda so_far: result(so_far, skipped, effort.seed))
        replays = replay_all(chosen, effort, watched, limit.left())
    clashes = [clash for replay in replays for clash in replay.clashes]
    if clashes and not any(card.judgement for replay in replays for card in replay.cards):
        raise CardsearchError(clash_text(clashes[0]))
    which = {"board": request.board, "seat": None if request.seat == "all" else request.seat}
    which |= {name: getattr(request, name) for name in ("player", "trick", "worst")}
    stated = {**which, **given(request, AddedEvidence), "objective": request.objective}
    late = {record.label: runner.stopped or Cause.TIME for record in chosen[len(replays) :]}
    command = command_of("review", source, **stated, **request.effort)
    return result(replays, skipped, effort.seed, late, command, unread=limit.unread, began_uninferred=resumed)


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
    label: str, found: Board | Scenario, whose: Whose, objective: Objective | None, added: ReviewRequest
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
        seats = whose.hands(found, stakes, play)
        record = Record(label, start, stakes, play, seats, result, problem, board, added, added.trick)
        if not record.turns:
            raise CardsearchError(f"the recorded play ends before that turn in trick {added.trick}.")
        scale_of(record.open_view(0))  # Not every ending can be scored.
    return record
