"""A page as files: one self-contained HTML file, with its plots as SVG and its tables as CSV."""

import re
import shlex
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count, groupby
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from cardsearch.core import VERSION
from cardsearch.core.words import printable
from cardsearch.report.plots import svg_of
from cardsearch.results.page import REPORT, Block, Cell, Outline, Page, Plot, is_best, shown
from cardsearch.results.result import csv_text

LONGEST_FIGURE = 20
"""A cell with more letters is prose, and may wrap."""


def html_of(page: Page) -> str:
    numbers = count(1)
    template = templates().get_template("page.html")
    return template.render(
        page=page, REPORT=REPORT, version=VERSION, inline=lambda plot: _inline(plot, f"plot{next(numbers)}-")
    )


@cache
def templates(*packages: str) -> Environment:
    """Those of a report, and of other packages that draw its blocks."""
    loader = ChoiceLoader([PackageLoader(package) for package in (*packages, "cardsearch.report")])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters.update(cards=_cards, cell_kind=_cell_kind, printable=printable, runs=_runs)
    environment.filters.update(shown=shown, typed=shlex.join)
    return environment


def _cards(text: str) -> Markup:
    """The text, escaped, with hearts and diamonds in red. A figure stays on one line with its error."""
    marked = re.sub(r"[-\d.%]+ ± [\d.]+", r'<span class="estimate">\g<0></span>', str(escape(printable(text))))
    return Markup(re.sub("[♥♦]", r'<span class="red">\g<0></span>', marked))


def _cell_kind(cell: str | Cell) -> str:
    if isinstance(cell, Outline):
        return "outline"
    return " ".join(["best"] * is_best(cell) + ["prose"] * (len(shown(cell)) > LONGEST_FIGURE))


def _runs(blocks: Sequence[Block]) -> Iterator[tuple[str, list[Block]]]:
    """Neighbours of one kind. A lone plot and the table after it are a `Pair`, and share a row where they fit."""
    runs = [(kind.__name__, list(run)) for kind, run in groupby(blocks, type)]
    while runs:
        kind, run = runs.pop(0)
        if kind == "Plot" and len(run) == 1 and runs and runs[0][0] == "Table":
            yield "Pair", [*run, runs[0][1].pop(0)]
        else:
            yield kind, run


def _inline(plot: Plot, prefix: str) -> Markup:
    """All the plots of a page share one set of ids. Only tags are changed: a label's own brackets are escaped."""
    svg = svg_of(plot).partition("<svg")[2]
    svg = re.sub("<[^>]*>", lambda tag: re.sub(r'\bid="|href="#|url\(#', rf"\g<0>{prefix}", tag[0]), svg)
    return Markup('<svg role="img" aria-label="{}"').format(printable(plot.caption)) + Markup(svg)


def files_of(page: Page, folder: Path) -> dict[Path, str]:
    """The page, each plot as SVG and each table as CSV."""
    files = {folder / "index.html": html_of(page)}
    files |= {folder / f"{plot.name}.svg": svg_of(plot) for plot in page.plots}
    return files | {folder / f"{name}.csv": text for name, text in _csv_texts(page).items()}


def files_beside(page: Page, path: Path) -> dict[Path, str]:
    """Each table as CSV, named after the page; and last the page, so that it is never newer than they are."""
    tables = {path.with_name(f"{path.stem}-{name}.csv"): text for name, text in _csv_texts(page).items()}
    return tables | {path: html_of(page)}


def _csv_texts(page: Page) -> dict[str, str]:
    return {
        name: csv_text({str(column): table[column].tolist() for column in table})
        for name, table in page.frames().items()
    }
