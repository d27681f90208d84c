"""The table in a browser: the hands that a user brings, and a place in the play of one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from cardsearch.api.bridge import load
from cardsearch.core.errors import CardsearchError, caution, located
from cardsearch.formats.bridge.added_evidence import with_stated
from cardsearch.formats.bridge.inline_position import position_on
from cardsearch.formats.bridge.notation import parse_cards, parse_seat
from cardsearch.formats.bridge.scenario_file import build_scenario
from cardsearch.formats.bridge.scenario_writer import write_scenario
from cardsearch.formats.bridge.shown import write_shown
from cardsearch.formats.nested import read_toml
from cardsearch.formats.records.boards import Board
from cardsearch.formats.request import AddedEvidence, PositionRequest
from cardsearch.formats.sources import load_deals
from cardsearch.results.bridge.evidence_text import origins_text
from cardsearch.results.bridge.position_text import result_symbol
from cardsearch.results.bridge.table import EVERYONE, TableScene
from cardsearch.tricks.cards import card_names
from cardsearch.tricks.rules import TRICK
from cardsearch.tricks.scenario import Scenario

MOST_OFFERS = 1000

_NOT_A_HAND = "this holds no hand of bridge or whist, which are the games that the table shows."


@dataclass(frozen=True)
class Sitting:
    """All that says what the table shows. It is text throughout, so that an address can hold it."""

    deal: str
    """A scenario, with every hand that is known and all of the recorded play."""
    play: str = ""
    """The cards played so far, which may leave the record."""
    seat: str = ""
    """Whose view: a seat, `EVERYONE`, or by default that of whoever is to play."""
    shown: str = ""
    infer: str = ""
    """`yes` or `no`, to overrule the scenario."""

    def scene(self) -> TableScene:
        with located("the address"):
            record = _played_for(build_scenario(read_toml(self.deal), "the hand"))
            now = replace(record, play=replace(record.play, cards=tuple(parse_cards(self.play))))
            seat = now.play.mover if self.seat in ("", EVERYONE) else parse_seat(self.seat)
        return TableScene(now, record.play, None if self.seat == EVERYONE else seat, bool(self.seat))

    def scenario(self) -> Scenario:
        """The position, with the evidence that the user has added."""
        infer = {"yes": True, "no": False}.get(self.infer)
        loaded = load(self.scene().scenario, shown=self.shown or None, infer=infer)
        assert isinstance(loaded, Scenario)
        return loaded


class Offer(NamedTuple):
    """One hand of those brought."""

    label: str
    about: str
    """Its result and its players, or why it cannot be played."""
    sitting: Sitting | None


def offers(request: PositionRequest) -> list[Offer]:
    found = list(islice(_offers(request), MOST_OFFERS + 1))
    if len(found) > MOST_OFFERS:
        raise CardsearchError(f"there are more than {MOST_OFFERS:,} boards. Split the file.")
    if len(found) == 1 and found[0].sitting is None:
        raise CardsearchError(found[0].about)
    return found


def _offers(request: PositionRequest) -> Iterator[Offer]:
    for label, each in load_deals(request, _NOT_A_HAND):
        if isinstance(each, Scenario):
            finished = len(each.play.cards) == TRICK * each.size
            yield Offer(label, each.title, _sitting(_played_for(each), 1 if finished else len(each.play.cards)))
        else:
            yield _of_board(label, each)


def _of_board(label: str, board: Board) -> Offer:
    """A record opens after the lead, at declarer's first choice."""
    try:
        recorded = position_on(board, {}, len(board.play.cards) if board.play else 0)
        sitting = _sitting(with_stated(recorded, AddedEvidence(), board, None), 1)
    except CardsearchError as error:
        return Offer(label, str(error), None)
    result = (
        board.contract and board.declarer is not None and result_symbol(board.contract, [board.declarer], board.result)
    )
    return Offer(label, ", ".join(filter(None, [result or "", *board.players])), sitting)


def _sitting(scenario: Scenario, cards: int) -> Sitting:
    """What hands have shown is kept apart, so that the user can change it."""
    for sentence in origins_text(scenario.evidence.origins):
        caution(f"{scenario.source}: {sentence}")
    deal, play = write_scenario(replace(scenario, shown=()), all_hands=True), scenario.play.cards[:cards]
    return Sitting(deal, card_names(play), shown=write_shown(scenario.shown))


def _played_for(scenario: Scenario) -> Scenario:
    if scenario.stakes is None:
        scenario.view()  # It says what is missing.
    return scenario
