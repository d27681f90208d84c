"""The `odds` command."""

from typing import Annotated

from typer import Option

from cardsearch.cli.options import After, Board, EvidenceFile, Explanations, Form, Seed, Source, Where
from cardsearch.cli.output import Format, emit


def odds(
    source: Source,
    board: Board = None,
    after: After = None,
    evidence: EvidenceFile = None,
    where: Where = None,
    explanations: Explanations = False,
    deals: Annotated[int | None, Option(metavar="N", help="Sample N deals, where the odds cannot be counted.")] = None,
    seed: Seed = 0,
    form: Form = Format.TABLE,
) -> None:
    """Show who has the key cards, how the suits split and where the points are, on what the player knows."""
    from cardsearch.api import odds as api

    found = api.odds(
        source,
        board=board,
        after=after,
        evidence=evidence,
        where=where,
        explanations=explanations,
        deals=deals,
        seed=seed,
    )
    emit(found, form)
