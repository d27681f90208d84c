"""The page that `analyze` prints for a person."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding

from cardsearch.cli.diagram import compass
from cardsearch.cli.output import table, text
from cardsearch.games.position import GamePosition
from cardsearch.results.analyze import Analysis
from cardsearch.results.analyze.advice import NO_AUCTION, basis
from cardsearch.results.bridge.position_text import contract_line, game_situation, legend, measure, situation
from cardsearch.results.page import Sheet
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.view import Objective


def analysis_page(analysis: Analysis) -> list[RenderableType]:
    position = analysis.findings.position
    if isinstance(position, GamePosition):
        return _game_page(analysis, position)
    assert isinstance(position, TrickPosition)
    view = position.view
    sheet = analysis.sheet()
    remarks = [basis(analysis.findings), *analysis.notes]
    averages = analysis.findings.averages
    all_tie = averages is not None and len(averages.best) == len(position.actions) and len(position.equals) > 1
    if all_tie and view.objective is Objective.CONTRACT:
        remarks.append("Every card has the same average. --objective tricks may tell them apart.")
    if analysis.plan:
        remarks.append("The plan is shown only as it begins. --format json has all of it.")
    heading = [text(sheet.title, "bold")] if sheet.title else []
    return [
        Group(*heading, text(contract_line(view.stakes, view.layout.play.trump))),
        compass(view.layout, view.stakes.dummy),
        Group(*map(text, situation(view))),
        evidence_paragraph(analysis.evidence),
        Group(text(f"{measure(view)}:"), table(sheet)),
        text(analysis.verdict, "bold"),
        *_explanations(analysis, sheet.sequel),
        Group(*map(text, remarks), *(text(line, "dim") for line in legend(analysis.findings))),
    ]


def evidence_paragraph(sentences: Sequence[str]) -> RenderableType:
    if NO_AUCTION in sentences:
        return text(" ".join(sentences))
    return Group(text("Evidence, about the hands before the play:"), Padding.indent(Group(*map(text, sentences)), 2))


def _game_page(analysis: Analysis, position: GamePosition) -> list[RenderableType]:
    sheet = analysis.sheet()
    return [
        text(sheet.title, "bold"),
        text(game_situation(position)),
        table(sheet),
        text(analysis.verdict, "bold"),
        Group(
            *map(text, [basis(analysis.findings), *analysis.notes]),
            *(text(line, "dim") for line in legend(analysis.findings)),
        ),
    ]


def _explanations(analysis: Analysis, reason: Sheet | None) -> Iterator[RenderableType]:
    if analysis.plan:
        yield text(f"The plan: {analysis.plan.line}")
    if reason:
        yield text(reason.title)
        yield table(reason)
        yield from map(text, reason.sentences)
