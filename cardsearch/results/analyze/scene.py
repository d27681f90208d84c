"""All that the page of an analysis says differently for each kind of position. A new kind adds a `Scene` here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from textwrap import shorten
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from cardsearch.core.position import Position
from cardsearch.results.bridge.evidence_text import EvidenceText
from cardsearch.results.bridge.explanations import PlanText, ReasonText
from cardsearch.results.bridge.line_text import LineText
from cardsearch.results.bridge.position_text import contract_line, diagram, situation
from cardsearch.results.page import Block, Section
from cardsearch.tricks.position import TrickPosition
from cardsearch.tricks.view import Objective, View

if TYPE_CHECKING:
    from cardsearch.games.position import GamePosition

_MEASURES = {
    Objective.TRICKS: "The tricks that your side takes in all, on average",
    Objective.SCORE: "Your side's score, on average",
    Objective.IMPS: "The IMPs gained against the other cards, on average",
    Objective.MATCHPOINTS: "The share of the matchpoints against the other cards",
}

AXES = {
    Objective.CONTRACT: "Chance of success",
    Objective.TRICKS: "Tricks",
    Objective.SCORE: "Score",
    Objective.IMPS: "IMPs",
    Objective.MATCHPOINTS: "Matchpoints",
}


class Terms(NamedTuple):
    """The words for the two values. Bridge has its own, and other games keep those of the research."""

    average: str
    belief: str
    """These two head the columns."""
    on_average: str
    in_belief: str
    too_close: str
    """Of `{}`, the rivals that a sample cannot separate from the best."""
    legend: tuple[str, str, str]
    both: str
    the_average: str = "the average"
    plain: bool = False
    """Whether a page leaves out an empty column, and the notes that only explain why it is empty."""


_RESEARCH = Terms(
    "Clairvoyant",
    "Belief",
    "on average",
    "in belief",
    "These deals cannot tell it from {}.",
    (
        "Clairvoyant: what the action is worth if you could then see everything.",
        "Belief: what it is worth if you must find one plan without seeing that.",
        "* marks the best. In both columns the other players see everything.",
    ),
    "Clairvoyant and belief both let the opponents see everything, so neither predicts real results.",
)
_BRIDGE = Terms(
    "Double dummy",
    "Single dummy",
    "double dummy",
    "single dummy",
    "Against {} it is too close to call.",
    (
        "Double dummy: what the card is worth if everyone then sees all four hands.",
        "Single dummy: the same, but you must play on without seeing the hidden cards.",
        "* marks the best. The opponents are taken to see every card.",
    ),
    "These figures let the opponents see every card, so real results will differ.",
    the_average="double dummy",
    plain=True,
)
_CARDS = _RESEARCH._replace(
    legend=(
        "Clairvoyant: what the choice is worth if you could then see every card.",
        "Belief: what it is worth if you must find one plan without seeing them.",
        "* marks the best. The other players are taken to see every card.",
    ),
    both=_BRIDGE.both,
    plain=True,
)
_ESTIMATED = _CARDS._replace(
    average="Estimate",
    on_average="by the estimate",
    legend=("Estimate: roughly what the card is worth if everyone then sees every card.", "", "* marks the best."),
    both="The estimate lets every player see every card, so real results will differ.",
)


def terms_for(position: Position) -> Terms:
    if isinstance(position, TrickPosition):
        return _BRIDGE
    return _ESTIMATED if position.scale.estimated else _CARDS if position.algorithm == "points" else _RESEARCH


class ToldPlan(Protocol):
    @property
    def line(self) -> str: ...

    def card(self, played: str | Sequence[str] = ()) -> str: ...

    def to_dict(self) -> dict[str, Any]: ...


class ToldReason(Protocol):
    @property
    def summary(self) -> str: ...

    def section(self) -> Section: ...

    def to_dict(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Scene:
    blocks: Sequence[Block]
    """The position, as its player sees it."""
    choice: str = "action"
    measure: str = ""
    """What the values are, as a table's caption."""
    axis: str = "Expected payoff"
    """The same, for a plot."""
    evidence: Sequence[str] = ()
    tie_break: str = ""
    """What to try where every choice has the same average."""
    plan: Callable[[Any], ToldPlan] = PlanText
    whole_plan: str = "--format json has all of it."
    line: Callable[[Any], LineText] = LineText
    reason: Callable[[Any], ToldReason] = ReasonText


def scene_of(position: Position) -> Scene:
    """Each kind of game loads only its own modules."""
    if isinstance(position, TrickPosition):
        return _of_tricks(position)
    from cardsearch.games.position import GamePosition

    if isinstance(position, GamePosition):
        return _of_game(position)
    from cardsearch.results.point_games.scene import point_scene

    return point_scene(position)


def _of_game(position: "GamePosition") -> Scene:
    """The history holds what is hidden, so this gives the mover's view instead."""
    seen = position.scenario.game.view(position.scenario.state, position.mover)
    return Scene([f"Player {position.player} is to move, and has seen: {shorten(str(seen), 300, placeholder=' ...')}"])


def _of_tricks(position: TrickPosition) -> Scene:
    view, evidence = position.view, EvidenceText.in_view(position.view.layout, position.dealer.portraits)
    hands = diagram(view, view.layout.hands, contract_line(view.stakes, view.layout.play.trump), situation(view))
    tie_break = "Double dummy, every card is as good. --objective tricks may tell them apart."
    return Scene(
        [hands, evidence.block if evidence.stated or not view.stakes.whist else ""],
        "card",
        _measure(view),
        AXES[view.objective],
        evidence.sentences,
        tie_break if view.objective is Objective.CONTRACT else "",
    )


def _measure(view: View) -> str:
    if view.utility:
        return "Your side's expected utility"
    if view.objective is not Objective.CONTRACT:
        return _MEASURES[view.objective]
    if view.stakes.whist or (view.declaring and view.stakes.contract is None):
        return "The chance of taking the tricks you need"
    return f"The chance of {'making' if view.declaring else 'beating'} the contract"
