"""The hands that a user brings to the table in a browser, and their review."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from threading import Event
from typing import NamedTuple

from cardsearch.api.review import review
from cardsearch.api.sitting import Sitting, seconds_in
from cardsearch.core.errors import CardsearchError, caution, cautions_kept
from cardsearch.core.running.runner import Watch
from cardsearch.formats.bridge.added_evidence import with_stated
from cardsearch.formats.bridge.inline_position import position_on
from cardsearch.formats.bridge.scenario_writer import write_scenario
from cardsearch.formats.records.boards import VULNERABILITIES, Board
from cardsearch.formats.request import AddedEvidence, Handed, PositionRequest
from cardsearch.formats.sources import load_deals
from cardsearch.results.bridge.evidence_text import origins_text
from cardsearch.results.bridge.position_text import result_symbol, seating_text
from cardsearch.results.review import Review
from cardsearch.results.review.overview import Error
from cardsearch.tricks.cards import Seat, card_names, hand_name
from cardsearch.tricks.rules import TRICK
from cardsearch.tricks.scenario import Scenario
from cardsearch.tricks.view import Objective

MOST_OFFERS = 1000

_NOT_A_HAND = "this holds no hand of bridge or whist, which are the games that the table shows."


class Offer(NamedTuple):
    """One hand of those brought."""

    label: str
    about: str
    """Its result and its players, or why it cannot be played."""
    sitting: Sitting | None = None
    typed: Mapping[str, str] | None = None
    """A deal that lacks only a contract, as it would be typed."""
    players: tuple[str, ...] = ()
    played: bool = False
    """Whether any of its play is recorded."""


class Choices(NamedTuple):
    """Of what to review, as `review` takes them. An empty one is left out."""

    player: str = ""
    seat: str = ""
    objective: str = ""
    time: str = ""


@dataclass(frozen=True, eq=False)
class Brought:
    source: Handed | None
    """None for a hand that was typed."""
    offers: list[Offer]
    cautions: list[str]

    @classmethod
    def of(cls, sitting: Sitting) -> "Brought":
        """The hand that is at the table, with its record."""
        whole = replace(sitting.scenario(), play=sitting.scene().record)
        offer = Offer("1", whole.title, sitting, played=True)
        return cls(Handed("the hand", write_scenario(whole, all_hands=True)), [offer], [])

    @property
    def players(self) -> list[str]:
        """Those whose play is recorded."""
        names = {name for offer in self.offers if offer.played for name in offer.players if name}
        return sorted(names, key=lambda name: (name.casefold(), name))

    def review(self, choices: Choices, watch: Watch, cancel: Event) -> Review:
        assert self.source
        return review(
            self.source,
            player=choices.player or None,
            seat=choices.seat or "all",
            objective=choices.objective or None,
            time=seconds_in(choices.time),
            watch=watch,
            cancel=cancel,
        )

    def before(self, error: Error, choices: Choices) -> Sitting | None:
        """The position in which a review found an error, with the objective by which it was one."""
        record, card = error
        sitting = next(offer.sitting for offer in self.offers if offer.label == record.label)
        play = card_names(record.play.cards[: card.after])
        objective = Objective.TRICKS if card.fault and card.fault.extra_tricks else choices.objective
        return sitting and replace(sitting, play=play, objective=objective)


def brought(request: PositionRequest) -> Brought:
    with cautions_kept() as cautions:
        found = list(islice(_offers(request), MOST_OFFERS + 1))
    if len(found) > MOST_OFFERS:
        raise CardsearchError(f"there are more than {MOST_OFFERS:,} boards. Split the file.")
    if len(found) == 1 and not (found[0].sitting or found[0].typed):
        raise CardsearchError(found[0].about)
    return Brought(request.source if isinstance(request.source, Handed) else None, found, cautions)


def _offers(request: PositionRequest) -> Iterator[Offer]:
    for label, each in load_deals(request, _NOT_A_HAND):
        if isinstance(each, Scenario):
            finished = len(each.play.cards) == TRICK * each.size
            yield Offer(label, each.title, _sitting(each, 1 if finished else len(each.play.cards)))
        else:
            yield _of_board(label, each)


def _of_board(label: str, board: Board) -> Offer:
    """A record opens after the lead, at declarer's first choice."""
    if any(board.hands) and (board.contract is None or board.declarer is None) and not board.problem:
        typed = {seat.word.lower(): hand_name(hand) for seat in Seat if (hand := board.hands[seat])}
        typed |= {"dealer": board.dealer.name} if board.dealer is not None else {}
        typed |= {"vulnerable": VULNERABILITIES[board.vulnerable]} if board.vulnerable else {}
        return Offer(label, "was passed out." if board.passed_out else "has no contract.", typed=typed)
    try:
        recorded = position_on(board, {}, len(board.play.cards) if board.play else 0)
        sitting = _sitting(with_stated(recorded, AddedEvidence(), board, None), 1)
    except CardsearchError as error:
        return Offer(label, str(error))
    assert board.contract
    assert board.declarer is not None
    about = f"{result_symbol(board.contract, [board.declarer], board.result)}. {seating_text(board.players)}"
    return Offer(label, about, sitting, players=board.players, played=bool(recorded.play.cards))


def _sitting(scenario: Scenario, cards: int) -> Sitting:
    for sentence in origins_text(scenario.evidence.origins):
        caution(f"{scenario.source}: {sentence}")
    return Sitting.at(scenario, cards)
