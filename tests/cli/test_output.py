import io
import sys

import pytest

from cardsearch.cli import output
from cardsearch.cli.terminal import show
from cardsearch.results.page import Cell, Page, sheet

ROWS = [["♦10", Cell(0.6429, "64.29% ± 1.25", best=True), "35.71%"], ["♠K", "57.14%", ""]]
PAGE = Page([sheet("", ["Play", "Clairvoyant", "Belief"], ROWS)])


def printed(monkeypatch, encoding, printing):
    stream = io.TextIOWrapper(io.BytesIO(), encoding, newline="\n")
    monkeypatch.setattr(sys, "stdout", stream)
    monkeypatch.setattr(sys, "stderr", None)
    output.open_streams()
    printing()
    return stream.buffer.getvalue()


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
@pytest.mark.parametrize("columns", [14, 26, 27, 30, 80])
def test_no_number_or_word_is_broken_to_fit_a_narrow_console(columns, encoding, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    page = printed(monkeypatch, encoding, lambda: show(PAGE)).decode(encoding)
    assert max(map(len, page.splitlines())) <= columns
    assert {"Clairvoyant", "D10", "SK", "64.29%", "1.25", "35.71%", "57.14%"} <= set(page.replace(":", "").split())


@pytest.mark.parametrize(("chosen", "expected"), [("", "é ♠".encode()), ("cp1252", b"\xe9 S")])
def test_a_file_is_written_as_utf8_unless_the_user_names_an_encoding(chosen, expected, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", chosen)
    assert printed(monkeypatch, "cp1252", lambda: output.write("é ♠")) == expected
