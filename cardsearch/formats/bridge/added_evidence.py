"""Evidence that is added to a position from outside its source. All of it must hold."""

import os
from collections.abc import Mapping
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from cardsearch.core.errors import CardsearchError, caution, located
from cardsearch.core.figures import Note
from cardsearch.formats.bridge.conditions_functions import NO_ROLES, Roles, roles_of
from cardsearch.formats.bridge.shown import parse_shown
from cardsearch.formats.nested import read_toml
from cardsearch.formats.records.boards import Board
from cardsearch.formats.records.explanations import explained_evidence
from cardsearch.formats.request import AddedEvidence, each_of
from cardsearch.formats.text import read_text
from cardsearch.tricks.auction import Auction
from cardsearch.tricks.cards import Seat
from cardsearch.tricks.evidence import Evidence
from cardsearch.tricks.rules import FULL_HAND
from cardsearch.tricks.scenario import Scenario


class Origin(Enum):
    """The kinds of note on where added evidence came from."""

    FILE = auto()


class Unread(Enum):
    """The kinds of note on why an auction is not evidence, where the user has not asked for that."""

    STATED, ILLEGAL, OTHER_CONTRACT, ENDING = range(4)


def with_stated(scenario: Scenario, added: AddedEvidence, board: Board | None, player: Seat | None) -> Scenario:
    """Add what the user states, and the board's auction. Those are the same at every card.

    In a condition, `partner` is the partner of `player`.
    """
    roles = roles_of(scenario.stakes.declarer, scenario.play.first_leader, player) if scenario.stakes else NO_ROLES
    for evidence in each_of(added.evidence):
        scenario = _with_keys(scenario, evidence, roles)
    for where in filter(None, each_of(added.where)):
        scenario = _with_script(scenario, where, roles)
    with located("--shown"):
        shown = [each for text in each_of(added.shown) for each in parse_shown(text)]
    scenario = replace(scenario, shown=(*scenario.shown, *shown))
    if scenario.shown and scenario.size < FULL_HAND:
        raise CardsearchError(
            f"{scenario.source}: `shown` describes hands of 13 cards, and this is an ending. Use [constraints] instead."
        )
    if not isinstance(added.infer, bool | None):
        raise CardsearchError(f"infer is {added.infer!r}. Use True or False, or leave it out.")
    if added.infer is not None:  # Any earlier reason for not inferring is looked for afresh.
        origins = tuple(note for note in scenario.evidence.origins if not isinstance(note.kind, Unread))
        scenario = replace(scenario, infer=added.infer, evidence=replace(scenario.evidence, origins=origins))
    if board and board.auction and not scenario.auction:
        scenario = _with_recorded_auction(scenario, added, board.auction, board.auction_to_contract)
    if scenario.auction and scenario.size < FULL_HAND:
        return _unread(scenario, Unread.ENDING)
    if scenario.infer and scenario.inference is None:
        caution(f"{scenario.source}: nothing is inferred, since that needs a whole deal with an auction or a contract.")
    return scenario


def _with_recorded_auction(
    scenario: Scenario, added: AddedEvidence, written: Auction, whole: Auction | None
) -> Scenario:
    """Evidence that is added to a record is taken to say what its auction showed."""
    if any(written.faults()):
        return _unread(scenario, Unread.ILLEGAL)
    if whole is None:
        return _unread(scenario, Unread.OTHER_CONTRACT)
    scenario = replace(scenario, auction=whole)
    if scenario.infer is None and (each_of(added.evidence) or added.where or added.explanations):
        return replace(scenario if added.explanations else _unread(scenario, Unread.STATED), infer=False)
    return scenario


def _unread(scenario: Scenario, why: Unread) -> Scenario:
    said = scenario.infer is False or Note(why) in scenario.evidence.origins
    return scenario if said else scenario.given(Evidence(origins=(Note(why),)))


def with_explained(scenario: Scenario, added: AddedEvidence, board: Board | None) -> Scenario:
    """Add what the explanations tell the player to move. It gives way to what is stated, and to the cards seen."""
    if not added.explanations:
        return scenario
    if board is None:
        raise CardsearchError(f"{scenario.source}: a scenario has no explanations of calls. Leave out --explanations.")
    return scenario.given(explained_evidence(board.explanations, scenario.layout()))


def _with_keys(scenario: Scenario, evidence: object, roles: Roles) -> Scenario:
    from cardsearch.formats.bridge.scenario_file import build_evidence  # slow to import

    if isinstance(evidence, Mapping):
        name, keys, origins = "evidence", evidence, []
    elif isinstance(evidence, str | os.PathLike):
        with located(name := os.fspath(evidence)):
            keys, origins = read_toml(read_text(Path(name))), [Note(Origin.FILE, {"name": name})]
    else:
        raise CardsearchError(f"evidence is {evidence!r}. Give the path of a TOML file, or its keys in a dict.")
    added = build_evidence(keys, name, scenario.size, scenario.unseen | sum(filter(None, scenario.hands)), roles)
    with located(name):
        return scenario.given(replace(added, origins=tuple(origins)))


def _with_script(scenario: Scenario, where: object, roles: Roles) -> Scenario:
    from cardsearch.formats.bridge.dealer_script import parse_script  # lark is slow to import

    if not isinstance(where, str):
        raise CardsearchError(f'where is {where!r}. Give a condition as text: "hcp(south) >= 15".')
    with located("--where"):
        evidence, printing = parse_script(where, scenario.size, roles)
    if (own := scenario.printing.vulnerable) is not None:
        printing = printing.under(own)
    elif scenario.stakes and printing.vulnerable:
        scenario = replace(scenario, stakes=replace(scenario.stakes, vulnerable=printing.vulnerable))
    stated = {name: value for name, value in printing._asdict().items() if value is not None}
    return replace(scenario.given(evidence), printing=scenario.printing._replace(**stated))
