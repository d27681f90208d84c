"""The `analyze` command."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import cardsearch
from cardsearch.cli.options import (
    After,
    AllowCode,
    Board,
    Deals,
    Form,
    Objective,
    OptionalSource,
    Report,
    Seconds,
    Seed,
    Utility,
    with_evidence,
    with_quick_case,
    with_running,
)
from cardsearch.cli.output import Format, emit, show, table, warn
from cardsearch.cli.report import check_report, save_report


@with_quick_case
@with_running
@with_evidence
def analyze(
    source: OptionalSource = None,
    board: Board = None,
    after: After = None,
    deals: Deals = None,
    seed: Seed = 0,
    time: Seconds = None,
    objective: Objective = None,
    utility: Utility = None,
    wealth: Annotated[float | None, Option(metavar="W", help="Added to the payoff, for its utility.")] = None,
    third_number: Annotated[
        bool, Option("--equilibrium", help="Add the equilibrium values, in a small two-player zero-sum game.")
    ] = False,
    allow_code: AllowCode = False,
    belief: Annotated[bool, Option(help="Set the belief values beside the averages.")] = True,
    report: Report = None,
    form: Form = Format.TABLE,
    **shared: Any,
) -> None:
    """Value each legal card or action, on what the player to move can see.

    With --report, SOURCE may be a folder of scenarios.
    """
    from cardsearch.api.folder import analyze_folder, is_folder
    from cardsearch.cli.page import analysis_page
    from cardsearch.cli.status import Status

    check_report(report, source, **shared)
    shared |= {"board": board, "after": after, "deals": deals, "seed": seed, "time": time, "belief": belief}
    shared |= {"objective": objective, "utility": utility, "wealth": wealth}
    shared |= {"equilibrium": third_number, "allow_code": allow_code}
    if report is not None and source is not None and is_folder(source):
        with Status() as status:
            collection = analyze_folder(Path(source), progress=status, **shared)
        emit(collection, form)
        save_report(collection, report, shared["jobs"], time)
        return

    with Status() as status:
        analysis = cardsearch.analyze(
            source, progress=status, on_averages=lambda so_far: status.preview(table(so_far.sheet())), **shared
        )
    if form is Format.TABLE:
        show(*analysis_page(analysis))
    else:
        emit(analysis, form)
        for note in analysis.notes:
            warn(f"note: {note}")
    save_report(analysis, report, shared["jobs"], time)
