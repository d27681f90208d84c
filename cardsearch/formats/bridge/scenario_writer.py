"""A scenario as TOML for people to edit, which reads back to the same view."""

import json
import re
from collections.abc import Iterator, Mapping
from textwrap import wrap
from typing import Any

from cardsearch.formats.bridge.auction_text import write_auction
from cardsearch.formats.bridge.scenario_file import evidence_keys
from cardsearch.formats.bridge.shown import write_shown
from cardsearch.formats.records.boards import VULNERABILITIES
from cardsearch.tricks.cards import Seat, card_names, hand_name
from cardsearch.tricks.rules import FULL_HAND, Play
from cardsearch.tricks.scenario import NO_TARGET, Scenario
from cardsearch.tricks.scoring import strain_name

_WIDTH = 100
_UNWRITABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


def write_scenario(scenario: Scenario, all_hands: bool = False, comment: str = "") -> str:
    shown = scenario if all_hands else scenario.layout()
    evidence = evidence_keys(scenario.evidence)
    constraints, weights = evidence.pop("constraints", {}), evidence.pop("weights", [])
    unseen = hand_name(shown.unseen) if shown.unseen and scenario.size < FULL_HAND else None
    hands = {seat.name: hand_name(hand) for seat, hand in zip(Seat, shown.hands, strict=True) if hand is not None}
    paragraphs = [
        [f"# {line}" for line in wrap(_UNWRITABLE.sub(" ", comment), _WIDTH)],
        _lines(
            {"title": scenario.title or None, **_bidding(scenario), **_stakes(scenario), "unseen": unseen, **evidence}
        ),
        list(_play(scenario.play)),
        ["[hands]  # as they were before the play", *_lines(hands)] if hands else [],
        *([f"[constraints.{seat}]", *_lines(table)] for seat, table in constraints.items()),
        *(["[[weights]]", *_lines(table)] for table in weights),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _bidding(scenario: Scenario) -> dict[str, Any]:
    auction = scenario.auction
    return {
        **({"dealer": auction.dealer.name, "auction": write_auction(auction)} if auction else {}),
        "infer": scenario.inference is not None if auction or scenario.infer else None,
        "shown": write_shown(scenario.shown) or None,
    }


def _stakes(scenario: Scenario) -> dict[str, Any]:
    stakes, play = scenario.stakes, scenario.play
    if stakes is None:
        return {"vulnerable": VULNERABILITIES[sides]} if (sides := scenario.printing.vulnerable) else {}
    contract = stakes.contract
    implied = contract.tricks if contract and scenario.size == FULL_HAND else NO_TARGET
    return {
        "game": "whist" if stakes.whist else None,
        **({"contract": str(contract)} if contract else {"trump": strain_name(play.trump)}),
        "declarer": stakes.declarer.name,
        "vulnerable": VULNERABILITIES[stakes.vulnerable] if contract or stakes.vulnerable else None,
        "need": None if stakes.need == implied else stakes.need,
        "leader": None if implied and play.first_leader == stakes.declarer.after() else play.first_leader.name,
        "objective": scenario.objective.value,
    }


def _play(play: Play) -> Iterator[str]:
    """The play, a trick a line."""
    if play.cards:
        yield "play = ["
        for leader, cards in zip(play.leaders, filter(None, (*play.tricks, play.trick)), strict=False):
            trick = f'"{card_names(cards)}",'
            yield f"    {trick:14}  # {leader.word} leads"
        yield "]"


def _lines(table: Mapping[str, Any]) -> list[str]:
    """JSON's strings, numbers and truth values are TOML's too, but for a few characters that have no place here."""
    written = {key: json.dumps(value, ensure_ascii=False) for key, value in table.items() if value is not None}
    return [f"{key} = {_UNWRITABLE.sub(' ', value)}" for key, value in written.items()]
