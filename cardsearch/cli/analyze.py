"""The `analyze` command."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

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
    with_inline_position,
    with_running,
)
from cardsearch.cli.output import Format, emit
from cardsearch.cli.report import check_report, save_report
from cardsearch.results.result import Result


@with_inline_position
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
    equilibrium: Annotated[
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
    from cardsearch.api.analyze import AnalyzeRequest, analyze_folder, analyze_one
    from cardsearch.cli.status import Status
    from cardsearch.formats.sources import is_folder

    check_report(report, source, **shared)
    with Status() as status:
        request = AnalyzeRequest(
            source,
            board=board,
            after=after,
            deals=deals,
            seed=seed,
            time=time,
            objective=objective,
            utility=utility,
            wealth=wealth,
            equilibrium=equilibrium,
            allow_code=allow_code,
            belief=belief,
            progress=status,
            on_averages=status.preview,
            **shared,
        )
        result: Result
        if report is not None and source is not None and is_folder(source):
            result, notes = analyze_folder(Path(source), replace(request, on_averages=None)), []
        else:
            result = analysis = analyze_one(request)
            notes = analysis.notes
    emit(result, form, notes)
    save_report(result, report, request.jobs, time)
