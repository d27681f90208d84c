"""A position in bridge or whist, as a diagram and in words."""

from collections.abc import Iterable, Iterator, Sequence

from cardsearch.results.page import Diagram, Holding
from cardsearch.tricks.cards import Card, Hand, Seat, Suit, card_symbol, holding_name, suit_of
from cardsearch.tricks.objectives import target
from cardsearch.tricks.position import SMALL_ENDING
from cardsearch.tricks.rules import FULL_HAND, CardTable
from cardsearch.tricks.scenario import NO_TARGET
from cardsearch.tricks.view import Stakes, View

_SIDES = ("North-South", "East-West")


def contract_line(stakes: Stakes, trump: Suit | None) -> str:
    if stakes.contract is None:
        strain = "No trumps" if trump is None else f"{trump.word.capitalize()} are trumps"
        return f"Whist. {strain}." if stakes.whist else f"{strain}. {stakes.declarer.word} is declarer."
    contract = stakes.contract
    bid = f"{contract.level}{'NT' if trump is None else trump.symbol}"
    doubled = ("", " doubled", " redoubled")[contract.doubles]
    vulnerable = ("nobody", *_SIDES, "both sides")[sum(1 << side for side in stakes.vulnerable)]
    return f"{bid}{doubled} by {stakes.declarer.word}, {vulnerable} vulnerable."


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
    turn = f"{view.mover.word} to {'play' if play.trick else 'lead'}."
    trick = [f"{play.leader.after(turn).word} {card_symbol(card)}" for turn, card in enumerate(play.trick)]
    yield f"This trick: {', '.join(trick)}. {turn}" if trick else turn


def holding_of(hand: Hand, suit: Suit) -> Holding:
    return Holding(suit.symbol, [rank.replace("T", "10") for rank in holding_name(hand, suit)])


def diagram(
    view: View, hands: Sequence[Hand | None], caption: str, lines: Iterable[str] = (), marked: Card | None = None
) -> Diagram:
    """`hands` are the view's own, or a deal that fits it. They are shown as they would stand now."""
    table = CardTable(tuple(hands), 0, view.layout.play)
    seats = {
        seat.name: (
            seat.word + " (dummy)" * (seat is view.stakes.dummy),
            [holding_of(table.held(seat), suit) for suit in Suit if seat not in table.hidden],
        )
        for seat in Seat
    }
    return Diagram(seats, caption, list(lines), None if marked is None else holding_of(1 << marked, suit_of(marked)))


def _tricks(view: View) -> Iterator[str]:
    side, play = view.mover.side, view.layout.play
    if play.tricks:
        yield f"Tricks won: {_SIDES[0]} {play.won_by(0)}, {_SIDES[1]} {play.won_by(1)}."
    if view.stakes.need == NO_TARGET:
        return
    need, left = target(view) - play.won_by(side), view.layout.tricks_left
    if need <= 0:
        yield f"{_SIDES[side]} have the tricks they need."
    elif need > left:
        yield f"{_SIDES[side]} can no longer take the tricks they need."
    elif left == 1:
        yield f"{_SIDES[side]} need the last trick."
    else:
        yield f"{_SIDES[side]} need {need} of the {'last ' * (left < FULL_HAND)}{left} tricks."
