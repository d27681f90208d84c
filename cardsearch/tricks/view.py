"""What the player to move can see. Analysis receives only this, so hidden cards cannot leak into advice."""

from dataclasses import dataclass, replace
from enum import StrEnum

from cardsearch.core.utility import Utility
from cardsearch.tricks.cards import Hand, Seat
from cardsearch.tricks.evidence import Evidence
from cardsearch.tricks.rules import CardTable
from cardsearch.tricks.scoring import Contract


class Objective(StrEnum):
    CONTRACT = "contract"
    TRICKS = "tricks"
    SCORE = "score"
    IMPS = "imps"
    MATCHPOINTS = "matchpoints"


@dataclass(frozen=True)
class Stakes:
    """What the two sides play for."""

    declarer: Seat
    """In whist, this only names the side that `need` is about."""
    need: int
    """The tricks that declarer's side must take, out of those shown."""
    contract: Contract | None = None
    """In an ending, declarer's side has won `contract.tricks - need` before the cards shown."""
    vulnerable: frozenset[int] = frozenset()
    """The vulnerable sides."""
    whist: bool = False

    @property
    def dummy(self) -> Seat | None:
        return None if self.whist else self.declarer.partner


@dataclass(frozen=True)
class Layout(CardTable):
    """A game in progress, with the evidence on its hidden hands: all that dealing needs."""

    evidence: Evidence

    @property
    def as_stated(self) -> "Layout":
        """The same with nothing inferred from the auction or the lead."""
        return replace(self, evidence=replace(self.evidence, inference=None))


@dataclass(frozen=True)
class View:
    """A decision: the layout as the player to move sees it, and what they play for."""

    layout: Layout
    stakes: Stakes
    objective: Objective
    utility: Utility | None = None
    """Of the objective's payoff, for the mover's side."""

    @property
    def mover(self) -> Seat:
        """The hand to play from. Where that is dummy, declarer chooses the card."""
        return self.layout.play.mover

    @property
    def declaring(self) -> bool:
        """Whether the mover is on declarer's side."""
        return self.mover.side == self.stakes.declarer.side

    @property
    def controlled(self) -> tuple[Seat, ...]:
        """The hands whose cards the player chooses."""
        if self.declaring and not self.stakes.whist:
            return (self.stakes.declarer, self.stakes.declarer.partner)
        return (self.mover,)

    @property
    def legal(self) -> Hand:
        return self.layout.legal


class BeforeTheLead(View):
    """Declarer's view of both hands while a defender is still to lead. Only the search for lines takes it."""

    @property
    def mover(self) -> Seat:
        return self.stakes.declarer
