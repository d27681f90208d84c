"""The page that `analyze` prints for a person."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from rich.console import Group, RenderableType
from rich.padding import Padding

from cardsearch.analysis.advice import NO_AUCTION, basis
from cardsearch.analysis.analysis import Analysis
from cardsearch.analysis.sheet import Sheet
from cardsearch.cli.diagram import compass, contract_line, situation
from cardsearch.cli.output import table, text
from cardsearch.games.position import GamePosition
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.view import Objective, View

_MEASURES = {
    Objective.TRICKS: "The tricks that your side takes in all, on average",
    Objective.SCORE: "Your side's score, on average",
    Objective.IMPS: "The IMPs gained against the other cards, on average",
    Objective.MATCHPOINTS: "The share of the matchpoints against the other cards",
}

_LEGEND = (
    "Clairvoyant: what the card is worth if you could then see all four hands.",
    "Belief: what it is worth if you must find one plan without seeing them.",
    "* marks the best. In both columns the opponents see every card.",
)
_GAME_LEGEND = (
    "Clairvoyant: what the action is worth if you could then see everything.",
    "Belief: what it is worth if you must find one plan without seeing that.",
    "* marks the best. In both columns the other players see everything.",
)
_EQUILIBRIUM_LEGEND = "Equilibrium: what it is worth if both sides play best, each in the dark."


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
        Group(text(f"{_measure(view)}:"), table(sheet)),
        text(analysis.verdict, "bold"),
        *_explanations(analysis, sheet.sequel),
        Group(*map(text, remarks), *(text(line, "dim") for line in _LEGEND)),
    ]


def evidence_paragraph(sentences: Sequence[str]) -> RenderableType:
    if NO_AUCTION in sentences:
        return text(" ".join(sentences))
    return Group(text("Evidence, about the hands before the play:"), Padding.indent(Group(*map(text, sentences)), 2))


def _game_page(analysis: Analysis, position: GamePosition) -> list[RenderableType]:
    """The history holds what is hidden, so the page shows the mover's view instead."""
    sheet, scenario = analysis.sheet(), position.scenario
    seen = scenario.game.view(scenario.state, position.mover)
    legend = [*_GAME_LEGEND, *([_EQUILIBRIUM_LEGEND] if analysis.findings.equilibrium else [])]
    return [
        text(sheet.title, "bold"),
        text(f"Player {position.player} is to move, and has seen: {shorten(str(seen), 300, placeholder=' ...')}"),
        table(sheet),
        text(analysis.verdict, "bold"),
        Group(*map(text, [basis(analysis.findings), *analysis.notes]), *(text(line, "dim") for line in legend)),
    ]


def _explanations(analysis: Analysis, reason: Sheet | None) -> Iterator[RenderableType]:
    if analysis.plan:
        yield text(f"The plan: {analysis.plan.line}")
    if reason:
        yield text(reason.title)
        yield table(reason)
        yield from map(text, reason.sentences)


def _measure(view: View) -> str:
    if view.utility:
        return "Your side's expected utility"
    if view.objective is not Objective.CONTRACT:
        return _MEASURES[view.objective]
    if view.stakes.whist or (view.declaring and view.stakes.contract is None):
        return "The chance of taking the tricks you need"
    return f"The chance of {'making' if view.declaring else 'beating'} the contract"
