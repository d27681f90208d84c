"""A result as people read it, before it is set for a terminal, a prompt, a notebook or a browser."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from typing import TYPE_CHECKING, TypeAlias

from cardsearch.core.words import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


BEST = " *"
"""Follows the best figure of a column."""


@dataclass(frozen=True)
class Sheet:
    """Plain text throughout: whoever sets it must escape it."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    sentences: Sequence[str] = ()
    sequel: "Sheet | None" = None

    def text(self) -> str:
        grid = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in grid]
        text = "\n".join(printable(line) for line in (self.title, *table, *self.sentences) if line)
        return f"{text}\n\n{self.sequel.text()}" if self.sequel else text

    def html(self) -> str:
        def tags(name: str, texts: Sequence[str]) -> str:
            return "".join(f"<{name}>{escape(printable(text))}</{name}>" for text in texts)

        caption = tags("caption", [self.title] if self.title else [])
        body = "".join(f"<tr>{tags('td', row)}</tr>" for row in self.rows)
        table = f"<table>{caption}<thead><tr>{tags('th', self.header)}</tr></thead><tbody>{body}</tbody></table>"
        # Jupyter would otherwise typeset text between dollar signs as mathematics.
        html = f'<div class="tex2jax_ignore mathjax_ignore">{table}{tags("p", self.sentences)}</div>'
        return html + self.sequel.html() if self.sequel else html


@dataclass(frozen=True)
class Plot:
    """One pair of axes, narrow enough to read on a phone. Plots that follow one another are set side by side."""

    name: str
    """Fit for a file, and unique in its document."""
    caption: str
    draw: "Callable[[Axes], None]"
    height: float = 3.2
    """In inches, against a width of 4.8."""


@dataclass(frozen=True)
class Diagram:
    """Hands round a table. Diagrams that follow one another are set side by side."""

    hands: Mapping[str, tuple[str, Sequence[str]]]
    """By the seat's letter: a heading, and a line for each suit. A hidden hand has no lines."""
    caption: str = ""
    lines: Sequence[str] = ()
    """What the hands do not show."""
    marked: str = ""
    """A card to pick out, such as `♠Q`."""


@dataclass(frozen=True)
class Points:
    """A list."""

    points: Sequence[str]


Block: TypeAlias = str | Plot | Sheet | Diagram | Points
"""A string is a paragraph, and a sheet is a table."""


@dataclass(frozen=True)
class Section:
    heading: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    summary: str
    """What it found, in a sentence or two. Indexes show it, with the first plot."""
    sections: Sequence[Section]
    tables: "Mapping[str, DataFrame]" = field(default_factory=dict)
    """What the prose and the plots were computed from. Each is written as CSV."""
    command: str = ""
    """What reproduces it, the seed included."""
    seed: int | None = None
    chapters: "Sequence[Document]" = ()
    """They follow the sections, after an index. Their tables are not written, and they have no chapters."""

    @property
    def plots(self) -> list[Plot]:
        own = [block for section in self.sections for block in section.blocks if isinstance(block, Plot)]
        return own + [plot for chapter in self.chapters for plot in chapter.plots]


def indexed_document(title: str, documents: Sequence[Document], summary: str = "") -> Document:
    """Tables of one name are joined, under the columns `part` and `title`. A plot's name starts with its part."""
    from pandas import DataFrame, concat

    parts: dict[str, list[DataFrame]] = {}
    chapters: list[Document] = []
    for document in documents:
        for name, table in document.tables.items():
            labels = DataFrame({"part": len(chapters) + 1, "title": document.title}, index=table.index)
            # As objects, whole numbers stay whole beside the gaps that another part's columns leave.
            own = table.drop(columns=list(labels), errors="ignore").astype(object)
            parts.setdefault(name, []).append(concat([labels, own], axis=1))
        for chapter in _chapters(document):
            chapters.append(_numbered(chapter, len(chapters) + 1))
    tables = {name: concat(each, ignore_index=True) for name, each in parts.items()}
    seeds = {document.seed for document in documents} - {None}
    return Document(title, summary, [], tables, seed=seeds.pop() if len(seeds) == 1 else None, chapters=chapters)


def _chapters(document: Document) -> list[Document]:
    """An index has one level."""
    return [replace(document, chapters=()), *document.chapters]


def _numbered(document: Document, number: int) -> Document:
    sections = [
        Section(
            section.heading,
            [
                replace(each, name=f"{number}-{each.name}") if isinstance(each, Plot) else each
                for each in section.blocks
            ],
        )
        for section in document.sections
    ]
    return replace(document, sections=sections)
