"""The `review` command."""

import shlex
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import cardsearch
from cardsearch.cli.options import Board, Form, Objective, Report, Seconds, Seed, with_evidence, with_running
from cardsearch.cli.output import Format, emit, show, warn, write
from cardsearch.cli.report import check_report, save_report
from cardsearch.core.words import printable

if TYPE_CHECKING:
    from cardsearch.results.review import Review


@with_running
@with_evidence
def review(
    source: Annotated[
        str,
        Argument(metavar="FILE", help="A PBN or LIN file, a hand-viewer link, or a scenario with all four hands."),
    ],
    board: Board = None,
    seat: Annotated[
        str, Option("--seat", metavar="SEAT", help="Whose cards: N, E, S, W, declarer, defenders or all.")
    ] = "all",
    objective: Objective = None,
    deals: Annotated[
        int | None, Option(metavar="N", help="Use N deals for each card, rather than stop once its verdict is clear.")
    ] = None,
    seed: Seed = 0,
    time: Seconds = None,
    belief: Annotated[bool, Option(help="Judge short endings by their belief values.")] = True,
    report: Report = None,
    form: Form = Format.TABLE,
    **shared: Any,
) -> None:
    """Judge each card of a recorded play, in hindsight and on what its player knew."""
    from cardsearch.cli.review_page import review_page
    from cardsearch.cli.status import Status

    check_report(report, source, **shared)
    with Status() as status:
        reviewed = cardsearch.review(
            source,
            board=board,
            seat=seat,
            objective=objective,
            deals=deals,
            seed=seed,
            time=time,
            belief=belief,
            progress=status,
            **shared,
        )
    if form is not Format.TABLE:
        emit(reviewed, form)
        for note in reviewed.notes:
            warn(f"note: {note}")
    else:
        show(*review_page(reviewed, has_report=report is not None))
        _point_to_analyze(reviewed, source, board, objective, shared)
    save_report(reviewed, report, shared["jobs"], time)


def _point_to_analyze(
    reviewed: "Review", source: str, board: str | None, objective: str | None, shared: dict[str, Any]
) -> None:
    from cardsearch.results.review.commentary import cards_that_matter

    for replay in reviewed.boards:
        if cards := cards_that_matter(replay):
            card = max(cards, key=lambda card: card.gravity)
            options = {
                "--board": replay.record.label if board or len(reviewed.boards) + len(reviewed.skipped) > 1 else None,
                "--after": card.after,
                "--objective": objective,
                "--seed": reviewed.seed or None,
                "--evidence": shared["evidence"],
                "--where": shared["where"],
            }
            words = [str(word) for option in options.items() if option[1] is not None for word in option]
            command = shlex.join(
                ["cardsearch", "analyze", source, *words, *["--explanations"] * shared["explanations"]]
            )
            # Written as it is: a command that Rich had wrapped could not be pasted.
            lines = "\n".join(map(printable, command.splitlines()))
            write(f"\nTo see any card in full, give its After to analyze:\n  {lines}\n")
            return
