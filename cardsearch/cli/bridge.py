"""The commands on bridge and whist: `deal`, `solve`, `suit`, `odds`, `boards` and `position`; and `examples`."""

import os
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import cardsearch
from cardsearch.cli.options import (
    After,
    Board,
    Deals,
    Form,
    Jobs,
    OptionalSource,
    Report,
    Seed,
    Source,
    with_evidence,
    with_inline_position,
)
from cardsearch.cli.output import Format, emit, warn, write
from cardsearch.cli.report import check_report, save_report
from cardsearch.core.errors import CardsearchError


@with_inline_position
@with_evidence
def deal(
    source: OptionalSource = None,
    board: Board = None,
    after: After = None,
    deals: Deals = None,
    seed: Seed = 0,
    form: Form = Format.TABLE,
    **shared: Any,
) -> None:
    """Print, as PBN, the deals that analyze uses with the same options."""
    dealt = cardsearch.deal(source, board=board, after=after, deals=deals, seed=seed, **shared)
    if form is Format.TABLE:
        write(dealt.to_pbn())
    else:
        emit(dealt, form)


def solve(
    source: Source,
    board: Board = None,
    after: After = None,
    every_contract: Annotated[
        bool, Option("--table", help="Declarer's tricks in all 20 contracts, instead of each card's.")
    ] = False,
    jobs: Jobs = None,
    form: Form = Format.TABLE,
) -> None:
    """Count the tricks after each legal card, with all four hands known (double dummy)."""
    from cardsearch.cli.status import Status

    with Status() as status:
        solutions = cardsearch.solve(source, board=board, after=after, table=every_contract, jobs=jobs, progress=status)
    emit(solutions, form)
    for reason in solutions.skipped.values():
        warn(f"skipped: {reason}")


def suit(
    north: Annotated[str, Argument(metavar="NORTH", help="North's cards in the suit: AJ32, aj10x, or - for a void.")],
    south: Annotated[str, Argument(metavar="SOUTH", help="South's cards.")],
    vacant: Annotated[
        tuple[int, int],
        Option(metavar="WEST EAST", help="How many of each defender's cards are not known to be in other suits."),
    ] = (13, 13),
    report: Report = None,
    form: Form = Format.TABLE,
) -> None:
    """Find the best play of one suit, for each number of tricks and on average."""
    check_report(report)
    analysis = cardsearch.suit(north, south, vacant=vacant)
    emit(analysis, form)
    save_report(analysis, report)


def examples(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="The example to print.")] = None,
    form: Form = Format.TABLE,
) -> None:
    """List the bundled scenarios, or print one to start from."""
    listing = cardsearch.examples(name)
    if name is not None and form is Format.TABLE:
        write(listing.texts[name])
    else:
        emit(listing, form)


@with_inline_position
@with_evidence
def odds(
    source: OptionalSource = None,
    board: Board = None,
    after: After = None,
    deals: Annotated[int | None, Option(metavar="N", help="Sample N deals, where the odds cannot be counted.")] = None,
    seed: Seed = 0,
    form: Form = Format.TABLE,
    **shared: Any,
) -> None:
    """Show who has the key cards, how the suits split and where the points are, on what the player knows."""
    emit(cardsearch.odds(source, board=board, after=after, deals=deals, seed=seed, **shared), form)


def boards(
    source: Annotated[
        str, Argument(metavar="FILE", help="A PBN or LIN file, a hand-viewer link, or - for standard input.")
    ],
    board: Board = None,
    form: Form = Format.TABLE,
) -> None:
    """List the boards of a hand record: contracts, results, and how much of each play is there."""
    emit(cardsearch.boards(source, board=board), form)


@with_inline_position
@with_evidence
def position(
    source: OptionalSource = None,
    board: Board = None,
    after: After = None,
    all_hands: Annotated[bool, Option("--all-hands", help="Keep the hands that the player cannot see.")] = False,
    out: Annotated[str | None, Option(metavar="FILE", help="Save it as a new file, rather than print it.")] = None,
    **shared: Any,
) -> None:
    """Print a position as a scenario to edit."""
    text = cardsearch.position(source, board=board, after=after, all_hands=all_hands, **shared)
    if out is None or out == "-":
        write(text)
    else:
        _save(text, Path(out))


def _save(text: str, path: Path) -> None:
    """Write a new file, and never over one, which may be the hand record or hold the user's edits."""
    from cardsearch.formats.writing import write_files

    if os.path.lexists(path):
        raise CardsearchError(f"{path}: this already exists. Choose another name for --out, or remove it.")
    write_files({path: text})
