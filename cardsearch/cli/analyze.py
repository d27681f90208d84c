"""The commands that judge choices: `analyze` for one position, and `review` for each card of a play."""

import shlex
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import cardsearch
from cardsearch.cli import options as common
from cardsearch.cli.options import (
    EVIDENCE,
    OBJECTIVE,
    RUNNING,
    SEED,
    TIME,
    Form,
    Quiz,
    Report,
    argument,
    option,
    passing,
)
from cardsearch.cli.output import Format, emit, write
from cardsearch.cli.running import check_report, save_report, watched
from cardsearch.core.words import printable
from cardsearch.formats.request import AddedEvidence
from cardsearch.results.page import Section
from cardsearch.results.result import command_of

_REPORT = "Add --report board.html for a page to keep or send, with diagrams of the worst errors."


@passing(
    *(*common.POSITION, common.DEALS, SEED, TIME, OBJECTIVE, common.UTILITY),
    option(
        "all_objectives",
        bool | None,
        None,
        "Add each card's chance, tricks, IMPs and matchpoints. That is the default for a table of opening leads.",
    ),
    option("start", str, "CARDS", "Price your own line: declarer and dummy play these cards first, in order."),
    option("wealth", float, "W", "Added to the payoff, for its utility."),
    option("equilibrium", bool, None, "Add the equilibrium values, in a small two-player zero-sum game."),
    common.ALLOW_CODE,
    option("belief", bool, None, "Set the belief (single-dummy) values beside the averages.", True),
    *(*EVIDENCE, *RUNNING, *common.INLINE),
)
def analyze(report: Report = None, quiz: Quiz = False, form: Form = Format.TABLE, **options: Any) -> None:
    """Value each legal card or action, on what the player to move can see.

    With --report, SOURCE may be a folder of scenarios.
    """
    from cardsearch.api.analyze import AnalyzeRequest, analyze_folder, analyze_one
    from cardsearch.cli.status import Status
    from cardsearch.formats.sources import is_folder

    check_report(report, options, quiz)
    if form is not Format.TABLE:
        options["all_objectives"] = bool(options["all_objectives"])
    request, source = AnalyzeRequest(**options), options["source"]
    with Status() as status:
        result = (
            analyze_folder(Path(source), replace(request, progress=status))
            if report is not None and source is not None and is_folder(source)
            else analyze_one(replace(request, progress=status, watch=status.preview))
        )
    emit(result, form, getattr(result, "notes", ()))
    save_report(result, report, request.jobs, request.time, quiz)


@passing(
    argument("source", "FILE", "A PBN, LIN or RBN file, a hand-viewer link, or a scenario with all four hands."),
    common.BOARDS,
    option("seat", str, "SEAT", "Whose cards: N, E, S, W, NS, EW, declarer, defenders or all.", "all"),
    option("player", str, "NAME", "Only this player's cards, in whichever seat."),
    option("worst", int, "N", "List the N costliest errors, and leave out the diagrams."),
    option("trick", int, "T", "Only the cards of trick T."),
    OBJECTIVE,
    option("deals", int, "N", "Use N deals for each card, rather than stop once its verdict is clear."),
    *(
        SEED,
        TIME,
        option(
            "belief", bool, None, "Judge single dummy: exactly in short endings, and by declarer's lines before.", True
        ),
    ),
    *(*EVIDENCE, *RUNNING),
)
def review(report: Report = None, quiz: Quiz = False, form: Form = Format.TABLE, **options: Any) -> None:
    """Judge each card of a recorded play, in hindsight and on what its player knew."""
    from cardsearch.cli.terminal import show

    check_report(report, options, quiz)
    reviewed = watched(cardsearch.review, **options)
    cards = [(each.record.label, card) for each in reviewed.boards for card in each.cards if card.fault]
    if form is Format.TABLE and cards:
        page = reviewed.page()
        show(replace(page, sections=[*page.sections, Section("", [] if report else [_REPORT], compact=True)]))
        several = options["board"] or len(reviewed.boards) + len(reviewed.skipped) > 1
        board, worst = max(cards, key=lambda each: each[1].gravity)
        if worst.fault and worst.fault.extra_tricks:  # The contract's chance would not show the error.
            options["objective"] = "tricks"
        _point_to_analyze(
            options, board=board if several or options["player"] else None, trick=worst.trick, seat=worst.seat.name
        )
    else:
        emit(reviewed, form, reviewed.notes)
    save_report(reviewed, report, options["jobs"], options["time"], quiz)


def _point_to_analyze(options: dict[str, Any], **card: object) -> None:
    """The command is written as it is: one that Rich had wrapped could not be pasted."""
    same = {"objective": options["objective"], "seed": options["seed"] or None}
    added = {each.name: options[each.name] for each in fields(AddedEvidence)}
    command = shlex.join(command_of("analyze", options["source"], **card, **same, **added))
    lines = "\n".join(map(printable, command.splitlines()))
    write(f"\nTo see what each card was worth at the worst error, or at any other turn:\n  {lines}\n")
