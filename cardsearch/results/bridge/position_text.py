"""A position in bridge or whist, as a diagram and in words."""

from collections.abc import Iterable, Iterator, Sequence

from cardsearch.results.page import Diagram, Holding
from cardsearch.tricks.auction import BIDS, Auction, call_symbol
from cardsearch.tricks.cards import Card, Hand, Seat, Suit, card_symbol, holding_name, suit_of
from cardsearch.tricks.objectives import target
from cardsearch.tricks.position import SMALL_ENDING
from cardsearch.tricks.rules import FULL_HAND, CardTable, Play
from cardsearch.tricks.scenario import NO_TARGET
from cardsearch.tricks.scoring import Contract
from cardsearch.tricks.view import Stakes, View

SIDES = ("North-South", "East-West")


def contract_symbol(contract: Contract) -> str:
    """Such as `4♥X`."""
    return f"{contract.level}{'NT' if contract.trump is None else contract.trump.symbol}{'X' * contract.doubles}"


def result_symbol(contract: Contract, declarers: Iterable[Seat], tricks: int | None = None) -> str:
    """As on a scorecard: `4♥X by E -1`, `3NT by NS =`."""
    margin = "" if tricks is None else f" {tricks - contract.tricks:+}".replace("+0", "=")
    return f"{contract_symbol(contract)} by {''.join(seat.name for seat in declarers)}{margin}"


def calls_text(auction: Auction) -> str:
    """As in a notebook, after the dealer and without the closing passes: `N: P 1♥ X 4♥`."""
    calls = " ".join(call_symbol(call) if call in BIDS else call for call in auction.calls)
    return f"{auction.dealer.name}: {calls.rstrip(' P') or 'all pass'}"


def seating_text(players: Sequence[str]) -> str:
    return ", ".join(f"{seat.word} {players[seat]}" for seat in Seat if players[seat])


def vulnerable_text(sides: Iterable[int]) -> str:
    return ("nobody", *SIDES, "both sides")[sum(1 << side for side in sides)] + " vulnerable"


def contract_line(stakes: Stakes, trump: Suit | None) -> str:
    if stakes.contract is None:
        strain = "No trumps" if trump is None else f"{trump.word.capitalize()} are trumps"
        return f"Whist. {strain}." if stakes.whist else f"{strain}. {stakes.declarer.word} is declarer."
    bid, doubled = contract_symbol(stakes.contract).rstrip("X"), ("", " doubled", " redoubled")[stakes.contract.doubles]
    return f"{bid}{doubled} by {stakes.declarer.word}, {vulnerable_text(stakes.vulnerable)}."


def situation(view: View) -> Iterator[str]:
    """What the diagram does not show, a line each."""
    layout, play = view.layout, view.layout.play
    unseen = layout.missing
    if unseen and (layout.size < FULL_HAND or layout.tricks_left <= SMALL_ENDING):
        yield "Unseen: " + "  ".join(str(holding_of(unseen, suit)) for suit in Suit if unseen & suit.cards)
    for seat in layout.hidden:
        if voids := play.voids(seat):
            yield f"{seat.word} has no more {' or '.join(suit.word for suit in sorted(voids))}."
    yield from _tricks(view)
    trick = [f"{play.leader.after(turn).word} {card_symbol(card)}" for turn, card in enumerate(play.trick)]
    yield f"This trick: {', '.join(trick)}. " * bool(trick) + turn_text(play)


def turn_text(play: Play) -> str:
    return f"{play.mover.word} to {'play' if play.trick else 'lead'}."


def tricks_won_text(play: Play) -> str:
    return f"Tricks won: {SIDES[0]} {play.won_by(0)}, {SIDES[1]} {play.won_by(1)}."


def holding_of(hand: Hand, suit: Suit) -> Holding:
    return Holding(suit.symbol, [rank.replace("T", "10") for rank in holding_name(hand, suit)])


def diagram(
    view: View, hands: Sequence[Hand | None], caption: str, lines: Iterable[str] = (), marked: Card | None = None
) -> Diagram:
    """`hands` are the view's own, or a deal that fits it. They are shown as they would stand now."""
    table = CardTable(tuple(hands), 0, view.layout.play)
    names = [seat.word + " (dummy)" * (seat is view.stakes.dummy) for seat in Seat]
    seats = compass([None if seat in table.hidden else table.held(seat) for seat in Seat], names)
    return Diagram(seats, caption, list(lines), None if marked is None else holding_of(1 << marked, suit_of(marked)))


def compass(hands: Sequence[Hand | None], names: Sequence[str]) -> dict[str, tuple[str, list[Holding]]]:
    """The hands of a diagram, North first, each under its name."""
    return {
        seat.name: (name, [] if hand is None else [holding_of(hand, suit) for suit in Suit])
        for seat, hand, name in zip(Seat, hands, names, strict=True)
    }


def _tricks(view: View) -> Iterator[str]:
    side, play = view.mover.side, view.layout.play
    if play.tricks:
        yield tricks_won_text(play)
    if view.stakes.need == NO_TARGET:
        return
    need, left = target(view) - play.won_by(side), view.layout.tricks_left
    if need <= 0:
        yield f"{SIDES[side]} have the tricks they need."
    elif need > left:
        yield f"{SIDES[side]} can no longer take the tricks they need."
    elif left == 1:
        yield f"{SIDES[side]} need the last trick."
    else:
        yield f"{SIDES[side]} need {need} of the {'last ' * (left < FULL_HAND)}{left} tricks."
