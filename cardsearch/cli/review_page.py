"""The page that `review` prints for a person."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from cardsearch.analysis.replay import Replay
from cardsearch.cli.diagram import compass
from cardsearch.cli.output import table, text
from cardsearch.cli.page import evidence_paragraph
from cardsearch.results.bridge.position_text import contract_line
from cardsearch.results.page import Sheet
from cardsearch.results.review import Review, commentary
from cardsearch.tricks.view import Objective

_TRICKS = "--objective tricks judges the play for overtricks and undertricks too."
_REPORT = "Add --report board.html for a page to keep or send, which explains the worst mistakes."


def review_page(review: Review, has_report: bool) -> list[RenderableType]:
    evidence = [commentary.evidence(replay) for replay in review.boards]
    shared = evidence[0] if evidence and evidence.count(evidence[0]) == len(evidence) else None
    page: list[RenderableType] = []
    for replay, own in zip(review.boards, evidence, strict=True):
        page += _board(replay)
        page += [] if shared else [evidence_paragraph(own)]
    page += [evidence_paragraph(shared)] if shared else []
    remarks = [*map(text, review.omissions), *(text(line, "dim") for line in _legend(review))]
    if not has_report and any(map(commentary.cards_that_matter, review.boards)):
        remarks.append(text(_REPORT))
    return [*page, Group(*remarks)] if remarks else page


def _board(replay: Replay) -> Iterator[RenderableType]:
    record = replay.record
    start, stakes = record.start, record.stakes
    heading = [text(start.title, "bold")] if start.title else []
    yield Group(*heading, text(f"{contract_line(stakes, record.play.trump)} {commentary.result_line(record)}"))
    yield compass(record.open_view(0).layout, stakes.dummy)
    yield text(commentary.summary(replay), "bold")
    if rows := commentary.rows(replay):
        yield table(Sheet("", commentary.HEADER, rows))
    yield from map(text, commentary.notes(replay))


def _legend(review: Review) -> Iterator[str]:
    """Only what the page has used."""
    shown = [(each.record, card) for each in review.boards for card in commentary.cards_that_matter(each)]
    for_contract = [card for record, card in shown if record.start.objective is Objective.CONTRACT]
    if any(card.judgement and card.judgement.cost.amount for card in for_contract):
        yield commentary.CHANCES
    if any(card.judgement and card.judgement.cost.stderr for _, card in shown):
        yield "± is one standard error."
    if any(card.judgement and not card.judgement.in_belief for each in review.boards for card in each.cards):
        yield commentary.AVERAGE_CAUTION
    if any(card.hindsight and card.hindsight.tricks and not card.hurt for card in for_contract):
        yield _TRICKS
