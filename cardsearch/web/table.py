"""One position: its table, its values, and saving it."""

import re
from dataclasses import replace
from functools import partial
from threading import Event

from starlette.requests import Request
from starlette.responses import Response

from cardsearch.api.bridge import position
from cardsearch.api.reports import report_of
from cardsearch.core.errors import cautions_kept
from cardsearch.core.running.runner import Runner, Watch
from cardsearch.report.files import html_of
from cardsearch.results.analyze import Analysis
from cardsearch.results.bridge.table import card_values
from cardsearch.results.page import REPORT, Block, Diagram, Plot, Points, Section
from cardsearch.web.address import sitting_in
from cardsearch.web.fields import in_page_words
from cardsearch.web.pages import page, rendered
from cardsearch.web.searches import News, searches_of


def show(request: Request) -> Response:
    sitting = sitting_in(request.query_params)
    with cautions_kept():  # They were shown as the hand was brought.
        scene = sitting.scene()
        return page("table.html", sitting=sitting, scene=scene, practice=sitting.as_declarer_knows(scene))


def values(request: Request) -> Response:
    def job(watch: Watch, cancel: Event) -> News:
        with cautions_kept() as cautions:
            return _news(_analysis(request, watch, cancel), cautions, final=True)

    return searches_of(request).stream(job, partial(_news, cautions=[], final=False))


def scenario(request: Request) -> Response:
    with cautions_kept():
        text = position(saved := sitting_in(request.query_params).scenario(), all_hands=True)
    return Response(text, headers={"Content-Disposition": f'attachment; filename="{_stem(saved.title)}.toml"'})


def report(request: Request) -> Response:
    def job(watch: Watch, cancel: Event) -> News:
        result = _analysis(request, watch, cancel)
        return {"report": html_of(report_of(result, Runner(cancel=cancel))), "name": f"{_stem(result.title)}.html"}

    return searches_of(request).stream(job)


def _stem(title: str) -> str:
    """A file's name, of characters that are safe in a header."""
    return "-".join(re.findall("[a-z0-9]+", title.lower()[:60])) or "position"


def _analysis(request: Request, watch: Watch, cancel: Event) -> Analysis:
    result = sitting_in(request.query_params).analysis(watch, cancel)
    Runner(cancel=cancel).raise_if_stopped()  # Nobody is waiting for its words.
    return result


def _news(result: Analysis, cautions: list[str], final: bool) -> News:
    """The table stands in for the position's diagram. Its cards carry the values, so the line comes before those."""
    if final:
        shown = result.page()
        situation, worth, *told, trust = shown.on(REPORT)
        known = [block for block in situation.blocks if not isinstance(block, Diagram)]
        sections = [*told, worth, trust]
    else:
        shown, known = result.preview(), [Points(result.evidence)] * bool(result.evidence)
        sections = [*([Section("The best line so far", [result.line.text])] if result.line else []), *shown.on(REPORT)]
    parts = {
        "news": rendered("values.html", summary=shown.summary, sections=map(_folded, sections), cautions=cautions),
        "known": rendered("known.html", blocks=known),
    }
    return {"cards": card_values(result.findings), "html": {name: in_page_words(html) for name, html in parts.items()}}


def _folded(section: Section) -> tuple[Section, list[Block]]:
    """The example of a line is kept apart, so that its hands are not taken for the real ones."""
    blocks: list[Block] = [block for block in section.blocks if not isinstance(block, Plot)]
    first = next(
        (place for place, block in enumerate(blocks) if isinstance(block, Diagram) and section.run_in), len(blocks)
    )
    return replace(section, blocks=blocks[:first]), blocks[first:]
