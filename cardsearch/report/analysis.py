"""The report of `analyze`. A section that does not apply to the position is left out."""

import shlex
from collections.abc import Iterator

from pandas import DataFrame

from cardsearch.analysis.breakdown import key_card
from cardsearch.core.position import Solved
from cardsearch.games.position import GamePosition
from cardsearch.results.analyze import Analysis
from cardsearch.results.analyze.advice import basis
from cardsearch.results.analyze.breakdown import key_card_section, tricks_section
from cardsearch.results.analyze.values import (
    FIRST_POINT,
    convergence_plot,
    convergence_table,
    values_plot,
    values_sheet,
)
from cardsearch.results.bridge.position_text import (
    contract_line,
    evidence_blocks,
    game_situation,
    layout_diagrams,
    position_diagram,
    situation,
)
from cardsearch.results.page import Block, Document, Section
from cardsearch.tricks.belief.reason import Guess
from cardsearch.tricks.position import TrickPosition


def analysis_document(analysis: Analysis, tricks: Solved | None) -> Document:
    """`tricks` is what `breakdown.count_tricks` found."""
    findings, solved = analysis.findings, analysis.findings.solved
    guess = analysis.reason if isinstance(analysis.reason, Guess) else None
    tables = {"actions": analysis.actions, "deals": analysis.per_deal}
    sections = [Section("The position", list(_position(analysis))), _values(analysis, tables["actions"])]
    if analysis.plan:
        sections.append(Section("The plan", [analysis.plan.line]))
    if guess:
        examples = "These layouts are examples, as the cards would lie now. The card to be guessed is marked."
        sections.append(Section("The guess", [guess.summary, *layout_diagrams(guess), guess.parting, examples]))
    if key := key_card(findings, guess.guess if guess else None):
        section, tables["key-card"] = key_card_section(findings, key)
        sections.append(section)
    if tricks:
        section, tables["tricks"] = tricks_section(findings, tricks)
        sections.append(section)
    elif solved and isinstance(findings.position, TrickPosition):
        sections.append(Section("How many tricks", ["Time ran out before the tricks were counted."]))
    trust: list[Block] = [basis(findings), *analysis.notes]
    if solved and not solved.enumerated and findings.used > FIRST_POINT:
        tables["convergence"] = convergence_table(findings, solved)
        trust.append(convergence_plot(findings, tables["convergence"]))
    trust.append("Clairvoyant and belief both let the opponents see everything, so neither predicts real results.")
    sections.append(Section("How far to trust this", trust))
    title = analysis.title or "What to play"
    return Document(title, analysis.verdict, sections, tables, shlex.join(analysis.command), findings.seed)


def _position(analysis: Analysis) -> Iterator[Block]:
    position = analysis.findings.position
    if isinstance(position, GamePosition):
        yield game_situation(position)
    elif isinstance(position, TrickPosition):
        view = position.view
        yield position_diagram(view, contract_line(view.stakes, view.layout.play.trump), list(situation(view)))
        yield from evidence_blocks(analysis.evidence)


def _values(analysis: Analysis, actions: DataFrame) -> Section:
    findings = analysis.findings
    plots: list[Block] = [values_plot(findings, actions)] if findings.solved else []
    choice = "card" if isinstance(findings.position, TrickPosition) else "action"
    return Section(f"What each {choice} is worth", [*plots, values_sheet(analysis)])
