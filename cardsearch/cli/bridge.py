"""The commands on bridge and whist: `deal`, `odds`, `solve`, `suit`, `boards` and `position`; and `examples`."""

import os
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import cardsearch
from cardsearch.cli import options as common
from cardsearch.cli.options import BOARD, EVIDENCE, INLINE, POSITION, SEED, Form, Report, argument, option, passing
from cardsearch.cli.output import Format, emit, warn, write
from cardsearch.cli.running import check_report, save_report, watched
from cardsearch.core.errors import CardsearchError

_VACANT = "How many of each defender's cards are not known to be in other suits."


@passing(*POSITION, common.DEALS, SEED, *EVIDENCE, *INLINE)
def deal(form: Form = Format.TABLE, **options: Any) -> None:
    """Print, as PBN, the deals that analyze uses with the same options."""
    dealt = cardsearch.deal(**options)
    if form is Format.TABLE:
        write(dealt.to_pbn())
    else:
        emit(dealt, form)


@passing(
    *POSITION, option("deals", int, "N", "Sample N deals, where the odds cannot be counted."), SEED, *EVIDENCE, *INLINE
)
def odds(form: Form = Format.TABLE, **options: Any) -> None:
    """Show who has the key cards, how the suits split and where the points are, on what the player knows."""
    emit(cardsearch.odds(**options), form)


@passing(
    *POSITION,
    option("table", bool, None, "Declarer's tricks in all 20 contracts, instead of each card's."),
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
    option("vacant", tuple[int, int], "WEST EAST", _VACANT, (13, 13)),
)
def suit(report: Report = None, form: Form = Format.TABLE, **options: Any) -> None:
    """Find the best play of one suit, for each number of tricks and on average."""
    check_report(report, options)
    emit(analysis := cardsearch.suit(**options), form)
    save_report(analysis, report)


@passing(argument("name", "[NAME]", "The example to print."))
def examples(form: Form = Format.TABLE, **options: Any) -> None:
    """List the bundled scenarios, or print one to start from."""
    listing = cardsearch.examples(name := options["name"])
    if name is not None and form is Format.TABLE:
        write(listing.texts[name])
    else:
        emit(listing, form)


@passing(argument("source", "FILE", "A PBN, LIN or RBN file, a hand-viewer link, or - for standard input."), BOARD)
def boards(form: Form = Format.TABLE, **options: Any) -> None:
    """List the boards of a hand record: contracts, results, and how much of each play is there."""
    emit(cardsearch.boards(**options), form)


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
