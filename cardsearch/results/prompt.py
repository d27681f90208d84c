"""A page at Python's prompt, and in a notebook: its first table and its sentences, and then its other tables."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape
from itertools import pairwise

from cardsearch.core.words import printable
from cardsearch.results.page import PROMPT, Block, Page, Table, shown


def as_text(page: Page) -> str:
    def text(table: Table) -> str:
        grid = [table.header, *(list(map(shown, row)) for row in table.rows)]
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in grid]
        return "\n".join(printable(line) for line in (table.caption, *lines, *table.notes) if line)

    return "\n\n".join(map(text, _tables(page)))


def as_html(page: Page) -> str:
    def tags(name: str, texts: Iterable[str]) -> str:
        return "".join(f"<{name}>{escape(printable(text))}</{name}>" for text in texts)

    def html(table: Table) -> str:
        head = f"{tags('caption', filter(None, [table.caption]))}<thead><tr>{tags('th', table.header)}</tr></thead>"
        body = "".join(f"<tr>{tags('td', map(shown, row))}</tr>" for row in table.rows)
        # Jupyter would otherwise typeset text between dollar signs as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><table>{head}<tbody>{body}</tbody></table>'
            f"{tags('p', table.notes)}</div>"
        )

    return "".join(map(html, _tables(page)))


def _tables(page: Page) -> Iterator[Table]:
    """The paragraphs before a table become its caption, and those after it its notes."""
    groups: list[list[Block]] = [[]]
    for section in page.on(PROMPT):
        tables = [place for place, block in enumerate(section.blocks) if isinstance(block, Table)]
        for start, end in pairwise([0, *tables[1:], None]):
            if tables and any(isinstance(block, Table) for block in groups[0]):
                groups.append([])
            groups[-1 if tables else 0] += section.blocks[start:end]
    for blocks in groups:
        [(place, table)] = [(place, block) for place, block in enumerate(blocks) if isinstance(block, Table)]
        before, after = ([each for each in part if isinstance(each, str)] for part in (blocks[:place], blocks[place:]))
        yield replace(table, caption=" ".join(before), notes=[*table.notes, *after])
