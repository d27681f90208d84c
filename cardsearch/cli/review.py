"""The `review` command."""

import shlex
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import cardsearch
from cardsearch.cli.options import Board, Form, Objective, Report, Seconds, Seed, with_evidence, with_running
from cardsearch.cli.output import Format, emit, write
from cardsearch.cli.report import check_report, save_report
from cardsearch.core.words import printable
from cardsearch.formats.request import AddedEvidence
from cardsearch.results.page import Section
from cardsearch.results.result import command_of

if TYPE_CHECKING:
    from cardsearch.results.review import Review

_REPORT = "Add --report board.html for a page to keep or send, which explains the worst mistakes."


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
    if form is Format.TABLE:
        _show(reviewed, source, board, objective, shared, hint="" if report else _REPORT)
    else:
        emit(reviewed, form, reviewed.notes)
    save_report(reviewed, report, shared["jobs"], time)


def _show(
    reviewed: "Review", source: str, board: str | None, objective: str | None, shared: dict[str, Any], hint: str
) -> None:
    """The page, and then where to go on from the worst card of the first board that has one."""
    from cardsearch.cli.terminal import show

    page = reviewed.page()
    replay = next((each for each in reviewed.boards if any(card.matters for card in each.cards)), None)
    show(replace(page, sections=[*page.sections, Section("", [hint] if replay else [], compact=True)]))
    if replay:
        worst = max((card for card in replay.cards if card.matters), key=lambda card: card.gravity)
        label = replay.record.label if board or len(reviewed.boards) + len(reviewed.skipped) > 1 else None
        added = {each.name: shared[each.name] for each in fields(AddedEvidence)}
        options = {"board": label, "after": worst.after, "objective": objective, "seed": reviewed.seed or None}
        # Written as it is: a command that Rich had wrapped could not be pasted.
        command = shlex.join(command_of("analyze", source, **options, **added))
        lines = "\n".join(map(printable, command.splitlines()))
        write(f"\nTo see any card in full, give its After to analyze:\n  {lines}\n")
