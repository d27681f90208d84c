"""A document as files."""

from pathlib import Path

from cardsearch.report.html import html_of
from cardsearch.report.plots import svg_of
from cardsearch.results.page import Document
from cardsearch.results.result import csv_text


def files_of(document: Document, folder: Path) -> dict[Path, str]:
    """The page, each plot as SVG and each table as CSV."""
    files = {folder / "index.html": html_of(document)}
    files |= {folder / f"{plot.name}.svg": svg_of(plot) for plot in document.plots}
    return files | {folder / f"{name}.csv": text for name, text in _csv_texts(document).items()}


def files_beside(document: Document, page: Path) -> dict[Path, str]:
    """Each table as CSV, named after the page; and last the page, so that it is never newer than they are."""
    tables = {page.with_name(f"{page.stem}-{name}.csv"): text for name, text in _csv_texts(document).items()}
    return tables | {page: html_of(document)}


def _csv_texts(document: Document) -> dict[str, str]:
    return {
        name: csv_text({str(column): table[column].tolist() for column in table})
        for name, table in document.tables.items()
    }
