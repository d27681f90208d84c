"""Evidence that is added to a position from outside its source."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from cardsearch.core.errors import CardsearchError, located
from cardsearch.formats.records.boards import Board
from cardsearch.formats.records.explanations import explained_evidence
from cardsearch.formats.sources import Source
from cardsearch.formats.text import read_text
from cardsearch.formats.toml import read_toml
from cardsearch.tricks.evidence import Evidence
from cardsearch.tricks.scenario import Scenario

EvidenceSource: TypeAlias = Source | Mapping[str, Any]
"""A TOML file of evidence keys, or those keys in a dict."""


def with_evidence(
    scenario: Scenario,
    board: Board | None = None,
    evidence: EvidenceSource | None = None,
    where: str | None = None,
    explanations: bool = False,
) -> Scenario:
    """The scenario with more evidence, all of which must hold. `explanations` are those of the board's calls."""
    if evidence is not None:
        scenario = _with_keys(scenario, evidence)
    if where:
        from cardsearch.formats.bridge.conditions import parse_condition  # lark is slow to import

        if not isinstance(where, str):
            raise CardsearchError(f'where is {where!r}. Give a condition as text: "hcp(south) >= 15".')
        with located("--where"):
            condition = parse_condition(where, scenario.size)
            scenario = replace(scenario, evidence=scenario.evidence & Evidence(where=condition))
    if explanations:  # last, so that they give way to what the user states
        if board is None:
            raise CardsearchError(f"{scenario.source}: a scenario has no auction. Leave out --explanations.")
        explained = explained_evidence(board.explanations, scenario.layout())
        scenario = replace(scenario, evidence=scenario.evidence & explained)
    return scenario


def _with_keys(scenario: Scenario, evidence: EvidenceSource) -> Scenario:
    from cardsearch.formats.bridge.scenario_file import build_evidence  # pydantic is slow to import

    if isinstance(evidence, Mapping):
        name, keys, origins = "evidence", evidence, []
    elif isinstance(evidence, str | os.PathLike):
        with located(name := os.fspath(evidence)):
            keys, origins = read_toml(read_text(Path(name))), [f"Evidence was added from {name}."]
    else:
        raise CardsearchError(f"evidence is {evidence!r}. Give the path of a TOML file, or its keys in a dict.")
    added = build_evidence(keys, name, scenario.size, scenario.unseen | sum(filter(None, scenario.hands)))
    with located(name):
        return replace(scenario, evidence=scenario.evidence & replace(added, origins=tuple(origins)))
