"""A position as a player at the table sees it: hands, the trick, the auction, and the cards that can be tried."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cardsearch.analysis.findings import Findings
from cardsearch.results.analyze.advice import average_cell, belief_cell, shows_belief
from cardsearch.results.bridge.position_text import SIDES, contract_line, result_symbol, tricks_won_text, turn_text
from cardsearch.results.page import shown
from cardsearch.tricks.auction import call_symbol
from cardsearch.tricks.cards import (
    Card,
    Hand,
    Seat,
    Suit,
    card_name,
    card_names,
    card_symbol,
    cards_in,
    hand_of,
    suit_of,
)
from cardsearch.tricks.rules import FULL_HAND, TRICK, CardTable, Play
from cardsearch.tricks.scenario import NO_TARGET, Scenario, with_fourth_hand
from cardsearch.tricks.view import Stakes

EVERYONE = "all"
"""The view in which every known hand is face up."""

AUCTION_SEATS = (Seat.W, Seat.N, Seat.E, Seat.S)


class Face(NamedTuple):
    name: str
    symbol: str
    words: str
    """For reading aloud."""
    play: str | None
    """The play that choosing it leads to, if it can be chosen."""


class Place(NamedTuple):
    seat: Seat
    role: str
    suits: list[tuple[str, list[Face]]]
    """Empty for a hand that is not in view."""


class TrickRow(NamedTuple):
    leader: Seat
    cards: dict[Seat, Face]
    winner: Seat | None


@dataclass(frozen=True)
class TableScene:
    scenario: Scenario
    record: Play
    """The play as the source has it."""
    viewer: Seat | None
    """None sees every hand that is known."""
    chosen: bool = False
    """Whether the user chose the viewer, rather than following whoever is to play."""
    ended: bool = False
    """Whether the play stops here, though cards may be left."""

    @property
    def stakes(self) -> Stakes:
        assert self.scenario.stakes
        return self.scenario.stakes

    @property
    def contract(self) -> str:
        return contract_line(self.stakes, self.record.trump)

    @property
    def mover(self) -> Seat | None:
        return self.known.play.mover if self.known.tricks_left and not self.ended else None

    @property
    def takes_evidence(self) -> bool:
        """Whether one can say what hands have shown."""
        return self.scenario.size == FULL_HAND

    @property
    def advised(self) -> bool:
        """Whether to value the cards. Values would give away the hands that the mover sees."""
        mover = self.mover
        return mover is not None and set(self.known.in_view(mover, self.stakes.dummy)) <= self._in_view

    @property
    def missing_dummy(self) -> Seat | None:
        """Dummy's seat, once its cards are on the table, if the source does not give them."""
        dummy = self.stakes.dummy
        return dummy if dummy in self.known.hidden and self.known.play.cards else None

    @property
    def reviewable(self) -> bool:
        return not self.known.hidden and bool(self.record.cards)

    @property
    def status(self) -> str:
        play, stakes = self.known.play, self.stakes
        if not self.known.tricks_left and stakes.contract and stakes.need != NO_TARGET:
            side = stakes.declarer.side
            tricks = play.won_by(side) + stakes.contract.tricks - stakes.need
            score = stakes.contract.score(tricks, side in stakes.vulnerable)
            result = result_symbol(stakes.contract, [stakes.declarer], tricks)
            return f"The play is over: {result}, which scores {score:+} for {SIDES[side]}."
        turn = "The play is over." if self.mover is None else turn_text(play)
        need = f" {SIDES[stakes.declarer.side]} need {stakes.need} in all." * (stakes.need != NO_TARGET)
        return f"{turn} {tricks_won_text(play)}{need}"

    @property
    def places(self) -> list[Place]:
        """Once every card has been played, the hands are shown as they were dealt."""
        roles = {} if self.stakes.whist else {self.stakes.declarer: "declarer", self.stakes.dummy: "dummy"}
        table = self.known
        if table.tricks_left:
            hands = {seat: table.held(seat) for seat in self._in_view}
        else:
            hands = {seat: table.play.played_by(seat) for seat in Seat}
        return [Place(seat, roles.get(seat, ""), self._suits(hands[seat]) if seat in hands else []) for seat in Seat]

    @property
    def choices_tell(self) -> bool:
        """Whether `hidden_choices` are cards that the mover is known to hold."""
        return self.mover not in self.known.hidden

    @property
    def hidden_choices(self) -> list[tuple[str, list[Face]]]:
        """The cards that a mover who is not in view may play."""
        hidden = self.mover is not None and self.mover not in self._in_view
        return [(suit, faces) for suit, faces in self._suits(self._legal) if faces] if hidden else []

    @cached_property
    def tricks(self) -> list[TrickRow]:
        """Choosing a card of one goes back to just before it."""
        play = self.known.play
        rows = [
            TrickRow(each, {}, winner) for each, winner in zip(play.leaders, (*play.leaders[1:], None), strict=True)
        ]
        for turn in play.turns:
            rows[turn.trick - 1].cards[turn.seat] = _face(turn.card, play.first(turn.number))
        return [row for row in rows if row.cards]

    @property
    def calls(self) -> list[list[str]]:
        """The auction, a round a row, under `AUCTION_SEATS`."""
        if not (auction := self.scenario.auction):
            return []
        cells = [""] * AUCTION_SEATS.index(auction.dealer) + [call_symbol(call) for call in auction.calls]
        return [cells[start : start + TRICK] for start in range(0, len(cells), TRICK)]

    @cached_property
    def steps(self) -> dict[str, str | None]:
        """The play that each way of moving leads to, where it is possible. `record` goes back to where it was left."""
        play, record, count = self.known.play, self.record, len(self.known.play.cards)
        pairs = zip(play.cards, record.cards, strict=False)
        shared = next((at for at, (one, other) in enumerate(pairs) if one != other), None)
        onwards = shared is None and count < len(record.cards)
        found = {
            "start": play.first(0) if count else None,
            "trick back": play.first((count - 1) // TRICK * TRICK) if count else None,
            "back": play.undo() if count else None,
            "next": record.first(count + 1) if onwards else None,
            "next trick": record.first((count // TRICK + 1) * TRICK) if onwards else None,
            "end": record if onwards else None,
            "record": None if shared is None else record.first(shared),
        }
        return {step: None if each is None else card_names(each.cards) for step, each in found.items()}

    @cached_property
    def known(self) -> CardTable:
        """The table with every hand that the source gives or implies, whoever is looking."""
        scenario = self.scenario
        hands = with_fourth_hand(scenario.hands, scenario.unseen)
        return CardTable(hands, scenario.unseen if None in hands else 0, scenario.play)

    @cached_property
    def _in_view(self) -> set[Seat]:
        """Whoever follows the play sees all the known hands while an unknown one is to play."""
        table, viewer, dummy = self.known, self.viewer, self.stakes.dummy
        if viewer is None or (viewer in table.hidden and not self.chosen):
            return set(Seat) - set(table.hidden)
        before_the_lead = table.size == FULL_HAND and not table.play.cards
        return set([viewer] if before_the_lead else table.in_view(viewer, dummy)) - set(table.hidden)

    @cached_property
    def _legal(self) -> Hand:
        """A hand that is not known cannot show out of a suit that no other hand has room for."""
        table = self.known
        cards = cards_in(table.legal) if self.mover is not None else ()
        return hand_of(card for card in cards if not table.then(card).overflow())

    def _suits(self, hand: Hand) -> list[tuple[str, list[Face]]]:
        play = self.known.play
        faces = {card: _face(card, play.then(card) if self._legal >> card & 1 else None) for card in cards_in(hand)}
        return [(suit.symbol, [face for card, face in faces.items() if suit_of(card) is suit]) for suit in Suit]


def card_values(findings: Findings) -> dict[str, tuple[str, str]]:
    """By each card's name, its average and its belief value, short enough to stand on it."""
    found = {}
    for action, name in enumerate(findings.position.actions):
        average = average_cell(findings, action)
        belief = belief_cell(findings, action, brief=True) if shows_belief(findings) else ""
        found[name] = shown(average), shown(belief)
    return found


def _face(card: Card, play: Play | None) -> Face:
    symbol = card_symbol(card)
    return Face(
        card_name(card),
        symbol,
        f"{symbol[1:]} of {suit_of(card).word}",
        None if play is None else card_names(play.cards),
    )
