"""What a user asks to have read. The command line and the Python functions both take their options from here.

It imports nothing slow, since `--help` needs it.
"""

import os
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

if TYPE_CHECKING:
    from cardsearch.games.scenario import GameScenario
    from cardsearch.tricks.scenario import Scenario

Source: TypeAlias = str | os.PathLike[str]
EvidenceSource: TypeAlias = Source | Mapping[str, Any]
Value = TypeVar("Value")


def option(default: Value, metavar: str | None, meaning: str, repeatable: bool = False) -> Value:
    """A field that is also an option of the command line. There it is text, or a flag where it has no `metavar`."""
    return field(default=default, metadata={"metavar": metavar, "help": meaning, "repeatable": repeatable})


def each_of(value: Value | list[Value] | None) -> list[Value]:
    """The values of an option that may be repeated."""
    return [] if value is None else list(value) if isinstance(value, list) else [value]


def given(request: object, group: type) -> dict[str, Any]:
    """Those of a group's options that the user set, in order."""
    values = {each: getattr(request, each.name) for each in fields(group)}
    return {each.name: value for each, value in values.items() if value is not None and value != each.default}


@dataclass(frozen=True, kw_only=True)
class AddedEvidence:
    """What the user adds to a source. `formats.bridge.added_evidence` applies it."""

    evidence: EvidenceSource | list[EvidenceSource] | None = option(
        None, "FILE", "Add the constraints, where and weights of a TOML file.", repeatable=True
    )
    where: str | list[str] | None = option(
        None, "TEXT", 'Add a condition, such as "hcp(south) >= 15". Repeat it to add more.', repeatable=True
    )
    explanations: bool = option(False, None, "Add the lengths and HCP that a LIN record's calls promise.")
    infer: bool | None = option(
        None, None, "Take the auction and the opening lead as evidence. That is the default where there is an auction."
    )
    shown: str | list[str] | None = option(
        None, "TEXT", 'Say what hands have shown: "S: 15-17 balanced; E: 5+ spades".', repeatable=True
    )


@dataclass(frozen=True, kw_only=True)
class InlinePosition:
    """A hand for each seat, and the keys of a scenario file."""

    north: str | None = option(None, "HAND", "North's hand before the play, spades first: K83.QJ72.T94.A65.")
    east: str | None = option(None, "HAND", "East's hand.")
    south: str | None = option(None, "HAND", "South's hand.")
    west: str | None = option(None, "HAND", "West's hand.")
    auction: str | list[str] | None = option(
        None,
        "CALLS",
        "\"1NT P 3NT P P P\", or one side's calls: 1NT-3NT. This and the next six also replace a board's.",
    )
    dealer: str | None = option(None, "SEAT", "Who calls first. South by default.")
    contract: str | None = option(None, "C", 'Such as 3NT, 4SX, 4HxE or "3NT by South".')
    declarer: str | None = option(None, "SEAT", "South by default.")
    vulnerable: str | None = option(None, "V", "none, ns, ew or all.")
    lead: str | None = option(None, "CARD", "The opening lead, such as HQ.")
    play: str | None = option(None, "CARDS", 'The cards played so far, in order: "HQ H2 H5 HK".')
    trump: str | None = option(None, "SUIT", "In an ending: S, H, D, C or NT.")
    need: int | None = option(None, "N", "In an ending: the tricks that declarer needs.")
    leader: str | None = option(None, "SEAT", "In an ending: who leads.")
    unseen: str | None = option(None, "CARDS", "In an ending: the cards that the hidden hands share.")


class Handed(NamedTuple):
    """A source that is already text. No file is opened for it, whatever it says."""

    name: str
    text: str


@dataclass(frozen=True)
class Place:
    source: "Source | Handed | Scenario | GameScenario | None" = None
    _: KW_ONLY
    board: str | int | None = None
    after: int | None = None
    trick: int | None = None
    seat: str | None = None


@dataclass(frozen=True, kw_only=True)
class PositionRequest(AddedEvidence, InlinePosition, Place):
    """One position: a scenario, a point in the play of a hand record's `board`, or else the inline position."""
