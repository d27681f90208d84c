"""Evidence that is added to a position from outside its source. All of it must hold."""

import os
from collections.abc import Mapping
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from cardsearch.core.errors import CardsearchError, located
from cardsearch.core.figures import Note
from cardsearch.formats.nested import read_toml
from cardsearch.formats.records.boards import Board
from cardsearch.formats.records.explanations import explained_evidence
from cardsearch.formats.request import AddedEvidence, each_of
from cardsearch.formats.text import read_text
from cardsearch.tricks.scenario import Scenario


class Origin(Enum):
    """The kinds of note on where added evidence came from."""

    FILE = auto()


def with_stated(scenario: Scenario, added: AddedEvidence) -> Scenario:
    """Add what the user states, which is the same at every card."""
    for evidence in each_of(added.evidence):
        scenario = _with_keys(scenario, evidence)
    for where in filter(None, each_of(added.where)):
        scenario = _with_script(scenario, where)
    return scenario


def with_inferred(scenario: Scenario, added: AddedEvidence, board: Board | None) -> Scenario:
    """Add what the board tells the player to move. It gives way to what is stated, and to the cards seen."""
    if not added.explanations:
        return scenario
    if board is None:
        raise CardsearchError(f"{scenario.source}: a scenario has no auction. Leave out --explanations.")
    return scenario.given(explained_evidence(board.explanations, scenario.layout()))


def _with_keys(scenario: Scenario, evidence: object) -> Scenario:
    from cardsearch.formats.bridge.scenario_file import build_evidence  # pydantic is slow to import

    if isinstance(evidence, Mapping):
        name, keys, origins = "evidence", evidence, []
    elif isinstance(evidence, str | os.PathLike):
        with located(name := os.fspath(evidence)):
            keys, origins = read_toml(read_text(Path(name))), [Note(Origin.FILE, {"name": name})]
    else:
        raise CardsearchError(f"evidence is {evidence!r}. Give the path of a TOML file, or its keys in a dict.")
    added = build_evidence(keys, name, scenario.size, scenario.unseen | sum(filter(None, scenario.hands)))
    with located(name):
        return scenario.given(replace(added, origins=tuple(origins)))


def _with_script(scenario: Scenario, where: object) -> Scenario:
    from cardsearch.formats.bridge.dealer_script import parse_script  # lark is slow to import

    if not isinstance(where, str):
        raise CardsearchError(f'where is {where!r}. Give a condition as text: "hcp(south) >= 15".')
    with located("--where"):
        evidence, printing = parse_script(where, scenario.size)
    if (own := scenario.printing.vulnerable) is not None:
        printing = printing.under(own)
    elif scenario.stakes and printing.vulnerable:
        scenario = replace(scenario, stakes=replace(scenario.stakes, vulnerable=printing.vulnerable))
    stated = {name: value for name, value in printing._asdict().items() if value is not None}
    return replace(scenario.given(evidence), printing=scenario.printing._replace(**stated))
