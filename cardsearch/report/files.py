"""A page as files."""

from pathlib import Path

from cardsearch.report.html import html_of
from cardsearch.report.plots import svg_of
from cardsearch.results.page import Page
from cardsearch.results.result import csv_text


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
