"""The commands on bridge and whist that are not `analyze` or `review`; and `examples`."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import cardsearch
from cardsearch.cli import options as common
from cardsearch.cli.options import (
    BOARDS,
    EVIDENCE,
    INLINE,
    POSITION,
    SEED,
    Form,
    Quiz,
    Report,
    argument,
    option,
    passing,
)
from cardsearch.cli.output import Format, emit, warn, write
from cardsearch.cli.running import check_report, save_report, watched
from cardsearch.core.errors import CardsearchError

_HANDS = ("north", "east", "south", "west")
_VACANT = "How many of each defender's cards are not known to be in other suits."


@passing(
    argument("source", "[SOURCE]", "A hand record, a link or a scenario, in place of two hands."),
    common.BOARD,
    option("seat", str, "SIDE", "NS or EW, where the source has all four hands. The default is declarer's side."),
    option("compare", str, "CONTRACTS", 'Only these, with IMPs, matchpoints and a real line: "3NT 4H", "4HN 4HS".'),
    option("declarer", str, "SEAT", "Who declares. With --compare, the default is South or West."),
    option("deals", int, "N", "Use N deals. The default is 200, or 1,000 with --compare."),
    *(SEED, common.TIME, common.JOBS),
    option("belief", bool, None, "With --compare, look for a line of play in each contract.", True),
    *(each for each in INLINE if each.name in (*_HANDS, "dealer", "vulnerable")),
    option("auction", str, "CALLS", 'The calls so far, as evidence on the other hands: "1S X 2S".', heading="Evidence"),
    *(each for each in EVIDENCE if each.name != "explanations"),
)
def contracts(report: Report = None, quiz: Quiz = False, form: Form = Format.TABLE, **options: Any) -> None:
    """Show which contract two hands belong in: each one's chance, tricks and score."""
    check_report(report, options, quiz)
    emit(result := watched(cardsearch.contracts, **options), form)
    save_report(result, report, quiz=quiz)


class DealFormat(StrEnum):
    TABLE, PBN, LIN, JSON, CSV = "table", "pbn", "lin", "json", "csv"


@passing(
    *POSITION,
    option("boards", str, "N", "A set of boards, 16 or 17-32, with the usual round of dealers and vulnerability."),
    *(common.DEALS, SEED, *EVIDENCE, *INLINE),
)
def deal(
    report: Annotated[str | None, Option(metavar="FILE.html", help="Also write the boards as a page to print.")] = None,
    form: Annotated[DealFormat, Option("--format", help="A table is PBN.")] = DealFormat.TABLE,
    **options: Any,
) -> None:
    """Print, as PBN or LIN, the deals that analyze uses with the same options, or a set of boards for a class."""
    check_report(report, options)
    save_report(dealt := cardsearch.deal(**options), report)
    if form in (DealFormat.JSON, DealFormat.CSV):
        emit(dealt, Format(form))
    else:
        write(dealt.to_lin() if form is DealFormat.LIN else dealt.to_pbn())


@passing(
    POSITION[0],
    argument("opposite", "[SOUTH]", "For one suit alone, give North's cards and South's: AJ32 K954."),
    *POSITION[1:],
    option("suit", str, "SUIT", "Only this suit of the position: its breaks, each honour's length, and its layouts."),
    option("vacant", tuple[int, int], "WEST EAST", f"For one suit alone. {_VACANT}"),
    option("deals", int, "N", "Sample N deals, where the odds cannot be counted."),
    *(SEED, *EVIDENCE, *INLINE),
)
def odds(form: Form = Format.TABLE, **options: Any) -> None:
    """Show who has the key cards, how the suits split and where the points are, on what the player knows."""
    if (south := options.pop("opposite")) is not None:
        options |= {"source": None, "north": options["source"], "south": south}
    emit(cardsearch.odds(**options), form)


@passing(
    *(POSITION[0], BOARDS, *common.MOMENT),
    option("table", bool, None, "Declarer's tricks in all 20 contracts, and par, instead of each card's tricks."),
    *(common.TIME, common.JOBS, *INLINE),
)
def solve(form: Form = Format.TABLE, **options: Any) -> None:
    """Count the tricks after each legal card, with all four hands known (double dummy)."""
    solutions = watched(cardsearch.solve, **options)
    emit(solutions, form, solutions.notes)
    for reason in solutions.faults.values():
        warn(f"skipped: {reason}")


@passing(
    argument("north", "NORTH", "North's cards in the suit: AJ32, aj10x, or - for a void."),
    argument("south", "SOUTH", "South's cards."),
    option("target", int, "N", "The line for at least N tricks, and the layouts on which it wins."),
    option("entries", tuple[str, str], "NORTH SOUTH", "Entries in other suits, the first lead included: 1 any."),
    option("vacant", tuple[int, int], "WEST EAST", _VACANT, (13, 13)),
)
def suit(report: Report = None, quiz: Quiz = False, form: Form = Format.TABLE, **options: Any) -> None:
    """Find the best play of one suit, for each number of tricks and on average."""
    check_report(report, options, quiz)
    emit(analysis := cardsearch.suit(**options), form)
    save_report(analysis, report, quiz=quiz)


@passing(argument("name", "[NAME]", "The example to print."))
def examples(form: Form = Format.TABLE, **options: Any) -> None:
    """List the bundled scenarios, or print one to start from."""
    listing = cardsearch.examples(name := options["name"])
    if name is not None and form is Format.TABLE:
        write(listing.texts[name])
    else:
        emit(listing, form)


@passing(argument("source", "FILE", "A PBN, LIN or RBN file, a hand-viewer link, or - for standard input."), BOARDS)
def boards(form: Form = Format.TABLE, **options: Any) -> None:
    """List the boards of a hand record: contracts, results, and how much of each play is there."""
    emit(cardsearch.boards(**options), form)


@passing(
    argument("source", "[SOURCE]", "A hand record or link, a scenario file, or an example's name, to begin with."),
    option("port", int, "P", "Listen on this port. 0 takes any that is free."),
    option("open", bool, None, "Open the table in the browser.", True),
)
def serve(**options: Any) -> None:
    """Show the table in a browser: bring a hand, see what each card is worth, review it, and practise it."""
    import gc
    import webbrowser
    from threading import Thread

    from cardsearch.api.table import brought
    from cardsearch.formats.request import PositionRequest
    from cardsearch.formats.sources import taken
    from cardsearch.web import server

    def announce(address: str) -> None:
        write(f"{address}\nPress Ctrl-C to stop.\n")
        if options["open"]:  # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    gc.set_threshold(10_000)  # `main` puts off collecting garbage, which suits only a short run.
    given = None if options["source"] is None else brought(PositionRequest(taken(options["source"])))
    server.serve(given, options["port"], announce)


@passing(*POSITION, option("all_hands", bool, None, "Keep the hands that the player cannot see."), *EVIDENCE, *INLINE)
def position(
    out: Annotated[str | None, Option(metavar="FILE", help="Save it as a new file, rather than print it.")] = None,
    **options: Any,
) -> None:
    """Print a position as a scenario to edit."""
    from cardsearch.formats.writing import write_files

    text = cardsearch.position(**options)
    if out is None or out == "-":
        write(text)
    elif os.path.lexists(out):  # It may be the hand record, or hold the user's edits.
        raise CardsearchError(f"{Path(out)}: this already exists. Choose another name for --out, or remove it.")
    else:
        write_files({Path(out): text})
